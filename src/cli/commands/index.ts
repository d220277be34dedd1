import type { CommandSpec } from "../command.ts";
import { version } from "./version.ts";

/** In the order of `selby --help`. */
export const COMMANDS: readonly CommandSpec[] = [
  version,
];
