import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { learnRule } from "../src/induce/induce.ts";
import { fieldsIn } from "../src/induce/rule.ts";
import { loadCase } from "../src/input/cases.ts";
import { costOf } from "../src/weights/features.ts";
import { ROOT } from "./support/cli.ts";

const FILE = join(ROOT, "docs/how-it-works.md");
const rounded = (cost: number) => Math.round(cost * 10) / 10;

test("the candidates and costs in the manual are the engine's (UPDATE_DOCS=1 rewrites them)", async () => {
  const { examples, expected } = await loadCase(join(ROOT, "corpus/tea-shop"));
  const { rule } = await learnRule(examples, { samples: expected.map(({ page }) => page) });
  const tableOf = (path: string) => {
    const rows = fieldsIn(rule)
      .find(({ task }) => task.path === path)!
      .candidates.slice(0, 4)
      .map(({ selector, cost, features }) => {
        const told = features.filter((one) => rounded(costOf([one])) !== 0).map((one) => `${one.name} ${rounded(costOf([one]))}`);
        return `| \`${selector}\` | ${rounded(cost)} | ${told.join(", ")} |\n`;
      });
    return `| Selector | Cost | Features |\n|---|---|---|\n${rows.join("")}`;
  };
  const written = readFileSync(FILE, "utf8");
  const current = written.replace(/(<!-- candidates of (\S+) -->\n)(?:\n(?:\|.*\n)+)?/g, (_, mark, path) => `${mark}\n${tableOf(path)}`);
  if (process.env.UPDATE_DOCS) writeFileSync(FILE, current);
  else assert.equal(written, current);
  assert.match(current, /\| `\.price` \|/);
});
