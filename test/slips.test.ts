import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, health, infer, repair, select } from "../src/index.ts";
import { workspace } from "./support/cli.ts";

const folder = workspace({
  "a.html": "<h1>Onion tart</h1>",
  "b.html": "<h1>Pea soup</h1>",
  "c.html": "<h1>Flatbread</h1>",
  "e.json": '{"page": "a.html", "data": {"title": "Onion tart"}}',
  "t.kdl": 'struct Page { title { css "h1"; text } }',
});

const SLIPS: [string, string[], string, RegExp][] = [
  ["a value without quotes", ["infer", "a.html", "--field", "title=Onion", "tart"], "usage", /Put quotes/],
  ["a value without --field", ["infer", "a.html", "title=Onion tart"], "file-not-found", /--field/],
  ["examples without --examples", ["infer", "e.json"], "usage", /--examples e\.json/],
  ["a schema without -o", ["infer", "a.html", "--field", "title=Onion tart", "t.kdl"], "usage", /-o t\.kdl/],
  ["a page in the schema's place", ["run", "a.html", "t.kdl"], "kdl-syntax", /schema first/],
  ["an address without its scheme", ["run", "t.kdl", "shop.example/teas"], "file-not-found", /https:/],
];
for (const [title, args, code, hint] of SLIPS) {
  test(`${title} gets a hint that says what to type`, async () => {
    const { diagnostics } = await folder.json(...args);
    assert.equal(diagnostics[0].code, code);
    assert.match(diagnostics[0].hint, hint);
  });
}

test("the pages that a shell makes of an unquoted --sample glob are all samples", async () => {
  const { ok, samples } = await folder.json("infer", "a.html", "--field", "title=Onion tart", "--sample", "a.html", "b.html", "c.html");
  assert.deepEqual([ok, samples], [true, 3]);
});

test("a run in which every page failed counts no fields", async () => {
  assert.match((await folder.selby("run", "t.kdl", "gone.html")).stderr, /1 page, 1 failed\n$/);
});

test("the library refuses arguments of the wrong kind with a usage error", async () => {
  const page = "<h1>Onion tart</h1>";
  const kdl = folder.read("t.kdl");
  const calls = [
    () => select({ pages: [page], text: "Onion" as never }),
    () => infer({ samples: page as never }),
    () => infer({ examples: [{ page: "pages/tart.html", data: { title: "Onion tart" } }] }),
    () => infer({ samples: ["https://shop.example/teas"] }),
    () => compile(undefined as never),
    () => repair(kdl, [page], {} as never),
    async () => (await compile(kdl)).program!.export({ to: "ts" as never }),
    () => health("struct Page {}" as never, [page]),
  ];
  for (const call of calls) await assert.rejects(call, { code: "usage" });
});
