import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { ROOT } from "./support/cli.ts";

test("the library's types need only the packages that are installed with it", () => {
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2023", "--listFiles"];
  const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags, "dist/types/index.d.ts"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  const lines = tsc.stdout.split("\n");
  const foreign = lines.filter((line) => /error TS|node_modules\/(?!@?typescript\b|parse5\/|entities\/)/.test(line));
  assert.deepEqual([foreign.slice(0, 10), tsc.status], [[], 0]);
});
