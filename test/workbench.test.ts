import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { SelbyError } from "../src/diagnostics/diagnostic.ts";
import { parsePage } from "../src/dom/parse.ts";
import { drop, move, open, rename, take, widen } from "../src/workbench/edits.ts";
import { mark, reject } from "../src/workbench/marking.ts";
import { restoredGroups, savedGroups } from "../src/workbench/saved.ts";
import { namesOf } from "../src/workbench/work.ts";
import { Workbench } from "../src/workbench/workbench.ts";

const card = (n: number) =>
  `<li class=tea><h3><a href="/t/${n}">Tea ${n}</a></h3><b class=price>${n}.50</b><i>new ${n}</i><i>green ${n}</i></li>`;
const pages = [
  [1, 2, 3],
  [4, 5],
].map((teas, at) => parsePage(`<h1>Shelf ${at}</h1><ul>${teas.map(card).join("")}</ul>`, { name: `${at}.html` }));

const name = fc.constantFrom("name", "price", "items");
const elements = pages.flatMap((page) => page.elements.slice(2));
const element = fc.nat(elements.length - 1).map((at) => elements[at]);
const edit = fc.oneof(
  { weight: 8, arbitrary: fc.record({ name, element }).map(mark) },
  { weight: 2, arbitrary: fc.tuple(name, element).map((args) => reject(...args)) },
  fc.tuple(name, name).map((args) => rename(...args)),
  name.chain((field) => fc.constantFrom(drop(field), widen(field), move(field, -1), take(field, "href"))),
);

test("any steps either work or are refused whole, keep names distinct, survive saving, and can all be undone", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 4, maxLength: 10 }), async (edits) => {
      const bench = new Workbench();
      await bench.apply(open(pages));
      bench.forgetPast();
      for (const step of edits) {
        const before = bench.work;
        await bench.apply(step).catch((thrown) => {
          if (!(thrown instanceof SelbyError)) throw thrown;
          assert.equal(bench.work, before);
        });
        assert.equal(new Set(namesOf(bench.work)).size, namesOf(bench.work).length);
      }
      const groups = savedGroups(bench.work);
      const restored = restoredGroups(JSON.parse(JSON.stringify({ groups })), pages, "saved.json");
      assert.equal(JSON.stringify(savedGroups({ pages, groups: restored })), JSON.stringify(groups));
      while (bench.canUndo) bench.undo();
      assert.deepEqual([bench.work.groups, bench.result.kdl], [[], ""]);
    }),
    { seed: 5, numRuns: 25 },
  );
});

test("a cancelled step changes nothing", async () => {
  const bench = new Workbench();
  await bench.apply(open(pages));
  const cancel = new AbortController();
  const step = bench.apply(mark({ name: "title", element: pages[0].elements[3] }), cancel.signal);
  cancel.abort();
  await assert.rejects(step, { name: "AbortError" });
  assert.deepEqual(bench.work.groups, []);
});
