import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { ROOT, workspace } from "./support/cli.ts";

const book = (title: string, rows: Record<string, string>, banner = "") => `<!doctype html><title>Books</title>${banner}
<div><h1>${title}</h1><table class="facts">${Object.entries(rows)
  .map(([label, value]) => `<tr><th>${label}</th><td>${value}</td></tr>`)
  .join("")}</table></div>`;
const entry = (page: string, title: string, binding: string) => JSON.stringify([{ page, data: { title, binding } }]);

const FILES = {
  "book.kdl": `struct Book {
    title { css "h1"; text }
    binding { css "tr:nth-child(2) td"; text; fallback #null }
    prize { css ".prize"; text; fallback #null }
  }`,
  "corpus/books/pages/a.html": book("Tides", { Pages: "210", Binding: "Cloth", Year: "1998" }),
  "corpus/books/pages/b.html": book("Moss", { Binding: "Paper", Pages: "96", Year: "2004" }, "<div>Sale</div>"),
  "corpus/books/examples.json": entry("pages/a.html", "Tides", "Cloth"),
  "corpus/books/expected.json": entry("pages/b.html", "Moss", "Paper"),
};
const PAGE = "corpus/books/pages/a.html";

test("bench reports each field and each change, beside the three families", async () => {
  const { selby, json } = workspace(FILES);
  const [{ ok, fields, changes, diagnostics }, { stdout }] = await Promise.all([
    json("bench", "book.kdl", PAGE),
    selby("bench", "book.kdl", PAGE),
  ]);
  assert.ok(ok);
  assert.deepEqual(
    fields.map(({ field }: { field: string }) => field),
    ["title", "binding"],
  );
  assert.equal(fields[0].selectors.absolute, "html > body > div > h1");
  assert.ok(fields[0].figures.schema.right > fields[0].figures.absolute.right);
  assert.ok(fields[1].figures.schema.wrong > 0);
  assert.deepEqual(changes.find(({ change }: { change: string }) => change === "new-ids").figures, {});
  assert.deepEqual(
    diagnostics.map(({ code, field }: Record<string, string>) => [code, field]),
    [["field-unmeasured", "prize"]],
  );
  assert.match(stdout, /^field +schema +relative +id-anchored +absolute\ntitle +\d+ \/ \d+ \/ \d+ /);
  assert.match(stdout, /^moved-rows /m);
});

test("the same seed gives the same figures, and another seed others", async () => {
  const { json } = workspace(FILES);
  const [one, again, other] = await Promise.all(["1", "1", "2"].map((seed) => json("bench", "book.kdl", PAGE, "--seed", seed)));
  assert.deepEqual(one, again);
  assert.notDeepEqual(one.changes, other.changes);
});

test("bench scores a case, or a folder of cases, by family", async () => {
  const { suites } = await workspace(FILES).json("bench", "corpus", "corpus/books");
  for (const { all, figures, cases } of suites) {
    assert.deepEqual(all, { right: 100, missing: 0, wrong: 0, cells: 2, whole: 1, f1: 100 });
    assert.deepEqual([figures.relative.right, figures.relative.wrong, figures.absolute.right, figures.absolute.wrong], [50, 50, 50, 50]);
    assert.equal(cases[0].name, "books");
  }
  assert.equal(suites.length, 2);
});

test("a field that cannot be learnt is missing, and a broken case does not end the rest", async () => {
  const { json } = workspace({
    ...FILES,
    "corpus/books/examples.json": entry("pages/a.html", "Tides", "Vellum"),
    "corpus/bad/expected.json": "[]",
  });
  const { ok, error, suites } = await json("bench", "corpus");
  assert.deepEqual([ok, error.code, suites[0].all.right, suites[0].all.missing], [false, "file-not-found", 50, 50]);
});

test("the HTML report stands alone, and a field's name stays text in it", async () => {
  const { selby, read } = workspace({ ...FILES, "odd.kdl": `struct Book { title key="<script>alert(1)</script>" { css "h1"; text } }` });
  assert.equal((await selby("bench", "odd.kdl", PAGE, "--html", "report.html")).code, 0);
  const report = read("report.html");
  assert.match(report, /<svg[^>]*>\s*<title>[\d.]+% still right/);
  assert.match(report, /&lt;script&gt;alert/);
  assert.doesNotMatch(report, /<script|<link|\b(src|href)="(?!#)/);
});

test("the HTML report starts with the empty field and the wrong one, and opens the worst", async () => {
  const { selby, read } = workspace(FILES);
  await selby("bench", "book.kdl", PAGE, "--html", "report.html");
  const [attention, rest] = read("report.html").split('<div class="figures">');
  assert.match(attention, /prize has no value[^]*What to do[^]*binding gave a wrong value[^]*It happens most when/);
  assert.match(rest, /<details open><summary>binding/);
});

test("bench says what is wrong with its input", async () => {
  const { json } = workspace({ ...FILES, "blank.html": "<p>Nothing" });
  const results = await Promise.all(
    [["corpus/books/pages"], ["book.kdl"], ["book.kdl", "blank.html"], ["book.kdl", PAGE, "--seed", "x"]].map((args) =>
      json("bench", ...args),
    ),
  );
  assert.deepEqual(
    results.map(({ error }) => error.code),
    ["no-cases", "usage", "nothing-to-measure", "usage"],
  );
});

test("a runaway regex fails its page only", async () => {
  const { json } = workspace({
    "s.kdl": `struct S { run { css "h1"; text; re "^((?:a+)+)$" } }`,
    "good.html": "<h1>aa</h1>",
    "slow.html": `<h1>${"a".repeat(50)}!</h1>`,
  });
  const { error, pages } = await json("bench", "s.kdl", "slow.html", "good.html", "--page-timeout", "1", "--rounds", "2");
  assert.deepEqual([error.code, pages], ["limit-time", 1]);
});

function program(name: string, ...args: string[]) {
  return spawnSync(process.execPath, ["--import", "tsx", `bench/${name}.ts`, ...args], { cwd: ROOT, encoding: "utf8" });
}

test("the accuracy floors fail on a figure past its limit, and say what they skip", () => {
  const { dir, path, write } = workspace();
  const floors = (figures: object) => {
    write("tools/score.mjs", `console.log(${JSON.stringify(JSON.stringify({ swde: figures }))})`);
    return program("floors", "swde", "--shared", dir).status;
  };
  assert.deepEqual([floors({ right: 100, wrong: 0 }), floors({ right: 50, wrong: 0 }), floors({ right: 100, wrong: 50 })], [0, 1, 1]);
  const skipped = program("floors", "--shared", path("absent"));
  assert.deepEqual([skipped.status, /^Skipped .*traps.*drift/.test(skipped.stdout)], [0, true]);
});

test("the comparison gives every tool the same nodes", () => {
  const { stdout } = program("compare", workspace(FILES).path("corpus"));
  assert.match(stdout, /2 single values/);
  assert.match(stdout, /^@medv\/finder +50 \/ 50 \/ 0/m);
  assert.match(stdout, /^selby infer +100 \/ 0 \/ 0/m);
});
