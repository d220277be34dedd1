import assert from "node:assert/strict";
import type { IncomingHttpHeaders, RequestListener } from "node:http";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { isPublicAddress } from "../src/fetch/address-guard.ts";
import { workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";

const requests: { port: number; url: string; headers: IncomingHttpHeaders }[] = [];
const PAGE = '<h1>Tea</h1><a href="next">more</a>';

const answer: RequestListener = (request, response) => {
  requests.push({ port: request.socket.localPort!, url: request.url!, headers: request.headers });
  const { pathname, searchParams } = new URL(request.url!, "http://localhost");
  const pour = () => response.write("x".repeat(65_536), () => response.destroyed || setImmediate(pour));
  if (pathname === "/go") response.writeHead(302, { location: searchParams.get("to")!, "set-cookie": "served=1" }).end();
  else if (pathname === "/loop") response.writeHead(301, { location: "/loop" }).end();
  else if (pathname === "/gone") response.writeHead(404).end("<h1>Not found</h1>");
  else if (pathname === "/slow") response.write("<h1>");
  else if (pathname === "/endless") pour();
  else if (pathname === "/cut") response.writeHead(200, { "content-length": 1000 }).write(PAGE, () => response.destroy());
  else if (pathname === "/gzip") {
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(PAGE + " ".repeat(Number(searchParams.get("pad")))));
  } else if (pathname === "/koi8") {
    response
      .writeHead(200, { "content-type": "text/html; charset=KOI8-R" })
      .end(Buffer.from("<meta charset=utf-8><h1>\xde\xc1\xca", "latin1"));
  } else response.end(PAGE);
};

const [site, other] = [await serve({ after }, answer), await serve({ after }, answer)];
const folder = workspace({
  "s.kdl": 'struct S {\n  title { css "h1"; text }\n  link { css "a"; attr "href"; resolve-url; fallback #null }\n}',
  "session.json": JSON.stringify({
    headers: { Authorization: ["Bearer SECRET"], "X-Two": ["a", "b"] },
    cookies: [{ name: "sid", value: "SECRET" }],
  }),
});
const fetched = async (path: string, ...flags: string[]) =>
  (await folder.json("run", "s.kdl", site.origin + path, "--allow-private-hosts", ...flags)).entries[0];

test("only addresses of the open internet count as public", () => {
  const reserved = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 192.0.2.1 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255
    :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2001:db8::1 2002:a00:1:: fc00::1 fe80::1 fec0::1 ff02::1 nonsense`.split(/\s+/);
  assert.deepEqual(reserved.filter(isPublicAddress), []);
  assert.ok(["93.184.216.34", "172.32.0.1", "2a00:1450::1"].every(isPublicAddress));
});

test("a loopback server is refused before any request, however it is spelt", async () => {
  const urls = ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"].map(
    (host) => `http://${host}:${site.port}/refused`,
  );
  const { entries } = await folder.json("run", "s.kdl", ...urls);
  assert.deepEqual(
    entries.map(({ error }) => error.code),
    urls.map(() => "url-private"),
  );
  assert.ok(!requests.some(({ url }) => url === "/refused"));
});

test("links are resolved against where the redirects ended", async () => {
  assert.deepEqual(await fetched("/go?to=/shop/teas"), {
    page: `${site.origin}/go?to=/shop/teas`,
    data: { title: "Tea", link: `${site.origin}/shop/next` },
  });
});

test("the charset header beats the page's own", async () => assert.equal((await fetched("/koi8")).data.title, "чай"));

test("each bad answer fails its own page, with its own code", async () => {
  const expected = {
    "/gone": "http-status",
    "/loop": "limit-redirects",
    "/endless": "limit-body-size",
    "/gzip?pad=5000000": "limit-body-size",
    "/cut": "http-failed",
    "/go?to=data:text/html,x": "url-invalid",
    "/gzip?pad=1000": undefined,
  };
  const { entries } = await folder.json(
    "run",
    "s.kdl",
    ...Object.keys(expected).map((path) => site.origin + path),
    "--allow-private-hosts",
    "--max-body",
    "1M",
  );
  assert.deepEqual(
    entries.map(({ error }) => error?.code),
    Object.values(expected),
  );
});

test("a body that never ends runs into --timeout", async () =>
  assert.equal((await fetched("/slow", "--timeout", "0.3")).error.code, "limit-timeout"));

test("the session goes to the origin asked for, across its redirects, and to no other", async () => {
  requests.length = 0;
  const path = `/go?to=${encodeURIComponent(`/go?to=${other.origin}/gone`)}`;
  const { stdout, stderr } = await folder.selby(
    "run",
    "s.kdl",
    site.origin + path,
    "--allow-private-hosts",
    "--session-file",
    "session.json",
    "--user-agent",
    "tester",
  );
  const sent = ["tester", "Bearer SECRET", "a, b"];
  assert.deepEqual(
    requests.map(({ port, headers }) => [port, headers["user-agent"], headers.authorization, headers["x-two"], headers.cookie]),
    [
      [site.port, ...sent, "sid=SECRET"],
      [site.port, ...sent, "sid=SECRET; served=1"],
      [other.port, "tester", undefined, undefined, undefined],
    ],
  );
  assert.doesNotMatch(stdout + stderr, /SECRET/);
});

test("a broken session file is refused without being quoted", async () => {
  for (const content of ['{"headers": {"A": ["SECRET"] oops}}', '{"headers": {"A": ["SECRET\\r\\nB: 1"]}}', '{"cookie": "SECRET"}']) {
    folder.write("bad.json", content);
    const { code, stdout, stderr } = await folder.selby("run", "s.kdl", site.origin, "--allow-private-hosts", "--session-file", "bad.json");
    assert.equal(code, 1);
    assert.match(stderr, /session-invalid/);
    assert.doesNotMatch(stdout + stderr, /SECRET/);
  }
});

test("a password in the address is refused, and is not in the message", async () => {
  const { stderr } = await folder.selby("run", "s.kdl", `http://me:SECRET@127.0.0.1:${site.port}/`, "--allow-private-hosts");
  assert.match(stderr, /url-invalid/);
  assert.doesNotMatch(stderr, /SECRET/);
});
