import type { Tool } from "../tool.ts";
import { crawl } from "./crawling.ts";
import { infer, repair } from "./learning.ts";
import { find, outline, select } from "./looking.ts";
import { check, health, run } from "./running.ts";

export const TOOLS: readonly Tool[] = [outline, find, select, infer, check, run, crawl, health, repair];
