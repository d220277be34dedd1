import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { agent } from "./support/mcp.ts";

const shop = (title: string, names: string[]) => `<title>${title}</title><nav><a href="/">Home</a> <a href="/basket">Basket</a></nav>
<main><h1>${title}</h1><ul class="teas">${names
  .map(
    (name, at) =>
      `<li class="tea"><h3><a href="/teas/${name.toLowerCase()}">${name}</a></h3><span class="price">$${(at === 0 ? 12.5 : 7 + at).toFixed(2)}</span></li>`,
  )
  .join("")}</ul></main>`;
const GREEN = shop("Green teas", ["Sencha", "Bancha", "Matcha", "Gyokuro"]);
const FILES = { "teas.html": GREEN, "pages/black.html": shop("Black teas", ["Assam", "Ceylon", "Keemun"]) };
const TITLE = 'struct Page { title { css "h1"; text } }';
const RUNAWAY = 'struct Page { title { css "h1"; text; re "^(a+)+$" } }';
const SLOW = { "slow.html": `<h1>${"a".repeat(60)}!</h1>`, "quick.html": "<h1>aaa</h1>" };

const manual = readFileSync(join(ROOT, "docs/mcp.md"), "utf8");
const [, OUTLINE, INFER] = [...manual.matchAll(/```\w+\n([^`]*)\n```/g)].map((block) => block[1]);
const { examples } = JSON.parse(INFER);

test("each tool has schemas and says whether it writes, and the manual names its keys", async (t) => {
  const { tools } = await agent(t, workspace().dir);
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["outline", "find", "select", "infer", "check", "run", "crawl", "health", "repair"],
  );
  assert.deepEqual(
    tools.filter(({ annotations }) => !annotations?.readOnlyHint).map(({ name }) => name),
    ["infer", "run", "crawl", "repair"],
  );
  for (const { name, inputSchema, outputSchema } of tools) {
    assert.ok(outputSchema?.properties?.ok, name);
    const row = manual
      .split("\n")
      .find((line) => line.startsWith(`| \`${name}\``))!
      .replace("a schema", "`schema` `kdl`");
    assert.deepEqual(
      Object.keys(inputSchema.properties!).filter((key) => !row.includes(`\`${key}\``)),
      [],
    );
  }
});

test("the manual's calls write a scraper, and repair mends it after a redesign", async (t) => {
  const { dir, read, write } = workspace(FILES);
  const { call } = await agent(t, dir);
  assert.equal((await call("outline", { page: "teas.html" })).lines.join("\n"), OUTLINE);
  const learnt = await call("infer", JSON.parse(INFER));
  assert.equal(read("teas.kdl"), learnt.kdl);
  assert.equal(learnt.preview.data.title, "Black teas");
  assert.deepEqual((await call("check", { schema: "teas.kdl" })).fields, ["title", "teas[]", "teas[].name", "teas[].price"]);
  const { entries } = await call("run", { schema: "teas.kdl", pages: ["pages"], output: "teas.csv" });
  assert.deepEqual(entries[0].data.teas[2], { name: "Keemun", price: 9 });
  assert.match(read("teas.csv"), /^pages\/black.html,Black teas,Keemun,9$/m);

  write("new.html", GREEN.replaceAll(/<span class="price">(.*?)<\/span>/g, '<p><b class="cost">$1</b></p>'));
  const after = { schema: "teas.kdl", pages: ["new.html"], examples };
  const sick = await call("health", after);
  assert.deepEqual([sick.ok, sick.fields.at(-1).status], [false, "broken"]);
  const mended = await call("repair", { ...after, output: "teas.kdl" });
  assert.deepEqual([mended.fields.at(-1).status, mended.preview.data.teas[0].price], ["mended", 12.5]);
  assert.equal((await call("health", { schema: "teas.kdl", pages: ["new.html"] })).ok, true);
});

test("infer discovers fields without examples, and adds one to a schema", async (t) => {
  const { dir, read } = workspace({ ...FILES, "mine.kdl": `// Mine.\n${TITLE}\n` });
  const { call } = await agent(t, dir);
  assert.match(JSON.stringify((await call("infer", { samples: ["teas.html"] })).preview), /Bancha/);
  await call("infer", { examples: [{ page: "teas.html", data: { names: ["Sencha", "Bancha"] } }], into: "mine.kdl", output: "mine.kdl" });
  assert.match(read("mine.kdl"), /^\/\/ Mine\.[^]*title[^]*names/);
});

test("what find gives points outline and select at the same node", async (t) => {
  const { call } = await agent(t, workspace(FILES).dir);
  const page = "teas.html";
  const [{ value, css }] = (await call("find", { page, text: "gyoku" })).hits;
  assert.equal(value, "Gyokuro");
  assert.deepEqual((await call("outline", { page, within: css })).lines, ["a @href=/teas/gyokuro: Gyokuro"]);
  assert.deepEqual((await call("find", { page, css })).hits[0].attributes, ["href=/teas/gyokuro"]);
  assert.deepEqual((await call("select", { page, css: [css] })).candidates, (await call("select", { page, text: ["Gyokuro"] })).candidates);
  assert.match((await call("find", { page, text: "Gyokuru" })).diagnostics[0].hint, /Gyokuro/);
});

test("long results are cut and say so, while saved data is whole", async (t) => {
  const names = Array.from({ length: 300 }, (_, at) => `Tea${at}`);
  const { dir, read } = workspace({
    "many.html": shop("x".repeat(90_000), names),
    "long.html": names.map((name) => `<h2>${name}</h2>`).join(""),
  });
  const { call } = await agent(t, dir);
  const kdl = 'struct Page { title { css "h1"; text }; names { css-all "h3"; text } }';
  const result = await call("run", { kdl, pages: ["many.html"], output: "out/all.json" });
  assert.deepEqual(result.cut, [
    { path: "entries[0].data.title", shown: 8000, total: 90_000 },
    { path: "entries[0].data.names", shown: 5, total: 300 },
  ]);
  assert.deepEqual(JSON.parse(read("out/all.json"))[0].data.names, names);
  assert.ok(JSON.stringify(await call("run", { kdl, pages: Array(20).fill("many.html"), maxItems: 200 })).length <= 24_000);
  const first = await call("outline", { page: "long.html" });
  const rest = await call("outline", { page: "long.html", offset: first.next });
  assert.deepEqual([[...first.lines, ...rest.lines].slice(1), rest.next], [names.map((name) => ` h2: ${name}`), undefined]);
  assert.equal((await call("find", { page: "many.html", css: "h3", offset: 10 })).hits[0].value, "Tea10");
});

test("bad input is a tool error with a code, and the server goes on", async (t) => {
  const { call, refusal, send } = await agent(t, workspace(FILES).dir);
  assert.equal(await refusal("outline", { page: "none.html" }), "file-not-found");
  assert.equal(await refusal("outline", { page: "." }), "usage");
  assert.equal(await refusal("outline", { page: "teas.html", within: "table" }), "node-not-found");
  assert.equal(await refusal("find", { page: "teas.html", css: "li[" }), "selector-invalid");
  assert.equal(await refusal("infer", {}), "usage");
  assert.equal(await refusal("infer", { examples: [{ page: "teas.html", data: { title: "Coffee" } }] }), "value-not-found");
  assert.equal(
    await refusal("infer", { examples: [{ page: "teas.html", data: JSON.parse("[".repeat(40) + "]".repeat(40)) }] }),
    "limit-nesting",
  );
  assert.equal(await refusal("run", { pages: ["teas.html"] }), "usage");
  assert.equal(await refusal("run", { kdl: TITLE.replace("text", "txet"), pages: ["teas.html"] }), "operation-unknown");
  assert.match((await send("outline", { pgae: "teas.html" })).text, /-32602/);
  const { ok, diagnostics } = await call("check", { kdl: TITLE.replace("text", "txet") });
  assert.deepEqual([ok, diagnostics[0].line], [false, 1]);
});

test("a runaway page fails alone", async (t) => {
  const { call } = await agent(t, workspace(SLOW).dir, "--page-timeout", "1");
  const { entries } = await call("run", { kdl: RUNAWAY, pages: ["slow.html", "quick.html"] });
  assert.deepEqual([entries[0].error.code, entries[1].data], ["limit-time", { title: "aaa" }]);
});

test("a call past its time limit is ended", async (t) => {
  const { refusal } = await agent(t, workspace(SLOW).dir, "--page-timeout", "600", "--call-timeout", "1");
  assert.equal(await refusal("run", { kdl: RUNAWAY, pages: ["slow.html"] }), "limit-time");
});

test("a busy call holds up no other, and a cancelled one frees its thread and writes nothing", async (t) => {
  const { dir, path } = workspace(SLOW);
  const { call, send } = await agent(t, dir, "--page-timeout", "600");
  const cancel = new AbortController();
  const hog = () => assert.rejects(send("run", { kdl: RUNAWAY, pages: ["quick.html", "slow.html"], output: "out.json" }, cancel.signal));
  const hogs = [hog()];
  assert.equal((await call("check", { kdl: TITLE })).ok, true);
  hogs.push(hog());
  await sleep(200);
  cancel.abort();
  await Promise.all(hogs);
  assert.equal((await call("check", { kdl: TITLE })).ok, true);
  assert.equal(existsSync(path("out.json")), false);
});

/** A server on loopback, and the cookies that it has been sent. */
async function site(t: TestContext) {
  const cookies: unknown[] = [];
  const { origin } = await serve(t, (request, response) => (cookies.push(request.headers.cookie), response.end(GREEN)));
  return { cookies, page: `${origin}/teas` };
}

test("private addresses are refused, as by the command", async (t) => {
  const { cookies, page } = await site(t);
  const { dir } = workspace({ "work/examples.json": JSON.stringify({ page, data: {} }) });
  const { refusal } = await agent(t, dir, "work");
  assert.equal(await refusal("outline", { page }), "url-private");
  assert.equal(await refusal("run", { kdl: TITLE, pages: [page] }), "url-private");
  assert.equal(await refusal("infer", { examples: "examples.json" }), "url-private");
  assert.deepEqual(cookies, []);
});

test("the session goes only to the origins that the user named, whichever the agent asks for", async (t) => {
  const [own, other] = [await site(t), await site(t)];
  const { dir, selby } = workspace({ "session.json": '{"cookies": [{"name": "id", "value": "7"}]}' });
  const flags = ["--allow-private-hosts", "--session-file", "session.json"];
  const unnamed = await selby("mcp", ...flags);
  assert.equal(unnamed.code, 2);
  assert.match(unnamed.stderr, /--session-origin/);

  const { call } = await agent(t, dir, ...flags, "--session-origin", own.page);
  for (const { page } of [own, other]) assert.equal((await call("outline", { page })).title, "Green teas");
  await call("run", { kdl: TITLE, pages: [own.page, other.page] });
  assert.deepEqual(own.cookies, ["id=7", "id=7"]);
  assert.deepEqual(other.cookies, [undefined, undefined]);
});

test("standard output holds only the protocol, and calls are answered before the input's end stops the server", async () => {
  const { pipe, selby } = workspace();
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "check", arguments: { kdl: TITLE } } };
  const { code, stdout, stderr } = await pipe(`hello\n${JSON.stringify(request)}\n`, "mcp");
  assert.deepEqual([code, JSON.parse(stdout).result.structuredContent], [0, { ok: true, fields: ["title"] }]);
  assert.match(stderr, /mcp-message/);
  const missing = await selby("mcp", "nowhere");
  assert.deepEqual([missing.code, missing.stdout], [1, ""]);
});
