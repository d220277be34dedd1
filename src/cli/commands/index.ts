import type { CommandSpec } from "../command.ts";
import { infer } from "./infer.ts";
import { select } from "./select.ts";
import { repl } from "./repl.ts";
import { run } from "./run.ts";
import { studio } from "./studio.ts";
import { version } from "./version.ts";

/** In the order of `selby --help`. */
export const COMMANDS: readonly CommandSpec[] = [
  infer,
  select,
  run,
  repl,
  studio,
  version,
];
