import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { compile, infer } from "../src/index.ts";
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

test("a list keeps to its own heading when only a sample has like items under another", async () => {
  const list = (...items: string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;
  const page = (own: string, more = "") => `<main class="post"><h1>Drinks</h1><h2>Ingredients</h2>${own}${more}</main>`;
  const sample = page(list("2 cups milk", "1 vanilla bean"), `<h2>Notes</h2>${list("1 pan will do")}`);
  const example = { page: page(list("1 cup sugar", "2 cups water", "1 lemon")), data: { ingredients: ["1 cup sugar", "2 cups water"] } };
  const { schema } = await infer({ examples: [example], samples: [sample] });
  const { value } = await (await compile(schema!)).program!.run(sample);
  assert.deepEqual(value, { ingredients: ["2 cups milk", "1 vanilla bean"] });
});
