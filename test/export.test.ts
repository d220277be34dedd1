import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { parse } from "kdljs";
import { compile, type ExportOptions } from "../src/index.ts";
import { ROOT, workspace } from "./support/cli.ts";
import { loader, programFor } from "./support/schema.ts";

/** Every conformance case that gives a value. */
const cases = await Promise.all(
  readdirSync(join(ROOT, "test/conformance"))
    .filter((name) => !name.endsWith(".md"))
    .flatMap((name) => {
      const file = (part: string) => join(ROOT, "test/conformance", name, part);
      const { value } = JSON.parse(readFileSync(file("expected.json"), "utf8"));
      const compiled = () => programFor(readFileSync(file("schema.kdl"), "utf8"), { file: file("schema.kdl"), loader });
      return value === undefined ? [] : compiled().then((program) => ({ name, value, program, page: readFileSync(file("page.html")) }));
    }),
);

const SHOP = `
  (list)struct Tea { @split-doc { css-all "li" }; name { text }; grams { text; to-int; fallback #null } }
  (table)struct Facts { @table { css "table" }; @rows { css-all "tr" }; @match { text }; @value { text }; origin { match { eq "a" } } }
  struct Page {
    @guard { frame "nav"; content "li" }
    // Ends a comment: */
    title key="The title" { css "h1"; text }
    teas { nested Tea; fallback {} }
    facts { nested Facts }
  }`;

async function exported(source: string, options: ExportOptions) {
  return (await programFor(source)).export(options);
}

test("real outputs validate against json-schema", async () => {
  for (const { name, value, program } of cases) {
    const { output } = await program.export({ to: "json-schema" });
    assert.ok(new Ajv2020({ allowUnionTypes: true }).validate(JSON.parse(output!), value), name);
  }
});

test("json-schema refuses what the schema cannot give", async () => {
  const fits = new Ajv2020({ allowUnionTypes: true }).compile(JSON.parse((await exported(SHOP, { to: "json-schema" })).output!));
  const good = { "The title": null, teas: [{ name: "a", grams: null }], facts: {} };
  assert.ok(fits(good));
  for (const change of [
    { teas: null },
    { teas: [{ name: null, grams: 1 }] },
    { teas: [{ name: "a", grams: 1.5 }] },
    { teas: [{ name: "a" }] },
    { facts: { origin: null } },
    { more: 1 },
  ]) {
    assert.ok(!fits({ ...good, ...change }), JSON.stringify(change));
  }
});

test("the types compile, take real outputs and refuse others", async () => {
  const { write, dir } = workspace({ "tsconfig.json": '{ "compilerOptions": { "strict": true, "noEmit": true, "types": [] } }' });
  for (const { name, value, program } of cases) {
    const { output } = await program.export({ to: "typescript" });
    write(
      `${name}.ts`,
      `${output}\nexport const value: ${[...output!.matchAll(/^export type (\w+)/gm)].at(-1)![1]} = ${JSON.stringify(value)};\n`,
    );
  }
  write(
    "shop.ts",
    `${(await exported(SHOP, { to: "typescript" })).output}
    export const blank: Page = { "The title": null, teas: [], facts: null };
    // @ts-expect-error
    export const nameless: Tea = [{ name: null, grams: 1 }];`,
  );
  const { status, stdout } = spawnSync(join(ROOT, "node_modules/.bin/tsc"), ["-p", dir], { encoding: "utf8" });
  assert.deepEqual([status, stdout], [0, ""]);
});

test("the json form loads back, without a loader, and gives the same values", async () => {
  for (const { name, value, program, page } of cases) {
    const again = await programFor((await program.export({ to: "json" })).output!);
    assert.deepEqual((await again.run(page)).value, value, name);
  }
  for (const text of ['{"format": "selby-schema", "version": 2, "schema": {}}', "{ broken"]) {
    assert.equal((await compile(text)).diagnostics[0].code, "schema-format");
  }
});

test("scrape-kdl gets its own spelling of selectors and regexes, and any text stays text", async () => {
  const source = String.raw`(list)struct Teas {
    @split-doc { css-all ":is(ul, ol) > li:not(.a, .b)" }
    name { css #":scope > .md\:flex"#; text; re-sub #"(?i)(\w)\s"# #"$\1"#; rm-prefix "\u{200e}\"("; repl "\u{feff}\u{1a}" "\n" }
  }`;
  const { output, diagnostics } = await exported(source, { to: "scrape-kdl", url: "https://a.example/{x}" });
  const [site, teas] = parse(output!).output![0].children;
  assert.equal(site.children[0].properties.url, "https://a.example/{{x}}");
  assert.equal(teas.children[0].values[0], "ul > li:not(.a):not(.b), ol > li:not(.a):not(.b)");
  const [select, , substitute, prefix, replace] = teas.children[1].children;
  assert.equal(select.values[0], 'ul > li:not(.a):not(.b) > [class~="md:flex"], ol > li:not(.a):not(.b) > [class~="md:flex"]');
  assert.deepEqual(
    { ...substitute.properties },
    { flags: "i", pattern: String.raw`([\p{L}\p{N}_])[\t-\r\x1c-\x1f\x85\p{Z}]`, replacement: "$$$1" },
  );
  assert.deepEqual([prefix.properties.pattern, replace.properties.old], [String.raw`^\x{200e}"\(`, "\ufeff\u001a"]);
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    ["export-list-key", "export-scope"],
  );
});

test("selby export names each field that scrape-kdl cannot state, and writes the rest only if asked", async () => {
  const source = `struct Page url="https://a.example/" {
    @guard { frame "nav"; content "h1" }
    title { css { "h1"; "h2" }; text }
    tags { css-all "li"; text }
    isbn { css #"dt:contains("ISBN") + dd"#; text }
    word { css "p"; text; re #"(?<=a)(b)"# }
  }`;
  const { json, read } = workspace({ "s.kdl": source, "out.kdl": "old", "bare.kdl": 'struct Page { a { css "a"; text } }' });
  const refused = await json("export", "s.kdl", "--to", "scrape-kdl", "-o", "out.kdl");
  assert.deepEqual(
    refused.diagnostics.map(({ code, field }: { code: string; field?: string }) => `${code} ${field ?? ""}`),
    ["export-guard-dropped ", "export-first-link title", "export-impossible tags[]", "export-impossible isbn", "export-impossible word"],
  );
  assert.deepEqual([refused.ok, read("out.kdl")], [false, "old"]);
  assert.equal((await json("export", "s.kdl", "--to", "scrape-kdl", "--partial", "-o", "out.kdl")).ok, true);
  assert.deepEqual(read("out.kdl").match(/field "\w+"|select "\w+"/g), ['field "title"', 'select "h1"']);
  assert.equal((await json("export", "bare.kdl", "--to", "scrape-kdl")).error.code, "export-no-url");
});

test("records with :has become skipped rows, but only where a field stands for it exactly", async () => {
  const withField = (ops: string) =>
    exported(`(list)struct Rows { @split-doc { css-all "tr:has(a)" }; name { ${ops}; fallback #null } }`, {
      to: "scrape-kdl",
      url: "https://a.example/",
    });
  assert.match((await withField('css "a"; text; trim')).output!, /on-row-error="skip" \{\s+select "tr"\s+field "name" required=#true/);
  for (const ops of ['css "b"; text', 'css "a"; attr "href"', 'css "a"; text; to-int']) {
    assert.equal((await withField(ops)).output, undefined, ops);
  }
});

test("a float's default keeps its decimal point, which scrape-kdl needs", async () => {
  const source = 'struct Page url="https://a.example/" { price { css "b"; text; to-float; fallback 0.0 } }';
  assert.match((await exported(source, { to: "scrape-kdl" })).output!, /field "price" default=0\.0 type="float"/);
});
