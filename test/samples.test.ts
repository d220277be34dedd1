import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { induce } from "../src/induce/induce.ts";
import { loadCase } from "../src/input/cases.ts";
import { programOf } from "../src/runtime/program.ts";
import { ROOT } from "./support/cli.ts";

/** In each case, some page or record lacks a field, or is of another kind. */
const CASES = [
  "nested-comments",
  "shared-heading-class",
  "inherited-from-entry",
  "search-library-catalogue",
  "missing-field",
  "next-page-link",
];

for (const name of CASES) {
  test(`samples change no value of the case ${name}`, async () => {
    const { examples, expected } = await loadCase(join(ROOT, "corpus", name));
    const pages = expected.map(({ page }) => page);
    const outputWith = async (samples: typeof pages) => {
      const { program } = programOf((await induce(examples, { samples })).schema!);
      return pages.map((page) => program!.run(page).value);
    };
    assert.deepEqual(await outputWith(pages), await outputWith([]));
  });
}
