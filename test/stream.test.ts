import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { promisify } from "node:util";
import { pathOf, TEAS } from "../scripts/demo/catalogue.ts";
import { demoShop } from "../scripts/demo/shop.ts";
import { CLI, ROOT, workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";

const PYTHON = "/usr/bin/python3";
const folder = workspace({ "s.kdl": 'struct S { title { css "h1"; text }; link { css "a"; attr "href"; resolve-url; fallback #null } }' });

test("each line is answered before the next is sent", async () => {
  const { child, done } = folder.start("run", "s.kdl", "--stream");
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (request: object) => {
    child.stdin.write(`${JSON.stringify(request)}\r\n`);
    return JSON.parse((await answers.next()).value);
  };
  const html = '<meta charset="koi8-r"><h1>Thé 茶</h1><a href="b">more</a>';
  assert.deepEqual(await ask({ html, url: "https://tea.example/a", page: "first" }), {
    page: "first",
    url: "https://tea.example/a",
    data: { title: "Thé 茶", link: "https://tea.example/b" },
  });
  assert.deepEqual(await ask({ html: `<h1>${"茶".repeat(200_000)}</h1>`, url: null }), {
    page: "line 2",
    data: { title: "茶".repeat(200_000), link: null },
  });
  child.stdin.end();
  assert.deepEqual([(await done).code, (await done).stderr], [0, ""]);
});

test("a bad line gets an error entry, and the stream goes on", async () => {
  const lines = ["{oops", "[]", '{"html": 7}', '{"html": "<h1>a", "url": "nowhere"}', "", '{"html": "<p>"}'];
  const sized = [2000, 100_000].map((size) => JSON.stringify({ html: "x".repeat(size) }));
  const input = [...lines, ...sized, '{"html": "<h1>last"}'].join("\n");
  const { code, stdout } = await folder.pipe(input, "run", "s.kdl", "--stream", "--max-page-size", "1k");
  const entries = stdout.trim().split("\n");
  assert.deepEqual(
    [code, ...entries.map((line) => JSON.parse(line)).map(({ error, data }) => error?.code ?? data.title)],
    [1, ...Array(4).fill("entry-invalid"), "field-failed", "limit-page-size", "limit-page-size", "last"],
  );
});

test("flags that have no place in a stream are wrong usage", async () => {
  for (const args of [["s.kdl", "a.html"], ["s.kdl", "--json"], ["s.kdl", "-o", "out"], ["-"]]) {
    assert.equal((await folder.pipe(folder.read("s.kdl"), "run", ...args, "--stream")).code, 2, args.join(" "));
  }
});

const skip = spawnSync(PYTHON, ["-c", "import importlib.util as u; assert u.find_spec('scrapy')"]).status !== 0 && "no python3-scrapy";

test("the manual's Scrapy spider gives the demo shop's table", { skip }, async (t) => {
  const { origin } = await serve(t, demoShop);
  const project = workspace({
    "teas_spider.py": /```python\n([^]*?)```/.exec(readFileSync(join(ROOT, "docs/library.md"), "utf8"))![1],
    "bin/selby": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    "teas.kdl": `struct Tea type=list {
      @split-doc { css-all ".tea" }
      price { css ".price"; text }
      url { css "a"; attr "href"; resolve-url }
    }
    struct Page { teas { nested Tea }; next_page { css "[rel=next]"; attr "href"; resolve-url; fallback #null } }`,
  });
  chmodSync(project.path("bin/selby"), 0o755);
  const env = { ...process.env, PATH: project.path("bin") + delimiter + process.env.PATH, no_proxy: "127.0.0.1" };
  const spider = ["runspider", "teas_spider.py", "-a", `start=${origin}/teas`, "-O", "teas.json", "-s", "TELNETCONSOLE_ENABLED=0"];
  await promisify(execFile)(PYTHON, ["-m", "scrapy", ...spider], { cwd: project.dir, env });
  assert.deepEqual(
    JSON.parse(project.read("teas.json")),
    TEAS.map((tea) => ({ price: `£${tea.price.toFixed(2)}`, url: origin + pathOf(tea) })),
  );
});
