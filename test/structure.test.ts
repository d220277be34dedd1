import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { ROOT } from "./support/cli.ts";

const PURE = [
  "common",
  "diagnostics",
  "dom",
  "selector",
  "lexicon",
  "schema",
  "runtime",
  "weights",
  "page",
  "search",
  "locate",
  "induce",
  "discover",
  "repair",
  "robustness",
  "export",
];
const LAYERS = [
  ...PURE,
  "system",
  "fetch",
  "input",
  "output",
  "extract",
  "library",
  "batch",
  "crawl",
  "workbench",
  "index.ts",
  "repl",
  "studio",
  "mcp",
  "cli",
];

const STAGES = ["features", "candidates", "rank", "decide", "emit"];

const read = (file: string) => readFileSync(join(ROOT, file), "utf8");
const sources = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.replaceAll("\\", "/"))
  .map((file) => ({ file, layer: file.split("/")[0], code: read(`src/${file}`).replace(/^\s*(\/\/|\/?\*).*$/gm, "") }));
const importsOf = (code: string) => [...code.matchAll(/(?:\bfrom |\bimport[ (])"([^"]+)"/g)].map((match) => match[1]);

test("every folder of src is a known layer, and imports only from the layers before it", () => {
  assert.deepEqual(
    sources.filter(({ layer }) => !LAYERS.includes(layer)).map(({ file }) => file),
    [],
  );
  const wrong = sources.flatMap(({ file, layer, code }) =>
    importsOf(code)
      .filter((target) => target.startsWith(".") && LAYERS.indexOf(posix.join(file, "..", target).split("/")[0]) > LAYERS.indexOf(layer))
      .map((target) => `${file} imports ${target}`),
  );
  assert.deepEqual(wrong, []);
});

test("every folder of induce is a known stage, and imports from no later one", () => {
  const stageOf = (file: string) => /^induce\/([^/]+)\//.exec(file)?.[1] ?? "";
  const staged = sources.filter(({ file }) => stageOf(file) !== "");
  assert.deepEqual([...new Set(staged.map(({ file }) => stageOf(file)))].sort(), STAGES.toSorted());
  const wrong = staged.flatMap(({ file, code }) =>
    importsOf(code)
      .filter((target) => STAGES.indexOf(stageOf(posix.join(file, "..", target))) > STAGES.indexOf(stageOf(file)))
      .map((target) => `${file} imports ${target}`),
  );
  assert.deepEqual(wrong, []);
});

test("the layers before system touch no file, clock, network, process or chance", () => {
  const impure =
    /"node:(?!buffer|util|timers)[\w/]+"|\b(process\.\w|Date\.now|new Date\(\)|performance\.now|Math\.random|fetch\(|console\.\w)/;
  const wrong = sources.filter(({ layer, code }) => PURE.includes(layer) && impure.test(code));
  assert.deepEqual(
    wrong.map(({ file, code }) => `${file}: ${impure.exec(code)?.[0]}`),
    [],
  );
});

test("docs/diagnostics.md lists every code in src, and no other", () => {
  const listed = read("docs/diagnostics.md").match(/(?<=^\|[^|\n]* `)[a-z0-9-]+(?=`)/gm) ?? [];
  const all = sources.map(({ code }) => code).join("\n");
  const used = [...all.matchAll(/(?:(?<!console\.)\b(?:SelbyError|error|warning)\(\s*|\bcode: )"([a-z][a-z0-9-]*)"[,\s]/g)].map(
    (match) => match[1],
  );
  assert.deepEqual(
    [...new Set(used)].filter((code) => !listed.includes(code)),
    [],
  );
  assert.deepEqual(
    listed.filter((code) => !all.includes(`"${code}"`)),
    [],
  );
});
