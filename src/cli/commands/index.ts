import type { CommandSpec } from "../command.ts";
import { infer } from "./infer.ts";
import { select } from "./select.ts";
import { run } from "./run.ts";
import { version } from "./version.ts";

/** In the order of `selby --help`. */
export const COMMANDS: readonly CommandSpec[] = [
  infer,
  select,
  run,
  version,
];
