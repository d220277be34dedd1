import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePage } from "../src/dom/parse.ts";
import { infer } from "../src/index.ts";
import { compileSchema } from "../src/runtime/program.ts";

const teas = Array.from({ length: 230 }, (_, at) => ({ name: `Blend no. ${at}x`, origin: `Garden ${at}y` }));
const card = ({ name, origin }: (typeof teas)[0], kind = "tea") =>
  `<li class="${kind}"><h3>${name}</h3><p class="origin">${origin}</p></li>`;

/** Learns from a complete list, and gives what the schema reads from the same page. */
async function learnt(cards: string[], shown: object[]) {
  const page = `<main><ul>${cards.join("")}</ul></main>`;
  const { schema = "", questions, diagnostics } = await infer({ examples: [{ page, data: { teas: shown as never }, complete: true }] });
  assert.deepEqual([diagnostics, questions], [[], []]);
  return (await compileSchema(schema)).program?.run(parsePage(page)).value;
}

test("a field that only the last records of a long complete list have is learnt", async () => {
  const shown = teas.map((tea, at) => ({ ...tea, harvest: at > 220 ? `Flush ${at}z` : null }));
  const cards = shown.map((tea) => card(tea).replace("</li>", tea.harvest ? `<em class="harvest">${tea.harvest}</em></li>` : "</li>"));
  assert.deepEqual(await learnt(cards, shown), { teas: shown });
});

test("a look-alike near the end of a long complete list is left out", async () => {
  const cards = teas.map((tea) => card(tea)).toSpliced(220, 0, card({ name: "Teapot", origin: "Stoke" }, "tea ware"));
  assert.deepEqual(await learnt(cards, teas), { teas });
});
