import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { SelbyError } from "../src/diagnostics/diagnostic.ts";
import { parsePage } from "../src/dom/parse.ts";
import { adopted } from "../src/workbench/adoption.ts";
import { drop, move, open, rename, retype, take, widen } from "../src/workbench/edits.ts";
import { mark, reject } from "../src/workbench/by-name.ts";
import { offersAt } from "../src/workbench/offers/offers.ts";
import { cellsOf, entriesOf, type Edit } from "../src/workbench/result.ts";
import { Restoration, savedKeys } from "../src/workbench/saved.ts";
import { allFields, allKeys, requireNamed } from "../src/workbench/work.ts";
import { Workbench } from "../src/workbench/workbench.ts";
import { benchOn } from "./support/workbench.ts";

const card = (n: number) =>
  `<li class=tea><h3><a href="/t/${n}">Tea ${n}</a></h3><b class=price>${n}.50</b><i>new ${n}</i><i>green ${n}</i></li>`;
const pages = [
  [1, 2, 3],
  [4, 5],
].map((teas, at) => parsePage(`<h1>Shelf ${at}</h1><ul>${teas.map(card).join("")}</ul>`, { name: `${at}.html` }));

const name = fc.constantFrom("name", "price", "items");
const elements = pages.flatMap((page) => page.elements.slice(2));
const element = fc.nat(elements.length - 1).map((at) => elements[at]);
const named =
  (word: string, edit: (id: number) => Edit): Edit =>
  (moment) =>
    edit(requireNamed(moment.work, word).key.id)(moment);
const offered = fc.tuple(element, fc.nat(3), name).map(([at, rank, word]): Edit => (moment) => {
  const offer = offersAt(moment, { element: at }, [])[rank];
  return offer ? offer.edits(word)[0](moment) : moment.work;
});
const rearranging = fc.oneof(
  fc.tuple(name, fc.constantFrom("tea", "Net Weight", "price")).map(([from, to]) => named(from, (id) => rename(id, to))),
  name.chain((word) =>
    fc.constantFrom(
      named(word, drop),
      named(word, (id) => move(id, -1)),
    ),
  ),
);
const edit = fc.oneof(
  { weight: 5, arbitrary: fc.record({ name, element }).map(mark) },
  { weight: 5, arbitrary: offered },
  { weight: 2, arbitrary: fc.tuple(name, element).map(([word, at]) => named(word, (id) => reject(id, at))) },
  rearranging,
  name.chain((word) =>
    fc.constantFrom(
      named(word, widen),
      named(word, (id) => take(id, "href")),
      named(word, (id) => retype(id, "number")),
    ),
  ),
);

async function attempt(bench: Workbench, step: Edit) {
  const before = bench.work;
  await bench.apply(step).catch((thrown) => {
    if (!(thrown instanceof SelbyError)) throw thrown;
    assert.equal(bench.work, before);
  });
}

test("any steps either work or are refused whole, keep the schema and the work in step, survive saving, and can all be undone", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 4, maxLength: 10 }), async (edits) => {
      const bench = new Workbench();
      await bench.apply(open(pages));
      bench.forgetPast();
      for (const step of edits) await attempt(bench, step);
      const idsOf = (work) => allKeys(work).map(({ key }) => key.id);
      assert.deepEqual(idsOf((await adopted(bench.work, bench.result.kdl)).work), idsOf(bench.work));
      const saved = JSON.stringify(savedKeys(bench.work));
      const keys = new Restoration(pages.map((page) => ({ page, changed: false }))).keys(JSON.parse(saved));
      assert.deepEqual(JSON.parse(JSON.stringify(savedKeys({ ...bench.work, keys }))), JSON.parse(saved));
      while (bench.canUndo) bench.undo();
      assert.deepEqual([bench.work.keys, bench.result.kdl], [[], ""]);
    }),
    { seed: 5, numRuns: Number(process.env.SELBY_FUZZ_RUNS ?? 25) },
  );
});

test("renaming, moving or deleting a field never changes the values of another", async () => {
  const valuesIn = (bench: Workbench) =>
    new Map(
      allFields(bench.work).map(({ key, list }) => [
        key.id,
        pages.map((page) => cellsOf(bench.result, key, list, page).map(({ value }) => value)),
      ]),
    );
  await fc.assert(
    fc.asyncProperty(fc.array(offered, { minLength: 3, maxLength: 5 }), fc.array(rearranging, { minLength: 3 }), async (marks, changes) => {
      const bench = new Workbench();
      for (const step of [open(pages), ...marks]) await attempt(bench, step);
      const before = valuesIn(bench);
      for (const step of changes) await attempt(bench, step);
      for (const [id, values] of valuesIn(bench)) assert.deepEqual(values, before.get(id));
    }),
    { seed: 5, numRuns: 15 },
  );
});

test("a cancelled step changes nothing", async () => {
  const bench = new Workbench();
  await bench.apply(open(pages));
  const cancel = new AbortController();
  const step = bench.apply(mark({ name: "title", element: pages[0].elements[3] }), cancel.signal);
  cancel.abort();
  await assert.rejects(step, { name: "AbortError" });
  assert.deepEqual(bench.work.keys, []);
});

test("a step that cannot be learnt is refused, and the field stays as it was", async () => {
  const { bench, choose } = await benchOn("<h1>Tart</h1><p>Pie</p>", "<h1>Tart</h1><p>Pie</p><!-- again -->");
  await choose("Tart", /just this/, "title");
  const { kdl } = bench.result;
  const contradiction = mark({ name: "title", element: bench.work.pages[1].elements.at(-1)! });
  await assert.rejects(bench.apply(contradiction), { code: "mark-refused" });
  assert.equal(bench.result.kdl, kdl);
});

test("opening more pages changes no selector", async () => {
  const steps = (box: string) => `<div class=entry><ol class=${box}><li>Slice<li>Warm<li>Bake</ol></div>`;
  const { bench, choose } = await benchOn(steps("preparation"));
  await choose("Slice", /New list/, "steps");
  const { kdl } = bench.result;
  await bench.apply(open(["a", "b", "c"].map((box) => parsePage(steps(box), { name: box }))));
  await choose("Slice", /just this/, "first");
  assert.ok(bench.result.kdl.includes(/ +steps \{[^]*?\n {4}\}/.exec(kdl)![0]));
});

const WRITTEN = `define CLEAN { text; trim }

(list)struct Rows {
  @split-doc { css-all "li" } // One for each tea.
  // The name, as it is shown.
  name { css "h3"; CLEAN; upper }
  note { css "i"; CLEAN }
}

struct Shelf {
  teas { nested Rows }
  name { css "h1"; text }
}
`;

test("in a written schema, only the touched field changes, and the rest keeps its bytes", async () => {
  const { bench, choose, id } = await benchOn(pages[0].source.replace('tea><h3><a href="/t/2', 'offer><h3><a href="/t/2'));
  bench.goTo(await adopted(bench.work, WRITTEN));
  await choose("2.50", /each record/, "price");
  assert.equal(bench.result.kdl.replace(/ {2}price .*\{[^}]*\}\n/, ""), WRITTEN);
  await choose("green 3", /^Use as note/);
  await bench.apply(move(id("teas.name"), 2));
  await bench.apply(rename(id("teas.name"), "Tea Name"));
  assert.match(bench.result.kdl, /\n {2}\/\/ The name, as it is shown.\n {2}tea_name key="Tea Name" \{ css "h3"; CLEAN; upper \}\n\}/);
  await choose("Tea 2", /Not this record/);
  assert.deepEqual(entriesOf(bench.result)[0].data, {
    teas: [1, 3].map((n) => ({ note: `green ${n}`, price: `${n}.50`, "Tea Name": `TEA ${n}` })),
    name: "Shelf 0",
  });
  await bench.apply(drop(id("teas")));
  assert.equal(bench.result.kdl, 'struct Shelf {\n  name { css "h1"; text }\n}\n');
});

test("a schema whose whole output is a list opens, and takes another field", async () => {
  const { bench, choose } = await benchOn(pages[1].source);
  bench.goTo(await adopted(bench.work, '(list)struct Teas {\n  @split-doc { css-all "li" }\n  name { css "h3"; text }\n}\n'));
  await choose("4.50", /each record/, "price");
  assert.deepEqual(entriesOf(bench.result)[0].data, [
    { name: "Tea 4", price: "4.50" },
    { name: "Tea 5", price: "5.50" },
  ]);
});
