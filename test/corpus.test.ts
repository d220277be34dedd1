import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "kdljs";
import { compile, infer } from "../src/index.ts";
import { ROOT } from "./support/cli.ts";

const CORPUS = join(ROOT, "corpus");

/** Fair cases that selby does not get wholly right. */
const OPEN: Record<string, string> = { "shop-detail-grocery": "the breadcrumb takes in its last, unlinked step" };

const spaced = (value: unknown) =>
  JSON.parse(JSON.stringify(value, (_, inner) => (typeof inner === "string" ? inner.replace(/\s+/g, " ").trim() : inner)));

for (const name of readdirSync(CORPUS).filter((folder) => existsSync(join(CORPUS, folder, "expected.json")))) {
  test(`the case ${name} comes out wholly right`, { todo: OPEN[name] }, async () => {
    const entries = (file: string) =>
      JSON.parse(readFileSync(join(CORPUS, name, file), "utf8")).map(({ page, url, data }) => ({
        page: { html: readFileSync(join(CORPUS, name, page)), url, name: page },
        data,
      }));
    const { schema, diagnostics } = await infer({ examples: entries("examples.json") });
    assert.deepEqual(
      diagnostics.filter(({ level }) => level === "error"),
      [],
    );
    assert.deepEqual(parse(schema!).errors, []);
    const { program, diagnostics: faults } = await compile(schema!);
    assert.deepEqual(faults, []);
    for (const { page, data } of entries("expected.json")) {
      assert.deepEqual(spaced((await program!.run(page)).value), spaced(data), page.name);
    }
  });
}
