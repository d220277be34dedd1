import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { WARCRecord, WARCSerializer } from "warcio";
import { listPages } from "../src/input/listing.ts";
import { loadPage } from "../src/input/pages.ts";
import { workspace } from "./support/cli.ts";
import { record, response } from "./support/warc.ts";

const { write, path } = workspace();
const url = (n: number) => `https://shop.example/${n}`;
const html = (n: number) => `<h1>Page ${n}</h1>`;
const HTML = "Content-Type: text/html\r\n";

/** Each page's name, and its text or the code of its failure. */
async function read(parts: Uint8Array[], maxPageSize?: number) {
  write("a.warc.gz", Buffer.concat(parts));
  const found: [string, string][] = [];
  for await (const ref of listPages([path("a.warc.gz")], { maxPageSize })) {
    found.push([
      ref.name.replace(path("a.warc.gz"), "file"),
      await loadPage(ref).then(
        ({ source }) => source,
        ({ code }) => code,
      ),
    ]);
  }
  return found;
}
const texts = async (parts: Uint8Array[], maxPageSize?: number) => (await read(parts, maxPageSize)).map(([, text]) => text);

function chunked(body: Buffer) {
  const parts = [body.subarray(0, 5), body.subarray(5), Buffer.alloc(0)];
  return Buffer.concat(parts.flatMap((part) => [Buffer.from(`${part.length.toString(16)};x=1\r\n`), part, Buffer.from("\r\n")]));
}

test("reads a plain archive, one gzipped whole and one gzipped by record alike", async () => {
  const records = [0, 1, 2].map((n) => response(url(n), html(n)));
  for (const parts of [records, [gzipSync(Buffer.concat(records))], records.map((bytes) => gzipSync(bytes))]) {
    assert.deepEqual(
      await read(parts),
      [0, 1, 2].map((n) => [url(n), html(n)]),
    );
  }
});

test("reads what another WARC library writes", async () => {
  const made = WARCRecord.create({ url: url(1), type: "response", httpHeaders: { "Content-Type": "text/html" } }, [Buffer.from(html(1))]);
  assert.deepEqual(await read([await WARCSerializer.serialize(made, { gzip: true })]), [[url(1), html(1)]]);
});

test("undoes chunks and compression, also where the crawler already did and kept the header", async () => {
  const body = Buffer.from(html(1));
  const bodies: [string, Buffer][] = [
    ["Transfer-Encoding: chunked", chunked(body)],
    ["Content-Encoding: GZIP", gzipSync(body)],
    ["Content-Encoding: br", brotliCompressSync(body)],
    ["Content-Encoding: deflate", deflateSync(body)],
    ["Content-Encoding: deflate", deflateRawSync(body)],
    ["content-encoding: br\r\ntransfer-encoding: chunked", chunked(brotliCompressSync(body))],
    ["Content-Encoding: gzip\r\nTransfer-Encoding: chunked", body],
  ];
  const parts = bodies.map(([header, bytes]) => response(url(1), bytes, { headers: `${HTML}${header}\r\n` }));
  assert.deepEqual(
    await texts(parts),
    bodies.map(() => html(1)),
  );
});

test("decodes a page by the charset of its response", async () => {
  const headers = 'Content-Type: text/html; charset="windows-1251"\r\n';
  assert.deepEqual(await texts([response(`<${url(1)}>`, Buffer.of(0xf7, 0xe0, 0xe9), { headers })]), ["чай"]);
});

test("passes over what is no page, and fails error pages", async () => {
  const found = await read([
    record("warcinfo", "", "software: x"),
    record("request", url(1), "GET /1 HTTP/1.1\r\n\r\n"),
    response(url(1), "<svg/>", { headers: "Content-Type: image/svg+xml\r\n" }),
    response(url(2), html(2), { status: 301 }),
    response(url(3), html(3), { status: 404 }),
    record("revisit", url(3), `HTTP/1.1 200 OK\r\n${HTML}\r\n`),
    record("resource", url(4), html(4), HTML),
    response(url(5), html(5), { headers: "" }),
  ]);
  assert.deepEqual(found, [
    [url(3), "http-status"],
    [url(4), html(4)],
    [url(5), html(5)],
  ]);
});

test("a page that is partial, broken or too large fails alone", async () => {
  const found = await texts(
    [
      response(url(1), html(1), { fields: "WARC-Truncated: length\r\n" }),
      response(url(2), html(2), { headers: `${HTML}Content-Length: 900\r\n` }),
      response(url(3), chunked(Buffer.from(html(3))).subarray(0, 24), { headers: `${HTML}Transfer-Encoding: chunked\r\n` }),
      response(url(4), gzipSync(html(4)).subarray(0, 20), { headers: `${HTML}Content-Encoding: gzip\r\n` }),
      response(url(5), html(5).repeat(20)).subarray(0, -100),
      response(url(6), "x".repeat(200_000)),
      response(url(7), gzipSync("x".repeat(200_000)), { headers: `${HTML}Content-Encoding: gzip\r\n` }),
      response(url(8), html(8)),
    ],
    1000,
  );
  assert.deepEqual(found, [...Array(5).fill("warc-damaged"), "limit-page-size", "limit-page-size", html(8)]);
});

test("goes on after a damaged gzip member", async () => {
  const members = [0, 1, 2].map((n) => gzipSync(response(url(n), html(n))));
  for (const middle of [members[1].subarray(0, 60), Buffer.from(members[1]).fill(7, 40, 50)]) {
    assert.deepEqual(await texts([members[0], middle, members[2]]), [html(0), "warc-damaged", html(2)]);
  }
});

test("says so when a file is no archive, or holds no page", async () => {
  assert.deepEqual(await read([Buffer.from("<h1>Hello</h1>\n\n")]), [["file", "warc-damaged"]]);
  assert.deepEqual(await read([record("warcinfo", "", "software: x")]), [["file", "no-pages"]]);
});

test("an archive cut anywhere gives its whole pages, and a failure in place of a part of one", async () => {
  const body = (n: number) =>
    html(n) +
    createHash("shake256", { outputLength: 20_000 * n })
      .update("seed")
      .digest("base64");
  const plain = [0, 1, 2, 3].map((n) => response(url(n), body(n)));
  await fc.assert(
    fc.asyncProperty(fc.boolean(), fc.nat(3), fc.double({ min: 0, max: 1, noNaN: true }), async (zipped, whole, share) => {
      const parts = zipped ? plain.map((bytes) => gzipSync(bytes)) : plain;
      const cut = parts[whole].subarray(0, 3 + Math.floor(share * (parts[whole].length - 30)));
      assert.deepEqual(await texts([...parts.slice(0, whole), cut]), [...[0, 1, 2].slice(0, whole).map(body), "warc-damaged"]);
    }),
    { seed: 6, numRuns: 40 },
  );
});

test("a WARC file on standard input gives an entry for each page, gzipped or not", async () => {
  const folder = workspace({ "t.kdl": 'struct T { title { css "h1"; text } }' });
  const records = Array.from({ length: 40 }, (_, n) => response(url(n), html(n)));
  const wanted = records.map((_, n) => `${JSON.stringify({ page: url(n), data: { title: `Page ${n}` } })}\n`).join("");
  for (const parts of [records, records.map((part) => gzipSync(part))]) {
    assert.equal((await folder.pipe(Buffer.concat(parts), "run", "t.kdl", "-")).stdout, wanted);
  }
});

test("a WARC file is known by its content, whatever its name", async () => {
  const folder = workspace({ "t.kdl": 'struct T { title { css "h1"; text } }', "crawl.gz": gzipSync(response(url(1), html(1))) });
  assert.deepEqual((await folder.json("run", "t.kdl", "crawl.gz")).entries, [{ page: url(1), data: { title: "Page 1" } }]);
});
