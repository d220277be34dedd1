import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, workspace } from "./support/cli.ts";
import { inElement, pageOf, recordsOf } from "./support/learning.ts";

const FOLDER = join(ROOT, "test/values");
const FILES = Object.fromEntries(readdirSync(FOLDER).map((name) => [name, readFileSync(join(FOLDER, name))]));

/** Learns a table's second column from its first two rows, and gives the whole column. */
async function column(page: string, first: string, second: string) {
  const { selby } = workspace(FILES);
  const fields = ["[].name=Alder", `[].value${first}`, "[].name=Birch", `[].value${second}`].flatMap((field) => ["--field", field]);
  const learnt = await selby("infer", page, ...fields, "-o", "s.kdl");
  assert.equal(learnt.code, 0, learnt.stderr);
  return JSON.parse((await selby("run", "s.kdl", page)).stdout).map(({ value }: { value: unknown }) => value);
}

test("every spelling of a price gives the true number or null", async () => {
  const wanted = [12.5, 8.25, 0.99, -0.5, null, -5, null, -5, -5, -500, -500, 1.2e9, 1.2e9, 1.2e6, 5e6, 1.2e6, 0.99, null, null];
  assert.deepEqual(await column("numbers.html", ":=12.5", ":=8.25"), wanted);
});

test("a whole number that JSON would round is null", async () => {
  assert.deepEqual(await column("ids.html", ":=1001", ":=1002"), [1001, 1002, null, null]);
});

test("dates with named months give no order, and a range's last day is no year", async () => {
  assert.deepEqual(await column("dates-named.html", "=2024-03-05", "=2024-04-09"), [
    "2024-03-05",
    "2024-04-09",
    null,
    "2024-02-28",
    null,
    null,
  ]);
});

test("a page's language settles the order of day and month", async () => {
  const { selby } = workspace(FILES);
  await selby("infer", "us-date-a.html", "--field", "date=2024-01-01", "-o", "s.kdl");
  assert.deepEqual(JSON.parse((await selby("run", "s.kdl", "us-date-b.html")).stdout), { date: "2024-03-04" });
});

test("a spreadsheet's 8 for $8.00 does not cut the cents off other prices", async () => {
  const { selby, json } = workspace(FILES);
  await selby("infer", "--examples", "whole.csv", "-o", "s.kdl");
  const rows = JSON.parse((await selby("run", "s.kdl", "whole.html")).stdout);
  assert.deepEqual(
    rows.map(({ value }: { value: unknown }) => value),
    [8, 12, 9.99, 1250.75],
  );
  assert.equal((await json("health", "s.kdl", "--examples", "whole.csv")).ok, true);
});

test("selby's own CSV, with its numbers and flags, serves as examples", async () => {
  const page = recordsOf(
    [
      ["$1,250.50", "In stock"],
      ["$8.00", "Sold out"],
      ["99¢", "In stock"],
    ].map(([price, stock]) => `<b class="price">${price}</b><i class="stock">${stock}</i>`),
  );
  const items = [
    { name: "Alder", price: 1250.5, in_stock: true },
    { name: "Birch", price: 8, in_stock: false },
  ];
  const { selby } = workspace({ "a.html": page, "examples.json": JSON.stringify({ page: "a.html", data: { items } }) });
  await selby("infer", "--examples", "examples.json", "-o", "first.kdl");
  await selby("run", "first.kdl", "a.html", "-o", "out.csv");
  const again = await selby("infer", "--examples", "out.csv", "-o", "second.kdl");
  assert.equal(again.code, 0, again.stderr);
  assert.deepEqual(JSON.parse((await selby("run", "second.kdl", "a.html")).stdout), {
    items: [...items, { name: "Cedar", price: 0.99, in_stock: true }],
  });
});

test("health accepts the address that infer accepted", async () => {
  const examples = JSON.stringify({ page: "a.html", url: "https://b.example/", data: { site: "https://a.example" } });
  const { selby, json } = workspace({ "a.html": pageOf('<a class="site" href="//a.example">Home</a>'), "examples.json": examples });
  assert.equal((await selby("infer", "--examples", "examples.json", "-o", "s.kdl")).code, 0);
  assert.deepEqual((await json("health", "s.kdl", "--examples", "examples.json")).diagnostics, []);
});

const RELEASED_SCHEMA = String.raw`define NUMBER {
    re #"^\D*?([-−]?[$€£]?\d+(?:(?:,\d\d)*[,'’ ]\d{3})*(?:\.\d+)?)(?:$|[^\dkKM¼-¾]|[kKM]\w)[^\d¼-¾]*$"#
    re-sub #"[^\d.−-]"# ""
    repl "−" "-"
    to-float
}

(list)struct Item {
    @split-doc { css-all ".item" }

    // In dollars.
    price { css ".value"; text; normalize-space; NUMBER; fallback #null }
    weight { css ".weight"; text; normalize-space; assert { re #"(?i)\d ?kg\b"# }; NUMBER; fallback #null }
}
`;

test("the number regex of 0.1 still runs, is named by check and health, and is replaced by repair", async () => {
  const rows = inElement([
    ["$12.50", 0],
    ["$.99", 0],
    ["$12<sup>99</sup>", 0],
  ]).map(([price]) => `${price}<i class="weight">2 kg</i>`);
  const examples = JSON.stringify({ page: "a.html", data: [{ price: 12.5, weight: 2 }] });
  const { selby, json, read } = workspace({ "a.html": recordsOf(rows), "s.kdl": RELEASED_SCHEMA, "examples.json": examples });
  const values = async () => JSON.parse((await selby("run", "s.kdl", "a.html")).stdout).map(Object.values);
  const codes = async (...args: string[]) =>
    (await json(...args)).diagnostics.map(({ code, line }: { code: string; line: number }) => `${code} ${line}`);
  assert.deepEqual(await values(), [
    [12.5, 2],
    [99, 2],
    [1299, 2],
  ]);
  assert.deepEqual(await codes("check", "s.kdl"), ["number-pattern-outdated 2"]);
  assert.ok((await codes("health", "s.kdl", "a.html")).includes("number-pattern-outdated 2"));

  assert.equal((await selby("repair", "s.kdl", "a.html", "--examples", "examples.json", "-o", "s.kdl")).code, 0);
  assert.deepEqual(await values(), [
    [12.5, 2],
    [0.99, 2],
    [12.99, 2],
  ]);
  assert.deepEqual(await codes("check", "s.kdl"), []);
  assert.match(read("s.kdl"), /\/\/ In dollars\./);
});
