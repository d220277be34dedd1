import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, repair } from "../src/index.ts";
import { workspace } from "./support/cli.ts";

const JOBS = ["Senior baker", "Night porter", "Tram driver", "Piano tuner", "Glass blower", "Ferry pilot"].map((title, at) => ({
  title,
  id: String(900 + 7 * at),
  grade: String([2, 1, 3, 6, 4, 5][at]),
  pay: at % 3 === 0 ? 30_000 + 1000 * at : null,
  perk: at === 1 ? "Free meals on every shift" : null,
}));
type Job = (typeof JOBS)[number];

const FIELDS = {
  title: 'css "h2"; text',
  id: 'css "a"; attr "data-job"',
  grade: 'css ".grade"; text',
  pay: 'css ".pay"; text; to-number range="start"',
  perk: 'css ".perk"; text',
};
const schemaOf = (...names: (keyof Job)[]) =>
  `(list)struct Job {\n@split-doc { css-all ".card" }\n${names.map((name) => `${name} { ${FIELDS[name]}; fallback #null }\n`).join("")}}\n`;

const OLD = `<h1>Jobs</h1><section>${JOBS.map(
  ({ title, id, grade, pay, perk }) =>
    `<article class="card"><h2><a data-job="${id}">${title}</a></h2><span class="grade">${grade}</span>` +
    `${pay ? `<p class="pay">${pay} – ${pay + 5000} Kč</p>` : ""}${perk ? `<p class="perk">${perk}</p>` : ""}</article>`,
).join("")}</section>`;

const redesign = (item: (job: Job, at: number) => string, jobs = JOBS) => `<h1>Jobs</h1><ul class="x9">${jobs.map(item).join("")}</ul>`;
const titlesOnly = ({ title }: Job) => `<li class="x9a"><h3>${title}</h3></li>`;

async function mend(schema: string, page: string) {
  const result = await repair(schema, [page], { examples: [{ page: OLD, data: [] }] });
  const rows = (await (await compile(result.schema)).program!.run(page)).value as Partial<Job>[];
  const broken = result.fields.filter(({ status }) => status === "broken").map(({ path }) => path);
  return { rows, broken };
}

test("the same records are the list, although most of its fields are gone", async () => {
  const { rows, broken } = await mend(schemaOf("title", "id", "grade"), redesign(titlesOnly));
  assert.deepEqual(
    rows,
    JOBS.map(({ title }) => ({ title, id: null, grade: null })),
  );
  assert.deepEqual(broken, ["[].id", "[].grade"]);
});

test("optional fields that other records lack do not hide the main list", async () => {
  const others = ["Junior cook", "Lock keeper", "Crane driver", "Stone mason"].map((title) => ({ ...JOBS[0], title }));
  const item = ({ title }: Job, at: number) =>
    `<li class="x9a"><h3 class="title"><a href="/o/${at}">${title}</a></h3><img src="/${at}.png"></li>`;
  const { rows } = await mend(schemaOf("title", "pay", "perk"), redesign(item, others));
  assert.deepEqual(
    rows,
    others.map(({ title }) => ({ title, pay: null, perk: null })),
  );
});

for (const [place, name, item] of [
  ["the record's own element", "id", ({ title, id }: Job) => `<li class="x9a" data-offer="${id}"><h3>${title}</h3></li>`],
  [
    "records of two forms",
    "id",
    ({ title, id, pay }: Job) => `<li class="x9a" data-offer="${id}"><h3>${title}</h3>${pay ? "<b>New</b>" : ""}</li>`,
  ],
  ["another element", "id", ({ title, id }: Job) => `<li class="x9a"><h3>${title}</h3><input type="checkbox" value="${id}"></li>`],
  ["an element, from a text", "grade", ({ title, grade }: Job) => `<li class="x9a"><h3>${title}</h3><i data-level="${grade}"></i></li>`],
] as const) {
  test(`a value is found in an attribute of ${place}`, async () => {
    const jobs = [...JOBS, { ...JOBS[0], title: "Lock keeper", id: "999" }];
    const { rows } = await mend(schemaOf("title", name), redesign(item, jobs));
    assert.deepEqual(
      rows,
      jobs.map((job) => ({ title: job.title, [name]: job[name] })),
    );
  });
}

test("an attribute that has the old values in other records does not stand in for the field", async () => {
  const page = redesign(({ title }, at) => `<li class="x9a" data-position="${at + 1}"><h3>${title}</h3></li>`);
  assert.deepEqual((await mend(schemaOf("title", "grade"), page)).broken, ["[].grade"]);
});

test("a page's own value is found in another attribute", async () => {
  const page = (button: string) => `<h1>Cast iron kettle</h1><p>It holds two litres.</p>${button}`;
  const schema = 'struct Page { title { css "h1"; text }; sku { css ".buy"; attr "data-sku"; fallback #null } }';
  const [old, now] = [page('<a class="buy" data-sku="KT-20417">Buy</a>'), page('<button data-item="KT-20417">Buy</button>')];
  const result = await repair(schema, [now], { examples: [{ page: old, data: {} }] });
  assert.equal(result.fields.find(({ path }) => path === "sku")?.value, "KT-20417");
});

test("a number is found in other words, by the record that had it", async () => {
  const page = redesign(
    ({ title, pay }) => `<li class="x9a"><h3>${title}</h3>${pay ? `<b>starts at ${pay} a month before tax</b>` : ""}</li>`,
  );
  assert.deepEqual(
    (await mend(schemaOf("title", "pay"), page)).rows,
    JOBS.map(({ title, pay }) => ({ title, pay })),
  );
});

test("an optional field is not read from a box that holds another field in other records", async () => {
  const reviews = (at: number) => (at === 1 ? '<a class="x9f">57 reviews</a>' : "");
  const inside = ({ pay }: Job, at: number) => (pay ? `<b class="x9e">from ${pay} Kč</b>` : reviews(at));
  const page = redesign(
    (job, at) => `<li class="x9a"><div class="x9b"><h3>${job.title}</h3></div><div class="extras">${inside(job, at)}</div></li>`,
  );
  assert.deepEqual(
    (await mend(schemaOf("title", "pay"), page)).rows,
    JOBS.map(({ title, pay }) => ({ title, pay })),
  );
});

test("the hint for a lost list names all its fields, and --into warns of those that it leaves empty", async () => {
  const schema = schemaOf("title", "id", "pay");
  const lost = await repair(schema, ["<h1>Jobs</h1><p>None today.</p>"], { examples: [{ page: OLD, data: [] }] });
  assert.match(lost.diagnostics[0].hint!, /--field '\[\]\.title=VALUE' --field '\[\]\.id=VALUE' --field '\[\]\.pay:=NUMBER' --into/);
  const { selby } = workspace({ "s.kdl": schema, "new.html": redesign(titlesOnly) });
  const { code, stderr } = await selby("infer", "new.html", "--field", "[].title=Senior baker", "--into", "s.kdl", "-o", "s.kdl");
  assert.equal(code, 0);
  assert.deepEqual(stderr.match(/\S+(?= is empty in all the new records)/g), ["[].id", "[].pay"]);
});
