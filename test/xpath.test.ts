import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import fc from "fast-check";
import { parsePage } from "../src/dom/parse.ts";
import { attribute } from "../src/dom/tree.ts";
import { compile, select } from "../src/index.ts";
import { validateXPath, xpathAll } from "../src/selector/xpath/query.ts";
import { workspace } from "./support/cli.ts";

const PYTHON = "/usr/bin/python3";
const skip = spawnSync(PYTHON, ["-c", "import lxml"]).status !== 0 && "python3-lxml is not installed";

/** Elements come back as their `i` attribute. */
const LXML = `
import json, sys, lxml.html
def shown(item):
    if not hasattr(item, "tag"): return item
    return {"i": item.get("i")} if isinstance(item.tag, str) else item.text
def results(page, context, xpath):
    root = lxml.html.document_fromstring(page)
    found = (root.xpath(context)[0] if context else root).xpath(xpath)
    return [shown(item) for item in found] if isinstance(found, list) else [] if found == "" or found != found else [found]
print(json.dumps([results(*job) for job in json.load(sys.stdin)]))`;

type Job = [page: string, context: string, xpath: string];

function inLxml(jobs: Job[]): unknown[][] {
  const { stdout, stderr } = spawnSync(PYTHON, ["-c", LXML], { input: JSON.stringify(jobs), encoding: "utf8", maxBuffer: 1e8 });
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

function inSelby([page, context, xpath]: Job): unknown[] {
  const { document } = parsePage(page);
  const scope = context ? (xpathAll(document, context)[0] as typeof document) : document;
  return xpathAll(scope, xpath).map((item) => (typeof item === "object" ? { i: attribute(item, "i") ?? null } : item));
}

function assertAsLxml(jobs: Job[]) {
  inLxml(jobs).forEach((wanted, at) => assert.deepEqual(inSelby(jobs[at]), wanted, `${jobs[at][2]} on ${jobs[at][0]}`));
}

function numbered(markup: string) {
  let count = 0;
  return markup.replace(/<([a-z][\w-]*)/gi, (tag) => `${tag} i="${count++}"`);
}

const SHOP = numbered(
  `<html lang="en"><head><title>Teas</title><script>var a = 1;</script></head><body><h1 id="top">Green <b>teas</b> 🍵</h1><!-- stock -->` +
    `<ul class="teas"><li class="tea sale" data-n="3"><a href="/sencha">Sencha</a> <span>12.50</span></li>` +
    `<li class="tea" data-n="10"><a href="/bancha" title="">  Ban\n cha </a> <span>8</span> left</li><li class="ad"><div>Win</div></li></ul>` +
    `<dl><dt>Origin</dt><dd>Japan</dd><dt>Weight</dt><dd>100 g</dd></dl>` +
    `<table><tr><th>A</th><td>1</td></tr><tr><th>B</th><td>2</td></tr></table></body></html>`,
);

const EXPRESSIONS = `
  //li | //dd ; //li[2] ; (//a)[last()] ; //li[last() - 1]/a ; //li[position() < 3][2] ; //li[span > 10] ; //li[@data-n < 4] ; //li[not(a)]
  //*[@id] ; //@href ; //a/@* ; //a[@title] ; //a[@title != "x"] ; //li/text() ; //h1//text() ; //comment() ; //text()[contains(., "g")]/..
  body/h1 ; ./head/title ; /html/body/* ; . ; //b/ancestor::*[2] ; //b/ancestor-or-self::* ; //span/preceding::a[1] ; //dt/following::*[2]
  //dt[. = "Weight"]/following-sibling::dd[1] ; //dd/preceding-sibling::*[last()] ; //li/descendant-or-self::*[2] ; //li/self::li[div]
  //table/tr[2]/td ; //table//td ; //tr[th = "A"]/td/text() ; //div ; //li[@data-n mod 2 = 0] ; //li[@data-n div 3 = 1] ; //li[@data-n * 2 > -span]
  //li[contains(concat(" ", normalize-space(@class), " "), " sale ")] ; //a[normalize-space() = "Ban cha"] ; //li[contains(text(), " ")]
  //*[starts-with(name(), "d")] ; //*[local-name() = "dl"] ; //*[count(preceding-sibling::li) = 1] ; //*[count(following-sibling::*) = 3]
  //td[. = //li/@data-n - 2] ; //li[a = //a[1]] ; //li[a and span or div] ; //li[a = true()] ; id("top") ; //li[1 = 1 = 1] ; //dd[1 < 2 < 3]
  count(//li) ; sum(//span) ; string(//head) ; string-length(//h1) ; substring(//h1, 2, 3) ; substring("12345", 1.5, 2.6) ; substring(//h1, 12)
  substring-before(//dd[2], " ") ; substring-after(//dd[2], " ") ; substring-after("a", "b") ; translate(//dd, "Japn", "jA") ; name(//@href)
  floor(-1.5) ; ceiling(1.2) ; round(2.5) ; round(-2.5) ; number(" 12 ") ; number("12px") ; 1e3 ; 7 mod -3 ; - - 2 ; .5 + 1. ; string(3 div 2)
  boolean(//nope) ; not("") ; lang("en") ; concat(1, true(), //b) ; "10" > "9" ; 'a"b' ; //li[2]/preceding::text()[1] ; //a/@href/..`
  .split(/ ; |\n/)
  .map((xpath) => xpath.trim())
  .filter(Boolean);

test("every axis, function and operator gives what lxml gives", { skip }, () => {
  const fromRecord = ["a", ".//text()", "//h1", "../li[1]", "following-sibling::li", "@class", "string(.)", "self::li/span"];
  assertAsLxml([...EXPRESSIONS.map((xpath): Job => [SHOP, "", xpath]), ...fromRecord.map((xpath): Job => [SHOP, "//li[2]", xpath])]);
});

/** Only markup from which lxml's parser and the HTML standard's build the same tree. */
const attributes = fc.constantFrom(
  "",
  "",
  ' class="a"',
  ' class="a b"',
  ' id="main"',
  ` data-role="it's"`,
  ' class="md:w-1/2 q&quot;"',
  ' itemprop="x"',
);
const leaves = fc.constantFrom(
  "one",
  " Price: ",
  "<!--note-->",
  '<dl><dt>Size:</dt><dd>3</dd><dt>It\'s "new"</dt><dd>4</dd></dl>',
  "<table><tr><th>Weight</th><td>1</td></tr><tr><td>2</td><td>3</td></tr></table>",
  '<svg viewBox="0 0 1 1"><linearGradient></linearGradient><path></path></svg>',
);
const { tree } = fc.letrec<{ tree: string }>((self) => ({
  tree: fc
    .tuple(
      fc.constantFrom("div", "section", "span", "x-y"),
      attributes,
      fc.oneof(
        { depthSize: "small", maxDepth: 3 },
        fc.array(leaves, { maxLength: 1 }),
        fc.array(fc.oneof(self("tree"), leaves), { maxLength: 4 }),
      ),
    )
    .map(([tag, attrs, children]) => `<${tag}${attrs}>${children.join("")}</${tag}>`),
}));
const pages = fc
  .array(tree, { minLength: 2, maxLength: 4 })
  .map((trees) => `<!doctype html>${numbered(`<html><head></head><body>${trees.join("")}</body></html>`)}`);

test("random paths on random pages give what lxml gives", { skip }, () => {
  const axis = fc.constantFrom(
    ..."child descendant descendant-or-self parent ancestor following following-sibling preceding preceding-sibling self".split(" "),
  );
  const predicate = fc.constantFrom(
    "",
    "",
    "[1]",
    "[2]",
    "[last()]",
    "[@class]",
    "[@class][1]",
    "[not(*)]",
    "[position() > 1]",
    "[text()]",
  );
  const step = fc.tuple(axis, fc.constantFrom("*", "*", "div", "span", "text()"), predicate).map(([a, name, p]) => `${a}::${name}${p}`);
  const path = fc.array(step, { minLength: 1, maxLength: 3 }).map((steps) => `//body//${steps.join("/")}`);
  const explicit = pages.map((page) => page.replace(/<table[^>]*>/g, '$&<tbody i="b">').replaceAll("</table>", "</tbody></table>"));
  assertAsLxml(fc.sample(fc.tuple(explicit, fc.constant(""), path), { seed: 3, numRuns: 400 }));
});

test("every XPath that select prints gives its goals, in lxml and in selby", { skip }, async () => {
  const [jobs, wanted]: [Job[], unknown[]] = [[], []];
  for (const [page, picks] of fc.sample(fc.tuple(pages, fc.array(fc.nat(), { minLength: 1, maxLength: 2 })), { seed: 5, numRuns: 80 })) {
    const all = [...page.matchAll(/ i="(\d+)"/g)].map(([, i]) => i).slice(3);
    const goals = all.filter((_, at) => picks.some((pick) => pick % all.length === at));
    for (const { xpath } of (await select({ pages: [page], css: goals.map((i) => `[i="${i}"]`) })).candidates) {
      jobs.push([page, "", xpath]);
      wanted.push(goals.map((i) => ({ i })));
    }
  }
  assert.ok(jobs.length > 160);
  inLxml(jobs).forEach((found, at) => {
    assert.deepEqual(found, wanted[at], `lxml: ${jobs[at][2]} on ${jobs[at][0]}`);
    assert.deepEqual(inSelby(jobs[at]), wanted[at], jobs[at][2]);
  });
});

test("sibling paths stay usable on a very long list", () => {
  const { document } = parsePage(`<ul>${"<li>x</li>".repeat(30_000)}</ul>`);
  const count = (xpath: string) => xpathAll(document, `count(${xpath})`)[0];
  for (const xpath of [
    "//li/following-sibling::li[1]",
    "//li/following-sibling::li",
    "//li/preceding::li",
    "//li[preceding-sibling::li]",
  ]) {
    assert.equal(count(xpath), 29_999, xpath);
  }
  assert.equal(count("//li[count(preceding-sibling::*) mod 2 = 0][count(//li) > 1]"), 15_000);
});

for (const [xpath, reason] of [
  ["", /ends where a name/],
  ["//a[", /ends where a name/],
  ["//a[@b='c]", /quote is not closed/],
  ["//a b", /b stands where the end/],
  ["sibling::a", /where an axis/],
  ["//a[contians(., 'x')]", /no function contians.*contains/],
  ["//a[contains(.)]", /too few arguments/],
  ["count(1)", /count\(\) needs nodes/],
  ["//a[@id=$id]", /no variables/],
  [`${"(".repeat(100)}a${")".repeat(100)}`, /nests more than/],
] as const) {
  test(`refuses ${JSON.stringify(xpath.slice(0, 30))} with the reason`, () =>
    assert.throws(() => validateXPath(xpath), { code: "selector-invalid", message: reason }));
}

const SCHEMA = `define ORIGIN="//dt[.='Origin']/following-sibling::dd[1]"
(list)struct Teas {
  @split-doc { xpath-all "//ul/li"; filter { xpath "./a" } }
  name { xpath "a"; text; normalize-space }
  link { xpath "a/@href" }
  price { xpath "span/text()"; to-float }
  shop { xpath "//title"; text }
}
struct Page {
  title { xpath-remove "//h1/b"; xpath { "//h2"; "//h1" }; text; normalize-space }
  origin { first-of { try { css ".origin"; text }; try { xpath ORIGIN; text } } }
  links { xpath-all "//a/@href" }
  count { xpath "count(//li)" }
  onSale { xpath "//li[contains(@class, 'sale')]"; to-bool }
  soldOut { xpath "//li[@class='gone']"; to-bool }
  missing { xpath "//video"; text; fallback #null }
  teas { nested Teas }
}`;

test("a schema reads with xpath, xpath-all, xpath-remove and the predicate", async () => {
  const { program, diagnostics } = await compile(SCHEMA);
  assert.deepEqual(diagnostics, []);
  assert.deepEqual((await program!.run(SHOP)).value, {
    title: "Green 🍵",
    origin: "Japan",
    links: ["/sencha", "/bancha"],
    count: 3,
    on_sale: true,
    sold_out: false,
    missing: null,
    teas: [
      { name: "Sencha", link: "/sencha", price: 12.5, shop: "Teas" },
      { name: "Ban cha", link: "/bancha", price: 8, shop: "Teas" },
    ],
  });
});

test("check names a bad XPath, a type that does not fit, and what ssc-gen's default back end lacks", async () => {
  const codes = async (field: string, portable = false) =>
    (await compile(`struct P { a { ${field} } }`, { portable })).diagnostics.map(({ code }) => code);
  assert.deepEqual(await codes('xpath "//a["; text'), ["selector-invalid"]);
  assert.deepEqual(await codes('xpath { "//a"; "//b[" }; text'), ["selector-invalid"]);
  assert.deepEqual(await codes('xpath-all "//a/node()"; text'), ["selector-invalid"]);
  assert.deepEqual(await codes('xpath "//a/@href"; text'), ["type-mismatch"]);
  assert.deepEqual(await codes('xpath { "//a"; "//a/@href" }; text'), ["argument-invalid"]);
  assert.deepEqual(await codes('xpath-remove "//a/@href"; text'), ["argument-invalid"]);
  assert.deepEqual(await codes('xpath "//a"; text', true), ["not-portable"]);
  assert.deepEqual(await codes('css-all "a"; filter { xpath "b" }; text', true), ["not-portable"]);
});

test("check says how to write what Scrapy's selectors mean", async () => {
  const hint = async (css: string) => (await compile(`struct P { a { css #"${css}"#; text } }`)).diagnostics[0].hint;
  assert.match((await hint("h3 a::attr(title)"))!, /css "h3 a"; attr "title"/);
  assert.match((await hint("h3 a::text"))!, /css "h3 a"; text/);
  assert.match((await hint("//h3/a"))!, /xpath/);
});

test("health, export, bench and repair take a schema with XPath", async () => {
  const page = (title: string, tag = "h1") => `<main><${tag} class="name">${title}</${tag}><p>Price: <b>${title.length}</b></p></main>`;
  const { json, selby } = workspace({
    "s.kdl": `struct P url="https://shop.example/a" {\n  title { xpath "//h1"; text; fallback #null }\n  price { xpath "//p/b/text()"; to-int; fallback #null }\n}`,
    "a.html": page("Sencha"),
    "b.html": page("Gyokuro"),
    "new.html": page("Sencha", "h2"),
    "e.json": JSON.stringify({ page: "a.html", data: { title: "Sencha", price: 6 } }),
  });
  assert.equal((await json("health", "s.kdl", "a.html", "b.html")).ok, true);
  assert.equal((await json("health", "s.kdl", "new.html")).ok, false);
  assert.match((await selby("export", "s.kdl", "--to", "typescript")).stdout, /price: number \| null/);
  assert.match((await json("export", "s.kdl", "--to", "scrape-kdl")).error.message, /xpath/i);
  assert.equal((await json("bench", "s.kdl", "a.html")).ok, true);
  await selby("repair", "s.kdl", "new.html", "--examples", "e.json", "-o", "mended.kdl");
  assert.deepEqual((await json("run", "mended.kdl", "new.html")).entries[0].data, { title: "Sencha", price: 6 });
});
