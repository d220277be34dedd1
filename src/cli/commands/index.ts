import type { CommandSpec } from "../command.ts";
import { batch, worker } from "./batch.ts";
import { bench } from "./bench.ts";
import { check } from "./check.ts";
import { crawl } from "./crawl.ts";
import { exportCommand } from "./export.ts";
import { health } from "./health.ts";
import { infer } from "./infer.ts";
import { mcp } from "./mcp.ts";
import { select } from "./select.ts";
import { repair } from "./repair.ts";
import { repl } from "./repl.ts";
import { run } from "./run.ts";
import { studio } from "./studio.ts";
import { version } from "./version.ts";

/** Under the headings of `selby --help`. */
export const COMMAND_GROUPS: Readonly<Record<string, readonly CommandSpec[]>> = {
  "Get data:": [crawl, run, batch, worker],
  "Make a schema:": [infer, studio, repl, select],
  "Keep a schema working:": [check, health, repair, bench],
  "Other commands:": [exportCommand, mcp, version],
};

export const COMMANDS: readonly CommandSpec[] = Object.values(COMMAND_GROUPS).flat();
