import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, infer, type Json } from "../src/index.ts";
import { assertColumn, inElement, learnFrom, pageOf, recordsOf, type ColumnOptions, type Row } from "./support/learning.ts";

/** Each field is learnt from its first two rows. */
const COLUMNS: [behaviour: string, rows: Row[], options?: ColumnOptions][] = [
  [
    "a price minds a leading point, cents, a scale and a sign that the examples did not show",
    inElement([
      ["£3.20", 3.2],
      ["£14.00", 14],
      ["£.45", 0.45],
      ["65p", 0.65],
      ["£1.5m", 1500000],
      ["-£2.00", -2],
      ["2 for £5", 5],
      ["Call us", null],
    ]),
    { unseen: true },
  ],
  [
    "raised cents and a struck price are minded although the examples showed neither",
    inElement([
      ["$12.50", 12.5],
      ["$8.25", 8.25],
      ["$12<sup>99</sup>", 12.99],
      ["<del>$30.00</del> $24.00", 24],
      ['<span class="old-price">$9.00</span><span>$7.00</span>', 7],
      ["<s>$5.00</s>", null],
    ]),
    { unseen: true },
  ],
  [
    "cents in an element of their own are cents",
    inElement([
      ['<b>19</b><small class="c">95</small> €', 19.95],
      ['<b>4</b><small class="c">50</small> €', 4.5],
      ['<b>1.249</b><small class="c">00</small> €', 1249],
      ["<b>7</b>,- €", 7],
    ]),
    { language: "de" },
  ],
  [
    "a whole price in the examples does not lose the cents of the others",
    inElement([
      ['$<span class="whole">24</span><sup>00</sup>', 24],
      ['$<span class="whole">8</span><sup>00</sup>', 8],
      ['$<span class="whole">15</span><sup>05</sup>', 15.05],
    ]),
  ],
  [
    "a price that is asked for as text leaves out a struck one",
    inElement([
      ["$12.50", "$12.50"],
      ["$8.25", "$8.25"],
      ["<s>$30.00</s> $24.00", "$24.00"],
    ]),
    { unseen: true },
  ],
  [
    "a list price and a label for screen readers are left out beside today's price",
    inElement([
      ["$12.50", "$12.50"],
      ["$8.25", "$8.25"],
      ['<i class="sr-only">Sale price:</i> $24.00 <b class="price__original">$30.00</b>', "$24.00"],
      ['<b class="regular-price">$9.00</b>', "$9.00"],
    ]),
    { unseen: true },
  ],
  [
    "a class with a modifier stands in for the plain one",
    [
      ['<i class="card__age">2 weeks ago</i><i>Leeds</i>', "2 weeks ago"],
      ['<i class="card__age">3 days ago</i><i>York</i>', "3 days ago"],
      ['<i class="card__age--new">5 hours ago</i><i>Hull</i>', "5 hours ago"],
    ],
  ],
  [
    "a count takes its scale",
    inElement([
      ["312 views", 312],
      ["1 view", 1],
      ["1.4k views", 1400],
      ["2.1m views", 2100000],
      ["3 million views", 3000000],
      ["12,400 views", 12400],
    ]),
  ],
  [
    "a scale in the page's language counts",
    inElement([
      ["1,2 Mio. Aufrufe", 1200000],
      ["870 Aufrufe", 870],
      ["45.300 Aufrufe", 45300],
      ["2 Mrd. Aufrufe", 2e9],
    ]),
    { language: "de" },
  ],
  [
    "Korean myriads count",
    inElement([
      ["조회수 932회", 932],
      ["조회수 1,204회", 1204],
      ["조회수 3.5만회", 35000],
      ["조회수 1.2억회", 120000000],
    ]),
    { language: "ko" },
  ],
  [
    "a number that is shown in millions stays in millions",
    inElement([
      ["$1.2 million", 1.2],
      ["$30 million", 30],
      ["$900,000", null],
      ["$2 billion", null],
    ]),
  ],
  [
    "one of several numbers is known by its word",
    inElement([
      ["3 replies · 120 views", 120],
      ["14 replies · 87 views", 87],
      ["1.5k views", 1500],
      ["2 replies", null],
    ]),
    { field: "views" },
  ],
  [
    "another unit gives null",
    inElement([
      ["21 °C", 21],
      ["4 °C", 4],
      ["70 °F", null],
      ["−3 °C", -3],
    ]),
    { unseen: true },
  ],
  [
    "a unit in an element of its own is minded",
    inElement([
      ["<b>2</b> kg", 2],
      ["<b>14</b> kg", 14],
      ["<b>500</b> g", null],
    ]),
    { unseen: true },
  ],
  [
    "brackets are a minus where an example shows it",
    inElement([
      ["$1,200.50", 1200.5],
      ["($310.00)", -310],
      ["$(45.10)", -45.1],
      ["$0.00", 0],
    ]),
  ],
  [
    "brackets round a count are no minus",
    inElement([
      ["(12)", 12],
      ["(340)", 340],
      ["(1,204)", 1204],
    ]),
  ],
  [
    "a bare raised digit is a footnote's mark",
    inElement([
      ["1,310", 1310],
      ["46", 46],
      ["12<sup>3</sup>", 12],
      ["205*", 205],
      ["88 [a]", 88],
    ]),
    { unseen: true },
  ],
  [
    "the low end of a range",
    inElement([
      ["$40k – $55k", 40000],
      ["$62k – $70k", 62000],
      ["$45-50k", 45000],
      ["Up to $90k", null],
      ["$38k+", 38000],
      ["Competitive", null],
    ]),
    { field: "low" },
  ],
  [
    "the high end of a range",
    inElement([
      ["€300 to €450", 450],
      ["€90 to €120", 120],
      ["from €75", null],
      ["max. €800", 800],
      ["€200", 200],
    ]),
    { field: "top" },
  ],
  [
    "a duration in seconds",
    inElement([
      ["3:45", 225],
      ["12:01", 721],
      ["1:02:03", 3723],
    ]),
  ],
  [
    "a duration in another language",
    inElement([
      ["1 Std. 10 Min.", 70],
      ["45 Min.", 45],
      ["2 Stunden", 120],
    ]),
    { language: "de" },
  ],
  [
    "a duration in an attribute",
    [
      ['<time datetime="PT1H30M">A while</time>', 90],
      ['<time datetime="PT20M">Quick</time>', 20],
      ['<time datetime="PT2H">Long</time>', 120],
    ],
  ],
  [
    "a number word in a text",
    inElement([
      ["Three bedrooms", 3],
      ["Two bedrooms", 2],
      ["One bedroom", 1],
      ["5 bedrooms", 5],
      ["Studio", null],
    ]),
  ],
  [
    "a number word in a class",
    [
      ['<i class="stars stars-four"></i>', 4],
      ['<i class="stars stars-two"></i>', 2],
      ['<i class="stars stars-five"></i>', 5],
    ],
  ],
  [
    "filled pictures are counted, with halves",
    ([5, 3, 1, 3.5] as const).map((count) => {
      const files = [1, 2, 3, 4, 5].map((at) => ["on", "half", "off"][Math.min(2, Math.max(0, 2 * (at - count)))]);
      return [`<div class="mark">${files.map((file) => `<img src="/i/star-${file}.png" alt="">`).join("")}</div>`, count];
    }),
  ],
  [
    "icons that are not marked as empty are counted",
    [4, 2, 5, 0].map((count) => [
      `<span class="rating">${'<svg class="s"></svg>'.repeat(count)}${'<svg class="s muted"></svg>'.repeat(5 - count)}</span>`,
      count,
    ]),
  ],
  [
    "a row with only its filled icons is counted",
    [3, 1, 5].map((count) => [`<span class="heat">${'<i class="pepper"></i>'.repeat(count)}</span>`, count]),
  ],
  [
    "half a star in a class",
    ["4", "3", "4-5"].map((name) => [`<i class="stars stars-${name}"></i>`, Number(name.replace("-", "."))]),
    { unseen: true },
  ],
  ["tenths in a class", [45, 30, 50].map((tenths) => [`<i class="ui bubble_${tenths}"></i>`, tenths / 10])],
  [
    "repeated emoji are counted",
    inElement([
      ["🌶🌶🌶", 3],
      ["🌶", 1],
      ["🌶🌶", 2],
    ]),
  ],
  [
    "a minus after the figures counts where an example shows it",
    inElement([
      ["1,200.00", 1200],
      ["310.00-", -310],
      ["45.10-", -45.1],
    ]),
  ],
  [
    "a code between a label and a delimiter may have letters",
    inElement([
      ["Gate 14 · Boarding", "14"],
      ["Gate 7 · Closed", "7"],
      ["Gate B2 · Open", "B2"],
      ["Gate 9A · Open", "9A"],
    ]),
  ],
  [
    "a site's own placeholder is learnt from a null",
    inElement([
      ["Aldous", "Aldous"],
      ["Ask the seller", null],
      ["Penhale", "Penhale"],
      ["Ask the seller", null],
    ]),
  ],
  [
    "a label that the examples lack is a badge",
    inElement([
      ["Oak", "Oak"],
      ["Pine", "Pine"],
      ['Ash <span class="label">Sold</span>', "Ash"],
      ["<b>Sticky:</b> Elm", "Elm"],
      ["<b>Sticky:</b> Yew", "Yew"],
    ]),
  ],
  [
    "names after another opening word",
    inElement([
      ["With Ana Ruiz and Tom Abby", ["Ana Ruiz", "Tom Abby"]],
      ["With Uma Shand", ["Uma Shand"]],
    ]),
    { field: "guests" },
  ],
  [
    "a button says whether goods are in stock",
    [
      ['<button class="buy">Add to cart</button>', true],
      ['<button class="buy">Add to cart</button>', true],
      ['<button class="buy">Sold out</button>', false],
    ],
    { field: "in_stock", unseen: true },
  ],
  [
    "filled signs are counted",
    inElement([
      ["★★★★☆", 4],
      ["★★☆☆☆", 2],
      ["★★★★★", 5],
    ]),
  ],

  [
    "a Unix time in milliseconds",
    [
      ['<i data-ts="1742299800000">today</i>', "2025-03-18T12:10:00Z"],
      ['<i data-ts="1700000000000">old</i>', "2023-11-14T22:13:20Z"],
      ['<i data-ts="1600000000000">older</i>', "2020-09-13T12:26:40Z"],
    ],
  ],
  [
    "a time of day alone",
    inElement([
      ["Doors 7:30pm", "19:30"],
      ["Doors 9am", "09:00"],
      ["Doors 12:05am", "00:05"],
    ]),
  ],
  [
    "the end of a range of days",
    inElement([
      ["March 3–7, 2025", "2025-03-07"],
      ["May 28 – June 2, 2025", "2025-06-02"],
      ["July 4, 2025", "2025-07-04"],
    ]),
    { field: "end" },
  ],
  [
    "the start of a range that crosses a new year",
    inElement([
      ["3.–7. März 2025", "2025-03-03"],
      ["9.–11. Mai 2025", "2025-05-09"],
      ["28. Dezember – 2. Januar 2026", "2025-12-28"],
    ]),
    { language: "de" },
  ],
  [
    "a date and a time in two elements",
    [
      ["2 May 2025", "8:15pm", "2025-05-02T20:15"],
      ["9 May 2025", "11:00am", "2025-05-09T11:00"],
      ["1 June 2025", "6pm", "2025-06-01T18:00"],
    ].map(([day, time, value]) => [`<p class="day">${day}</p><a href="/book">Book</a><p class="hour">${time}</p>`, value]),
  ],
  [
    "the order of day and month comes from another date on the page",
    inElement([
      ["01/01/2024", "2024-01-01"],
      ["02/02/2024", "2024-02-02"],
      ["03/04/2024", "2024-04-03"],
      ["25/12/2024", "2024-12-25"],
    ]),
    { language: "en-US" },
  ],
  [
    "with no evidence of the order, a doubtful date is null",
    inElement([
      ["01/01/2024", "2024-01-01"],
      ["02/02/2024", "2024-02-02"],
      ["03/04/2024", null],
    ]),
  ],

  [
    "a badge with no telling class is known by its repeated words",
    inElement([
      ["Oak table", "Oak table"],
      ["Pine shelf", "Pine shelf"],
      ['Ash stool <span class="flag">Ends soon</span>', "Ash stool"],
      ['Elm bench <span class="flag">Ends soon</span>', "Elm bench"],
      ["Yew <i>grande</i>", "Yew grande"],
    ]),
  ],
  [
    "a title that the page cuts is read whole",
    inElement([
      ['<a href="/1" title="Moss">Moss</a>', "Moss"],
      ['<a href="/2" title="Owls">Owls</a>', "Owls"],
      ['<a href="/3" title="A Year of Eels">A Year…</a>', "A Year of Eels"],
    ]),
    { unseen: true },
  ],
  [
    "only the cut titles have their whole text in an attribute",
    inElement([
      ["<a>Moss</a>", "Moss"],
      ["<a>Owls</a>", "Owls"],
      ['<a data-full="A Year of Eels">A Year of...</a>', "A Year of Eels"],
    ]),
  ],
  [
    "a text that an example shows cut stays cut",
    inElement([
      ['<a title="Moss">Moss</a>', "Moss"],
      ['<a title="A Year of Eels and Otters">A Year of Eels…</a>', "A Year of Eels…"],
    ]),
  ],
  [
    "a footnote's link is no part of a name",
    inElement([
      ["Skarra", "Skarra"],
      ["Orn", "Orn"],
      ['Vessay<a href="#fn2"><sup>2</sup></a>', "Vessay"],
      ["Ten m<sup>2</sup>", "Ten m2"],
    ]),
  ],
  [
    "an emoji picture in a later record is read",
    inElement([
      ["Rain at last", "Rain at last"],
      ["Dry again", "Dry again"],
      ['Sun <img src="/e.png" alt="☀️"> today', "Sun ☀️ today"],
    ]),
  ],
  [
    "invisible marks are left out",
    inElement([
      ["Koch", "Koch"],
      ["Bauhof", "Bauhof"],
      ["Ord&shy;nungs&#8203;amt", "Ordnungsamt"],
    ]),
  ],
  [
    "a placeholder is null where an example says so",
    inElement([
      ["Aldous Yard", "Aldous Yard"],
      ["N/A", null],
      ["Unknown", null],
      ["–", null],
      ["Penhale", "Penhale"],
    ]),
  ],
  [
    "a lazy image gives its real address",
    [
      ['<img src="https://i.example/a.jpg">', "https://i.example/a.jpg"],
      ['<img src="https://i.example/b.jpg">', "https://i.example/b.jpg"],
      ['<img src="data:image/gif;base64,R0lG" data-lazy-src="https://i.example/c.jpg">', "https://i.example/c.jpg"],
      ['<img src="/spacer.gif" data-srcset="https://i.example/d.jpg 1x">', "https://i.example/d.jpg"],
      ['<img src="/blank.gif">', null],
    ],
    { unseen: true },
  ],
  [
    "a link is taken out of its redirect, and a direct one stays",
    [
      ['<a href="https://s.example/r?id=1&u=https%3A%2F%2Fa.example%2Fx">Go</a>', "https://a.example/x"],
      ['<a href="https://s.example/r?id=2&u=https%3A%2F%2Fb.example%2F%3Fq%3D1">Go</a>', "https://b.example/?q=1"],
      ['<a href="https://c.example/direct">Go</a>', "https://c.example/direct"],
    ],
  ],
  [
    "a value is joined from two elements",
    [
      ["Leeds", "UK"],
      ["Lyon", "France"],
      ["Graz", "Austria"],
    ].map(([town, land]) => [`<b class="land">${land}</b><p>Ships daily</p><i class="town">${town}</i>`, `${town}, ${land}`]),
  ],

  [
    "a flag from yes and no",
    inElement(
      [
        ["Yes", true],
        ["No", false],
        ["yes", true],
        ["No", false],
      ],
      "parking",
    ),
    { field: "parking" },
  ],
  [
    "a flag from an icon's class",
    [true, false, false, true].map((is) => [`<p class="wifi"><i class="fa fa-${is ? "check" : "times"}"></i></p>`, is]),
    { field: "wifi" },
  ],
  [
    "a flag from any text, where both kinds are shown",
    inElement(
      [
        ["Open", true],
        ["Closed", false],
        ["Open", true],
        ["Suspended", false],
      ],
      "state",
    ),
    { field: "accepting" },
  ],
  [
    "a flag that is shown only as true",
    inElement(
      [
        ["In stock (3 available)", true],
        ["In stock", true],
        ["Out of stock", false],
        ["Only 2 left", true],
        ["Currently unavailable", false],
      ],
      "status",
    ),
    { field: "in_stock", unseen: true },
  ],
  [
    "a flag that is true where the page says no",
    inElement(
      [
        ["Sold out", true],
        ["In stock", false],
        ["Out of stock", true],
      ],
      "stock",
    ),
    { field: "sold_out" },
  ],
  [
    "a flag whose text is its name",
    inElement(
      [
        ["Remote", true],
        ["Remote", true],
        ["Leeds", false],
      ],
      "where",
    ),
    { field: "is_remote", unseen: true },
  ],
  [
    "a flag from a check box",
    [true, false, true].map((is) => [`<input type="checkbox" name="done"${is ? " checked" : ""}>`, is]),
    { field: "done" },
  ],

  [
    "names parted by a word",
    inElement([
      ["Ana Ruiz & Tom Abby", ["Ana Ruiz", "Tom Abby"]],
      ["Sandy Rowland", ["Sandy Rowland"]],
      ["Uma Shand, Noel Byrd, and Ivan Petrie", ["Uma Shand", "Noel Byrd", "Ivan Petrie"]],
    ]),
    { field: "authors" },
  ],
  [
    "names after a byline's first word",
    inElement([
      ["Von Ana Ruiz", ["Ana Ruiz"]],
      ["Von Tom Abby", ["Tom Abby"]],
      ["Von Uma Shand und Noel Byrd", ["Uma Shand", "Noel Byrd"]],
    ]),
    { language: "de", unseen: true },
  ],
  [
    "a tag keeps its and",
    inElement([
      ["Jazz, Blues", ["Jazz", "Blues"]],
      ["Folk, Soul", ["Folk", "Soul"]],
      ["Pop, Rock and Roll", ["Pop", "Rock and Roll"]],
    ]),
    { field: "tags" },
  ],
];

for (const [behaviour, rows, options] of COLUMNS) {
  test(behaviour, async () => {
    await assertColumn(rows, options);
  });
}

test("a portable number is as strict as to-number", async () => {
  const refused = ["99¢", "$1.2bn", "$1.2 million", "($5.00)", "- $5.00", "1.299 €", "Save 20%", "$9007199254740993"].map((text): Row => [
    text,
    null,
  ]);
  const rows = inElement([
    ["$12.50", 12.5],
    ["$8.25", 8.25],
    ["$.99", 0.99],
    ["-US$5.00", -5],
    ["From $1,299.00", 1299],
    ["$12<sup>99</sup>", null],
    ...refused,
  ]);
  assert.doesNotMatch(await assertColumn(rows, { portable: true, unseen: true }), /to-number/);
  await assertColumn(
    inElement([
      ["21 °C", 21],
      ["4 °C", 4],
      ["70 °F", null],
    ]),
    { portable: true, unseen: true },
  );
});

test("a portable count is null in another convention, and a portable image is the real one", async () => {
  await assertColumn(
    inElement([
      ["46,425", 46425],
      ["926", 926],
      ["15.509", null],
    ]),
    { portable: true, unseen: true },
  );
  const images: Row[] = [
    ['<img src="/a.jpg">', "/a.jpg"],
    ['<img src="/b.jpg">', "/b.jpg"],
    ['<img src="/blank.gif" data-src="/c.jpg">', "/c.jpg"],
  ];
  await assertColumn(images, { portable: true, unseen: true });
});

test("a day takes its month and year from the heading above it", async () => {
  const month = (heading: string, days: number[]) =>
    `<h2>${heading}</h2>${days.map((day) => `<div class="gig"><b class="day">${day}</b><a class="act" href="/g">Band ${"ABCDEFGH"[day % 8]}</a></div>`).join("")}`;
  const page = pageOf(month("March 2025", [9, 18]) + month("April 2025", [3]));
  const { run } = await learnFrom(page, {
    gigs: [
      { act: "Band B", date: "2025-03-09" },
      { act: "Band C", date: "2025-03-18" },
    ],
  });
  assert.match(JSON.stringify(await run(page)), /"Band D","date":"2025-04-03"/);
});

test("a sample page shows the order of day and month", async () => {
  const dated = (date: string) => pageOf(`<p class="date">${date}</p>`);
  const { run } = await learnFrom(dated("01/01/2024"), { date: "2024-01-01" }, { samples: [dated("12/25/2024")] });
  assert.deepEqual(await run(dated("03/04/2024")), { date: "2024-03-04" });
});

test("a number in a convention that nothing proves is null", async () => {
  const counted = (count: string) => pageOf(`<p class="count">${count}</p>`, null);
  const { run } = await learnFrom(counted("312"), { count: 312 });
  assert.deepEqual([await run(counted("1.250")), await run(counted("1.250,5"))], [{ count: null }, { count: 1250.5 }]);
});

test("a form's choices follow what is selected and checked", async () => {
  const form = (size: string, post: string) =>
    pageOf(`<form><select id="size">${["S", "M", "L"].map((each) => `<option${each === size ? " selected" : ""}>${each}`).join("")}</select>
      ${["Courier", "Pickup"].map((each) => `<input type="radio" name="post" id="${each}"${each === post ? " checked" : ""}><label for="${each}">${each}</label>`).join("")}</form>`);
  const { run } = await learnFrom(form("S", "Courier"), { size: "S", delivery: "Courier" });
  assert.deepEqual(await run(form("L", "Pickup")), { size: "L", delivery: "Pickup" });
});

const FIRST =
  "For six hundred years salt crossed these hills on the backs of ponies, forty to a train, and the track they wore is still there.";
const story = (body: string) =>
  pageOf(`<p class="standfirst">From the autumn issue</p><div class="story">${body}</div><p class="foot">Share this</p>`);
const LEARNT = story(
  `<p>${FIRST}</p><h2>The walk</h2><p>We went <b>twice</b>, by the <a href="/map">old map</a>.</p><ul><li>Boots</li><li>Tea</li></ul>`,
);
const OTHER = story("<p>Eels <i>swim</i>.</p><ul><li>Far</li></ul>");

for (const [form, typed, wanted] of [
  ["opening words and an ellipsis", "For six hundred years salt…", "Eels swim. Far"],
  ["opening words alone", "For six hundred years salt crossed these", "Eels swim. Far"],
  ["opening and closing words", "For six hundred years ... Boots Tea", "Eels swim. Far"],
  ["paragraphs", `${FIRST}\n\nThe walk\n\nWe went twice, by the old map.\n\nBoots\n\nTea`, "Eels swim.\n\nFar"],
  ["Markdown", `${FIRST}\n\n## The walk\n\nWe went **twice**, by the [old map](/map).\n\n* Boots\n* Tea`, "Eels *swim*.\n\n* Far"],
  ["the opening of its HTML", "<p>For six hundred years salt...", "<p>Eels <i>swim</i>.</p><ul><li>Far</li></ul>"],
]) {
  test(`an article's body is learnt from ${form}`, async () => {
    const { run } = await learnFrom(LEARNT, { body: typed });
    assert.deepEqual(await run(OTHER), { body: wanted });
  });
}

test("a flag is refused where any of several unnamed signs would fit", async () => {
  const page = recordsOf(["<i>Yes</i><b>Yes</b>", "<i>No</i><b>No</b>", "<i>Yes</i><b>No</b>"]);
  const items = [
    { name: "Alder", hardy: true },
    { name: "Birch", hardy: false },
  ];
  const { diagnostics } = await infer({ examples: [{ page, data: { items } }] });
  assert.equal(diagnostics[0]?.code, "selector-not-found");
});

test("three decimals are read where the examples show them, although the page's language groups with a point", async () => {
  const rows = inElement([
    ["1.259", 1.259],
    ["1.749", 1.749],
    ["2.019", 2.019],
  ]);
  await assertColumn(rows, { language: "de" });
});

test("a middle size of a srcset is read by its size, wherever it is written", async () => {
  const image = (name: string, sizes: number[]): Row => [
    `<img src="/blank.gif" srcset="${sizes.map((size) => `https://img.example/${name}-${size}.jpg ${size}w`).join(", ")}">`,
    `https://img.example/${name}-600.jpg`,
  ];
  await assertColumn([image("a", [600, 300, 1200]), image("b", [600, 300, 1200]), image("c", [300, 1200, 600])]);
});

test("a portable schema reads the line that a label opens", async () => {
  const book = (pages: number, code: string): Row => [`<p>Pages: ${pages}<br>Code: ${code}<br>Binding: cloth</p>`, code];
  await assertColumn([book(312, "AB 1"), book(96, "red"), book(40, "C-7 x")], { field: "code", portable: true });
});

test("a stock line is read in any of its forms, and a price is never guessed from an everyday word", async () => {
  const { program } = await compile(`struct Page {
    stocked { css "i"; to-flag otherwise=#true; fallback #false }
    price { css "b"; text; to-number unit="money"; fallback #null }
  }`);
  const read = async (markup: string) => (await program!.run(markup)).value as { stocked: Json; price: Json };
  for (const text of ["Non disponibili - Add to cart", "Indisponíveis", "No disponibles", "Not in-stock"]) {
    assert.equal((await read(`<i>${text}</i>`)).stocked, false, text);
  }
  assert.equal((await read("<b>$20 before, $10</b>")).price, null);
  assert.equal((await read("<b>Was $20 now $10</b>")).price, 10);
});
