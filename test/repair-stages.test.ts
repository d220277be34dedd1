import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parsePage } from "../src/dom/parse.ts";
import { contextOf } from "../src/induce/context.ts";
import { ailmentOf } from "../src/repair/diagnose/diagnose.ts";
import { oldField } from "../src/repair/diagnose/old-field.ts";
import { samePageTest } from "../src/repair/diagnose/pages.ts";
import { changesBetween } from "../src/repair/edit/changes.ts";
import { SchemaEditor } from "../src/repair/edit/editor.ts";
import { replaceStart } from "../src/repair/edit/operations.ts";
import { matchesOf, surest } from "../src/repair/match/match.ts";
import { harmOf } from "../src/repair/verify.ts";
import { printOps } from "../src/schema/print.ts";
import { op } from "../src/schema/tree.ts";

/** The one field of a schema, as repair sees it between an old page and some new ones. */
async function study(field: string, oldHtml: string, ...newHtml: string[]) {
  const editor = await SchemaEditor.open({ source: `struct Page { ${field} }` });
  const [old, pages] = [parsePage(oldHtml), newHtml.map((html, at) => parsePage(html, { name: `page ${at + 1}` }))];
  const context = {
    editor,
    induction: contextOf([], {}),
    isSamePage: samePageTest([editor.trace(old)], pages),
    path: "",
    run: editor.runner(editor.main, []),
    oldScopes: [old.document],
    newScopes: pages.map(({ document }) => document),
  };
  const known = oldField(editor.main.fields[0], "field", context)!;
  return { known, context, ailment: ailmentOf(known), matches: () => matchesOf(known, context.newScopes) };
}

const PRICE = 'price { css ".price"; text; fallback #null }';
const priced = (text: string, name = "price") => `<h1 class="top">Kettle</h1><p class="box"><span class="${name}">${text}</span></p>`;

test("diagnose: a pipeline is cut after its text, and again after the part that it takes", async () => {
  const { known } = await study('by { css "p"; text; re "By (.+)"; upper }', "<p>By Ann Lee</p>", "<p></p>");
  assert.deepEqual(
    [known, known.recut!].map(({ rest, oldValues }) => [printOps(rest), oldValues[0].texts]),
    [
      ['re "By (.+)"; upper', ["By Ann Lee"]],
      ["upper", ["Ann Lee"]],
    ],
  );
});

test("diagnose: symptoms tell a broken field from an absent one", async () => {
  const outcome = async (...pages: string[]) => {
    const { ailment } = await study(PRICE, priced("£5.00"), ...pages);
    if (!ailment || ailment.mayBeHealthy) return undefined;
    return ailment.mayBeAbsent ? "doubtful" : "broken";
  };
  assert.equal(await outcome(priced("£7.00")), undefined);
  assert.equal(await outcome(priced("£7.00"), priced("", "gone")), undefined);
  assert.equal(await outcome(priced("£7.00"), '<div class="Tile">£9.00</div>'), "doubtful");
  assert.equal(await outcome(priced("£7.00", "amount")), "broken");
  assert.equal(await outcome(priced("Add to basket")), "broken");
});

test("diagnose: a title shows that a page was saved again only if the schema reads it, and one new page has it", async () => {
  const isSame = async (field: string, ...pages: string[]) => {
    const { context } = await study(field, priced("£5.00"), ...pages);
    return context.isSamePage(context.oldScopes[0].page, context.newScopes[0].page);
  };
  const title = 'title { css "h1"; text }';
  assert.equal(await isSame(title, "<h1>Kettle</h1>"), true);
  assert.equal(await isSame(title, "<h1>Kettle</h1>", "<h1>Kettle</h1>"), false);
  assert.equal(await isSame(PRICE, "<h1>Kettle</h1>"), false);
});

test("match: today's price is found by a named feature, and the struck one is no candidate", async () => {
  const { matches } = await study(PRICE, priced("£5.00"), '<h1>Pot</h1><p><del class="cost">£9.00</del> <b class="cost">£7.00</b></p>');
  const [best, ...others] = matches();
  assert.deepEqual([best.values[0].texts, best.features.samePattern], [["£7.00"], 1]);
  assert.ok(!others.some(({ values }) => values[0].texts[0] === "£9.00"));
});

test("match: a tie is refused, and a narrow lead is named as a doubt", async () => {
  const { matches } = await study(PRICE, priced("£5.00"), '<h1>Pot</h1><p class="cost-a">£9.00</p><p class="cost-b">£7.00</p>');
  const [best] = matches();
  const rival = matches().find(({ values }) => values[0].texts[0] !== best.values[0].texts[0])!;
  const behindBy = (points: number) => surest([best, { ...rival, score: best.score - points }]);
  assert.match(surest(matches()) as string, /"£9.00" and "£7.00" are about equally likely/);
  assert.match(behindBy(3).doubt, /"£7.00" is likely too/);
  assert.equal(behindBy(5).doubt, undefined);
});

test("edit: the old start becomes a fallback, stays first, or goes", async () => {
  const editor = await SchemaEditor.open({ source: 'struct Page { a { css ".old"; text; upper } }' });
  const edited = async (fate, ...start) =>
    (await editor.after(replaceStart(editor.source, editor.main.fields[0].ops.slice(0, 2), start, fate))).text.slice(18, -11);
  const text = [op("css", ".new"), op("text")];
  assert.equal(await edited("fallback", ...text), 'css { ".new"; ".old" }; text');
  assert.equal(await edited("first", ...text), 'css { ".old"; ".new" }; text');
  assert.equal(await edited("dropped", ...text), 'css ".new"; text');
  assert.equal(
    await edited("fallback", op("css", "meta"), op("attr", "content")),
    'first-of { try { css "meta"; attr "content" }; try { css ".old"; text } }',
  );
});

test("edit: harm is a changed column of a field that was not edited, even if only by empty rows", async () => {
  const list = (split: string) => `(list)struct Rows { @split-doc { css-all "${split}" }; a { css "b"; text; fallback #null } }`;
  const pages = [parsePage('<p class="x"><b>1</b></p><p></p>', { name: "a.html" })];
  const [none, one, both] = await Promise.all([".none", ".x", "p"].map((split) => SchemaEditor.open({ source: list(split) })));
  const harm = (before: SchemaEditor, after: SchemaEditor, edited: string[] = []) => harmOf(before, after, edited, pages)?.[0];
  assert.equal(harm(one, both), "[].a");
  assert.equal(harm(one, both, ["[]"]), undefined);
  assert.equal(harm(none, one), undefined);
});

test("edit: the reported changes turn the old text into the new", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c", ""), { minLength: 1 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const patched = [...before];
      for (const { line, removed, added } of changesBetween(before.join("\n"), after.join("\n")).reverse()) {
        assert.deepEqual(patched.splice(line - 1, removed.length, ...added), removed);
      }
      assert.deepEqual(patched, after);
    }),
    { seed: 7, numRuns: 100 },
  );
});
