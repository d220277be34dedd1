import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, infer, type Json } from "../src/index.ts";
import { extract } from "./support/schema.ts";

type Book = { id: string; title: string; author: string; pages: number };

const shelf = (...rows: [string, string, string, number][]): Book[] =>
  rows.map(([id, title, author, pages]) => ({ id, title, author, pages }));
const SEA = shelf(
  ["7208", "The Salt Ledger", "Hana Voight", 312],
  ["7144", "Under Reef", "Milo Tasker", 198],
  ["7158", "Slack Water", "Hana Voight", 256],
  ["7003", "Lee Shore", "Ben Adeyemi", 441],
);
const CRIME = shelf(
  ["9310", "Cold Pantry", "Rhea Lomax", 288],
  ["9021", "Dead Letter Day", "Zoë Thorne", 402],
  ["9555", "Alibi Street", "Cora Finch", 230],
  ["9100", "The Ninth Key", "Ivo Marsh", 364],
  ["9007", "Last Tram", "Rhea Lomax", 175],
);

const json = JSON.stringify;
const page = (body: string) =>
  `<!doctype html><title>Shelf</title><nav><a href="/">Home</a> <a href="/help">Help</a></nav><main><h1>Shelf</h1>${body}</main>
   <script>var menu = { open: false, items: [1, 2] }; if (/["']/.test(menu.name)) track("view", 3);</script>`;
const script = (code: string) => `<script>${code.replaceAll("</", "<\\/")}</script>`;
const data = (value: unknown, type = "application/json") => `<script type="${type}">${json(value).replaceAll("</", "<\\/")}</script>`;
const each = (books: Book[], write: (book: Book, at: number) => string, between = "") => books.map(write).join(between);
const details = ({ author, pages }: Book) => `<p class="by">${author}</p><span class="length">${pages} pages</span>`;
const card = (book: Book) => `<li class="book"><h3>${book.title}</h3>${details(book)}</li>`;
const row = ({ title, author, pages }: Book) => `<tr><td>${title}</td><td>${author}</td><td>${pages}</td></tr>`;
const HEAD = "<thead><tr><th>Title</th><th>Author</th><th>Pages</th></tr></thead>";
const attribute = (text: string) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const column = (books: Book[], key: keyof Book) => json(books.map((book) => book[key]));

/** Writes a value as devalue does or, with `turbo`, as turbo-stream does. */
function flattened(root: unknown, turbo = false): string {
  const payload: unknown[] = [];
  const place = (value): number => {
    if (typeof value !== "object" && payload.includes(value)) return payload.indexOf(value);
    const at = payload.push(typeof value === "object" ? null : value) - 1;
    if (Array.isArray(value)) payload[at] = value[0] === "Reactive" ? ["Reactive", place(value[1])] : value.map(place);
    else if (typeof value === "object") {
      payload[at] = Object.fromEntries(Object.entries(value).map(([key, inner]) => [turbo ? `_${place(key)}` : key, place(inner)]));
    }
    return at;
  };
  place(root);
  return json(payload);
}

/** Pushes a stream as Next.js does, cut into chunks anywhere. */
const flight = (stream: string) =>
  script("(self.__next_f=self.__next_f||[]).push([0])") +
  each(stream.match(/[^]{1,70}/g) as never, (chunk) => script(`self.__next_f.push(${json([1, chunk])})`));

const HIDDEN_MARKUP: Record<string, (books: Book[]) => string> = {
  "a noscript": (books) => `<div id="app"></div><noscript><ul>${each(books, card)}</ul></noscript>`,
  "a noscript that a browser has saved": (books) =>
    `<noscript>${each(books, card).replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</noscript>`,
  "a template in each record": (books) =>
    `<dl>${each(books, (book) => `<dt>${book.title}</dt><dd><template>${details(book)}</template></dd>`)}</dl>`,
  "a template of rows": (books) => `<table>${HEAD}<tbody></tbody></table><template id="rows">${each(books, row)}</template>`,
  "shadow roots with named slots": (books) =>
    each(
      books,
      (book) =>
        `<book-card><template shadowrootmode="closed"><h3><slot name="t"></slot></h3>${details(book)}</template><b slot="t">${book.title}</b></book-card>`,
    ),
  "shadow roots inside a shadow root": (books) =>
    `<book-list><template shadowrootmode="open">${each(books, (book) => `<book-card><template shadowrootmode="open"><h3>${book.title}</h3>${details(book)}</template></book-card>`)}</template></book-list>`,
  "a comment, below a like table": (books) =>
    `<table>${HEAD}<tr><td>Atlas</td><td>Various</td><td>90</td></tr></table><div id="more"><!-- <table>${HEAD}${each(books, row)}</table> --></div>`,
  "a comment in each record": (books) => `<ul>${each(books, (book) => `<li><h3>${book.title}</h3><!--${details(book)}--></li>`)}</ul>`,
  "a script template": (books) => `<script type="text/x-template" id="shelf"><table>${HEAD}${each(books, row)}</table></script>`,
  "a text area": (books) => `<textarea class="lazy" style="display:none"><ul>${each(books, card)}</ul></textarea>`,
  "a frame's srcdoc": (books) => `<iframe srcdoc="${attribute(`<ul>${each(books, card)}</ul>`)}"></iframe>`,
  "a tooltip in each record": (books) =>
    `<ul>${each(books, (book) => `<li><a data-content="${attribute(details(book))}">${book.title}</a></li>`)}</ul>`,
  "a JSON string": (books) => script(`window.batch = ${json({ result: { rows: each(books, row), more: false } })}`),
  "a JSON string for each record": (books) => data({ items: books.map((book) => ({ id: book.id, html: card(book) })) }),
  "strings that a script writes": (books) => script(`document.write('<ul>'); ${each(books, (book) => `document.write('${card(book)}');`)}`),
  "rows that React streams": (books) =>
    `<table>${HEAD}<tbody>${each(books.slice(0, 2), row)}<!--$?--><template id="B:1"></template><tr><td>Loading</td><td></td><td></td></tr><!--/$--></tbody></table>
     <table hidden><tbody id="S:1">${each(books.slice(2), row)}</tbody></table>${script('function $RC(a,b){}; $RC("B:1","S:1")')}`,
  "segments that are streamed out of order": (books) =>
    `<ul>${each(books.slice(0, 2), card)}<template id="P:1"></template><template id="P:2"></template></ul>
     <div hidden id="S:2">${each(books.slice(3), card)}</div>${script('$RS("S:2","P:2")')}<div hidden id="S:1">${card(books[2])}</div>${script('$RS("S:1","P:1")')}`,
  "a template that a script swaps in": (books) =>
    `<ul>${each(books.slice(0, 2), card)}<li class="book" id="slot-1"></li></ul><template id="late-1">${each(books.slice(2), card)}</template>${script("swap('slot-1', 'late-1')")}`,
  "a template that names its list": (books) =>
    `<ul id="books">${each(books.slice(0, 2), card)}</ul><turbo-stream action="append" target="books"><template>${each(books.slice(2), card)}</template></turbo-stream>`,
};

const literal = ({ title, author, pages }: Book) =>
  `{title: '${title}', author: "${author}", /* printed */ pages: ${pages}, open: () => show(this), }`;
const authorsOf = (books: Book[]) => [...new Set(books.map(({ author }) => author))].toSorted();

const DATA: Record<string, (books: Book[]) => string> = {
  "an object literal in a call": (books) =>
    script(`$(function () { $("#shelf").grid({ sort: !0, books: [${each(books, literal, ",")}] }); });`),
  "objects that are pushed": (books) => script(`var shelf = []\n${each(books, (book) => `shelf.push(${literal(book)})\n`)}`),
  "calls with arguments": (books) => script(each(books, ({ title, author, pages }) => `addBook("${title}", '${author}', ${pages});`)),
  "a variable with a number in its name": (books) => script(`const shelf_${books[0].id} = [${each(books, literal, ",")}];`),
  "JSON.parse of a single-quoted string": (books) => script(`window.state = JSON.parse('${json({ books }).replaceAll('"', "\\u0022")}')`),
  "JSON.parse of an encoded string": (books) =>
    script(`var s = JSON.parse(decodeURIComponent("${encodeURIComponent(json({ hits: books }))}"))`),
  "JSON in a JSON string": (books) => data({ cache: { body: json({ books }) } }),
  "a hidden element's text": (books) => `<div hidden id="state">${json({ books })}</div>`,
  "a comment in a code element": (books) => `<code class="payload"><!--${json({ books })}--></code>`,
  "an attribute of each record": (books) =>
    `<ul>${each(books, (book) => `<li data-book="${attribute(json(book))}"><h3>${book.title}</h3></li>`)}</ul>`,
  "an attribute of records that show nothing": (books) =>
    each(books, (book) => `<div class="pin" data-book="${attribute(json(book))}"></div>`),
  "a literal that is looped over": (books) => script(`[${each(books, literal, ",")}].forEach((book) => { draw(book) })`),
  "a literal that a component returns": (books) => script(`createApp({ data: () => ({ books: [${each(books, literal, ",")}] }) })`),
  "an attribute": (books) => `<div data-props="${attribute(json({ books }))}"></div>`,
  "a function that Nuxt 2 calls": (books) =>
    script(
      `window.__NUXT__=(function(a,b){b.x=1;return {data:[{books:[${each(books, literal, ",").replaceAll(json(books[0].author), "a")}]}]}}(${json(books[0].author)},{}));`,
    ),
  "a Nuxt payload": (books) =>
    `<script type="application/json" id="__NUXT_DATA__">${flattened(["Reactive", { data: { [`$f${books[0].id}Xq9z`]: { books } }, path: "/" }])}</script>`,
  "a React Router stream": (books) =>
    script(`window.__context.streamController.enqueue(${json(`${flattened({ loaderData: { books } }, true)}\n`)});`),
  "flight rows that refer to each other": (books) =>
    flight(
      `1:HL["/a.css","style"]\n${each(books, ({ title }, at) => `${at + 10}:T${Buffer.byteLength(title).toString(16)},${title}`)}` +
        `5:${json(books.map((book, at) => ({ ...book, title: `$${at + 10}`, note: "$undefined" })))}\n` +
        `0:${json(["$", "div", null, { children: [...books.map(() => null), ["$", "$L3", null, { books: "$5" }]] }])}\n`,
    ),
  "flight elements, one for each record": (books) =>
    flight(`0:${json(["$", "ul", null, { children: books.map((book) => ["$", "$L3", book.id, { book }]) }])}\n`),
  "a map with numbers for keys": (books) => script(`state = {"books": {${each(books, (book) => `"${book.id}": ${json(book)}`, ",")}}}`),
  "a store with a list of ids": (books) =>
    data({
      result: books.map(({ id }) => `b${id}`),
      books: Object.fromEntries(
        [...books, { id: "1", title: "Atlas", author: books[0].author, pages: 90 }]
          .toReversed()
          .map((book) => [`b${book.id}`, { ...book, id: `b${book.id}`, author: authorsOf(books).indexOf(book.author) }]),
      ),
      authors: authorsOf(books).map((name, id) => ({ id, name })),
    }),
  "an Apollo cache": (books) =>
    script(
      `window.__APOLLO_STATE__ = ${json({
        ...Object.fromEntries(authorsOf(books).map((name, at) => [`Author:${at}`, { __typename: "Author", name }])),
        ...Object.fromEntries(
          books
            .toReversed()
            .map((book) => [`Book:${book.id}`, { ...book, author: { __ref: `Author:${authorsOf(books).indexOf(book.author)}` } }]),
        ),
        ROOT_QUERY: { [`books({"after":${books[0].id}})`]: books.map(({ id }) => ({ __ref: `Book:${id}` })) },
      })}`,
    ),
  "pairs of names and values": (books) =>
    data(
      books.map(({ title, author, pages }, at) => {
        const facts = [
          { code: "extent", value: `${pages} pp.` },
          { code: "by", value: author },
        ];
        return { title, facts: at < 2 ? facts : [{ code: "prize", value: "Yes" }, ...facts.toReversed()] };
      }),
    ),
  "parallel arrays in a chart": (books) =>
    script(
      `new Chart(el, { data: { labels: ${column(books, "title")}, datasets: [{ label: 'Author', data: ${column(books, "author")} }, { label: 'Pages', data: ${column(books, "pages")} }] } })`,
    ),
  "parallel arrays in variables": (books) =>
    script(`var titles = ${column(books, "title")}, names = ${column(books, "author")};`) +
    script(`var sizes = ${column(books, "pages")};`),
  "parallel arrays in attributes": (books) =>
    `<canvas data-x='${column(books, "title")}' data-y='${column(books, "pages")}' data-z='${column(books, "author")}'></canvas>`,
  "rows under a row of headings": (books) =>
    script(
      `draw(toTable([['Title', 'Author', 'Pages'], ${each(books, ({ title, author, pages }) => json([title, author, pages]), ",")}]))`,
    ),
  "records with markup in a string": (books) => data({ books: books.map((book) => ({ title: book.title, teaser: details(book) })) }),
  "a store that also has recommendations": (books) =>
    data(
      Object.fromEntries(
        ["recent", "results", "popular"].map((name, at) => [name, { total: 9, items: at === 1 ? books : [...CRIME, ...SEA].toReversed() }]),
      ),
    ),
  "records in groups": (books) => data({ shelves: [books.slice(0, 3), books.slice(3)].map((items, at) => ({ shelf: at, items })) }),
  "records among adverts": (books) =>
    data({ feed: books.flatMap((book, at) => [{ type: "book", ...book }, ...(at === 2 ? [{ type: "banner", title: "Sale" }] : [])]) }),
  "records among members that have none of the fields": (books) =>
    data({ feed: books.flatMap((book, at) => [book, ...(at === 2 ? [{ slot: 4, title: null }] : [])]) }),
  "records with a cut copy of the title": (books) =>
    data({
      books: books.map((book, at) => ({
        name: at < 2 ? book.title : book.title.slice(0, 7),
        full: book.title,
        author: book.author,
        pages: book.pages,
      })),
    }),
  "a JSON-LD script for each record": (books) =>
    each(books, ({ title, author, pages }, at) =>
      data(
        { "@type": "Book", name: title, author: at < 2 ? author : { "@type": "Person", name: author }, numberOfPages: pages },
        "application/ld+json",
      ),
    ),
  "a JSON-LD list of references": (books) =>
    data(
      {
        "@graph": [
          { "@type": "ItemList", itemListElement: books.map(({ id }) => ({ "@type": "ListItem", item: { "@id": `#${id}` } })) },
          ...books.toReversed().map(({ id, title, author, pages }) => ({
            "@type": "Book",
            "@id": `#${id}`,
            name: title,
            author: { "@id": `#${author}` },
            numberOfPages: pages,
          })),
          ...authorsOf(books).map((name) => ({ "@type": "Person", "@id": `#${name}`, name })),
        ],
      },
      "application/ld+json",
    ),
};

async function learn(html: string, wanted: unknown): Promise<string> {
  const { schema, diagnostics } = await infer({ examples: [{ page: html, data: wanted }] });
  assert.ok(schema, diagnostics[0]?.message);
  if (process.env.SHOW) console.log(schema);
  return schema;
}

for (const [name, write] of Object.entries({ ...HIDDEN_MARKUP, ...DATA })) {
  test(`a list is learnt from ${name}`, async () => {
    const shown = (books: Book[]) => ({ books: books.map(({ title, author, pages }) => ({ title, author, pages })) });
    const schema = await learn(page(write(SEA)), shown(SEA.slice(0, 2)));
    for (const books of [SEA, CRIME]) assert.deepEqual(await extract(schema, page(write(books))), shown(books), schema);
  });
}

const linked = (thing: object) => data({ "@context": "https://schema.org", ...thing }, "application/ld+json");

const fact = (name: string, value: string) => ({ "@type": "PropertyValue", name, value });

/** Each has an example page with its data, and then another. */
const VALUES: Record<string, [html: string, data: object][]> = {
  "variables of a script": [
    [script("var sku = 'AB-1207'; Shop.stock = 3; Shop.price = 1250;"), { sku: "AB-1207", stock: 3, price: 12.5 }],
    [script("var sku = 'ZZ-9'; Shop.stock = 14; Shop.price = 899;"), { sku: "ZZ-9", stock: 14, price: 8.99 }],
  ],
  "a comment and a script's code": [
    [
      `<!-- Last updated: spring sale 2024 -->${script('load("/api?product=88412&x=" + y)')}`,
      { updated: "spring sale 2024", product: 88412 },
    ],
    [`<!-- Last updated: autumn -->${script('load("/api?product=7&x=" + y)')}`, { updated: "autumn", product: 7 }],
  ],
  "a picture in a noscript": [
    [
      '<img class="hero" src="/blank.gif"><noscript><img class="hero" src="https://i.example/a81.jpg"></noscript>',
      { image: "https://i.example/a81.jpg" },
    ],
    [
      '<img class="hero" src="/blank.gif"><noscript><img class="hero" src="https://i.example/c07.jpg"></noscript>',
      { image: "https://i.example/c07.jpg" },
    ],
  ],
  "JSON-LD that refers to one of several people": [
    [
      linked({
        "@graph": [
          { "@type": "Recipe", author: { "@id": "#a" } },
          { "@type": "Person", "@id": "#a", name: "Edie Marsh" },
        ],
      }),
      { cook: "Edie Marsh" },
    ],
    [
      linked({ "@type": "Person", "@id": "#x", name: "The Editor" }) +
        linked({
          "@graph": [
            { "@type": "Recipe", author: [{ "@id": "#b" }] },
            { "@type": "Person", "@id": "#b", name: "Niall O&#39;Dowd" },
          ],
        }),
      { cook: "Niall O'Dowd" },
    ],
  ],
  "JSON-LD with texts on one page and things on the next": [
    [
      linked({
        "@type": "Product",
        brand: "Leaf",
        image: "https://i.example/a.jpg",
        keywords: "green, loose",
        offers: { availability: "https://schema.org/InStock" },
      }),
      { brand: "Leaf", image: "https://i.example/a.jpg", tags: ["green", "loose"], in_stock: true },
    ],
    [
      linked({
        "@type": "Product",
        brand: { name: "Bud" },
        image: [{ url: "https://i.example/b.jpg" }],
        keywords: "black",
        offers: { availability: "http://schema.org/OutOfStock" },
      }),
      { brand: "Bud", image: "https://i.example/b.jpg", tags: ["black"], in_stock: false },
    ],
  ],
  "JSON with comments, pairs and a description in markup": [
    [
      `<script type="application/json" id="item">{ // the item\n "about": "<p>A fine tea.</p><p>From Uji.</p>", "specs": [["Origin", "Japan"], ["Weight", "100 g"]]}</script>`,
      { about: "A fine tea. From Uji.", origin: "Japan", weight: 100 },
    ],
    [
      `<script type="application/json" id="item">{ // the item\n "about": "<b>Strong</b>.", "specs": [["Weight", "250 g"]]}</script>`,
      { about: "Strong.", origin: null, weight: 250 },
    ],
  ],
  "pairs in JSON-LD, under names that are not the field's": [
    [linked({ "@type": "Product", additionalProperty: [fact("Herkunft", "Japan"), fact("Ernte", "Mai")] }), { origin: "Japan" }],
    [linked({ "@type": "Product", additionalProperty: [fact("Ernte", "Juni"), fact("Herkunft", "Nepal")] }), { origin: "Nepal" }],
  ],
  "a chart, shown by one point": [
    [script("plot({ x: { categories: ['May', 'June'] }, series: [{ data: [2.41, 2.87] }] })"), [{ month: "May", level: 2.41 }]],
    [
      script("plot({ x: { categories: ['July', 'August'] }, series: [{ data: [null, 1.5] }] })"),
      [
        { month: "July", level: null },
        { month: "August", level: 1.5 },
      ],
    ],
  ],
  "a map whose keys are wanted": [
    [
      script('levels = {"2024-01": 2.41, "2024-02": 2.87, "2024-03": 1.9}'),
      {
        levels: [
          ["2024-01", 2.41],
          ["2024-02", 2.87],
          ["2024-03", 1.9],
        ].map(([month, level]) => ({ month, level })),
      },
    ],
    [script('levels = {"2025-06": 0.5}'), { levels: [{ month: "2025-06", level: 0.5 }] }],
  ],
  "records with flags, blanks and lists of their own": [
    [
      data([
        { name: "Loft", furnished: true, note: "Bright", tags: ["lift"] },
        { name: "Barn", furnished: false, note: "", tags: [] },
      ]),
      [
        { name: "Loft", furnished: true, note: "Bright", tags: ["lift"] },
        { name: "Barn", furnished: false, note: null, tags: [] },
      ],
    ],
    [data([{ name: "Mill", note: "", tags: ["a", "b"] }]), [{ name: "Mill", furnished: false, note: null, tags: ["a", "b"] }]],
  ],
};

for (const [name, pages] of Object.entries(VALUES)) {
  test(`values are learnt from ${name}`, async () => {
    const schema = await learn(page(pages[0][0]), pages[0][1]);
    for (const [html, wanted] of pages.slice(1)) assert.deepEqual(await extract(schema, page(html)), wanted, schema);
  });
}

test("a list in JSON is learnt from any of its records", async () => {
  const schema = await learn(page(data({ books: SEA })), [{ title: "Under Reef" }, { title: "Lee Shore", pages: 441 }]);
  assert.deepEqual(
    await extract(schema, page(data({ books: CRIME }))),
    CRIME.map(({ title, pages }) => ({ title, pages })),
  );
});

test("a record's id is followed to a relative link, on a page with no address", async () => {
  const store = (books: Book[]) =>
    '<a href="/authors/0">First author</a>' +
    data({
      books: books.map(({ title }, author) => ({ title, author })),
      authors: books.map((_, id) => ({ id, page: `/authors/${id}` })).toReversed(),
    });
  const shown = (books: Book[]) => books.map(({ title }, at) => ({ title, link: `https://shelf.example/authors/${at}` }));
  const schema = await learn(page(store(SEA)), shown(SEA.slice(0, 2)));
  assert.deepEqual(await extract(schema, page(store(CRIME))), shown(CRIME), schema);
});

test("a key that is the same in every record does not pass for a field", async () => {
  const html = page(data(SEA.map(({ title }) => ({ title, section: 2 }))));
  const { schema, diagnostics } = await infer({
    examples: [{ page: html, data: SEA.slice(0, 2).map(({ title }) => ({ title, rooms: 2 })) }],
  });
  assert.equal(schema, undefined);
  assert.equal(diagnostics[0].field, "[].rooms");
});

test("a value that the source holds is never said not to be on the page", async () => {
  const html = page(`<noscript><p>Lost tabby</p></noscript>${script("1 ? 'Seed swap' : 2")}`);
  for (const value of ["Lost tabby", "Seed swap"]) {
    const { diagnostics } = await infer({ examples: [{ page: html, data: { notice: value } }], portable: true });
    assert.equal(diagnostics[0].code, "field-not-portable");
  }
});

test("a JSON text is trimmed where some records have spaces round it", async () => {
  const page = JSON.stringify({ people: [{ name: "Ann Ash" }, { name: "  Bo Birch " }, { name: " " }] });
  const { schema } = await infer({ examples: [{ page, data: [{ name: "Ann Ash" }] }] });
  const { value } = await (await compile(schema!)).program!.run(page);
  assert.deepEqual((value as Json[]).slice(0, 2), [{ name: "Ann Ash" }, { name: "Bo Birch" }]);
});

test("a short row of JSON cells is a record, and no header", async () => {
  const page = JSON.stringify({ rows: [["Sencha", "Japan"], ["Assam", "India"], ["Rooibos"], ["Keemun", "China"]] });
  const data = [
    { name: "Sencha", origin: "Japan" },
    { name: "Assam", origin: "India" },
  ];
  const { schema } = await infer({ examples: [{ page, data }] });
  const { value } = await (await compile(schema!)).program!.run(page);
  assert.deepEqual(value, [...data, { name: "Rooibos", origin: null }, { name: "Keemun", origin: "China" }]);
});
