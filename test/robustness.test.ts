import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { outerHtml } from "../src/dom/html.ts";
import { parsePage } from "../src/dom/parse.ts";
import { CHANGE_KINDS, changePage, type ChangeKind } from "../src/robustness/changes/kinds.ts";
import type { Method } from "../src/robustness/families.ts";
import { cellOf, columnsOf, scoreOf } from "../src/robustness/score.ts";
import { stressPage, summariseStress } from "../src/robustness/stress.ts";
import { truthOn } from "../src/robustness/truth.ts";
import { compileSchema } from "../src/runtime/program.ts";

/** No change touches the attribute `is`, so a schema that leans on it alone always knows the truth. */
const PAGE = parsePage(`<!doctype html><title>Teas</title><nav><a href="/">Home</a></nav>
<main id="content"><h1 is="title" class="css-1x2y3z">Green teas</h1>
<dl id="facts-4711"><dt>Season</dt><dd is="season" itemprop="season">Spring</dd><dt>Grower</dt><dd is="grower">Mori</dd><dt>Soil</dt><dd>Loam</dd></dl>
<div is="blurb" class="blurb"><p>Steamed, <b class="loud">not</b> fired.</p></div>
<ul class="teas">${["Sencha", "Bancha", "Kukicha", "Gyokuro"]
  .map(
    (name, at) =>
      `<li is="tea" class="tea"><h3 is="name" class="name">${name}</h3><p is="price" class="price" data-cents="${at}50">${at}.50</p><i is="stars" class="stars-${at}"></i></li>`,
  )
  .join("")}</ul>
<table><tr><th>Water</th><th>Heat</th><th>Time</th></tr>
<tr is="brew"><td>Soft</td><td is="heat">70</td><td>1</td></tr><tr is="brew"><td>Hard</td><td is="heat">80</td><td>2</td></tr></table>
<ol><li is="step">Warm the pot.</li><li is="step">Pour.</li><li is="step">Wait.</li></ol></main>`);

const read = (name: string, reader = "text") => `${name} { css "[is=${name}]"; ${reader}; fallback #null }`;
const ORACLE = `
(list)struct Teas { @split-doc { css-all "[is=tea]" }; ${read("name")}; ${read("price", 'attr "data-cents"')}; ${read("stars", 'attr "class"')} }
(list)struct Brews { @split-doc { css-all "[is=brew]" }; ${read("heat")} }
struct Page { ${read("title")}; ${read("season")}; ${read("grower")}; ${read("blurb", "raw")}
  teas { nested Teas }; brews { nested Brews }; steps { css-all "[is=step]"; text } }`;

async function programFor(source: string) {
  const { program, diagnostics } = await compileSchema(source);
  assert.ok(program, diagnostics[0]?.message);
  return program;
}

async function stress(source: string) {
  const { fields } = summariseStress([await stressPage(PAGE, await programFor(source), { seed: 1, rounds: 40 })]);
  return (path: string, kind: ChangeKind, method: Method = "schema") =>
    fields.find(({ field }) => field === path)!.changes.find(({ change }) => change === kind)!.figures[method]!;
}

test("a schema that knows the truth survives every change, and each kind of change is made", async () => {
  const { total, changes, fields } = summariseStress([await stressPage(PAGE, await programFor(ORACLE), { seed: 7, rounds: 60 })]);
  assert.equal(fields.length, 9);
  assert.deepEqual(
    changes.map(({ change, figures }) => [change, figures.schema?.right]),
    CHANGE_KINDS.map((kind) => [kind, 100]),
  );
  assert.equal(total.schema!.wrong, 0);
});

test("a changed page is one that a parser would build, and the old page stays as it was", async () => {
  const truth = truthOn(PAGE, await programFor(ORACLE));
  const before = outerHtml(PAGE.document);
  fc.assert(
    fc.property(fc.constantFrom(...CHANGE_KINDS), fc.nat(), (kind, seed) => {
      const changed = changePage(truth, kind, String(seed));
      fc.pre(changed !== undefined);
      assert.notEqual(outerHtml(changed.page.document), before);
      assert.equal(outerHtml(parsePage(changed.page.source).document), outerHtml(changed.page.document));
    }),
    { seed: 1, numRuns: 200 },
  );
  assert.equal(outerHtml(PAGE.document), before);
});

test("a change of the template is the same in every record", async () => {
  const truth = truthOn(PAGE, await programFor(ORACLE));
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const { twins } = changePage(truth, "redesign", String(seed))!;
      const records = PAGE.elements.filter(({ attrs }) => attrs[0]?.value === "tea").map((record) => outerHtml(twins.get(record)!));
      assert.equal(new Set(records.map((markup) => markup.replace(/>[^<]+|\d/g, ""))).size, 1);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a position goes silently wrong when rows come, go or move, and a label does not", async () => {
  const shares = await stress(`struct Page {
    placed { css "dd:nth-of-type(1)"; text; fallback #null }
    labelled { css "dt:contains(Season) + dd"; text; fallback #null }
    other { css "[is=grower]"; text; fallback #null } }`);
  for (const kind of ["siblings", "moved-rows", "dropped-fields"] as const) {
    assert.ok(shares("placed", kind).wrong > 0, kind);
    assert.ok(shares("labelled", kind, "absolute").wrong > 0, kind);
    assert.equal(shares("labelled", kind).right, 100, kind);
  }
});

test("a name that is gone gives null, and only under the change that takes it", async () => {
  const shares = await stress(`struct Page {
    hashed { css ".css-1x2y3z"; text }
    worded { css ".blurb"; text }
    numbered { css "#facts-4711 dd"; text }
    marked { css "[itemprop=season]"; text } }`);
  const causes = { hashed: "rehashed-classes", worded: "renamed-classes", numbered: "new-ids", marked: "stripped-attributes" } as const;
  for (const [field, cause] of Object.entries(causes)) {
    for (const kind of Object.values(causes)) {
      assert.deepEqual([shares(field, kind).missing > 0, shares(field, kind).wrong], [kind === cause, 0], `${field}, ${kind}`);
    }
  }
});

test("a column by its header outlasts new and moved columns, and an advert spoils a list of bare tags", async () => {
  const shares = await stress(`
    (list)struct Brews { @split-doc { css-all "[is=brew]" }; headed { cell "Heat"; text }; counted { css "td:nth-child(2)"; text } }
    struct Page { brews { nested Brews }; steps { css-all "ol li"; text } }`);
  assert.deepEqual([shares("brews[].headed", "siblings").right, shares("brews[].counted", "siblings").wrong > 0], [100, true]);
  assert.ok(shares("steps[]", "adverts").wrong > 0);
  const moved = await stress(`(list)struct Brews { @split-doc { css-all "[is=brew]" }; counted { css "td:nth-child(2)"; text } }`);
  assert.ok(moved("[].counted", "moved-rows").wrong > 0);
});

test("a cell is a whole column with its nulls, compared without regard to white space", () => {
  const wanted = { teas: [{ name: "Sen cha" }, { name: null }, { name: "Bancha" }] };
  const column = columnsOf([wanted]).get("teas[].name")!;
  const judge = (...names: (string | null)[]) => cellOf(column(wanted), column({ teas: names.map((name) => ({ name })) }));
  assert.deepEqual(judge(" Sen\n cha", " ", "Bancha"), { verdict: "right", f1: 1 });
  assert.deepEqual(judge("Sen cha", "Bancha"), { verdict: "wrong", f1: 1 });
  assert.deepEqual(judge("Sen cha"), { verdict: "wrong", f1: 2 / 3 });
  assert.deepEqual(judge(null, null, null), { verdict: "missing", f1: 0 });
  assert.deepEqual(
    [cellOf(null, null).verdict, cellOf(null, undefined).verdict, cellOf(null, "x").verdict, cellOf(1, "1").verdict],
    ["right", "missing", "wrong", "wrong"],
  );
});

test("every case weighs the same, however many cells it has", () => {
  const [right, wrong] = [cellOf("a", "a"), cellOf("a", "b")];
  assert.deepEqual(scoreOf([[right], [right, wrong, wrong, wrong], []]), {
    right: 62.5,
    missing: 0,
    wrong: 37.5,
    cells: 5,
    whole: 1,
    f1: 62.5,
  });
});
