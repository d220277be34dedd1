import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ThreadRunner } from "../src/batch/threads.ts";
import { corpus, entriesOf, indexOf, snapshot, until } from "./support/batch.ts";
import { workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { article, listing, product } from "./support/templates.ts";
import { response } from "./support/warc.ts";

const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const numbered = (name: string, count: number, make: (n: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${name}${n}.html`, make(n)]));
const withoutAddress = (html: string) => html.replace(/<link rel="canonical"[^>]*>/, "");

test("a page that fails keeps its earlier row, run after run, until it can be fetched again", async (t) => {
  let answers = (_path: string) => true;
  let edition = 0;
  const { origin } = await serve(t, ({ url = "" }, reply) => {
    if (!answers(url)) return void reply.writeHead(503, { "retry-after": "0" }).end();
    reply.end((url[1] === "p" ? product : article)(Number(url.slice(2)) + edition));
  });
  const urls = ["p0", "p1", "p2", "a0", "a1"].map((path) => `${origin}/${path}`);
  const place = workspace();
  const batch = () => place.selby("batch", ...urls, "-o", "out", "--allow-private-hosts");
  assert.equal((await batch()).code, 0);
  const before = { data: snapshot(place, "out/data"), groups: indexOf(place).groups, schemas: readdirSync(place.path("out/schemas")) };
  for (const [working, failures] of [
    ["/p1", 4],
    ["none", 5],
  ] as const) {
    answers = (path) => path === working;
    assert.equal((await batch()).code, 1);
    const { groups, failed } = indexOf(place);
    assert.deepEqual({ data: snapshot(place, "out/data"), groups, schemas: readdirSync(place.path("out/schemas")) }, before);
    assert.deepEqual(
      failed.map(({ kept }) => kept),
      Array(failures).fill(true),
    );
  }
  assert.match(place.read("out/report.html"), /What needs attention[^]*5 pages failed[^]*from an earlier run[^]*What to do/);
  [answers, edition] = [() => true, 10];
  assert.equal((await batch()).code, 0);
  assert.match(JSON.stringify(entriesOf(place, 0)[2]), /no\. 12/);
});

test("a path, a glob or a folder that names no page stops the batch, and changes nothing", async () => {
  const place = workspace({ ...numbered("shop/p", 2, product), ...numbered("news/a", 2, article), "empty/.keep": "" });
  await place.selby("batch", "shop", "news", "-o", "out");
  const before = snapshot(place, "out");
  for (const mistyped of ["nwes", "nwes/*.html", "empty"]) {
    assert.equal((await place.selby("batch", "shop", mistyped, "-o", "out")).code, 1);
    assert.deepEqual(snapshot(place, "out"), before, mistyped);
  }
});

test("the rows of pages that a damaged archive no longer names are copied before they go", async () => {
  const records = [0, 1, 2, 3].map((n) => gzipSync(response(`https://leaf.example/tea/${n}`, product(n))));
  const place = workspace({ "crawl.warc.gz": Buffer.concat(records) });
  await place.selby("batch", "crawl.warc.gz", "-o", "out");
  const before = Object.values(snapshot(place, "out/data"));
  place.write("crawl.warc.gz", Buffer.concat(records.slice(0, 2)).subarray(0, -40));
  assert.ok(codes(await place.json("batch", "crawl.warc.gz", "-o", "out")).includes("batch-rows-dropped"));
  assert.deepEqual(Object.values(snapshot(place, "out/replaced")), before);
});

test("a suspended batch keeps its folder, and a killed one gives it up", { skip: process.platform === "win32" }, async (t) => {
  const place = workspace(corpus(1));
  const lock = place.path("out/.selby/lock");
  const first = place.start("batch", "-", "-o", "out");
  t.after(() => first.child.kill("SIGKILL"));
  await until(() => existsSync(lock) && readFileSync(lock, "utf8") !== "");
  first.child.kill("SIGSTOP");
  assert.equal((await place.json("batch", "pages", "-o", "out")).error.code, "batch-busy");
  first.child.kill("SIGKILL");
  await first.done;
  // As if a living process had been given the dead one's id.
  writeFileSync(lock, readFileSync(lock, "utf8").replace(/^\d+/, "1"));
  assert.equal((await place.selby("batch", "pages", "-o", "out")).code, 0);
});

test("a schema stays when pages are added or its group is away, until --relearn", async () => {
  const plain = (n: number) => product(n).replace(/<dl>.*<\/dl>/, "");
  const place = workspace({ ...numbered("pages/p", 3, plain), "other.html": article(1) });
  const schema = () => place.read("out/schemas/leaf-example-1.kdl");
  await place.selby("batch", "pages", "-o", "out");
  const first = schema();
  await place.selby("batch", "other.html", "-o", "out");
  for (let n = 3; n < 9; n++) place.write(`pages/p${n}.html`, product(n));
  await place.selby("batch", "pages", "-o", "out");
  assert.deepEqual([schema(), entriesOf(place, 0).length], [first, 9]);
  await place.selby("batch", "pages", "-o", "out", "--relearn");
  assert.match(schema(), /Origin/);
});

test("other examples ask for a new schema, and no examples leave it", async () => {
  const place = workspace(numbered("pages/p", 3, product));
  const keysAfter = async (data?: object) => {
    if (data) place.write("e.json", JSON.stringify({ page: "pages/p1.html", data }));
    await place.selby("batch", "pages", "-o", "out", ...(data ? ["--examples", "e.json"] : []));
    return Object.keys(entriesOf(place, 0)[0].data);
  };
  await keysAfter();
  assert.deepEqual(
    [await keysAfter({ tea: "Bancha no. 1" }), await keysAfter({ cost: 4.5 }), await keysAfter()],
    [["tea"], ["cost"], ["cost"]],
  );
});

for (const kept of ["with its record of templates", "without it"]) {
  test(`each schema follows its template when only schemas/ is kept, ${kept}`, async () => {
    const lists = (n: number) => withoutAddress(listing(n));
    const place = workspace({
      ...numbered("old/a", 4, article),
      ...numbered("old/l", 3, lists),
      ...numbered("new/l", 3, lists),
      "new/a.html": article(9),
    });
    for (const [name, html] of Object.entries(numbered("new/p", 5, product))) place.write(name, withoutAddress(html));
    await place.selby("batch", "old", "-o", "out");
    for (const name of ["data", "index.json", "report.html", ".selby"]) rmSync(place.path(`out/${name}`), { recursive: true });
    if (kept === "without it") rmSync(place.path("out/schemas/.templates.json"));
    assert.equal((await place.selby("batch", "new", "-o", "out")).code, 0);
    assert.deepEqual(
      indexOf(place).groups.map(({ name, pages }) => [name, pages[0]]),
      [
        ["template-3", "new/p0.html"],
        ["template-2", "new/l0.html"],
        ["template-1", "new/a.html"],
      ],
    );
  });
}

test("the time limit stops the learning of one group, and the next has its full time", async () => {
  const rows = Array.from({ length: 300 }, (_, n) => `<tr><td>Tea ${n}<td>${n}.50<td>Garden ${n}`).join("");
  const runner = new ThreadRunner(1);
  const pages = [{ name: "table.html", bytes: Buffer.from(`<table>${rows}</table>`) }];
  const replies = await Promise.all([1e-4, 60].map((seconds) => runner.run({ kind: "learn", labels: [], pages, seconds })));
  await runner.close();
  assert.deepEqual(replies[0], { error: { code: "limit-time", message: "learning took longer than 0.003 s" } });
  assert.equal(replies[1].value.origin, "discovered");
});

test("the report says first which group needs attention, and its sample rows name their pages", async () => {
  const place = workspace({ ...numbered("pages/p", 3, product), "pages/it's blank.html": "<title>Blank</title>" });
  await place.selby("batch", "pages", "-o", "out");
  const report = place.read("out/report.html");
  assert.match(report, /What needs attention[^]*selby studio &apos;pages\/it&apos;\\&apos;&apos;s blank.html&apos; -o [^]*<h2>Groups/);
  assert.match(report, /Sample rows[^]*<td title="pages\/p2.html">/);
});
