import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync, statSync, truncateSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { corpus, entriesOf, indexOf, journalLines, snapshot, until } from "./support/batch.ts";
import { workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { article, listing, product } from "./support/templates.ts";
import { response } from "./support/warc.ts";

const PRODUCTS = "out/schemas/leaf-example-1.kdl";
const EDITED = '// Mine.\nstruct Tea {\n  mine { css "h1"; text }\n}\n';
const codes = ({ diagnostics }: { diagnostics: { code: string }[] }) => diagnostics.map(({ code }) => code);

test("writes a schema and the data for each template, and `run` gives the same data from that schema", async () => {
  const place = workspace(corpus(4));
  assert.equal((await place.selby("batch", "pages", "-o", "out")).code, 0);
  const { version, groups, failed } = indexOf(place);
  assert.deepEqual([version, failed], [1, []]);
  const pages = (kind: string, count: number) => Array.from({ length: count }, (_, n) => `pages/${kind}${n}.html`);
  assert.deepEqual(
    groups.map(({ name, pages }) => [name, pages]),
    [
      ["leaf-example-1", pages("p", 6)],
      ["leaf-example-2", pages("l", 5)],
      ["template-1", pages("a", 4)],
    ],
  );
  for (const group of groups) {
    assert.equal(place.read(`out/${group.data}`), (await place.selby("run", `out/${group.schema}`, ...group.pages)).stdout);
  }
  assert.match(JSON.stringify(entriesOf(place, 0)[5].data), /Keemun no. 5.*Garden 5/);
  assert.match(JSON.stringify(entriesOf(place, 1)[3].data), /Assam no. 30.*Oolong no. 31/);
});

test("the files are the same for any number of workers", async () => {
  const place = workspace(corpus(12));
  for (const workers of ["1", "3"]) await place.selby("batch", "pages", "-o", workers, "--workers", workers);
  assert.equal(indexOf(place, "1").groups.length, 3);
  assert.deepEqual(snapshot(place, "1"), snapshot(place, "3"));
});

test("a broken, huge or listed but missing page fails alone, and a page with nothing to learn still has a group", async () => {
  const place = workspace({
    ...corpus(2),
    "pages/cut.html.gz": gzipSync(product(9)).subarray(0, 90),
    "pages/deep.html": "<div>".repeat(1500),
    "pages/empty.html": "",
    "pages/huge.html": "x".repeat(30_000),
    "list.txt": "gone.html",
  });
  const result = await place.json("batch", "pages", "--pages", "list.txt", "-o", "out", "--max-page-size", "20k");
  const { groups, failed } = indexOf(place);
  assert.equal(result.ok, false);
  assert.deepEqual(
    failed.map(({ page }) => page),
    ["pages/cut.html.gz", "pages/deep.html", "pages/huge.html", "gone.html"],
  );
  assert.match(failed.map(({ error }) => error.code).join(), /^file-unreadable,limit-[a-z-]+,limit-page-size,file-not-found$/);
  assert.deepEqual(
    groups.map(({ pages }) => pages.length),
    [4, 3, 2, 1],
  );
  assert.deepEqual(entriesOf(place, 3)[0].data, { title: null });
  assert.equal((await place.selby("check", "out/schemas")).code, 0);
});

test("reads a WARC file that is cut short, standard input and a URL, each once", async (t) => {
  let requests = 0;
  const { origin } = await serve(t, (_, reply) => reply.end(product(7 + requests++)));
  const url = `${origin}/tea`;
  const records = [0, 1, 2].map((n) => gzipSync(response(`https://leaf.example/tea/${n}`, product(n))));
  const place = workspace({ "crawl.warc.gz": Buffer.concat(records).subarray(0, -40) });
  await place.pipe(product(4), "batch", "crawl.warc.gz", "-", url, "-o", "out", "--allow-private-hosts");
  const { groups, failed } = indexOf(place);
  assert.deepEqual(
    groups.map(({ pages }) => pages),
    [["https://leaf.example/tea/0", "https://leaf.example/tea/1", "-", url]],
  );
  assert.deepEqual(
    failed.map(({ page, error }) => [page, error.code]),
    [["https://leaf.example/tea/2", "warc-damaged"]],
  );
  assert.equal(requests, 1);
});

test("learns a group from its labelled pages, which need not be in the batch", async () => {
  const examples = [
    { page: "other.html", data: { tea: "Bancha no. 50", cost: 53.5 } },
    { page: "odd.html", data: { word: "Odd" } },
  ];
  const place = workspace({
    ...corpus(2),
    "other.html": product(50),
    "odd.html": "<table><td>Odd",
    "examples.json": JSON.stringify(examples),
  });
  const result = await place.json("batch", "pages", "-o", "out", "--examples", "examples.json");
  assert.deepEqual(
    entriesOf(place, 0).map(({ data }) => data.cost),
    [3.5, 4.5, 5.5, 6.5],
  );
  assert.deepEqual(entriesOf(place, 0)[1].data, { tea: "Bancha no. 1", cost: 4.5 });
  assert.deepEqual([indexOf(place).groups.length, codes(result)], [3, ["batch-example-unused"]]);
});

test("a second run does no job again and touches no file; a changed page is done again", async () => {
  const place = workspace(corpus(12));
  await place.selby("batch", "pages", "-o", "out");
  const times = () =>
    Object.keys(snapshot(place, "out"))
      .filter((file) => !file.startsWith("."))
      .map((file) => statSync(place.path(`out/${file}`)).mtimeMs);
  const before = times();
  assert.equal((await place.json("batch", "pages", "-o", "out")).jobs.run, 0);
  assert.deepEqual(times(), before);
  place.write("pages/a0.html", article(0).replaceAll("Harbour", "Harvest"));
  await place.selby("batch", "pages", "-o", "out");
  assert.match(JSON.stringify(entriesOf(place, 2)[0]), /Harvest/);
});

test("killed at any stage and run again, it keeps finished work and gives the same files", async () => {
  const place = workspace(corpus(150));
  const { jobs } = await place.json("batch", "pages", "-o", "whole");
  const stages = [
    () => existsSync(place.path("out/.selby/lock")),
    () => journalLines(place) > 100,
    () => existsSync(place.path("out/schemas")),
    () => journalLines(place) > 600,
    () => existsSync(place.path("out/data")),
  ];
  for (const [stage, reached] of stages.entries()) {
    const { child, done } = place.start("batch", "pages", "-o", "out");
    await until(reached);
    child.kill("SIGKILL");
    await done;
    // As if the kill had come in the middle of a line.
    if (stage === 1) truncateSync(place.path("out/.selby/work"), statSync(place.path("out/.selby/work")).size - 9);
  }
  assert.deepEqual((await place.json("batch", "pages", "-o", "out")).jobs, { run: 0, reused: jobs.run - indexOf(place).groups.length });
  assert.deepEqual(snapshot(place, "out"), snapshot(place, "whole"));
});

test("uses an edited schema and never overwrites it, also when the pages change or its group is away for a run", async () => {
  const place = workspace({ ...corpus(2), "new/p.html": product(40), "new/l1.html": listing(41), "new/l2.html": listing(42) });
  await place.selby("batch", "pages", "-o", "out");
  place.write(PRODUCTS, EDITED);
  await place.selby("batch", "pages", "-o", "out");
  assert.deepEqual(entriesOf(place, 0)[1].data, { mine: "Bancha no. 1" });
  await place.selby("batch", "new/l1.html", "-o", "out");
  assert.deepEqual(readdirSync(place.path("out/data")), ["leaf-example-2.jsonl"]);
  await place.selby("batch", "new", "-o", "out");
  assert.deepEqual(
    entriesOf(place, 1).map(({ data }) => data),
    [{ mine: "Keemun no. 40" }],
  );
  assert.equal(place.read(PRODUCTS), EDITED);
  rmSync(place.path(PRODUCTS));
  await place.selby("batch", "new", "-o", "out");
  assert.equal("mine" in entriesOf(place, 1)[0].data, false);
});

test("a mistake in an edited schema is shown with its line, and the data stays as it was", async () => {
  const place = workspace(corpus(1));
  await place.selby("batch", "pages", "-o", "out");
  const before = snapshot(place, "out/data");
  place.write(PRODUCTS, EDITED.replace("text", "txet"));
  const { code, stderr } = await place.selby("batch", "pages", "-o", "out");
  assert.equal(code, 1);
  assert.match(stderr, /leaf-example-1.kdl:3:/);
  assert.deepEqual(snapshot(place, "out/data"), before);
});

test("never overwrites a file that it did not write, and sets aside an edited one", async () => {
  for (const file of ["index.json", "report.html", "data/template-1.jsonl"]) {
    const place = workspace({ ...corpus(1), [`out/${file}`]: "mine" });
    assert.equal((await place.json("batch", "pages", "-o", "out")).error.code, "batch-file-in-the-way");
    assert.equal(place.read(`out/${file}`), "mine");
  }
  const place = workspace({ ...corpus(1), "out/data/notes.jsonl": "mine" });
  await place.selby("batch", "pages", "-o", "out");
  place.write("out/data/template-1.jsonl", "corrected");
  assert.deepEqual(codes(await place.json("batch", "pages", "-o", "out")), ["batch-file-edited"]);
  assert.deepEqual(Object.values(snapshot(place, "out/edited")), ["corrected"]);
  assert.deepEqual([entriesOf(place, 2).length, place.read("out/data/notes.jsonl")], [1, "mine"]);
});

test("does not take its own report for a page", async () => {
  const place = workspace(corpus(1));
  await place.selby("batch", ".", "-o", "out");
  const first = snapshot(place, "out");
  await place.selby("batch", ".", "-o", "out");
  assert.deepEqual(snapshot(place, "out"), first);
});

test("refuses a folder that another batch is writing to, or that cannot be made", async () => {
  const place = workspace({ ...corpus(1), file: "mine" });
  const first = place.start("batch", "-", "-o", "out");
  await until(() => existsSync(place.path("out/.selby/lock")));
  await sleep(50);
  assert.equal((await place.json("batch", "pages", "-o", "out")).error.code, "batch-busy");
  first.child.stdin.end(product(1));
  assert.equal((await first.done).code, 0);
  assert.equal((await place.json("batch", "pages", "-o", "file")).error.code, "file-unwritable");
});

test("the report shows fill rates and sample rows, and page text stays text in it", async () => {
  const pages = Object.fromEntries([0, 1, 2, 3].map((n) => [`pages/<b>${n}.html`, product(n).replace("<h1>", "<h1>&lt;script&gt;")]));
  const place = workspace({
    ...pages,
    [PRODUCTS]: 'struct Tea {\n  name { css "h1"; text }\n  offer { css ".offer"; text; fallback #null }\n}\n',
  });
  await place.selby("batch", "pages", "-o", "out");
  const report = place.read("out/report.html");
  assert.match(report, /name: 4 of 4[^]*offer: 2 of 4[^]*50%[^]*&lt;script&gt;Sencha no. 0[^]*pages\/&lt;b&gt;0.html/);
  assert.doesNotMatch(report, /<script|<b>0\.|src=|https?:/);
});
