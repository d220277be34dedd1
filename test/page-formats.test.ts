import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { chromium } from "playwright-core";
import { resolveLink } from "../src/dom/address.ts";
import { parsePage } from "../src/dom/parse.ts";
import { textOf } from "../src/dom/text.ts";
import { compile, infer } from "../src/index.ts";
import { cssName } from "../src/selector/print.ts";
import { selectAll } from "../src/selector/query.ts";
import { workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { CHROMIUM, CHROMIUM_FLAGS } from "./support/studio.ts";
import { zip } from "./support/zip.ts";

const texts = (page: string | Uint8Array, css: string, name?: string) => selectAll(parsePage(page, { name }).document, css).map(textOf);
const bytes = (...parts: (string | Uint8Array)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const hex = (digits: string) => Buffer.from(digits, "hex");
const latin = (text: string) => Buffer.from(text, "latin1");
const cyrillic = (text: string) => Buffer.from(Array.from(text, (char) => char.charCodeAt(0) - (char > "\x7f" ? 0x350 : 0)));

const RUSSIAN = "Привет, это обычная русская страница без кодировки";
const LONG_SCRIPT = `<script>/*${"x".repeat(3000)}*/</script>`;
const ENCODED: [string, Uint8Array, string][] = [
  ["a late declaration of ISO-2022-JP", bytes(LONG_SCRIPT, "<meta charset=iso-2022-jp><h1>\x1b$BF|K\\8l\x1b(B</h1>"), "日本語"],
  ["a meta tag that is only in a script", bytes("<h1>", latin("Crème"), `</h1><script>write('<meta charset="koi8-r">')</script>`), "Crème"],
  ["a meta tag that is only in a comment", bytes("<!-- <meta charset=koi8-r> --><h1>", latin("Crème")), "Crème"],
  ["an unknown charset before a known one", bytes("<meta charset=utf8mb4><meta charset=koi8-r><h1>", hex("f0d2c9d7c5d4")), "Привет"],
  ["undeclared Windows-1251", bytes("<h1>", cyrillic(RUSSIAN)), RUSSIAN],
  [
    "undeclared Shift_JIS",
    bytes("<h1>", hex("93fa967b8cea82cc8379815b835782c582b7814282b182ea82cd83658358836782cc95b68fcd82c582b78142")),
    "日本語のページです。これはテストの文章です。",
  ],
  ["undeclared Western text with many signs", bytes("<h1>", latin("© ® £ » « · Größe")), "© ® £ » « · Größe"],
  ["UTF-8 with one stray byte", bytes("<h1>Crème brûlée</h1>", hex("a9")), "Crème brûlée"],
  ["UTF-8 that kept its old declaration", bytes("<meta charset=iso-8859-1><h1>Thé £9"), "Thé £9"],
  ["Windows-1252 that kept its old declaration", latin("<meta charset=utf-8><h1>Thé £9"), "Thé £9"],
  ["UTF-16 with no byte order mark", Buffer.from("<h1>Thé", "utf16le"), "Thé"],
  ["big-endian UTF-16 with no byte order mark", Buffer.from("\n<h1>Thé", "utf16le").swap16(), "Thé"],
  ["an XML declaration's encoding", bytes('<?xml version="1.0" encoding="windows-1251"?><rss><h1>', cyrillic("чай"), "</h1></rss>"), "чай"],
];
for (const [name, page, text] of ENCODED) test(`decodes ${name}`, () => assert.deepEqual(texts(page, "h1"), [text]));

test("too little undeclared text to tell its encoding is refused, not garbled", () => {
  const shop =
    '<title>Чай</title><h1>Чай</h1><img src="/img/ассам.jpg"><a href="/teas/ассам">Ассам</a><img src="/img/пуэр.jpg"><a href="/teas/пуэр">Пуэр</a>';
  for (const page of ["<h1>Чай Ассам Пуэр", shop]) {
    assert.throws(() => parsePage(cyrillic(page)), { code: "page-unsupported", message: /encoding/ });
  }
});

test("any text comes back from UTF-8, whatever the page declares", () => {
  const text = fc.string({ unit: "grapheme" }).map((raw) => raw.replace(/[<&\p{Cc}]/gu, ""));
  const declaration = fc.constantFrom("", "<meta charset=utf-8>", "<meta charset=windows-1251>", "<meta charset=gbk>", "\ufeff");
  fc.assert(
    fc.property(text, declaration, (wanted, meta) => assert.deepEqual(texts(bytes(`${meta}<h1>${wanted}</h1>`), "h1"), [wanted])),
    { seed: 1 },
  );
});

const XHTML = '<html xmlns="http://www.w3.org/1999/xhtml">';

test("XHTML keeps its empty tags empty, and its CDATA as text", () => {
  const body = `${XHTML}<head><title/><script src="a.js"/></head><body><p><i class="icon"/>a&nbsp;<![CDATA[<b> &amp;]]></p></body></html>`;
  for (const page of [`<?xml version="1.0"?>${body}`, body]) {
    assert.deepEqual(texts(page, "p, i"), ["a\u00a0<b> &amp;", ""]);
  }
  assert.deepEqual(texts(`${XHTML}<body><p><i/>a</p></body></html>`, "i", "a.xhtml"), [""]);
});

test("a page that only dresses as XHTML is still HTML", () => {
  assert.deepEqual(texts(`<?xml version="1.0"?>${XHTML}<body><ul><li><a href="x"/>one</a><li>two</ul></body></html>`, "li, a"), [
    "one",
    "one",
    "two",
  ]);
  assert.deepEqual(texts('<?xml encoding="utf-8"?><div><p>one<p>two</div>', "body p"), ["one", "two"]);
});

const item = (title: string, day: number) =>
  `<item><title><![CDATA[${title}]]></title><link>https://news.example/${day}?a=1&amp;b=2</link>` +
  `<dc:creator>Writer ${"ABC"[day - 1]}</dc:creator><pubDate>0${day} Mar 2025 09:00:00 +0000</pubDate></item>`;
const rss = (...titles: string[]) =>
  `<?xml version="1.0"?>\n<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>News</title><link>https://news.example/</link>` +
  `${titles.map((title, at) => item(title, at + 1)).join("\n")}</channel></rss>`;

async function learnAndRun(page: string, data: unknown, other: string | Uint8Array) {
  const { schema } = await infer({ examples: [{ page, data: data as never }] });
  return (await (await compile(schema!)).program!.run(other)).value;
}

test("learns from an RSS feed, and reads another", async () => {
  const record = (title: string, day: number) => ({
    title,
    link: `https://news.example/${day}?a=1&b=2`,
    author: `Writer ${"ABC"[day - 1]}`,
    date: `2025-03-0${day}`,
  });
  assert.deepEqual(
    await learnAndRun(rss("Weir", "Buses", "Fair"), [record("Weir", 1), record("Buses", 2)], rss("Fish & <chips>", "Rain")),
    [record("Fish & <chips>", 1), record("Rain", 2)],
  );
});

test("learns values from the HTML that a feed's items hold as text", async () => {
  const feed = (...names: string[]) =>
    `<rss><channel>${names
      .map(
        (name) =>
          `<item><title>${name}</title><description><![CDATA[<img src="https://a.example/${name}.jpg"><p>All about <b>${name}</b>.</p>]]></description></item>`,
      )
      .join("")}</channel></rss>`;
  const record = (name: string) => ({ title: name, summary: `All about ${name}.`, image: `https://a.example/${name}.jpg` });
  assert.deepEqual(await learnAndRun(feed("Tea", "Jam", "Oil"), [record("Tea"), record("Jam")], feed("Rye")), [record("Rye")]);
});

test("learns from an Atom feed with no declaration", async () => {
  const atom = (...names: string[]) =>
    `<feed xmlns="http://www.w3.org/2005/Atom"><title>Blog</title>${names
      .map(
        (name) => `<entry><title>On ${name}</title><link href="https://blog.example/${name}"/><summary>All of ${name}.</summary></entry>`,
      )
      .join("")}</feed>`;
  const record = (name: string) => ({ title: `On ${name}`, url: `https://blog.example/${name}` });
  assert.deepEqual(await learnAndRun(atom("tea", "jam", "oil"), [record("tea"), record("jam")], atom("rye")), [record("rye")]);
});

test("learns from a JSON answer, and reads it in each form that servers send", async () => {
  const answer = (name: string, price: number) => JSON.stringify({ teas: [{ name, price }] });
  const name = "</script><b>&amp;";
  for (const other of [answer(name, 8), `)]}'\n${answer(name, 8)}`, bytes("\ufeff", answer(name, 8))]) {
    assert.deepEqual(await learnAndRun(answer("Sencha", 12.5), [{ name: "Sencha", price: 12.5 }], other), [{ name, price: 8 }]);
  }
  assert.deepEqual(
    texts('{"a":1}\r\n\r\n{"a":2}\r\n', "script").map((text) => JSON.parse(text)),
    [[{ a: 1 }, { a: 2 }]],
  );
  assert.deepEqual(texts("[an error occurred]<h1>Tea</h1>", "h1"), ["Tea"]);
});

test("the command discovers and runs on JSON and feeds, from files and from URLs", async (t) => {
  const teas = ["Sencha", "Bancha", "Gyokuro", "Hojicha"].map((name, at) => ({
    name,
    price: at + 1.5,
    url: `https://shop.example/${name}`,
  }));
  const bodies: Record<string, string> = { "/api": JSON.stringify({ teas }), "/feed": rss("Weir", "Buses", "Fair") };
  const { origin } = await serve(t, (request, response) => response.end(bodies[request.url!]));
  const { selby, json } = workspace({
    "api.json": bodies["/api"],
    "feed.xml": bodies["/feed"],
    "e.json": '[{"page": "a.html", "data": 1}]',
  });
  for (const [file, path, last] of [
    ["api.json", "/api", /"Hojicha"/],
    ["feed.xml", "/feed", /"Fair"/],
  ] as const) {
    assert.equal((await selby("infer", file, "-o", `${file}.kdl`)).code, 0);
    assert.match((await selby("run", `${file}.kdl`, origin + path, "--allow-private-hosts")).stdout, last);
  }
  assert.match((await json("infer", "e.json")).diagnostics[0].hint, /--examples e.json/);
});

const mhtml = (encoding: string, body: string) =>
  [
    'From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="--B"\r\n',
    `----B\r\nContent-Type: text/html; charset=windows-1251\r\nContent-Transfer-Encoding: ${encoding}`,
    `Content-Location: https://shop.example/teas/\r\n\r\n${body}`,
    "----B\r\nContent-Type: text/html\r\n\r\n<h1>An advert's frame</h1>\r\n----B--\r\n",
  ].join("\r\n");

test("an MHTML file gives its page, at its address, without its frames", () => {
  for (const file of [
    mhtml("quoted-printable", "<h1 class=3Da>=F7=\r\n=E0=E9</h1>"),
    mhtml("base64", cyrillic("<h1 class=a>чай").toString("base64")),
  ]) {
    assert.deepEqual(texts(bytes(file), "h1.a, h1"), ["чай"]);
    assert.equal(parsePage(file).url, "https://shop.example/teas/");
  }
});

test("reads the MHTML file that Chromium saves", { skip: !CHROMIUM && "no Chromium" }, async (t) => {
  const title = `Thé 茶 = ${"long ".repeat(40)}end`;
  const { origin } = await serve(t, ({ url }, response) =>
    response
      .setHeader("content-type", "text/html; charset=utf-8")
      .end(url === "/ad" ? "<h1>Win</h1>" : `<h1>${title}</h1><iframe src=/ad></iframe>`),
  );
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS });
  t.after(() => browser.close());
  const tab = await browser.newPage();
  await tab.goto(`${origin}/teas`);
  const { data } = await (await tab.context().newCDPSession(tab)).send("Page.captureSnapshot");
  assert.deepEqual([texts(bytes(data), "h1"), parsePage(bytes(data)).url], [[title], `${origin}/teas`]);
});

test("links resolve against the address that a saved page notes, unless one is given", () => {
  const saved =
    "\ufeff<!DOCTYPE html>\n<!-- saved from url=(0026)https://shop.example/teas/ -->\n<link rel=canonical href=https://shop.example/>";
  const singleFile = "<html lang=en><!--\n Page saved with SingleFile \n url: https://shop.example/teas/ \n saved date: Monday\n-->";
  for (const page of [saved, singleFile]) assert.equal(resolveLink("a.html", parsePage(bytes(page))), "https://shop.example/teas/a.html");
  assert.equal(resolveLink("a.html", parsePage(saved, { url: "https://b.example/" })), "https://b.example/a.html");
  assert.equal(resolveLink("./Teas_files/a.jpg", parsePage(saved)), undefined);
  assert.equal(parsePage("<!-- saved from url=(0014)about:internet -->").url, undefined);
});

const REFUSED: [string, string | Uint8Array, string, RegExp][] = [
  ["a.pdf", "%PDF-1.7", "page-unsupported", /PDF/],
  ["a.png", latin("\x89PNG\r\n"), "page-unsupported", /image/],
  ["a.tar", `${"a.html".padEnd(257, "\0")}ustar\0<h1>a</h1>`, "page-unsupported", /tar archive/],
  ["a.zst", hex("28b52ffd0458"), "page-unsupported", /Zstandard/],
  ["a.gz", gzipSync("<h1>a</h1>"), "page-unsupported", /gzip/],
  ["a.zip", zip({ "a.html": "<h1>a</h1>" }, { stored: true }), "page-unsupported", /zip file/],
  ["a.har", '{"log": {"version": "1.2", "entries": []}}', "page-unsupported", /HAR file/],
  ["a.bin", hex("7f454c4602010100"), "page-unsupported", /binary/],
  ["urls.txt", "https://shop.example/a\nhttps://shop.example/b\n", "page-unsupported", /no markup/],
  ["source.html", '<table><tr><td class="line-number" value="1"></td><td class="line-content">&lt;h1&gt;', "page-unsupported", /source/],
  ["own.xml", '<?xml version="1.0"?><!DOCTYPE r [<!ENTITY co "Leaf">]><r>&co;</r>', "page-unsupported", /entity &co;/],
  ["cut.xml", rss("Weir", "Buses").slice(0, -40), "page-damaged", /cut short/],
  ["cut.json", '{"teas": [{"name": "Sencha"}, {"na', "page-damaged", /cut short/],
  ["pasted.json", '```json\n{"a": 1}\n```', "page-damaged", /not valid JSON/],
  ["cut.mhtml", mhtml("8bit", "<h1>Tea</h1>").split("</h1>")[0], "page-damaged", /cut short/],
  ["deep.xml", `<rss>${"<a>".repeat(1000)}`, "limit-depth", /deep/],
];
for (const [name, content, code, message] of REFUSED) {
  test(`refuses ${name} with ${code}`, () => assert.throws(() => parsePage(bytes(content), { name }), { code, message }));
}

test("a class with any character can be printed as a selector and found again", () => {
  for (let code = 0x21; code < 0x100; code++) {
    const name = `a${String.fromCharCode(code)}b`;
    if (/["&\s]/.test(name)) continue;
    assert.deepEqual(texts(`<!doctype html><p class="${name}">x`, `.${cssName(name)}`), ["x"], `U+${code.toString(16)}`);
  }
});

test("a portable schema leaves out the fields of a feed that ssc-gen, reading it as HTML, would get wrong", async () => {
  const item = (name: string) => `<item><guid>${name}</guid><link>https://news.example/${name}</link></item>`;
  const page = `<?xml version="1.0"?><rss><channel>${item("weir")}${item("colts")}</channel></rss>`;
  const items = ["weir", "colts"].map((name) => ({ guid: name, link: `https://news.example/${name}` }));
  const { fields, diagnostics } = await infer({ examples: [{ page, data: { items } }], portable: true, partial: true });
  assert.deepEqual(
    diagnostics.map(({ code, field }) => [code, field]),
    [["field-not-portable", "items[].link"]],
  );
  assert.ok(fields.some(({ path }) => path === "items[].guid"));
});
