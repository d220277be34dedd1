// Examples may be any records of a list, and a field that only some records have changes neither the list nor the other records.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { learnt } from "./support/records.ts";

const TITLES = ["Baker", "Night porter", "Welder", "Piano tuner", "Cook", "Deck hand", "Florist", "Crane driver", "Tailor", "Beekeeper"];
const TOWNS = ["Oban", "Leeds", "Truro", "Derby", "Bangor", "Ely", "Wick", "Hull", "Perth", "Ripon"];
const each = (items, write) => items.map(write).join("\n");
const optional = (value, write) => (value === null ? "" : write(value));
const inThrees = (items) => items.flatMap((_, at) => (at % 3 ? [] : [items.slice(at, at + 3)]));
const card = ({ title, town, salary }) =>
  `<div class="job"><h3>${title}</h3>${optional(salary, (text) => `<span class="salary">${text}</span>`)}<span class="town">${town}</span></div>`;
const item = ({ title, town, salary }) =>
  `<li><a href="/job">${title}</a> <i>${town}</i> ${optional(salary, (text) => `<b>${text}</b>`)}</li>`;
const cells = ({ title, town, salary }) => `<td>${title}</td><td>${salary ?? ""}</td><td>${town}</td>`;
const HEADINGS = "<tr><th>Title</th><th>Salary</th><th>Town</th></tr>";

const MARKUP = {
  cards: (jobs) => each(jobs, card),
  "cards in rows of three": (jobs) => each(inThrees(jobs), (row) => `<div class="row">${each(row, card)}</div>`),
  "bare items": (jobs) => `<ul>${each(jobs, item)}</ul>`,
  rows: (jobs) => `<table>${HEADINGS}${each(jobs, (job) => `<tr>${cells(job)}</tr>`)}</table>`,
  "striped rows": (jobs) =>
    `<table>${HEADINGS}${each(jobs, (job, at) => `<tr class="${at % 2 ? "shaded" : "plain"}">${cells(job)}</tr>`)}</table>`,
  "a body for each row": (jobs) =>
    `<table><thead>${HEADINGS}</thead>${each(jobs, (job) => `<tbody><tr>${cells(job)}</tr></tbody>`)}</table>`,
  "terms and descriptions": (jobs) =>
    `<dl>${each(
      jobs,
      ({ title, town, salary }) =>
        `<dt>${title}</dt>${optional(salary, (text) => `<dd class="salary">${text}</dd>`)}<dd class="town">${town}</dd>`,
    )}</dl>`,
};

/** A list in which some jobs have a salary, and the places of one or two that are shown. The first of those has a salary. */
const listings = fc.array(fc.boolean(), { minLength: 5, maxLength: TITLES.length }).chain((paid) =>
  fc.uniqueArray(fc.nat(paid.length - 1), { minLength: 1, maxLength: 2 }).map((places) => ({
    jobs: paid.map((isPaid, at) => ({ title: TITLES[at], town: TOWNS[at], salary: isPaid || at === places[0] ? `£${21 + at},500` : null })),
    places,
  })),
);

for (const [name, write] of Object.entries(MARKUP)) {
  test(`any one or two records give the whole list, in ${name}`, () =>
    fc.assert(
      fc.asyncProperty(listings, async ({ jobs, places }) => {
        const { schema, outputs } = await learnt({ jobs: jobs.filter((_, at) => places.includes(at)) }, write(jobs));
        assert.deepEqual(outputs, [{ jobs }], schema);
      }),
      { seed: 7, numRuns: Number(process.env.SELBY_FUZZ_RUNS ?? 12) },
    ));
}

test("a promoted record stays in the list unless an example passes over it", async () => {
  const jobs = TITLES.slice(0, 5).map((title, at) => ({ title, town: TOWNS[at] }));
  const page = each(jobs, (job, at) => card({ ...job, salary: null }).replace('"job"', at === 2 ? '"job featured-ad"' : '"job"'));
  assert.deepEqual((await learnt({ jobs: jobs.slice(0, 2) }, page)).outputs, [{ jobs }]);
  assert.deepEqual((await learnt({ jobs: [jobs[1], jobs[3]] }, page)).outputs, [{ jobs: jobs.toSpliced(2, 1) }]);
});

test("a list goes on through the sections of a front page, but not into related teasers", async () => {
  const jobs = TITLES.map((title, at) => ({ title, town: TOWNS[at] }));
  const cards = (from, to, look) =>
    `<div>${each(jobs.slice(from, to), (job) => card({ ...job, salary: null }).replace('"job"', `"job job--${look} ${look}-tile"`))}</div>`;
  const frontPage = `${cards(0, 2, "large")}<h2>Yesterday</h2>${cards(2, 6, "small")}<h2>Last week</h2>${cards(6, 10, "small")}`;
  const results = `${cards(0, 2, "large")}<h2>Recently viewed</h2>${cards(2, 6, "small")}<h2>Similar jobs</h2>${cards(6, 10, "small")}`;
  assert.deepEqual((await learnt({ jobs: jobs.slice(0, 2) }, frontPage)).outputs, [{ jobs }]);
  assert.deepEqual((await learnt({ jobs: jobs.slice(0, 2) }, results)).outputs, [{ jobs: jobs.slice(0, 2) }]);
});

const SALES = {
  "del and ins": (price, was) => (was ? `<del><bdi>£${was}</bdi></del> <ins><bdi>£${price}</bdi></ins>` : `<bdi>£${price}</bdi>`),
  "a class for each": (price, was) =>
    was ? `<span class="reduced">£${price}</span> <span class="old-price">£${was}</span>` : `<span class="usual">£${price}</span>`,
};

for (const [name, write] of Object.entries(SALES)) {
  test(`examples that are all on sale give the other records their price, and no old one, with ${name}`, async () => {
    const tools = ["Saw", "Plane", "Level", "Rasp", "Vice", "Awl"].map((tool, at) => ({
      tool,
      price: 11.25 + at,
      was: at % 3 === 1 ? 30.75 + at : null,
    }));
    const page = each(
      tools,
      ({ tool, price, was }) => `<div class="tile"><h3>${tool}</h3><p class="amounts">${write(price, was)}</p></div>`,
    );
    const { schema, outputs } = await learnt({ tools: [tools[1], tools[4]] }, page);
    assert.deepEqual(outputs, [{ tools }], schema);
  });
}

test("a reply as the only example gives the whole thread", async () => {
  const comment = (who, said, ...replies) => `<div class="comment"><b>${who}</b><p>${said}</p>${replies.join("")}</div>`;
  const thread = comment("ann", "Which chain?", comment("ben", "A waxed one.", comment("cy", "Agreed."))) + comment("di", "Any will do.");
  const { schema, outputs } = await learnt({ comments: [{ who: "ben", said: "A waxed one." }] }, thread);
  assert.deepEqual(
    outputs[0].comments.map(({ who }) => who),
    ["ann", "ben", "cy", "di"],
    schema,
  );
});

test("a promotion in the products' markup is no record, but a promoted or sold-out product is", async () => {
  const tile = (name, price, mark = "") =>
    `<li class="product ${mark}"><a href="/p"><h3>${name}</h3></a>${optional(price, (text) => `<span class="price">${text}</span>`)}</li>`;
  const tools = ["Saw", "Plane", "Level", "Rasp", "Vice"].map((name, at) => ({ name, price: at === 3 ? null : `£${11 + at}.25` }));
  const tiles = tools.map(({ name, price }, at) => tile(name, price, at === 2 ? "promo-price" : ""));
  const page = `<ul>${tiles.toSpliced(4, 0, tile("Summer sale starts now", null, "promo-tile")).join("")}</ul>`;
  const { schema, outputs } = await learnt({ tools: tools.slice(0, 2) }, page);
  assert.deepEqual(outputs, [{ tools }], schema);
});
