import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { parsePage } from "../src/dom/parse.ts";
import { compileSchema } from "../src/runtime/program.ts";
import { loader } from "./support/schema.ts";

const root = fileURLToPath(new URL("conformance", import.meta.url));

for (const name of readdirSync(root).filter((entry) => !entry.endsWith(".md"))) {
  test(`does as ssc-gen does: ${name}`, async () => {
    const file = join(root, name, "schema.kdl");
    const expected = JSON.parse(readFileSync(join(root, name, "expected.json"), "utf8"));
    const { program, diagnostics } = await compileSchema(readFileSync(file), { file, loader });
    if (expected.fails === "check") {
      assert.equal(program, undefined);
      assert.deepEqual(
        diagnostics.map(({ level, line }) => [level, expected.line && line]),
        [["error", expected.line]],
      );
      return;
    }
    assert.deepEqual(diagnostics, []);
    const run = () => program!.run(parsePage(readFileSync(join(root, name, "page.html"))), { struct: expected.struct }).value;
    if (expected.fails) assert.throws(run, { code: "field-failed" });
    else assert.deepEqual(run(), expected.value);
  });
}
