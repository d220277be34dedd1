import assert from "node:assert/strict";
import { once } from "node:events";
import type { IncomingHttpHeaders } from "node:http";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { describe, test, type TestContext } from "node:test";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { contentTypeOf, unpack } from "../src/fetch/body.ts";
import { workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";

const PAGE = "<h1>$1234.50</h1>";
const folder = workspace({ "s.kdl": 'struct S { title { css "h1"; text } }' });
const run = (...args: string[]) => folder.json("run", "s.kdl", "--allow-private-hosts", ...args);
const outcomes = ({ entries }) => entries.map(({ data, error }) => error?.code ?? data.title);

/** Answers each path with these very bytes, and closes the connection. */
async function rawAnswers(t: TestContext, answers: Record<string, string | ((socket: Socket) => void)>) {
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (request) => {
      const answer = answers[String(request).split(" ")[1]];
      if (typeof answer === "string") socket.end(answer, "latin1");
      else answer(socket);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const paths = Object.keys(answers);
  const found = outcomes(await run(...paths.map((path) => origin + path)));
  return Object.fromEntries(paths.map((path, at) => [path, found[at]]));
}

function http(status: number, headers: string[], body: string | Buffer = "") {
  return [`HTTP/1.1 ${status} X`, "Connection: close", ...headers, "", body.toString("latin1")].join("\r\n");
}
const all = (answers: object, outcome: string) => Object.fromEntries(Object.keys(answers).map((path) => [path, outcome]));

describe("bodies and headers", { concurrency: 2 }, () => {
  test("a body that is cut, partial or packed in an unknown way is a failed page", async (t) => {
    const long = PAGE + "<p>tea</p>".repeat(500);
    const cut = (coding: string, packed: Buffer) => http(200, [`Content-Encoding: ${coding}`], packed.subarray(0, -9));
    const answers = {
      "/gzip": cut("gzip", gzipSync(PAGE, { level: 0 })),
      "/deflate": cut("deflate", deflateSync(long)),
      "/br": cut("br", brotliCompressSync(long)),
      "/zstd": http(200, ["Content-Encoding: zstd"], "\x28\xb5\x2f\xfd\x00"),
      "/part": http(206, ["Content-Range: bytes 0-6/17"], PAGE.slice(0, 7)),
    };
    assert.deepEqual(await rawAnswers(t, answers), all(answers, "http-body"));
  });

  test("a connection that ends before the body does is a failed page", async (t) => {
    const answers = {
      "/length": http(200, ["Content-Length: 17"], PAGE.slice(0, 7)),
      "/chunks": http(200, ["Transfer-Encoding: chunked"], `7\r\n${PAGE.slice(0, 7)}\r\n`),
      "/reset": (socket: Socket) => socket.write(http(200, [], PAGE.slice(0, 7)), () => setTimeout(() => socket.resetAndDestroy(), 200)),
    };
    assert.deepEqual(await rawAnswers(t, answers), all(answers, "http-failed"));
  });

  test("what curl and browsers load is loaded", async (t) => {
    const answers = {
      "/": http(200, [], PAGE),
      "/caf%E9": http(200, [], PAGE),
      "/long-headers": http(200, [`Content-Security-Policy: ${"x".repeat(60_000)}`], PAGE),
      "/two-locations": http(302, ["Location: /", "Location: /"]),
      "/latin-location": http(302, ["Location: /caf\xe9"]),
      "/bare-line-feeds": `HTTP/1.0 200 OK\nContent-Type: text/html\n\n${PAGE}`,
      "/control-character": http(200, ["X-Note: a\x01b"], PAGE),
      "/whole-range": http(206, ["Content-Range: bytes 0-16/17"], PAGE),
      "/no-coding": http(200, ["Content-Encoding: UTF-8"], PAGE),
      "/raw-deflate": http(200, ["Content-Encoding: deflate"], deflateRawSync(PAGE)),
      "/two-codings": http(200, ["Content-Encoding: gzip, br"], brotliCompressSync(gzipSync(PAGE))),
    };
    assert.deepEqual(await rawAnswers(t, answers), all(answers, "$1234.50"));
  });

  test("repeated Content-Type headers keep their charset, and endless headers are refused", async (t) => {
    const type = "Content-Type: text/html; charset=windows-1251";
    const answers = {
      "/equal": http(200, [type, type], "<h1>\xf7\xe0\xe9"),
      "/bare-last": http(200, [type, "Content-Type: text/html"], "<h1>\xf7\xe0\xe9"),
      "/endless": http(200, [`X-Long: ${"x".repeat(400_000)}`], PAGE),
    };
    assert.deepEqual(await rawAnswers(t, answers), { "/equal": "чай", "/bare-last": "чай", "/endless": "limit-header-size" });
    assert.deepEqual(contentTypeOf(["text/plain; charset=gbk", "nonsense", "TEXT/HTML", "*/*"]), { type: "text/html", charset: undefined });
  });

  test("no packed body unpacks once its end is cut off", async () => {
    const packers = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };
    const cases = [fc.constantFrom(...Object.keys(packers)), fc.string({ minLength: 1 }), fc.nat()] as const;
    const property = fc.asyncProperty(...cases, async (coding, text, at) => {
      const [packed, limit] = [packers[coding](text), { bytes: 1000, code: "limit-body-size" }];
      assert.equal(String(await unpack(packed, coding, limit)), text);
      await assert.rejects(unpack(packed.subarray(0, at % packed.length), coding, limit), { code: "http-body" });
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe("trying again", { concurrency: 4 }, () => {
  test("no request to an origin starts within the wait that it asked for, and no page is lost", async (t) => {
    const times: number[] = [];
    const { origin } = await serve(t, (_request, response) => {
      const isEarly = times.push(performance.now()) === 1 || times.at(-1)! - times[0] < 2000;
      response.writeHead(isEarly ? 429 : 200, { "retry-after": 2 }).end(PAGE);
    });
    const urls = Array.from({ length: 30 }, (_, at) => `${origin}/${at}`);
    assert.deepEqual(outcomes(await run(...urls)), Array(30).fill("$1234.50"));
    // Four requests are under way when the first is refused.
    assert.ok(times.length <= 34, `${times.length} requests`);
  });

  test("a date in Retry-After is read on the server's clock", async (t) => {
    const times: number[] = [];
    const { origin } = await serve(t, (_request, response) => {
      const headers = { date: "Mon, 01 Jan 2001 00:00:00 GMT", "retry-after": "Mon, 01 Jan 2001 00:00:02 GMT" };
      response.writeHead(times.push(performance.now()) === 1 ? 503 : 200, headers).end(PAGE);
    });
    assert.deepEqual(outcomes(await run(origin)), ["$1234.50"]);
    assert.ok(times[1] - times[0] >= 2000);
  });

  test("one 503, a dropped connection and a cut body are tried again, and a 404 and a 500 are not", async (t) => {
    const asked: string[] = [];
    const { origin } = await serve(t, ({ url, socket }, response) => {
      const isFirst = !asked.includes(url!);
      asked.push(url!);
      if (!isFirst) response.end(PAGE);
      else if (url === "/dropped") socket.destroy();
      else if (url === "/cut") response.writeHead(200, { "content-length": 99 }).write(PAGE, () => socket.destroy());
      else response.writeHead(Number(url!.slice(1))).end();
    });
    const found = outcomes(await run(...["/503", "/dropped", "/cut", "/404", "/500"].map((path) => origin + path)));
    assert.deepEqual(found, ["$1234.50", "$1234.50", "$1234.50", "http-status", "http-status"]);
  });

  test("a wait past the limit fails the origin's pages at once, without asking for them", async (t) => {
    let requests = 0;
    const { origin } = await serve(t, (_request, response) => ++requests && response.writeHead(429, { "retry-after": 3600 }).end());
    const result = await run(...Array.from({ length: 30 }, (_, at) => `${origin}/${at}`));
    assert.deepEqual(outcomes(result), Array(30).fill("http-status"));
    assert.match(result.error.message, /a wait of 3600 s/);
    assert.ok(requests <= 4);
  });

  test("a server that stays down gets one try for each page", async (t) => {
    const asked: string[] = [];
    const { origin } = await serve(t, ({ url }, response) => asked.push(url!) && response.writeHead(503, { "retry-after": 0 }).end());
    await run(...Array.from({ length: 30 }, (_, at) => `${origin}/${at}`));
    assert.deepEqual(
      ["/0", "/29"].map((path) => asked.filter((url) => url === path).length),
      [4, 1],
    );
  });

  test("a long wait is announced, and a signal ends it", async (t) => {
    const { origin } = await serve(t, (_request, response) => response.writeHead(429, { "retry-after": 100 }).end());
    const { child, done } = folder.start("run", "s.kdl", origin, "--allow-private-hosts");
    assert.match(String(await once(child.stderr, "data")), /http-waiting.*100 s/);
    child.kill("SIGINT");
    assert.equal((await done).code, 130);
  });
});

describe("sessions and cookies", { concurrency: 2 }, () => {
  async function recorder(t: TestContext) {
    const seen: IncomingHttpHeaders[] = [];
    const { origin } = await serve(t, ({ headers, url }, response) => {
      seen.push(headers);
      if (url === "/gate" && !headers.cookie?.includes("pass=1")) {
        response.writeHead(302, { location: "/gate", "set-cookie": ["pass=1", "id=new"] });
      }
      response.end(PAGE);
    });
    return { origin, seen, sent: () => seen.map(({ authorization, cookie }) => [authorization, cookie]) };
  }
  folder.write("session.json", JSON.stringify({ headers: { Authorization: ["key"] }, cookies: [{ name: "id", value: "7" }] }));
  const [SIGNED, BARE] = [
    ["key", "id=7"],
    [undefined, undefined],
  ];

  test("the session goes to the first URL's origin alone, and a warning names the other", async (t) => {
    const [own, other] = [await recorder(t), await recorder(t)];
    const { diagnostics } = await run(own.origin, other.origin, `${own.origin}/b`, "--session-file", "session.json");
    assert.deepEqual([own.sent(), other.sent()], [[SIGNED, SIGNED], [BARE]]);
    assert.deepEqual(
      diagnostics.map(({ code, message }) => [code, message.includes(other.origin)]),
      [["session-withheld", true]],
    );
  });

  test("so it does when the addresses come from different flags", async (t) => {
    const [own, other] = [await recorder(t), await recorder(t)];
    const flags = ["--allow-private-hosts", "--session-file", "session.json"];
    const { stderr } = await folder.selby("infer", own.origin, "--field", "price=$1234.50", "--sample", other.origin, ...flags);
    assert.deepEqual([own.sent(), other.sent()], [[SIGNED], [BARE]]);
    assert.match(stderr, /session-withheld/);
  });

  test("--session-origin names the origins that get it", async (t) => {
    const sites = [await recorder(t), await recorder(t), await recorder(t)];
    const named = sites.slice(1).flatMap(({ origin }) => ["--session-origin", `${origin}/any/page`]);
    await run(...sites.map(({ origin }) => origin), "--session-file", "session.json", ...named);
    assert.deepEqual(
      sites.map(({ sent }) => sent()),
      [[BARE], [SIGNED], [SIGNED]],
    );
  });

  test("a cookie's domain, path and secure hold, and headers of one transfer are left out", async (t) => {
    const { origin, seen } = await recorder(t);
    const marks = { a: { domain: "shop.example" }, b: { secure: true }, c: { path: "/sho" }, d: { path: "/shop", domain: "127.0.0.1" } };
    const cookies = Object.entries(marks).map(([name, mark]) => ({ name, value: "1", ...mark }));
    folder.write("marked.json", JSON.stringify({ cookies, headers: { "Accept-Encoding": "zstd", Range: "bytes=0-9", Cookie: "e=1" } }));
    await run(`${origin}/shop/teas`, "--session-file", "marked.json");
    assert.deepEqual([seen[0].cookie, seen[0]["accept-encoding"], seen[0].range], ["e=1; d=1", "gzip, deflate, br", undefined]);
  });

  test("a cookie that a redirect sets goes on with it, replaces the session's, and reaches no other page", async (t) => {
    const { origin, seen } = await recorder(t);
    const result = await run(`${origin}/gate`, ...Array(5).fill(origin), "--session-file", "session.json");
    assert.equal(result.ok, true);
    assert.deepEqual(seen.map(({ cookie }) => cookie!).sort(), [...Array(6).fill("id=7"), "pass=1; id=new"]);
  });

  test("--private-origin opens one private origin, and no redirect leaves it", async (t) => {
    const other = await recorder(t);
    const own = await serve(t, ({ url }, response) => response.writeHead(url === "/" ? 200 : 302, { location: other.origin }).end(PAGE));
    const result = await folder.json("run", "s.kdl", own.origin, `${own.origin}/away`, other.origin, "--private-origin", own.origin);
    assert.deepEqual([outcomes(result), other.seen], [["$1234.50", "url-private", "url-private"], []]);
  });
});
