import { homedir } from "node:os";
import { join } from "node:path";

/** A path in the folder where selby keeps what it remembers between runs. Nothing there may be needed: the folder can be unwritable. */
export function statePath(...names: readonly string[]): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "selby", ...names);
}
