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

/** In the order of `selby --help`. */
export const COMMANDS: readonly CommandSpec[] = [
  infer,
  select,
  run,
  crawl,
  check,
  health,
  bench,
  repair,
  batch,
  worker,
  repl,
  studio,
  mcp,
  exportCommand,
  version,
];
