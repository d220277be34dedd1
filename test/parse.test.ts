import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { parse } from "parse5";
import { parseHtml, parsePage } from "../src/dom/parse.ts";
import { textOf } from "../src/dom/text.ts";
import { ROOT } from "./support/cli.ts";

// Both trees as the same plain data. Serialised HTML would hide namespaces and split text nodes.
const ours = (node) =>
  node.type === "element"
    ? [node.tag, node.namespace, node.attrs, (node.content ?? node).children.map(ours)]
    : [`#${node.type}`, node.data];
const stock = (node) =>
  node.tagName
    ? [node.tagName, node.namespaceURI, node.attrs, (node.content ?? node).childNodes.map(stock)]
    : [node.nodeName, node.value ?? node.data];

function assertSameTree(source: string) {
  const [page, document] = [parseHtml(source), parse(source)];
  const expected = document.childNodes.filter(({ nodeName }) => nodeName !== "#documentType").map(stock);
  assert.equal(JSON.stringify(page.document.children.map(ours)), JSON.stringify(expected));
  assert.equal(page.quirks, String(document.mode) === "quirks");
}

const TAGS = `p b a i div DIV Span table tr td caption colgroup select option pre textarea title script style template svg math mi desc
  foreignObject frameset body html head noscript xmp plaintext br li ul button form x-y é`.split(/\s+/);
const SCRAPS = [
  ..." \n\t\f\r\0<>/=\"'&-!;`".split(""),
  "\r\n",
  "word",
  "two words ",
  "  ",
  "Ü",
  "😀",
  "\ud83d",
  "\ude00",
  "&amp;",
  "&amp",
  "&notit;",
  "&#10;",
  "&#13;",
  "&#0;",
  "&#x1F600;",
  "<!--",
  "-->",
  "--!>",
  "<![CDATA[",
  "]]>",
  "<!DOCTYPE html>",
  "<?x",
  "</",
  "</SCRIPT",
  "&#32;",
  "/>",
  " id=",
  " CLASS",
  ' a="1"',
  " a='2'",
  " xlink:href=x",
];
const scraps = fc.array(fc.constantFrom(...SCRAPS), { maxLength: 4 }).map((parts) => parts.join(""));
const attribute = fc
  .tuple(
    fc.constantFrom(" a", " Href", "\ndata-x", "/b", "c", " x.y", " a ", " aé", " @On:x", " <b", " 1", " __proto__", ' "'),
    fc.constantFrom('"', "'", ""),
    scraps,
  )
  .map(([name, quote, value]) => `${name}=${quote}${value}${quote}`);
const tag = fc.tuple(
  fc.constantFrom("<", "<", "</"),
  fc.constantFrom(...TAGS),
  fc.array(attribute, { maxLength: 3 }),
  fc.constantFrom(">", ">", ">", "/>", " >", ""),
);
const soup = fc
  .array(
    fc.oneof(
      scraps,
      tag.map((parts) => parts.flat().join("")),
    ),
    { maxLength: 30, size: "max" },
  )
  .map((parts) => parts.join(""));

test("builds stock parse5's tree from any tag soup", () => {
  // A NUL leaves its tag or text to the state machine, so each input is tried without them too.
  const property = fc.property(soup, (source) => [source, source.replaceAll("\0", "")].forEach(assertSameTree));
  fc.assert(property, { seed: 5, numRuns: Number(process.env.SELBY_FUZZ_RUNS ?? 4000) });
});

test("builds stock parse5's tree from a page longer than its buffer", () => {
  assertSameTree(
    `<!DOCTYPE html>${'<p class="a &amp; b">one 😀\r\ntwo &lt; three<!-- c - d --><script>if (a<b) "<!-- x"</script>'.repeat(2000)}`,
  );
});

const corpus = process.env.SELBY_CORPUS ?? join(ROOT, "corpus");
test("builds stock parse5's tree from every page of the corpus", () => {
  const files = readdirSync(corpus, { recursive: true, encoding: "utf8" }).filter((file) => /\.html(\.gz)?$/.test(file));
  assert.ok(files.length > 0);
  for (const file of files) {
    const bytes = readFileSync(join(corpus, file));
    assertSameTree((file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString());
  }
});

const bytesOf = (...parts: (string | number[])[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const ENCODED: [string, Uint8Array, string][] = [
  ["undeclared UTF-8", bytesOf("<p>Crème €"), "Crème €"],
  ["undeclared Windows-1252", bytesOf("<p>", [0x80, 0x93, 0xe8]), "€“è"],
  ["UTF-16 with a byte order mark", Buffer.from("\ufeff<meta charset=utf-8><p>цена", "utf16le"), "цена"],
  ["Shift_JIS", bytesOf("<meta charset=shift_jis><p>", [0x92, 0x83]), "茶"],
  ["Windows-1251 that is declared late", bytesOf(`<!--${" ".repeat(5000)}--><meta charset=windows-1251><p>`, [0xf7, 0xe0, 0xe9]), "чай"],
];
for (const [name, bytes, text] of ENCODED) test(`reads ${name}`, () => assert.equal(textOf(parsePage(bytes).document), text));

const times = (count: number, part: (at: number) => string) => Array.from({ length: count }, (_, at) => part(at)).join("");
const REFUSED: [string, string, string][] = [
  ["deep nesting", "<div>".repeat(100_000), "limit-depth"],
  ["formatting tags that every paragraph reopens", `<p>${times(400, (at) => `<b id=${at}>`)}${"<p>x".repeat(1000)}`, "limit-elements"],
  ["attributes that every paragraph copies", `<p><b ${times(2000, (at) => `a${at} `)}>${"<p>x".repeat(2000)}`, "limit-attributes"],
  [
    "an MHTML file with no parts",
    "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\r\n<p class=3Da>",
    "page-damaged",
  ],
  ["an encoding that browsers refuse", "<meta charset=iso-2022-kr>", "page-unsupported"],
];
for (const [name, source, code] of REFUSED) {
  test(`refuses ${name} with ${code}`, () => assert.throws(() => parsePage(Buffer.from(source)), { code }));
}

test("takes a page just inside the depth limit, however many elements it closes", () => {
  assert.equal(parsePage(`${"<b><p></b></p>".repeat(1000)}${"<div>".repeat(510)}`).elements.filter(({ tag }) => tag === "div").length, 510);
});
