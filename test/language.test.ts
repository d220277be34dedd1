import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { compile } from "../src/index.ts";
import { PREDICATES } from "../src/schema/operations/predicates.ts";
import { OPERATIONS } from "../src/schema/operations/table.ts";
import { isPortableSelector } from "../src/selector/portable.ts";
import { extract, faults, pipeline, programFor } from "./support/schema.ts";

test("css-remove affects its own field only", async () => {
  assert.deepEqual(await extract('struct Page { a { css "h1"; css-remove "b"; text }; b { css "h1"; text } }', "<h1>x<b>y</b>z</h1>"), {
    a: "xz",
    b: "xyz",
  });
});

test("a raw struct reads the page's source, and a piece of markup can be nested", async () => {
  assert.deepEqual(await extract('(raw)struct Id { @split-doc { re-all #"<!--(.*?)-->"# }; id { to-int } }', "<!--1--><!--2-->"), [
    { id: 1 },
    { id: 2 },
  ]);
  const pieces =
    'struct Bold { b { css "b"; text } }\n(list)struct Part { @split-doc { css "p"; raw inner; split "<br>" }; part { nested Bold } }';
  assert.deepEqual(await extract(pieces, "<p><b>1</b><br><b>2</b>"), [{ part: { b: "1" } }, { part: { b: "2" } }]);
});

test("or means or, and a regex keeps its leading space", async () => {
  assert.deepEqual(await pipeline('css-all "li"; text; filter { or { eq "a"; starts "c" } }', "<li>a<li>b<li>cd"), ["a", "cd"]);
  assert.equal(await pipeline('css "p"; text; re " (a.)"', "<p>a1 a2"), "a2");
});

test("numbers are Python's, but none that JSON or a double cannot hold", async () => {
  assert.deepEqual(await pipeline('css-all "li"; text; to-int', "<li>١٢<li>1_000<li>\u00a0-7"), [12, 1000, -7]);
  assert.equal(await pipeline('css "p"; text; to-int; fallback #null', "<p>9007199254740993"), null);
  assert.equal(await pipeline('css "p"; text; to-float; fallback #null', "<p>Infinity"), null);
});

test("a failure in @init escapes the fallback of the field that uses it", async () => {
  await assert.rejects(extract('struct Page { @init { h { css "h1" } }; a { @h; text; fallback #null } }', "<p>"), {
    code: "field-failed",
  });
});

test("a failure names the field, the operation and its line", async () => {
  const program = await programFor(
    '(list)struct Tea {\n@split-doc { css-all "li" }\nprice { text; to-int }\n}\nstruct Page { teas { nested Tea } }',
  );
  await assert.rejects(program.run("<li>1<li>x"), ({ diagnostic }) => {
    assert.deepEqual([diagnostic.field, diagnostic.line, diagnostic.col], ["teas[].price", 3, 15]);
    return /to-int failed/.test(diagnostic.message);
  });
});

test("the checker reports every fault in one pass, each once and with a hint", async () => {
  const source = `define UNUSED="x"
    define LOOP { LOOP }
    struct Page {
      a { css-all "a"; css "b"; text }
      b { css "a" }
      c { css "a"; txet; trim }
      d { css-all "a"; text; split "," }
      e { css "a[" ; text }
      f { css "a"; text; re #"(\\p{L})"# }
      g { xpath "//a["; text }
      h { css "a"; text; fallback ""; upper }
      i { css "a" text }
      j { @gone }
      k { css-all "a"; filter { len-gt 1 }; text }
      l { first-of { try { text }; try { text; to-int } } }
      m { text; LOOP }
      n { css "a"; to-bool; fallback #null }
      "o.p" { text }
      q { text; fmt "no place" }
      r { nested Page }
      @split-doc { css-all "a" }
    }
    (rest)struct Api { }
    (table)struct Facts { @table { css "t" }; @rows { css-all "r" }; @match { text } }`;
  assert.deepEqual(await faults(source), [
    "1 define-unused",
    "2 define-cycle",
    "4 type-mismatch",
    "5 type-mismatch",
    "6 operation-unknown",
    "7 type-mismatch",
    "8 selector-invalid",
    "9 regex-invalid",
    "10 selector-invalid",
    "11 operation-unreachable",
    "12 argument-invalid",
    "13 name-unknown",
    "14 operation-misplaced",
    "15 type-mismatch",
    "17 fallback-type",
    "18 name-invalid",
    "19 argument-invalid",
    "20 name-unknown",
    "21 field-misplaced",
    "23 unsupported",
    "24 struct-incomplete",
  ]);
  const { diagnostics } = await compile(source);
  assert.ok(diagnostics.every(({ hint, col }) => hint && col));
  assert.equal(diagnostics.find(({ line }) => line === 6)!.hint, 'Did you mean "text"?');
});

test("a schema that explodes or nests without end is refused", async () => {
  const doubling = (line: (at: number) => string) => Array.from({ length: 40 }, (_, at) => line(at)).join("\n");
  const sources = [
    `define D0 { trim }\n${doubling((at) => `define D${at + 1} { D${at}; D${at} }`)}\nstruct P { a { text; D40 } }`,
    `define D0="x"\n${doubling((at) => `define D${at + 1}="{{D${at}}}{{D${at}}}"`)}`,
    `struct S0 { a { text } }\n${doubling((at) => `struct S${at + 1} { a { nested S${at} }; b { nested S${at} } }`)}`,
    `struct P { a { ${"not { ".repeat(20_000)}${"} ".repeat(20_000)} } }`,
  ];
  for (const source of sources) {
    assert.deepEqual(
      (await compile(source)).diagnostics.map(({ code }) => code),
      ["limit-schema"],
    );
  }
});

test("a schema reads the same with a byte order mark, CRLF, UTF-16 or Windows-1252", async () => {
  const source = '// café\r\nstruct Page {\r\n  a { css "p"; text; rm-prefix "é" }\r\n}\r\n';
  for (const saved of [
    `\ufeff${source}`,
    Buffer.from(`\ufeff${source}`),
    Buffer.from(`\ufeff${source}`, "utf16le"),
    Buffer.from(source, "latin1"),
  ]) {
    assert.deepEqual((await (await compile(saved)).program!.run("<p>éa")).value, { a: "a" });
  }
});

test("portable names each line that ssc-gen would reject or read differently", async () => {
  const source = `struct Page url="https://a.example/" {
    a shape=url { css "a"; attr "href" }
    b { css "a"; text own }
    c key="C c" { css "a"; text }
    d { css "li:not(:has(a))"; text }
    e { css "a"; text; re " (a)" }
    f { css-all "a"; text; filter { or { eq "a"; eq "b" } } }
    g { css-all "a"; text; unique }
    @guard { frame "a"; content "b" }
    h { css-remove "b"; text }
    i { css-remove "b"; text }
  }`;
  assert.deepEqual(await faults(source), []);
  assert.deepEqual(
    await faults(source, { portable: true }),
    [3, 4, 5, 6, 7, 8, 9, 10].map((line) => `${line} not-portable`),
  );
});

test("knows which selectors all of ssc-gen's backends read alike", () => {
  const portable = [
    ":scope > a",
    ":scope div b",
    "tr:has(> td)",
    "p:has(a.b)",
    ":is(a, b) > i",
    'dt:contains("a of b"):not(:contains("c")) + dd',
    "p:nth-of-type(2)",
    '[a^="b"]',
  ];
  const others = [
    ":scope + tr",
    "p:has(> .c)",
    "p:has([a])",
    "a + b:has(c)",
    ".a:is(.b, .c)",
    ":not(a, b)",
    ":not(a b)",
    ":nth-of-type(2)",
    '[a="v" i]',
    "tbody tr",
    "a[",
  ];
  assert.deepEqual([...portable, ...others].filter(isPortableSelector), portable);
});

const manualFile = new URL("../docs/language.md", import.meta.url);

test("the manual's tables are those of the code (UPDATE_DOCS=1 rewrites them)", () => {
  const cell = (text: string) => text.replaceAll("|", "\\|");
  const rows = (table: typeof OPERATIONS | typeof PREDICATES) =>
    [...table.values()]
      .map((row) => {
        const types = row.takes.map((type) => `\`${type}\``).join(", ") + ("gives" in row ? ` → \`${row.gives}\`` : "");
        return `| \`${cell(row.usage)}\`${row.extension === true ? " **ext**" : ""} | ${types} | ${cell(row.summary)}${"assertOnly" in row ? " Only in `assert`." : ""} |\n`;
      })
      .join("");
  const manual = readFileSync(manualFile, "utf8");
  const current = manual
    .replace(/(?<=\| Operation \| Types \| Meaning \|\n.*\n)(\|.*\n)*/, () => rows(OPERATIONS))
    .replace(/(?<=\| Predicate \| Subject \| Holds when \|\n.*\n)(\|.*\n)*/, () => rows(PREDICATES));
  assert.ok(current.includes(rows(OPERATIONS)) && current.includes(rows(PREDICATES)));
  if (process.env.UPDATE_DOCS) writeFileSync(manualFile, current);
  else assert.equal(manual, current);
});
