import { SelbyError } from "../diagnostics/diagnostic.ts";
import { reasonOf } from "../system/reason.ts";

export function unwritable(path: string, cause: unknown): SelbyError {
  return new SelbyError("file-unwritable", `cannot write ${path}: ${reasonOf(cause)}`, { file: path });
}

/** Takes a step that writes to a file or a folder, and throws `file-unwritable` if it fails. */
export function writing<T>(path: string, step: () => T): T {
  try {
    return step();
  } catch (cause) {
    throw unwritable(path, cause);
  }
}
