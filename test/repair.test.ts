import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parse } from "kdljs";
import { compile, repair, type Json, type Repair, type RepairOptions } from "../src/index.ts";
import {
  BLACK,
  errorPage,
  FERRY,
  GREEN,
  inlineFacts,
  KETTLE,
  listedFacts,
  newArticle,
  newGrid,
  oldArticle,
  oldFacts,
  oldGrid,
  ORCHARD,
  plain,
  refittedArticle,
  TEAPOT,
} from "./support/redesigns.ts";

async function run(schema: string, page: string) {
  assert.deepEqual(parse(schema).errors, []);
  return (await (await compile(schema)).program!.run(page)).value;
}

/** Repairs with the schema's own output on the old page as the example. */
async function mend(schema: string, old: string, pages: string[], options: Partial<RepairOptions> = {}) {
  const data = (await (await compile(schema, options)).program!.run(old)).value;
  return repair(schema, pages, { examples: [{ page: old, data }], ...options });
}

const statuses = ({ fields }: Repair) => Object.fromEntries(fields.map(({ path, status }) => [path, status]));
const faults = ({ diagnostics }: Repair) => diagnostics.filter(({ code }) => code !== "repair-uncertain");
const codes = (result: Repair) => faults(result).map(({ code, field }) => `${code} ${field ?? ""}`.trim());

const GRID = `define MONEY { re #"([\\d.]+)"#; to-float }

(list)struct Tea {
    @split-doc { css-all "li.product" }
    name { css ".product-name"; text; normalize-space; fallback #null }
    price { css ".price"; text; MONEY; fallback #null }
    url { css "a"; attr "href" }
}

struct Page {
    title { css "h1"; text }
    teas { nested Tea }
}
`;

const ARTICLE = `struct Page {
    title { css "h1"; text }
    author { css ".byline"; text; fallback #null }
    paragraphs { css-all ".story-body p"; text }
}
`;

const FACTS = `(table)struct Facts absent=#null {
    @table { css ".specs" }
    @rows { css-all "tr" }
    @match { css "th"; text; lower }
    @value { css "td"; text; trim }

    maker { match { eq "maker" }; upper; fallback #null }
    weight { match { eq "weight" }; re #"(\\d+)"#; to-int; fallback #null }
    capacity { match { eq "capacity" }; fallback #null }
}
`;
const TEAPOT_FACTS = { maker: "BRANDT AND DAUGHTERS", weight: 420, capacity: "0.6 l" };

test("a redesigned grid gets new records and fields, and the old pages still work", async () => {
  const [old, page] = [oldGrid("Green teas", GREEN), newGrid("Black teas", BLACK)];
  const result = await mend(GRID, old, [page]);
  assert.deepEqual(await run(result.schema, page), { title: "Black teas", teas: plain(BLACK) });
  assert.deepEqual(await run(result.schema, old), { title: "Green teas", teas: plain(GREEN) });
  assert.deepEqual(statuses(result), {
    title: "healthy",
    "teas[]": "mended",
    "teas[].name": "mended",
    "teas[].price": "mended",
    "teas[].url": "healthy",
  });
  assert.match(result.schema, /price \{ css \{ "[^"]+"; "\.price" \}; text; MONEY; fallback #null \}/);
  assert.deepEqual(result.diagnostics, []);
});

test("one renamed class changes one line, and a second repair changes nothing", async () => {
  const [old, page] = [oldGrid("Green teas", GREEN), oldGrid("Black teas", BLACK).replaceAll('"price"', '"amount"')];
  const { schema, changes } = await mend(GRID, old, [page]);
  assert.equal(schema, GRID.replace('css ".price"', 'css { ".amount"; ".price" }'));
  assert.deepEqual(
    changes.map(({ line, removed, added }) => [line, removed.length, added.length]),
    [[6, 1, 1]],
  );
  assert.equal((await mend(schema, old, [page])).schema, schema);
});

test("a healthy schema comes back unchanged", async () => {
  const result = await mend(GRID, oldGrid("Green teas", GREEN), [oldGrid("Black teas", BLACK)]);
  assert.deepEqual([result.schema, result.changes, result.diagnostics], [GRID, [], []]);
});

test("a price that changed on the same page is not moved to the struck old one", async () => {
  const page = (price: string) => `<h1>Cast iron kettle</h1><p class="offer">${price}</p>`;
  const schema = 'struct Page { price { css ".price"; text } }';
  const result = await mend(schema, page('<span class="price">£1,240.00</span>'), [
    page('<del>£1,240.00</del> <span class="price">£990.00</span>'),
  ]);
  assert.equal(result.schema, schema);
});

test("columns that changed places are found by their headings, and the old selectors go", async () => {
  const table = (order: number[], rows: string[][]) =>
    `<table>${[["Port", "Ship", "Due"], ...rows]
      .map(
        (row, at) =>
          `<tr${at ? ' class="call"' : ""}>${order.map((column) => (at ? `<td>${row[column]}</td>` : `<th>${row[column]}</th>`)).join("")}</tr>`,
      )
      .join("")}</table>`;
  const schema =
    '(list)struct Calls { @split-doc { css-all ".call" }; port { css "td:nth-child(1)"; text }; ship { css "td:nth-child(2)"; text } }';
  const page = table(
    [1, 0, 2],
    [
      ["Leith", "Marigold", "09:10"],
      ["Hull", "Petrel", "11:45"],
      ["Cork", "Anna Maria", "16:00"],
    ],
  );
  const result = await mend(
    schema,
    table(
      [0, 1, 2],
      [
        ["Dover", "Kestrel", "08:00"],
        ["Bergen", "Solveig", "12:30"],
      ],
    ),
    [page],
  );
  assert.deepEqual(await run(result.schema, page), [
    { port: "Leith", ship: "Marigold" },
    { port: "Hull", ship: "Petrel" },
    { port: "Cork", ship: "Anna Maria" },
  ]);
  assert.doesNotMatch(result.schema, /first-of|css \{/);
});

test("a flag is found again by its words", async () => {
  const schema = GRID.replace("    url {", '    sold-out { css ".gone"; to-bool }\n    url {');
  const badged = (html: string, name: string, badge: string) =>
    html.replace(new RegExp(`${name}</a></h2>`), `$&<em class="${badge}">Sold out</em>`);
  const page = badged(oldGrid("Black teas", BLACK), "Ceylon", "no-stock-badge");
  const result = await mend(schema, badged(oldGrid("Green teas", GREEN), "Bancha", "gone"), [page]);
  assert.deepEqual(
    ((await run(result.schema, page)) as { teas: { sold_out: Json }[] }).teas.map((tea) => tea.sold_out),
    [false, false, false, true, false],
  );
});

test("a redesigned article is mended from another article, without its teasers", async () => {
  const result = await mend(ARTICLE, oldArticle(FERRY), [newArticle(ORCHARD)]);
  assert.deepEqual(await run(result.schema, newArticle(ORCHARD)), ORCHARD);
  assert.equal(result.fields.find(({ path }) => path === "author")!.value, "Tobias Wren");
});

test("an old value finds a field that has no other sign, and is not quoted", async () => {
  const page = (story: typeof FERRY) =>
    newArticle(story).replaceAll("Credits-writer", "Credits-one").replaceAll("Credits-length", "Credits-two");
  const result = await mend(ARTICLE, oldArticle(FERRY), [page(FERRY)]);
  assert.deepEqual(await run(result.schema, page(ORCHARD)), ORCHARD);
  assert.doesNotMatch(result.schema, /Imogen|Hale/i);
  assert.match(result.fields.find(({ path }) => path === "author")!.evidence[0], /this was its value/);
});

test("a field that is gone stays broken, and the others are mended", async () => {
  const page = newArticle({ ...ORCHARD, author: "" });
  const result = await mend(ARTICLE, oldArticle(FERRY), [page]);
  assert.deepEqual(await run(result.schema, page), { ...ORCHARD, author: null });
  assert.deepEqual(
    result.diagnostics.map(({ code, level, field, line }) => [code, level, field, line]),
    [["repair-failed", "error", "author", 3]],
  );
});

test("two equally likely nodes leave the field broken, and both are named", async () => {
  const page = newArticle(ORCHARD).replace(
    /<div class="Credits">.*?<\/div>/,
    '<p><span class="author-a">Tobias Wren</span> <span class="author-b">Maud Ellery</span></p>',
  );
  const result = await mend(ARTICLE, oldArticle(FERRY), [page]);
  assert.equal(statuses(result).author, "broken");
  assert.match(result.diagnostics[0].message, /Tobias Wren.*Maud Ellery/);
});

test("a field that is absent from some pages of the old design is left alone", async () => {
  const result = await mend(ARTICLE, oldArticle(FERRY), [
    oldArticle(ORCHARD),
    oldArticle(ORCHARD).replace(/<p class="byline">.*?<\/p>/, '<p class="kicker">Local news</p>'),
  ]);
  assert.deepEqual([result.schema, result.diagnostics], [ARTICLE, []]);
});

test("a field that the old pages lack too is doubted, not passed as healthy", async () => {
  const schema = ARTICLE.replace("    author", '    updated { css ".updated"; text; fallback #null }\n    author');
  const result = await mend(schema, oldArticle(FERRY), [oldArticle(ORCHARD)]);
  assert.deepEqual([result.schema, statuses(result).updated, codes(result)], [schema, "doubtful", ["repair-doubtful updated"]]);
});

test("a new lead-in or bullet is no part of the value", async () => {
  const page = newArticle(ORCHARD).replace("Tobias", "By Tobias").replaceAll('"Prose-line">', "$&• ");
  assert.deepEqual(await run((await mend(ARTICLE, oldArticle(FERRY), [page])).schema, page), ORCHARD);
});

test("items that were read without their badges still are", async () => {
  const page = (name: string, topics: string[]) =>
    `<h1>${topics[1]} and more</h1><ul class="${name}">${topics.map((topic, at) => `<li>${topic}${at === 0 ? " <b>New</b>" : ""}</li>`).join("")}</ul>`;
  const topics = ["Steaming ash for chairs", "A bench on a slope", "Which saw comes first"];
  const schema = 'struct Page { topics { css-all ".threads li"; text own; normalize-space } }';
  const result = await mend(schema, page("threads", ["Sharpening a gouge", "Glue for wet oak", "Storing green wood"]), [
    page("topic-list", topics),
  ]);
  assert.deepEqual(await run(result.schema, page("topic-list", topics)), { topics });
});

test("a value that the old pipeline cut from a sentence is found where it now stands alone", async () => {
  const schema = 'struct Page { author { css ".byline"; text; re "Words: (.+)"; upper } }';
  const result = await mend(schema, oldArticle(FERRY).replace("Imogen", "Words: Imogen"), [newArticle(ORCHARD)]);
  assert.deepEqual(await run(result.schema, newArticle(ORCHARD)), { author: "TOBIAS WREN" });
});

test("a header row does not become a record", async () => {
  const page = `<h1>Black teas</h1><table><tr><td>Tea</td><td>Price</td></tr>${BLACK.map(({ name, price, url }) => `<tr><td><a href="${url}">${name}</a></td><td>£${price.toFixed(2)}</td></tr>`).join("")}</table>`;
  assert.deepEqual(await run((await mend(GRID, oldGrid("Green teas", GREEN), [page])).schema, page), {
    title: "Black teas",
    teas: plain(BLACK),
  });
});

test("teasers do not stand in for a list that is rightly empty", async () => {
  const teasers = (html: string) =>
    html.replace(
      "</main>",
      `<div class="picks">${GREEN.map(({ name, url }) => `<p class="pick"><a href="${url}">${name}</a> <i>£5.00</i></p>`).join("")}</div>$&`,
    );
  const result = await mend(GRID, teasers(oldGrid("Black teas", BLACK)), [teasers(oldGrid("No results", []))]);
  assert.deepEqual([result.schema, codes(result)], [GRID, ["repair-failed teas[]"]]);
});

test("pages of both designs are served", async () => {
  const result = await mend(ARTICLE, oldArticle(FERRY), [oldArticle(ORCHARD), newArticle(ORCHARD)]);
  for (const page of [oldArticle(ORCHARD), newArticle(ORCHARD)]) assert.deepEqual(await run(result.schema, page), ORCHARD);
});

const GUARDED = ARTICLE.replace("{\n", '{\n    @guard { frame ".masthead"; content ".story-body" }\n');

test("a stale guard lets the site's real pages in again, and still keeps an error page out", async () => {
  const result = await mend(GUARDED, oldArticle(FERRY), [refittedArticle(ORCHARD), errorPage]);
  assert.deepEqual(await run(result.schema, refittedArticle(ORCHARD)), ORCHARD);
  assert.deepEqual(await run(result.schema, errorPage), { title: null, author: null, paragraphs: [] });
  assert.deepEqual([statuses(result)["@guard"], codes(result)], ["mended", ["other-page-kind"]]);
});

test("error pages alone mend nothing", async () => {
  const result = await mend(GUARDED, oldArticle(FERRY), [errorPage]);
  assert.deepEqual([result.schema, codes(result)], [GUARDED, ["repair-failed @guard"]]);
});

test("a table that became a definition list keeps its fields' operations", async () => {
  const page = listedFacts("Teapot", TEAPOT);
  const result = await mend(FACTS, oldFacts("Kettle", KETTLE), [page]);
  assert.deepEqual(await run(result.schema, page), TEAPOT_FACTS);
  assert.ok(result.schema.endsWith(FACTS.slice(FACTS.indexOf("\n\n"))));
});

test("a table that became lines of text becomes a plain struct", async () => {
  const result = await mend(FACTS, oldFacts("Kettle", KETTLE), [inlineFacts("Teapot", TEAPOT)]);
  assert.deepEqual(await run(result.schema, inlineFacts("Teapot", TEAPOT)), TEAPOT_FACTS);
  assert.deepEqual(await run(result.schema, inlineFacts("Kettle", KETTLE)), { maker: "HOLLOWAY", weight: 980, capacity: "1.7 l" });
});

test("a row's new label joins the old one, but another row never stands in for a missing one", async () => {
  const old = oldFacts("Kettle", KETTLE);
  const renamed = await mend(FACTS, old, [oldFacts("Teapot", TEAPOT).replace("Weight", "Net weight")]);
  assert.equal(renamed.schema, FACTS.replace('eq "weight"', 'eq "weight" "net weight"'));
  const replaced = await mend(FACTS, old, [oldFacts("Teapot", TEAPOT).replace("Weight", "Tea leaves")]);
  assert.deepEqual([replaced.schema, codes(replaced)], [FACTS, ["repair-failed weight"]]);
});

test("the element that a field hands to another struct is found again", async () => {
  const schema = `${ARTICLE.replace("Page", "Story").replace(/ +title.*\n/, "")}\nstruct Page { story { css ".story"; nested Story } }\n`;
  const result = await mend(schema, oldArticle(FERRY).replace("<main>", '<main class="story">'), [newArticle(ORCHARD)]);
  assert.deepEqual(await run(result.schema, newArticle(ORCHARD)), { story: { author: ORCHARD.author, paragraphs: ORCHARD.paragraphs } });
});

test("a broken field in an imported file is named with its file and its new selector", async () => {
  const [records, main] = [GRID.slice(0, GRID.indexOf("struct Page")), `import "tea.kdl"\n${GRID.slice(GRID.indexOf("struct Page"))}`];
  const loader = () => ({ file: "tea.kdl", source: records });
  const result = await mend(main, oldGrid("Green teas", GREEN), [oldGrid("Black teas", BLACK).replaceAll('"price"', '"amount"')], {
    loader,
    file: "main.kdl",
  });
  assert.equal(result.schema, main);
  assert.deepEqual(
    result.diagnostics.map(({ code, file, line }) => [code, file, line]),
    [["repair-failed", "tea.kdl", 6]],
  );
  assert.match(result.diagnostics[0].message, /\.amount.*tea\.kdl/);
});

test("a check that now fails every page is reported", async () => {
  const schema = ARTICLE.replace("{\n", '{\n    @pre-validate { css ".story-body" }\n');
  const result = await mend(schema, oldArticle(FERRY), [newArticle(ORCHARD)]);
  assert.deepEqual(
    faults(result).map(({ code, line }) => [code, line]),
    [["repair-failed", 2]],
  );
});

test("examples that the schema does not read are refused", async () => {
  await assert.rejects(repair(ARTICLE, [newArticle(ORCHARD)], { examples: [{ page: "<p>Hello</p>", data: {} }] }), {
    code: "repair-examples-unfit",
  });
});

test("a value that moved to an attribute gets a try of its own, before the person's operations", async () => {
  const schema = 'struct Page {\n\tauthor {\n\t\tcss ".byline" // the name alone\n\t\ttext\n\t\tupper\n\t}\n}\n';
  const page = newArticle({ ...ORCHARD, author: "" }).replace("<head>", '<head><meta name="author" content="Tobias Wren">');
  const result = await mend(schema, oldArticle(FERRY), [page]);
  assert.deepEqual(
    [await run(result.schema, page), await run(result.schema, oldArticle(FERRY))],
    [{ author: "TOBIAS WREN" }, { author: "IMOGEN HALE" }],
  );
  assert.match(result.schema, /\n\t\t\ttry \{\n\t\t\t\tcss "\.byline" \/\/ the name alone\n\t\t\t\ttext\n\t\t\t\}\n\t\t\}\n\t\tupper\n/);
  const portable = await mend(schema, oldArticle(FERRY), [page], { portable: true });
  assert.match(portable.schema, /\/\/ the name alone/);
  assert.deepEqual(await run(portable.schema, page), { author: "TOBIAS WREN" });
});

test("however a schema is laid out, a mend only adds to its bytes", async () => {
  const gap = fc.constantFrom(" ", "  ", " /* é😀 } */ ", "\t");
  const end = fc.constantFrom("; ", "\n", "\r\n\t", ' // a "note" {\n', "\n/- lower\n");
  await fc.assert(
    fc.asyncProperty(
      gap,
      end,
      fc.constantFrom("", "\ufeff", "// 😀\r\n"),
      fc.constantFrom('".byline"', '#".byline"#', "BY", '{ ".by"; ".byline" }'),
      async (space, stop, top, selector) => {
        const schema = `${top}define BY=".byline"\nstruct${space}Notice${space}{${space}author${space}{${space}css${space}${selector}${stop}text${stop}upper${space}}${space}}\n`;
        const result = await mend(schema, oldArticle(FERRY), [newArticle(ORCHARD)]);
        assert.deepEqual((await (await compile(result.schema)).program!.run(newArticle(ORCHARD))).value, { author: "TOBIAS WREN" });
        const cut = schema.lastIndexOf(selector);
        assert.ok(
          result.schema.startsWith(schema.slice(0, cut)) && result.schema.endsWith(schema.slice(cut + selector.length)),
          result.schema,
        );
      },
    ),
    { seed: 4, numRuns: 40 },
  );
});

const cards = (name: string, items: string[]) => `<h1>${name}</h1><ul>${items.join("")}</ul>`;
const column = async (schema: string, page: string, key: string) =>
  ((await run(schema, page)) as Record<string, Json>[]).map((item) => item[key]);
const CARDS = (field: string, split = ".card") =>
  `(list)struct Cards {\n    @split-doc { css-all "${split}" }\n    name { css "h2"; text }\n    ${field}\n}\n`;
const card = (name: string, inside: string, kind = "card") => `<li class="${kind}"><h2>${name}</h2>${inside}</li>`;

test("a field that some old records lack is broken when no new record has it, and is found by its place in the record", async () => {
  const schema = CARDS('origin { css ".origin"; text; fallback #null }');
  const old = cards("Green", [
    card("Sencha", '<p class="origin">Shizuoka, Japan</p>'),
    card("Bancha", ""),
    card("Matcha", '<p class="origin">Uji, Japan</p>'),
  ]);
  const origins = ["Dibrugarh, India", "Anhui, China", "Kandy, Sri Lanka"];
  const page = (inside: (origin: string) => string) =>
    cards(
      "Black",
      ["Assam", "Keemun", "Ceylon"].map((name, at) => card(name, inside(origins[at]))),
    );
  const renamed = page((origin) => `<small class="grown-in">${origin}</small>`);
  assert.deepEqual(await column((await mend(schema, old, [renamed])).schema, renamed, "origin"), origins);
  assert.deepEqual(codes(await mend(schema, old, [page(() => "")])), ["repair-failed [].origin"]);
});

test("a rating that moved from a class to a data attribute is mended, and an id never stands in for it", async () => {
  const schema = CARDS('stars { css ".stars"; attr "class"; re "stars-(.)"; to-int; fallback #null }');
  const page = (sign: (stars: number) => string) =>
    cards(
      "Kitchen",
      ["Kettle", "Toaster", "Blender"].map((name, at) => card(name, sign(at + 3))),
    );
  const old = page((stars) => `<span class="stars stars-${stars}"></span>`);
  const moved = page((stars) => `<i data-rating="${stars}"></i>`);
  assert.deepEqual(await column((await mend(schema, old, [moved])).schema, moved, "stars"), [3, 4, 5]);
  const gone = { html: page((stars) => `<i data-id="${stars}"></i>`), name: "new page.html" };
  const { diagnostics } = await repair(schema, [gone], { examples: [{ page: old, data: [] }], file: "k.kdl" });
  assert.match(diagnostics[0].hint!, /selby infer 'new page\.html' --field '\[\]\.stars:=NUMBER' --into k\.kdl -o k\.kdl$/);
});

test("new records leave out the adverts that the old ones did", async () => {
  const schema = CARDS('price { css "b"; text }', ".card:not(.sponsored)");
  const page = (kind: string, advert: string, names: string[]) =>
    cards(
      names[0],
      names.map((name, at) => card(name, `<b>£${at + 5}.50</b>`, at === 1 ? `${kind} ${advert}` : kind)),
    );
  const restyled = page("tile", "tile--sponsored", ["Assam", "Gift box", "Keemun", "Ceylon"]);
  const result = await mend(schema, page("card", "sponsored", ["Sencha", "Tea club", "Bancha", "Matcha"]), [restyled]);
  assert.deepEqual(await column(result.schema, restyled, "name"), ["Assam", "Keemun", "Ceylon"]);
});

test("a new selector never reads a struck price", async () => {
  const schema = CARDS('price { css ".now"; text; fallback #null }');
  const old = cards(
    "Green",
    GREEN.map(({ name, price }) => card(name, `<p><span class="now">£${price.toFixed(2)}</span></p>`)),
  );
  const sum = (price: number) => `<span class="amount">£${price}.00</span>`;
  const offers = BLACK.map(({ name }, at) =>
    card(name, `<p>${at === 4 ? `<del>${sum(99)}</del><ins>${sum(20)}</ins>` : sum(at + 10)}</p>`),
  );
  const page = cards("Black", offers);
  assert.ok(!(await column((await mend(schema, old, [page])).schema, page, "price")).includes("£99.00"));
});

test("a list that would end in a credit stays broken", async () => {
  const page = newArticle({ ...ORCHARD, paragraphs: [...ORCHARD.paragraphs, "(Agency)"] });
  const result = await mend(ARTICLE, oldArticle(FERRY), [page]);
  assert.deepEqual(codes(result), ["repair-failed paragraphs[]"]);
  assert.match(result.diagnostics[0].message, /ends in "\(Agency\)"/);
});

test("metadata that was edited is not moved to a tag that kept the old value", async () => {
  const schema = `struct Page { summary { css #"meta[name="description"]"#; attr "content" } }`;
  const before = "The ferry sails again after a long winter";
  const page = (summary: string) =>
    `<meta name="description" content="${summary}"><meta name="twitter:description" content="${before}"><h1>The ferry</h1>`;
  assert.equal((await mend(schema, page(before), [page("Spring brings the old boat back to the bay")])).schema, schema);
});

test("a flag that is off all over a new design is doubtful", async () => {
  const schema = GRID.replace("    url {", '    gone { css ".gone"; to-bool }\n    url {');
  const old = oldGrid("Green teas", GREEN).replace("Bancha</a></h2>", '$&<i class="gone"></i>');
  assert.deepEqual(codes(await mend(schema, old, [newGrid("Black teas", BLACK)])), ["repair-doubtful teas[].gone"]);
});

test("a table in a renamed box keeps its rows, and the old box as a later choice", async () => {
  const page = oldFacts("Teapot", TEAPOT).replace('class="specs"', 'class="data-sheet"');
  const { schema } = await mend(FACTS, oldFacts("Kettle", KETTLE), [page]);
  assert.equal(schema, FACTS.replace('css ".specs"', 'css { ".data-sheet"; ".specs" }'));
});

test("a guard whose frame went with the old design learns the new one", async () => {
  const result = await mend(GUARDED, oldArticle(FERRY), [newArticle(ORCHARD)]);
  const { schema } = result;
  const missing = newArticle(ORCHARD).replace(/<article>[^]*<\/article>/, "<p>Not found</p>");
  assert.deepEqual(codes(result), []);
  assert.deepEqual(await run(schema, missing), { title: null, author: null, paragraphs: [] });
  for (const page of [newArticle(FERRY), oldArticle(FERRY)]) assert.deepEqual(await run(schema, page), FERRY);
});

test("a list that was one of several like lists does not take in the others", async () => {
  const list = (items: string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;
  const page = (name: string, box: string, features: string[]) =>
    `<h1>${name}</h1><div id="${box}">${list(features)}</div><div>${list(["Ships in two days", "Free returns"])}</div>`;
  const features = ["Standing height", "Stove port", "Snow skirt", "Four vents"];
  const old = page("Ridge tent", "features", ["Two doors", "Taped seams", "Light poles"]);
  const renamed = page("Base tent", "product-features", features);
  const { schema } = await mend('struct Page { features { css-all "#features li"; text } }', old, [renamed]);
  assert.deepEqual(await run(schema, renamed), { features });
});

test("a page's link is known by its words, so the last page has no next one", async () => {
  const pager = (kind: string, ...words: string[]) =>
    `<h1>Spare parts</h1><div class="pager">${words.map((word, at) => `<a class="${kind}" href="/parts?page=${at + 2}">${word}</a>`).join(" ")}</div>`;
  const schema = 'struct Page { next { css "a.step:contains(Next)"; attr "href"; fallback #null } }';
  const old = pager("step", "Next", "Last");
  assert.equal((await mend(schema, old, [pager("step", "First", "Previous")])).schema, schema);
  const renamed = pager("move", "Previous", "Next", "Last");
  assert.deepEqual(await run((await mend(schema, old, [renamed])).schema, renamed), { next: "/parts?page=3" });
});

test("pages that share a headline are not taken for one page saved again", async () => {
  const page = (...rows: string[]) => `<h1>Readings</h1>${rows.join("")}`;
  const [volts, watts] = ['<p id="meter-voltage">230</p>', '<p id="meter-power">115</p>'];
  const schema = 'struct Page { voltage { css "#meter-voltage"; text; fallback #null } }';
  const result = await mend(schema, page(volts), [page(volts), page(watts)]);
  assert.deepEqual([result.schema, result.diagnostics], [schema, []]);
});

test("a working field is not moved to the example's own item, which another page of the design links to", async () => {
  const ticket = (id: number, status: string) =>
    `<div class="ticket t${id}"><span id="status_${id}" class="f${id}-status">${status}</span></div>`;
  const page = (linked: string, own: string) => `<div class="linked">${linked}</div><div class="shown">${own}</div>`;
  const [first, second, third] = [ticket(48213, "Waiting"), ticket(48377, "Open"), ticket(48391, "Closed")];
  const schema = 'struct Page { status { css ".shown span"; text } }';
  assert.equal((await mend(schema, page(third, first), [page(first, second), page(second, third)])).schema, schema);
});

const OFFER = 'struct Page { price { css ".price"; text; fallback #null } }';
const offer = (name: string, lines: string) => `<h1 class="name">${name}</h1><div class="offer">${lines}</div>`;
const KETTLE_OFFER = offer("Kettle", '<p><span class="price">$60.00</span></p>');

for (const instalment of [
  '<p><span class="price">4 payments of $12</span></p>',
  '<p>or 4 payments of <span class="price">$12.00</span></p>',
  '<p>Oder 4 Raten à <span class="price">$12.00</span></p>',
  '<p><span class="price">$12.00</span>/mo</p>',
]) {
  test(`a price that an instalment has displaced is not healthy: ${instalment}`, async () => {
    const page = offer("Teapot", `${instalment}<p class="total"><span class="price">$48.00</span></p>`);
    const result = await mend(OFFER, KETTLE_OFFER, [page]);
    assert.deepEqual([statuses(result), await run(result.schema, page)], [{ price: "mended" }, { price: "$48.00" }]);
    const alone = await mend(OFFER, KETTLE_OFFER, [offer("Teapot", instalment)]);
    assert.deepEqual([alone.schema, codes(alone)], [OFFER, ["repair-failed price"]]);
    assert.match(alone.diagnostics[0].message, /instalment/);
  });
}

test("a saving or an instalment after the price leaves it healthy", async () => {
  const pages = ["(20% off)", "+ shipping", "or 4 payments of $12"].map((words) =>
    offer("Teapot", `<p><span class="price">$48.00</span> ${words}</p>`),
  );
  for (const page of pages) assert.deepEqual(statuses(await mend(OFFER, KETTLE_OFFER, [page])), { price: "healthy" });
});

test("a list is not mended from the pages of another site, and those are left out beside the site's own", async () => {
  const at = (host: string, page: string) => page.replace("<head>", `<head><link rel="canonical" href="https://${host}/list">`);
  const titled = (site: string, page: string) => page.replace("</title>", ` | ${site}$&`);
  const [old, page] = [oldGrid("Green teas", GREEN), newGrid("Black teas", BLACK)];
  for (const [own, other, named] of [
    ["leaf.example", "kiln.example", at],
    ["Leaf and Water", "The Kiln", titled],
  ] as const) {
    const refused = await mend(GRID, named(own, old), [named(other, page)]);
    assert.deepEqual([refused.schema, statuses(refused)["teas[]"]], [GRID, "broken"]);
    assert.match(refused.diagnostics[0].message, /another site/);
    const mixed = await mend(GRID, named(own, old), [named(other, page), named(own, page)]);
    assert.deepEqual([statuses(mixed)["teas[]"], codes(mixed)], ["mended", ["other-page-kind"]]);
  }
  assert.equal(statuses(await mend(GRID, at("green.leaf.example", old), [at("black.leaf.example", page)]))["teas[]"], "mended");
});

for (const intruder of ['<p class="part-header">For the filling</p>', "<aside><p>Sign up for our letter</p></aside>"]) {
  test(`an item that does not belong is left out of a list that still works: ${intruder}`, async () => {
    const page = (...items: string[]) => `<h1>Pie</h1><div class="items">${items.join("")}</div>`;
    const [old, items] = [
      ["3 apples", "200 g flour", "1 egg"],
      ["2 pears", "150 g oats", "1 lemon", "50 g sugar"],
    ];
    const rows = (texts: string[]) => texts.map((text) => `<p>${text}</p>`);
    const changed = page(...rows(items).toSpliced(2, 0, intruder));
    const { schema } = await mend('struct Page { items { css-all ".items p"; text } }', page(...rows(old)), [changed]);
    assert.deepEqual([await run(schema, changed), await run(schema, page(...rows(old)))], [{ items }, { items: old }]);
  });
}

test("a value that has gained words on its own page moves to the copy that has not", async () => {
  const page = (byline: string) => `<meta name="author" content="Marlow"><h1>The ferry sails</h1><p class="byline">${byline}</p>`;
  const schema = 'struct Page { title { css "h1"; text }; author { css ".byline"; text } }';
  const changed = page("Marlow, harbour correspondent");
  assert.deepEqual(await run((await mend(schema, page("Marlow"), [changed])).schema, changed), {
    title: "The ferry sails",
    author: "Marlow",
  });
});

test("a row that a page lacks is not replaced by another, where the value follows its label as bare text", async () => {
  const schema = 'struct Page { year { css "span:contains(Year)"; text after; trim; fallback #null } }';
  const page = (name: string, year: string) =>
    `<h1 class="${name}">${name}</h1><div id="info">${year}<span class="key">Pages:</span> 312<br><span class="key">ISBN:</span> 2007-3</div>`;
  const result = await mend(schema, page("Tides", '<span class="key">Year:</span> 1998-4<br>'), [page("Ebb", "")]);
  assert.equal(result.schema, schema);
});

test("pages without a name are of another site if their menus share nothing", async () => {
  const menu = (word: string) =>
    `<nav>${Array.from({ length: 80 }, (_, at) => `<a href="/${at}">${word} ${at}</a>`).join("")}</nav></body>`;
  const old = oldGrid("Green teas", GREEN).replace("</body>", menu("Leaf"));
  const statusWith = async (word: string) =>
    statuses(await mend(GRID, old, [newGrid("Black teas", BLACK).replace("</body>", menu(word))]))["teas[]"];
  assert.deepEqual([await statusWith("Kiln"), await statusWith("Leaf")], ["broken", "mended"]);
});
