import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { workspace } from "./support/cli.ts";
import { agent } from "./support/mcp.ts";

const kdl = 'struct Page { title { css "h1"; text } }';
const examples = [{ page: "a.html", data: { title: "Inside" } }];

/** The server gets `work` and `more`. `work-not` starts like one of them, and is outside. */
function folders() {
  const space = workspace({
    "work/a.html": "<h1>Inside</h1>",
    "more/b.html": "<h1>Also inside</h1>",
    "work-not/private.html": "<h1>Private</h1>",
    "work-not/private.warc": "",
    "work-not/private.kdl": kdl,
    "work-not/deep/examples.json": JSON.stringify({ page: "../../work/a.html", data: { title: "Inside" } }),
  });
  const links = {
    door: "../work-not",
    deep: "../work-not/deep",
    up: "..",
    "link.htm": "../work-not/private.html",
    "link.warc": "../work-not/private.warc",
    "link.kdl": "../work-not/private.kdl",
    "dangling.kdl": "../work-not/new.kdl",
    nowhere: "../work-not/new",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, space.path(`work/${name}`));
  return space;
}

test("no page, schema or examples are read outside the folders", async (t) => {
  const { dir, path, write } = folders();
  write("work/session.json", "{}");
  execFileSync("mkfifo", [path("work/pipe.html")]);
  const session = ["--session-file", "work/session.json", "--session-origin", "http://127.0.0.1"];
  const { refusal } = await agent(t, dir, "work", "--root", "more", ...session);
  const pages = [
    "../work-not/private.html",
    path("work-not/private.html"),
    "../work-not/absent.html",
    "../work-not",
    "..",
    "../*/*.html",
    "*/../../work-not/*",
    "door",
    "door/*.html",
    "door/private.html",
    "deep/../private.html",
    "absent/../door/private.html",
    "link.htm",
    "link.warc",
    "link.h*",
    "-",
    "pipe.html",
    "session.json",
  ];
  for (const page of pages) {
    assert.equal(await refusal("outline", { page }), "path-outside", page);
    assert.equal(await refusal("run", { kdl, pages: [page] }), "path-outside", page);
    assert.equal(await refusal("infer", { examples, samples: [page] }), "path-outside", page);
  }
  for (const schema of ["../work-not/private.kdl", "link.kdl", "link.kdl:Page", "-", "-:Page"]) {
    assert.equal(await refusal("check", { schema }), "path-outside", schema);
    assert.equal(await refusal("infer", { examples, into: schema }), "path-outside", schema);
  }
  for (const file of ["deep/examples.json", "-"]) assert.equal(await refusal("infer", { examples: file }), "path-outside", file);
  for (const page of ["../work-not/private.html", "..\\work-not\\private.html", "link.htm"]) {
    write("work/examples.json", JSON.stringify({ page, data: { title: "Private" } }));
    for (const name of ["health", "repair"]) {
      assert.equal(await refusal(name, { kdl, pages: ["a.html"], examples: "examples.json" }), "path-outside", page);
    }
  }
});

test("folders and globs reach every folder of the server, and tell no name outside", async (t) => {
  const { dir, path } = folders();
  const { call, send } = await agent(t, dir, "work", "more");
  for (const page of ["../more", "../more/*.html", path("more/*.html")]) {
    assert.deepEqual(
      (await call("run", { kdl, pages: [page] })).entries.map(({ data }: { data: object }) => data),
      [{ title: "Also inside" }],
      page,
    );
  }
  for (const page of ["**/*.html", "*/*.html", "{door,up}/**", "{..,x}/work-not/*", "{../work-not,x}/*"]) {
    assert.doesNotMatch((await send("run", { kdl, pages: [page], maxItems: 200 })).text, /private/i, page);
  }
});

test("imports stay inside the folders, whatever --import-root says", async (t) => {
  const { dir, write } = folders();
  write("more/part.kdl", kdl);
  const { call } = await agent(t, dir, "work", "more", "--import-root", ".");
  assert.equal((await call("check", { kdl: 'import "../more/part.kdl"' })).ok, true);
  for (const file of ["../work-not/private.kdl", "link.kdl", "door/private.kdl"]) {
    write("work/main.kdl", `import "${file}"`);
    for (const input of [{ schema: "main.kdl" }, { kdl: `import "${file}"` }]) {
      assert.equal((await call("check", input)).diagnostics[0].code, "path-outside", file);
    }
  }
});

test("nothing is written outside the folders", async (t) => {
  const { dir, path, read } = folders();
  const { refusal } = await agent(t, dir, "work");
  const outside = () => readdirSync(path("work-not"), { recursive: true });
  const before = outside();
  const saving = (output: string) => refusal("infer", { examples, output, overwrite: true });
  for (const output of ["../work-not/x.kdl", "door/x.kdl", "door/sub/x.kdl", "absent/../door/x.kdl", "deep/../x.kdl", "link.kdl"]) {
    assert.equal(await saving(output), "path-outside", output);
  }
  assert.equal(await saving("dangling.kdl"), "output-exists");
  assert.equal(await saving("nowhere/sub/x.kdl"), "file-unwritable");
  assert.equal(await saving("-"), "usage");
  assert.equal(await refusal("run", { kdl, pages: ["a.html"], output: "door/x.json" }), "path-outside");
  assert.deepEqual([outside(), read("work-not/private.kdl")], [before, kdl]);
});

test("only a schema is ever replaced, and only on request", async (t) => {
  const kept = { "a.html": "<h1>Inside</h1>", "settings.kdl": 'theme "dark"\n', "data.json": "[1]", "old.kdl": kdl };
  const { dir, path, read } = workspace(kept);
  symlinkSync("a.html", path("page.kdl"));
  const { call, refusal } = await agent(t, dir);
  assert.equal(await refusal("infer", { examples, output: "a.html", overwrite: true }), "usage");
  for (const output of ["settings.kdl", "page.kdl"]) {
    assert.equal(await refusal("infer", { examples, output, overwrite: true }), "output-exists");
  }
  assert.equal(await refusal("infer", { examples, output: "old.kdl" }), "output-exists");
  assert.equal(await refusal("run", { kdl, pages: ["a.html"], output: "data.json" }), "output-exists");
  assert.deepEqual(Object.keys(kept).map(read), Object.values(kept));
  const learnt = await call("infer", { examples, output: "old.kdl", overwrite: true });
  assert.equal(read("old.kdl"), learnt.kdl);
});
