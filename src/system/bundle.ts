// The build makes this file into dist/load.cjs, through which the command, the library and every thread load dist/selby.cjs.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/** Each function runs one entry point, such as `cli` or `extract.worker`, and gives what that exports. */
type Entries = Record<string, () => unknown>;

const BUNDLE = "selby.cjs";
const path = join(dirname(import.meta.filename), BUNDLE);

/** Compiling would take longer than most commands' work. V8's code suits only the Node that made it; any other compiles the source. */
const cachePath = `${path}.${process.version}-${process.platform}-${process.arch}.cache`;

const script = new Script(`(function (exports, require, __filename) {${readFileSync(path, "utf8")}\n})`, {
  // The cache keeps this name, so it must not be a path of the machine that built it.
  filename: BUNDLE,
  cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
});

export const entries: Entries = {};
(script.runInThisContext() as (exports: Entries, require: NodeJS.Require, filename: string) => void)(entries, createRequire(path), path);

/** Saves the code of every function that has run so far. Only the build calls it. */
export function saveCodeCache(): void {
  writeFileSync(cachePath, script.createCachedData());
}
