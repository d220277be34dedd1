// Each kind of structure, in several kinds of markup. A schema is learnt from two records, and must read a second page too.
import assert from "node:assert/strict";
import { test } from "node:test";
import { learnt } from "./support/records.ts";

const each = (items, write) => items.map(write).join("\n");
const cells = (texts, tag = "td") => texts.map((text) => `<${tag}>${text}</${tag}>`).join("");
const row = (texts, tag) => `<tr>${cells(texts, tag)}</tr>`;
const boat = ([name, port, tons]) => ({ name, port, tons });
const BOATS = [
  ["Marigold", "Port Ellen", 412],
  ["Kittiwake II", "Oban", 96],
  ["Star of the Isles", "Mallaig", 1530],
  ["Tern", "Uig", 77],
  ["Total Eclipse", "Kyle of Lochalsh", 245],
].map(boat);
const OTHER_BOATS = [
  ["Skua", "Lerwick", 2210],
  ["Anna de Vries", "Den Helder", 58],
  ["Puffin", "Wick", 301],
].map(boat);
const values = (records) => records.map(Object.values);
const padded = ({ name, port, tons }) => name.padEnd(20) + port.padEnd(19) + String(tons).padStart(5);
const inPairs = (items) => items.flatMap((item, at) => (at % 2 ? [] : [[item, items[at + 1]]]));
const orBlank = (record) => (record ? Object.values(record) : ["", "", ""]);
const HEAD = ["Name", "Port", "Tons"];
const tonsOf = (boats) => boats.reduce((sum, { tons }) => sum + tons, 0);

const BOAT_PAGES = {
  "columns of a table with td labels": (boats) =>
    `<table>${each(["name", "port", "tons"], (key, at) => row([`<b>${HEAD[at]}</b>`, ...boats.map((one) => one[key])]))}</table>`,
  "columns of a table with no labels": (boats) =>
    `<table class="fleet">${each(["name", "port", "tons"], (key) => row(boats.map((one) => one[key])))}</table>`,
  "columns under linked names, with a title row between": (boats) =>
    `<table><thead>${row(["", ...boats.map(({ name }) => `<a href="/b">${name}</a><button>Remove</button>`)], "th")}</thead>
     <tr><th colspan="9">Details</th></tr><tr><th>Port</th>${cells(boats.map(({ port }) => port))}</tr>
     <tr><th>Tons</th>${cells(boats.map(({ tons }) => `${tons} t`))}</tr></table>`,
  "columns of a grid of divs": (boats) =>
    `<div class="compare">${each(
      ["name", "port", "tons"],
      (key, at) =>
        `<div class="line"><div class="label">${HEAD[at]}</div>${each(boats, (one) => `<div class="value">${one[key]}</div>`)}</div>`,
    )}</div>`,
  "two records a row, parted by an empty cell": (boats) =>
    `<table>${row([...HEAD, "", ...HEAD], "th")}${each(inPairs(boats), ([a, b]) => row([...orBlank(a), "", ...orBlank(b)]))}</table>`,
  "two records a row, with no headings": (boats) =>
    `<table class="fleet">${each(inPairs(boats), ([a, b]) => row([...orBlank(a), ...orBlank(b)]))}</table>`,
  "two blocks of columns that are read downwards": (boats) => {
    const half = Math.ceil(boats.length / 2);
    return `<table>${row([...HEAD, ...HEAD])}${each(boats.slice(0, half), (a, at) => row([...orBlank(a), ...orBlank(boats[half + at])]))}</table>`;
  },
  "fixed-width lines with no heading": (boats) => `<pre>${each(boats, padded)}</pre>`,
  "fixed-width lines in code, between a title and a note": (boats) =>
    `<pre><code>Register of 2024\n\n${padded(boat(HEAD))}\n${"=".repeat(44)}\n${each(boats, padded)}\n\nEnd of list.</code></pre>`,
  "fixed-width lines in a frame": (boats) =>
    `<pre>| Name | Port | Tons |\n|------|------|------|\n${each(values(boats), (one) => `| ${one.join(" | ")} |`)}</pre>`,
  "a server's index with icons and a link to the parent": (boats) =>
    `<pre><img src="b.gif" alt="Icon "> <a href="?N">Name</a>                <a href="?P">Port</a>                <a href="?T">Tons</a>  <a href="?D">Description</a><hr><img src="u.gif" alt="[DIR]"> <a href="/">Parent Directory</a>                           -\n${each(
      boats,
      (one) => `<img src="f.gif" alt="[ ]"> ${padded(one).replace(one.name, `<a href="/b">${one.name}</a>`)}`,
    )}\n<hr></pre>`,
  "lines parted by br": (boats) =>
    `<p>Boats in harbour.</p><p class="fleet">${values(boats)
      .map((one) => one.join(" – "))
      .join("<br>\n")}</p>`,
  "lines of prose parted by br": (boats) =>
    `<div class="fleet">${each(boats, ({ name, port, tons }) => `<b>${name}</b> (${port}), ${tons} tons<br>`)}</div>`,
  "totals in the table's footer": (boats) =>
    `<table><thead>${row(HEAD, "th")}</thead>${each(values(boats), (one) => row(one))}<tfoot>${row(["Total", "All ports", tonsOf(boats)])}</tfoot></table>`,
  "subtotals between the records, in German": (boats) =>
    `<table>${row(HEAD, "th")}${each(inPairs(boats), (pair) => each(values(pair.filter(Boolean)), (one) => row(one)) + row(["Zwischensumme", "", 99]))}${row(["Gesamt:", "", tonsOf(boats)])}</table>`,
  "totals at the end of a list": (boats) =>
    `<ul class="fleet">${each(
      [...values(boats), [`<strong>Total (${boats.length} boats)</strong>`, "", tonsOf(boats)]],
      ([name, port, tons]) =>
        `<li><span class="name">${name}</span><span class="port">${port}</span><span class="tons">${tons}</span></li>`,
    )}</ul>`,
  "headings in td that come again": (boats) =>
    `<table>${each(inPairs(boats), (pair) => row(HEAD) + each(values(pair.filter(Boolean)), (one) => row(one)))}</table>`,
  "a table in a cell, in a table with no headings": (boats) =>
    `<table class="fleet">${each(boats, ({ name, port, tons }, at) =>
      row([name, port, at === 2 ? `<table>${row(["Hold", "Fish", "Iced", 12])}${row(["Deck", "Nets", "Dry", 3])}</table>` : "Empty", tons]),
    )}</table>`,
  "a table in a row of its own below a record": (boats) =>
    `<table class="fleet">${row(HEAD, "th")}${each(
      values(boats),
      (one, at) => row(one) + (at === 2 ? `<tr><td colspan="3"><table>${row(["Hold", "Fish", 12])}</table></td></tr>` : ""),
    )}</table>`,
};

for (const [title, write] of Object.entries(BOAT_PAGES)) {
  test(`reads records from ${title}`, async () => {
    const { schema, outputs } = await learnt({ boats: BOATS.slice(0, 2) }, write(BOATS), write(OTHER_BOATS));
    assert.deepEqual(outputs, [{ boats: BOATS }, { boats: OTHER_BOATS }], `${schema}${JSON.stringify(outputs)}`);
  });
}

const sailing = ([day, ship]) => ({ day, ship });
const isFirstOfDay = (all, at) => all[at].day !== all[at - 1]?.day;
const SAILINGS = [
  ["3 June", "Marigold"],
  ["3 June", "Tern"],
  ["4 June", "Skua"],
  ["6 June", "Puffin"],
  ["6 June", "Kittiwake"],
  ["6 June", "Gannet"],
].map(sailing);
const ONE_A_DAY_AT_FIRST = [sailing(["1 June", "Fulmar"]), sailing(["2 June", "Petrel"]), ...SAILINGS];
const OTHER_SAILINGS = [
  ["9 July", "Eider"],
  ["11 July", "Shag"],
  ["11 July", "Auk"],
].map(sailing);
const byDay = (all, write) =>
  each([...new Set(all.map(({ day }) => day))], (day) =>
    write(
      day,
      all.filter((one) => one.day === day).map(({ ship }) => ship),
    ),
  );

const FILLED_DOWN = {
  "a ditto mark": (all) =>
    `<table>${row(["Ship", "Day"], "th")}${each(all, ({ day, ship }, at) => row([ship, isFirstOfDay(all, at) ? day : "&quot;"]))}</table>`,
  "an empty cell of a table with no headings": (all) =>
    `<table>${each(all, ({ day, ship }, at) => row([isFirstOfDay(all, at) ? day : "", ship]))}</table>`,
  "an empty th": (all) =>
    `<table>${row(["Day", "Ship"], "th")}${each(all, ({ day, ship }, at) => `<tr><th>${isFirstOfDay(all, at) ? day : ""}</th><td>${ship}</td></tr>`)}</table>`,
  "an empty span": (all) =>
    each(
      all,
      ({ day, ship }, at) =>
        `<div class="trip"><span class="day">${isFirstOfDay(all, at) ? day : ""}</span><span class="ship">${ship}</span></div>`,
    ),
  "a span that is left out": (all) =>
    `<ul>${each(all, ({ day, ship }, at) => `<li>${isFirstOfDay(all, at) ? `<span class="day">${day}</span>` : ""}<span class="ship">${ship}</span></li>`)}</ul>`,
};
const GROUPED = {
  "a heading and a list": (all) => byDay(all, (day, ships) => `<h3>${day}</h3><ul>${cells(ships, "li")}</ul>`),
  "a term and its descriptions": (all) => `<dl>${byDay(all, (day, ships) => `<dt>${day}</dt>${cells(ships, "dd")}`)}</dl>`,
  "a tile for each day": (all) =>
    `<div class="month">${byDay(all, (day, ships) => `<div class="tile"><time>${day}</time>${each(ships, (ship) => `<a class="ship" href="/s">${ship}</a>`)}</div>`)}</div>`,
  "a title row and the rows below it": (all) =>
    `<table>${byDay(all, (day, ships) => `<tr class="day"><th colspan="2">${day}</th></tr>${each(ships, (ship) => row([ship, "On time"]))}`)}</table>`,
  "a row for each day": (all) =>
    `<table>${byDay(all, (day, ships) => row([day, each(ships, (ship) => `<div class="ship">${ship}</div>`)]))}</table>`,
};

for (const [kind, pages, shown] of [
  ["repeats the value above for", FILLED_DOWN, SAILINGS],
  ["gives each entry its day, though the examples have one a day, in", GROUPED, ONE_A_DAY_AT_FIRST],
] as const) {
  for (const [title, write] of Object.entries(pages)) {
    test(`${kind} ${title}`, async () => {
      const { schema, outputs } = await learnt({ sailings: shown.slice(0, 2) }, write(shown), write(OTHER_SAILINGS));
      assert.deepEqual(outputs, [{ sailings: shown }, { sailings: OTHER_SAILINGS }], `${schema}${JSON.stringify(outputs)}`);
    });
  }
}

test("a book with two authors is still one record", async () => {
  const book = (title, ...authors) => `<li><h3>${title}</h3>${each(authors, (name) => `<span class="author">${name}</span>`)}</li>`;
  const books = [
    { title: "Tides", author: "Ann Roe" },
    { title: "Knots", author: "Ben Hay" },
  ];
  const { outputs } = await learnt(
    { books },
    `<ul>${book("Tides", "Ann Roe")}${book("Knots", "Ben Hay")}${book("Sails", "Cy Orr", "Di Law")}</ul>`,
  );
  assert.equal(outputs[0].books.length, 3);
});

const SECTIONS = {
  "title rows": (sections) =>
    `<table>${each(sections, ([title, facts]) => `<tr><th colspan="2">${title}</th></tr>${each(facts, ([label, value]) => `<tr><th>${label}</th><td>${value}</td></tr>`)}`)}</table>`,
  "headings above lists of terms": (sections) =>
    each(
      sections,
      ([title, facts]) => `<h3>${title}</h3><dl>${each(facts, ([label, value]) => `<dt>${label}</dt><dd>${value}</dd>`)}</dl>`,
    ),
  "tables with captions": (sections) =>
    each(sections, ([title, facts]) => `<table><caption>${title}</caption>${each(facts, (fact) => row(fact))}</table>`),
  "boxes with a named title": (sections) =>
    each(
      sections,
      ([title, facts]) =>
        `<div class="box"><div class="box-title">${title}</div><ul>${each(facts, ([label, value]) => `<li><b>${label}:</b> ${value}</li>`)}</ul></div>`,
    ),
};

for (const [title, write] of Object.entries(SECTIONS)) {
  for (const wanted of ["Engine", "Hull"]) {
    test(`reads a label in the section ${wanted}, among ${title}`, async () => {
      const section = (name, maker) => [name, Object.entries({ Maker: maker, Built: "In 1998" })];
      const first = write([section("Engine", "Kelvin"), section("Hull", "Ferguson")]);
      const second = write([section("Mast", "Selden"), section("Hull", "Ailsa"), section("Engine", "Gardner")]);
      const key = `${wanted.toLowerCase()}_maker`;
      const makers = wanted === "Hull" ? ["Ferguson", "Ailsa", null] : ["Kelvin", "Gardner", null];
      const { schema, outputs } = await learnt({ [key]: makers[0] }, first, second, write([section("Mast", "Selden")]));
      assert.deepEqual(
        outputs.map((output) => output[key]),
        makers,
        schema,
      );
    });
  }
}

const LISTS = {
  "terms with several descriptions": (lists) => `<dl>${each(lists, ([title, items]) => `<dt>${title}</dt>${cells(items, "dd")}`)}</dl>`,
  "headings with paragraphs": (lists) => each(lists, ([title, items]) => `<h2>${title}</h2>${cells(items, "p")}`),
  "headings with lists": (lists) => each(lists, ([title, items]) => `<h2>${title}</h2><p>As of May.</p><ul>${cells(items, "li")}</ul>`),
  "bold items of one list": (lists) => `<ul>${each(lists, ([title, items]) => `<li><b>${title}</b></li>${cells(items, "li")}`)}</ul>`,
  "labelled boxes with footnotes": (lists) =>
    each(
      lists,
      ([title, items]) =>
        `<div class="fact"><div class="label">${title}</div><div class="data">${each(items, (item) => `<a href="/w">${item}</a><sup><a href="#n">[1]</a></sup>`)}</div></div>`,
    ),
};

for (const [title, write] of Object.entries(LISTS)) {
  const first = Object.entries({ Ports: ["Oban", "Uig", "Mallaig"], Cargoes: ["Fish", "Timber"], Owners: ["Ann Roe"] });
  const second = Object.entries({ Owners: ["Ben Hay", "Cy Orr"], Ports: ["Wick"], Cargoes: ["Salt"] });

  test(`a list ends with its section, among ${title}`, async () => {
    const { schema, outputs } = await learnt({ ports: ["Oban", "Uig"] }, write(first), write(second));
    assert.deepEqual(outputs, [{ ports: ["Oban", "Uig", "Mallaig"] }, { ports: ["Wick"] }], `${schema}${JSON.stringify(outputs)}`);
  });

  test(`each section is a group, among ${title}`, async () => {
    const groupsOf = (lists) => lists.map(([name, items]) => ({ name, items }));
    const shown = groupsOf(first.slice(0, 2).map(([name, items]) => [name, items.slice(0, 2)]));
    const { schema, outputs } = await learnt({ groups: shown }, write(first), write(second));
    assert.deepEqual(outputs, [{ groups: groupsOf(first) }, { groups: groupsOf(second) }], `${schema}${JSON.stringify(outputs)}`);
  });
}

const POSTS = [
  { user: "ann", date: "2024-05-03", text: "Which chain lasts longest in the wet?" },
  { user: "ben", date: "2024-05-04", text: "Wax it, and any of them will do." },
  { user: "ann", date: "2024-05-06", text: "Thank you, I will try that on Sunday." },
  { user: "cy", date: "2024-05-09", text: "Mind the pulley wheels too." },
];
const FORUMS = {
  "an author's cell that spans two rows": ({ user, date, text }) =>
    `<tr><td rowspan="2"><b class="who">${user}</b></td><td>Posted ${date}</td></tr><tr><td><div class="said">${text}</div></td></tr>`,
  "a row of details, a row of text and a spacer": ({ user, date, text }) =>
    `<tr><td class="head"><a href="/u">${user}</a> on <span>${date}</span></td></tr><tr><td class="body">${text}</td></tr><tr><td><hr></td></tr>`,
  "a row for the date above a row of author and text": ({ user, date, text }) =>
    `<tr><td class="when" colspan="2">${date}</td></tr><tr><td class="who">${user}</td><td class="said">${text}</td></tr><tr><td></td><td><a href="/q">Quote</a></td></tr>`,
};

for (const [title, write] of Object.entries(FORUMS)) {
  for (const places of [
    [0, 1],
    [1, 3],
  ]) {
    test(`reads all posts from posts ${places.join(" and ")}, with ${title}`, async () => {
      const { schema, outputs } = await learnt({ posts: places.map((at) => POSTS[at]) }, `<table>${each(POSTS, write)}</table>`);
      assert.deepEqual(outputs, [{ posts: POSTS }], `${schema}${JSON.stringify(outputs)}`);
    });
  }
}

test("one record whose day stands in the row above gives all the rows", async () => {
  const page = FILLED_DOWN["an empty th"](SAILINGS);
  const { schema, outputs } = await learnt({ sailings: SAILINGS.slice(4, 5) }, page);
  assert.deepEqual(outputs, [{ sailings: SAILINGS }], schema);
});

test("a list in divs leaves out the group headings that only another page has", async () => {
  const list = (items) => `<div class="cargo">${each(items, (item) => `<div class="load">${item}</div>`)}</div>`;
  const { schema, outputs } = await learnt({ loads: ["Fish", "Timber"] }, list(["Fish", "Timber"]), list(["On deck:", "Salt", "Coal"]));
  assert.deepEqual(outputs[1], { loads: ["Salt", "Coal"] }, schema);
});
