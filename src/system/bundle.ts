// The build makes this file into dist/load.cjs, through which the command and every thread load their script.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/** Each function runs one entry point, such as `cli` or `extract.worker`, and gives what that exports. */
type Entries = Record<string, () => unknown>;

export interface Bundle {
  readonly entries: Entries;
  /** Saves the code of every function that has run so far. Only the build calls it. */
  saveCodeCache(): void;
}

/** Runs a script of the build, such as `selby.cjs`. Compiling it would take longer than most commands' work, so the build has done that. */
export function loadBundle(name: string): Bundle {
  const path = join(dirname(import.meta.filename), name);
  // V8's code suits only the Node that made it. Any other compiles the source.
  const cachePath = `${path}.${process.version}-${process.platform}-${process.arch}.cache`;
  const script = new Script(`(function (exports, require, __filename) {${readFileSync(path, "utf8")}\n})`, {
    // The cache keeps this name, so it must not be a path of the machine that built it.
    filename: name,
    cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
  });
  const run = script.runInThisContext() as (exports: Entries, require: NodeJS.Require, filename: string) => void;
  const entries: Entries = {};
  run(entries, createRequire(path), path);
  return { entries, saveCodeCache: () => writeFileSync(cachePath, script.createCachedData()) };
}
