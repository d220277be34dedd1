import assert from "node:assert/strict";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { workspace } from "./support/cli.ts";
import { startStudio } from "./support/studio.ts";

const PAGE = "<!doctype html><h1>Onion tart</h1>";

/** Unlike `fetch`, this sends the path and the headers as they are given. */
async function send(address: string, path: string, headers = {}, body?: string) {
  const { hostname, port } = new URL(address);
  const [response] = await once(
    request({ hostname, port, path, headers, method: body === undefined ? "GET" : "POST" }).end(body),
    "response",
  );
  return { status: response.statusCode, text: (await response.toArray()).join("") };
}

test("the studio answers only on loopback, with its token, to its own host and origin", async (t) => {
  const { address } = await startStudio(t, workspace({ "a.html": PAGE }), "a.html");
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const { pathname, origin, port } = new URL(address);
  const status = async (path, headers?) => (await send(address, path, headers)).status;
  assert.equal(await status(pathname), 200);
  assert.equal(await status(`${pathname}api/state`, { origin }), 200);
  for (const path of ["/", "/api/state", `/${"0".repeat(32)}/api/state`, "//"]) assert.equal(await status(path), 403, path);
  assert.equal(await status(pathname, { host: `shop.example:${port}` }), 403);
  assert.equal(await status(`${pathname}api/state`, { origin: "https://shop.example" }), 403);
  assert.equal((await send(address, `${pathname}api/step`, { origin: "null" }, '{"do":"undo"}')).status, 403);
});

test("the frame's key opens styles and images in the page's folder, and nothing else", async (t) => {
  const folder = workspace({
    "site/a.html": PAGE,
    "site/a_files/my style.css": "h1{}",
    "site/notes.txt": "private",
    "site/.hidden/b.css": "private",
    "outside.css": "private",
  });
  symlinkSync(folder.path("outside.css"), folder.path("site/linked.css"));
  const { address } = await startStudio(t, folder, "site/a.html");
  const { frames } = await (await fetch(`${address}api/state`)).json();
  assert.deepEqual(await send(address, `${frames}0/a_files/my%20style.css?v=2`), { status: 200, text: "h1{}" });
  for (const path of ["notes.txt", "a.html", ".hidden/b.css", "linked.css", "../outside.css", "..%2Foutside.css", "%00.css", "%.css"]) {
    const { status, text } = await send(address, `${frames}0/${path}`);
    assert.ok(status! >= 400 && !text.includes("private"), path);
  }
  assert.equal((await send(address, `${frames}api/state`)).status, 404);
  assert.equal((await send(address, `${frames}api/step`, {}, '{"do":"undo"}')).status, 403);
});

test("a bad request gets a coded answer, and the studio goes on", async (t) => {
  const { address } = await startStudio(t, workspace({ "a.html": PAGE }), "a.html");
  await fetch(`${address}api/state`);
  const step = async (body: string, page = 0) => (await fetch(`${address}api/step?page=${page}`, { method: "POST", body })).json();
  assert.equal((await step("{")).code, "request-invalid");
  assert.equal((await step('{"do":"explode"}')).code, "request-invalid");
  assert.equal((await step('{"do":"take","place":{"node":3}}', 7)).code, "request-invalid");
  assert.equal((await step('{"do":"take","place":{"node":99}}')).code, "node-missing");
  assert.equal((await step('{"do":"undo"}')).code, "history-empty");
  await step('{"do":"take","place":{"node":3}}');
  const { rows } = await (await fetch(`${address}api/table?table=0`)).json();
  assert.deepEqual(rows, [{ page: 0, cells: [{ text: "Onion tart", node: 3 }] }]);
  assert.equal((await step('{"do":"save","revision":0,"force":false,"file":"a.kdl"}')).code, "work-stale");
  assert.equal((await step('{"do":"save","revision":1,"force":false,"file":"../a.kdl"}')).code, "file-unwritable");
});

test("under --json the address is the one document, also after SIGINT", async (t) => {
  const { child, done } = await startStudio(t, workspace({ "a.html": PAGE }), "a.html", "--json");
  child.kill("SIGINT");
  const { code, stdout } = await done;
  assert.equal(code, 130);
  assert.match(JSON.parse(stdout).address, /^http:\/\/127\.0\.0\.1:/);
});

test("a port that is taken, and a schema in a folder that is missing, are clear errors at the start", async (t) => {
  const folder = workspace({ "a.html": PAGE });
  const { address } = await startStudio(t, folder, "a.html");
  assert.equal((await folder.json("studio", "a.html", "--port", new URL(address).port)).error.code, "port-unavailable");
  assert.equal((await folder.json("studio", "a.html", "-o", "gone/s.kdl")).error.code, "file-unwritable");
});
