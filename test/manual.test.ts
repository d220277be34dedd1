/*
 * Runs what the manual shows. Each page's blocks run in order, in a fresh copy of corpus/tea-shop with a teas.kdl learnt from its examples.
 * The README's run in corpus/recipe-page, and a command that names corpus/ runs in the folder above it.
 * The demo shop runs on a free port, which stands in for 8700.
 *
 * - An `sh` block must succeed.
 * - In a `console` block each `$` command must succeed, unless it ends in `# exits with N`. The lines after it, if any, are its
 *   standard output, or its standard error when there is none. `…` stands for any text.
 * - A `js` block must succeed, and print its unindented `//` lines.
 * - A `kdl` block must pass `selby check`. With an `html` and a `json` block after it, it must give the one from the other.
 */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, posix } from "node:path";
import { after, before, describe, test } from "node:test";
import { demoShop } from "../scripts/demo/shop.ts";
import { COMMANDS } from "../src/cli/commands/index.ts";
import { CLI, ROOT, workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { extract, programFor } from "./support/schema.ts";

const FENCE = /^```(\w*)\n([^]*?)^```$/gm;
/** Installs, servers that run until they are stopped, and a page that the corpus does not have. */
const CANNOT_RUN = /^npm |--redis|selby mcp|selby infer teas\.html/m;

const shop = await serve({ after }, demoShop);
const read = (file: string) => readFileSync(join(ROOT, file), "utf8").replaceAll("http://127.0.0.1:8700", shop.origin);
const docs = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
const FILES = ["README.md", "CHANGELOG.md", "corpus/README.md", ...docs.map((name) => `docs/${name}`)];
const blocksOf = (file: string) => Array.from(read(file).matchAll(FENCE), ([, language, code]) => ({ language, code }));
const proseOf = (file: string) => read(file).replaceAll(FENCE, "");
const flagsIn = (text: string): string[] => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];
const flagsOf = ({ options }: (typeof COMMANDS)[number]) => ["--json", ...options.map(({ long }) => long!)];

function execute(program: string, args: string[], cwd: string) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const env = { ...process.env, NODE: process.execPath, CLI, FORCE_COLOR: undefined };
    execFile(program, args, { cwd, env }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    ).stdin!.end();
  });
}

let teasKdl: string;
before(async () => {
  teasKdl = (await workspace().json("infer", "--examples", join(ROOT, "corpus/tea-shop/examples.json"))).schema;
});

/** A clone as a reader of this page has it, with selby installed. */
function reader(file: string) {
  const clone = workspace({ "corpus/tea-shop/teas.kdl": teasKdl, "node_modules/.keep": "" });
  for (const name of ["tea-shop", "recipe-page"]) {
    cpSync(join(ROOT, "corpus", name), clone.path(`corpus/${name}`), { recursive: true, force: false });
  }
  symlinkSync(ROOT, clone.path("node_modules/selby"));
  const folder = clone.path(file === "README.md" ? "corpus/recipe-page" : "corpus/tea-shop");

  async function shell(script: string, shown = "") {
    const cwd = script.includes("corpus/") ? clone.dir : folder;
    const { code, stdout, stderr } = await execute("sh", ["-ec", `selby() { "$NODE" "$CLI" "$@"; }\n${script}`], cwd);
    assert.equal(code, Number(/# exits with (\d+)$/.exec(script)?.[1] ?? 0), `${script}\n${stderr}`);
    if (shown) assertShows(stdout || stderr, shown);
  }
  async function node(program: string, ...args: string[]) {
    clone.write("example.mjs", program);
    const { code, stdout, stderr } = await execute(process.execPath, [clone.path("example.mjs"), ...args], folder);
    assert.equal(code, 0, stderr);
    return stdout;
  }
  return { shell, node };
}

function assertShows(printed: string, shown: string) {
  const parts = shown.split("…");
  const pattern = parts.map((part) => part.replaceAll(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("[^]*");
  assert.match(printed.replaceAll("\r", ""), new RegExp(`^${pattern}$`));
}

/** The commands of a block, each with what it is shown to print. */
function stepsOf({ language, code }: { language: string; code: string }) {
  if (language === "sh") return /^selby /m.test(code) ? [{ script: code, shown: "" }] : [];
  if (language !== "console") return [];
  return Array.from(code.matchAll(/^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm), ([, script, shown]) => ({ script, shown }));
}

describe("the manual's examples", { concurrency: 2 }, () => {
  for (const file of FILES) {
    const blocks = blocksOf(file);
    const steps = blocks.flatMap(stepsOf).filter(({ script }) => !CANNOT_RUN.test(script));
    const programs = blocks.filter(({ language }) => language === "js");

    if (steps.length > 0) {
      test(`${file}: the commands work, and print what is shown`, async () => {
        const { shell } = reader(file);
        for (const { script, shown } of steps) await shell(script, shown);
      });
    }
    if (programs.length > 0) {
      test(`${file}: the programs work, and print what is shown`, async () => {
        const { node } = reader(file);
        for (const { code } of programs) assert.equal(await node(code), (code.match(/(?<=^\/\/ ).*\n/gm) ?? []).join(""));
      });
    }
  }

  test("every schema passes selby check", async () => {
    const schemas = FILES.flatMap((file) =>
      blocksOf(file)
        .filter(({ language, code }) => language === "kdl" && !code.startsWith("extractor "))
        .map(({ code }, at) => [`${file}-${at + 1}.kdl`, code]),
    );
    assert.deepEqual(await workspace(Object.fromEntries(schemas)).json("check", "."), { ok: true, diagnostics: [] });
  });

  test("the language's examples give what is shown", async () => {
    const examples = [
      ...(read("docs/language.md") + read("docs/embedded.md") + read("docs/values.md")).matchAll(
        /```kdl\n([^`]*)```\s*```html\n([^`]*)```\s*```json\n([^`]*)```/g,
      ),
    ];
    assert.ok(examples.length >= 3);
    for (const [, source, html, json] of examples) assert.deepEqual(await extract(source, html), JSON.parse(json));
  });

  test("the scrape-kdl example is what export writes", async () => {
    const [source, expected] = blocksOf("docs/export.md").filter(({ language }) => language === "kdl");
    assert.equal((await (await programFor(source.code)).export({ to: "scrape-kdl" })).output, expected.code);
  });
});

test("every relative link leads to a file, and to a heading if it names one", () => {
  const anchorsOf = (file: string) =>
    Array.from(proseOf(file).matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = FILES.flatMap((file) =>
    [...proseOf(file).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? posix.join(file, "..", path) : file;
        return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${file}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test("the README links to every page", () => {
  assert.deepEqual(
    docs.filter((name) => !read("README.md").includes(`(docs/${name})`)),
    [],
  );
});

test("every source file that the manual names exists", () => {
  const named = FILES.flatMap((file) => proseOf(file).match(/(?<=`)(?:src|test|bench)\/[\w./-]*(?=`)/g) ?? []);
  assert.deepEqual(
    named.filter((path) => !existsSync(join(ROOT, path))),
    [],
  );
});

test("docs/commands.md has a section for every command, with each of its flags", () => {
  const sections = proseOf("docs/commands.md").split(/^## /m);
  const section = (title: string) => sections.find((text) => text.startsWith(`${title}\n`)) ?? assert.fail(`no section ${title}`);
  const shared = section("Every command") + section("Shared options");
  const missing = COMMANDS.flatMap((command) => {
    const described = flagsIn(shared + section(`\`${command.name}\``));
    return flagsOf(command).flatMap((flag) => (described.includes(flag) ? [] : `${command.name} ${flag}`));
  });
  assert.deepEqual(missing, []);
});

test("the manual gives no command a flag that it lacks, also where it cannot be run", () => {
  const manual = FILES.map(read).join("\n");
  const unknown = COMMANDS.flatMap((command) =>
    (manual.match(new RegExp(`(?<=\`|^(?:\\$ )?)selby ${command.name} [^\`\\n]*`, "gm")) ?? []).filter((line) =>
      flagsIn(line).some((flag) => !flagsOf(command).includes(flag)),
    ),
  );
  assert.deepEqual(unknown, []);
});
