import assert from "node:assert/strict";
import { test } from "node:test";
import { selectAll } from "css-select";
import fc from "fast-check";
import { JSDOM } from "jsdom";
import { parse } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { select } from "../src/index.ts";
import { workspace } from "./support/cli.ts";

const PAGE = `<!doctype html><title>Sencha</title>
<nav><a href="/teas">Sencha</a></nav>
<main id="content">
  <div class="ad">Buy now</div>
  <div class="offer" id="offer-8812" data-testid="offer">
    <h2 hidden>Sencha</h2><h2 class="css-1uwr853 is-active mt-4">Sencha</h2>
    <p><b class="price">$12.50</b> <b>each</b></p>
  </div>
  <ul class="teas"><li>Assam</li><li class="sponsored">Cola</li><li>Keemun</li></ul>
  <table><tr><td>Weight</td><td>100 g</td></tr></table>
</main>`;

const best = async (options: object, page = PAGE) => (await select({ pages: [page], ...options })).candidates[0];

test("a node gets all three families, best first, each with XPath, a cost and reasons", async () => {
  const { candidates } = await select({ pages: [PAGE], text: ["$12.50"] });
  const first = (family: string) => candidates.find((candidate) => candidate.family === family)!;
  assert.equal(candidates[0].css, ".price");
  assert.match(candidates[0].reasons.join(), /a class that says what the element is/);
  assert.equal(first("absolute").css, "html > body > main > div:nth-of-type(2) > p > b:nth-of-type(1)");
  assert.equal(first("absolute").xpath, "/html/body/main/div[2]/p/b[1]");
  assert.equal(first("id-anchored").css, "html > body > main#content > div#offer-8812 > p > b:nth-of-type(1)");
  assert.deepEqual(
    candidates.map(({ cost }) => cost),
    candidates.map(({ cost }) => cost).toSorted((a, b) => a - b),
  );
});

test("the identifying attributes can be chosen", async () => {
  const { candidates } = await select({ pages: [PAGE], text: ["$12.50"], idAttributes: ["data-testid"] });
  assert.match(candidates.find(({ family }) => family === "id-anchored")!.css, /main > div\[data-testid="offer"\] > p/);
});

test("a text means its visible place in the content, and its other places are listed", async () => {
  const { candidates, otherHits } = await select({ pages: [PAGE], text: ["Sencha"] });
  assert.match(candidates.find(({ family }) => family === "absolute")!.css, /h2:nth-of-type\(2\)$/);
  assert.deepEqual(
    otherHits.map(({ css }) => css.split(" ").at(-1)),
    ["a", "title", "h2:nth-of-type(1)"],
  );
});

for (const token of ["css-1uwr853", "sc-bdVaJa", "mt-4", "text-gray-500", "is-active", "odd", "8812", "x7Yz1q"]) {
  test(`a real name beats ${token}`, async () => {
    const page = `<p>Other</p><div class="summary"><p class="${token}">Wanted</p></div>`;
    assert.equal((await best({ text: ["Wanted"] }, page)).css, ".summary p");
  });
}

test("a hashed class is known by its stem", async () => {
  assert.equal((await best({ text: ["b"] }, '<div>a</div><div class="Card_title__x7Yz1">b</div>')).css, '[class*="Card_title__"]');
});

test("no selector leans on a tbody that the source lacks", async () => {
  const { candidates } = await select({ pages: [PAGE], text: ["100 g"] });
  assert.deepEqual(
    candidates.filter(({ css, xpath }) => (css + xpath).includes("tbody")),
    [],
  );
});

test("excluded nodes are neither goals nor matches", async () => {
  assert.equal((await best({ css: ["li"], not: [".sponsored"] })).css, ".teas li:not(.sponsored)");
});

test("a fragment points at its element, also a lone cell", async () => {
  assert.equal((await best({ html: ['<b class="price">$12.50</b>'] })).css, ".price");
  assert.match((await best({ html: ["<td>100 g</td>"] })).xpath, /td/);
});

test("samples and further pages rule out what holds on one page only", async () => {
  const pages = ['<b>x</b><div class="offer"><b class="bargain">$1</b></div>', '<b>x</b><div class="offer"><b>$2</b></div>'];
  assert.equal((await best({ text: ["$1"] }, pages[0])).css, ".bargain");
  assert.equal((await best({ text: ["$1"], samples: [pages[1]] }, pages[0])).css, ".offer b");
  assert.equal((await best({ pages, text: ["$1", "$2"] })).css, ".offer b");
});

test("the command prints selectors, and says what is closest to a text that is not there", async () => {
  const { selby, json } = workspace({ "p.html": PAGE });
  assert.match((await selby("select", "p.html", "--text", "$12.50")).stdout, /^\.price\n +relative, cost 4\n/);
  assert.match((await selby("select", "p.html", "--text", "$12.50", "--xpath")).stdout, /^\/\/\*\[contains/);
  const { error, diagnostics } = await json("select", "p.html", "--text", "Keemum");
  assert.equal(error.code, "value-not-found");
  assert.match(diagnostics[0].hint, /"Keemun"/);
  assert.equal((await selby("select", "p.html")).code, 2);
});

const name = fc.oneof(
  fc.constantFrom(
    "a",
    "price",
    "1st",
    "-2",
    "md:w-1/2",
    "w-[3px]",
    "a.b",
    "Été",
    "词表",
    "#x",
    `it's`,
    'q"',
    "a\\b",
    "odd",
    "post-123",
    "--",
    "__proto__",
  ),
  fc.string({ unit: "grapheme-ascii", minLength: 1, maxLength: 4 }),
);
const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const attributes = fc
  .record({ class: fc.array(name, { maxLength: 3 }).map((names) => names.join(" ")), id: name, "data-role": name }, { requiredKeys: [] })
  .map((pairs) =>
    Object.entries(pairs)
      .map(([key, value]) => ` ${key}="${escaped(value)}"`)
      .join(""),
  );
const { tree } = fc.letrec<{ tree: string }>((self) => ({
  tree: fc
    .tuple(
      fc.constantFrom("div", "span", "ul", "li", "p", "table", "tr", "td", "x-y", "h2"),
      attributes,
      fc.oneof({ depthSize: "small", maxDepth: 4 }, fc.constant([]), fc.array(self("tree"), { maxLength: 4 })),
    )
    .map(([tag, attrs, children]) => `<${tag}${attrs} i>${children.join("")}</${tag}>`),
}));

test("every candidate selects exactly its goals, in css-select and in XPath, on random trees with odd names", async () => {
  const markup = fc.array(tree, { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(markup, fc.uniqueArray(fc.nat(), { minLength: 1, maxLength: 3 }), async (trees, picks) => {
    let count = 0;
    const page = `<!doctype html><body>${trees.join("").replace(/ i>/g, () => ` i="${count++}">`)}`;
    const root = parse(page, { treeAdapter: adapter });
    const numbers = (css: string) => selectAll(css, root).map((element) => (element as { attribs?: { i?: string } }).attribs?.i);
    const all = numbers("[i]");
    fc.pre(all.length > 0);
    const goals = all.filter((_, at) => picks.some((pick) => pick % all.length === at));
    const { candidates } = await select({ pages: [page], css: goals.map((number) => `[i="${number}"]`) });
    assert.ok(candidates.some(({ family }) => family === "absolute"));
    const { document } = new JSDOM(page).window;
    for (const { css, xpath } of candidates) {
      assert.deepEqual(numbers(css), goals, css);
      const found = document.evaluate(xpath, document, null, 7, null);
      assert.deepEqual(
        new Set(Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at).getAttribute("i"))),
        new Set(goals),
        xpath,
      );
    }
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.SELBY_FUZZ_RUNS ?? 150) });
});
