// Usage: node warm-up.mjs BUNDLE COMMAND...
// Puts a built script to its usual work, and saves the code that V8 has compiled for that.
// It is plain JavaScript for a Node with no flags, since V8 refuses code that was compiled under other flags.
import { readdirSync, readFileSync } from "node:fs";
import { loadBundle } from "../../dist/load.cjs";

const CASES = ["recipe-page", "shop-hosted-theme", "shop-detail-tabs", "search-classifieds", "json-state-list", "table-columns-move"];

const [bundle] = process.argv.splice(2, 1);
const { entries, saveCodeCache } = loadBundle(bundle);

for (const name of entries.library ? CASES : []) {
  const { infer } = entries.library();
  const read = (file) => readFileSync(`corpus/${name}/${file}`);
  const examples = [JSON.parse(read("examples.json"))].flat().map(({ page, data }) => ({ page: read(page), data }));
  const samples = readdirSync(`corpus/${name}/pages`).map((page) => read(`pages/${page}`));
  await infer({ examples, samples });
  if (name === CASES[0]) await infer({ samples });
}

// The command ends the process.
process.on("exit", saveCodeCache);
entries.cli();
