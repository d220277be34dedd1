import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The path of a file that the build makes, such as `extract.worker.cjs`. It is the same from the sources and from the bundle. */
export function builtFile(name: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("selby/package.json")), "dist", name);
}
