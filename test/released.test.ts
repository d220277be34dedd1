import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { indexOf } from "./support/batch.ts";
import { ROOT, workspace } from "./support/cli.ts";

const RELEASED = join(ROOT, "test/released/0.1.0");

function copyOf(folder: string) {
  const place = workspace();
  cpSync(join(RELEASED, folder), place.dir, { recursive: true });
  return place;
}

/** Warnings are left out: their words may improve. */
function dataIn(lines: string) {
  const entries = lines.trimEnd().split("\n");
  return entries.map((line) => JSON.parse(line)).map(({ page, data, error }) => ({ page, data, error }));
}

for (const name of readdirSync(join(RELEASED, "cases"))) {
  test(`the 0.1.0 schema of ${name} gives the same data`, async () => {
    const place = copyOf(`cases/${name}`);
    const { stdout, stderr } = await place.selby("run", "schema.kdl", "pages");
    assert.notEqual(stdout, "", stderr);
    assert.deepEqual(dataIn(stdout), dataIn(place.read("data.jsonl")));
  });
}

test("every 0.1.0 schema passes check, and the portable one passes check --portable", async () => {
  const place = copyOf("cases");
  assert.equal((await place.json("check", ".")).error, undefined);
  assert.equal((await place.json("check", "--portable", "tea-shop/portable.kdl")).error, undefined);
});

test("a portable schema, a JSON export and a schema saved from marks give the same data", async () => {
  const place = copyOf("cases/tea-shop");
  for (const [schema, data] of [
    ["portable.kdl", "portable.jsonl"],
    ["schema.json", "data.jsonl"],
    ["marked.kdl", "marked.jsonl"],
  ]) {
    assert.deepEqual(dataIn((await place.selby("run", schema, "pages")).stdout), dataIn(place.read(data)), schema);
  }
});

test("examples, saved work and output from 0.1.0 still serve as examples of their schemas", async () => {
  const place = copyOf("cases/tea-shop");
  for (const [schema, examples] of [
    ["schema.kdl", "examples.json"],
    ["schema.kdl", "data.jsonl"],
    ["marked.kdl", "marked.examples.json"],
  ]) {
    assert.equal((await place.json("health", schema, "--examples", examples)).error, undefined, examples);
  }
});

test("saved work from 0.1.0 opens with its marks, and can be saved again", async () => {
  const place = copyOf("cases/tea-shop");
  const { error, entries } = JSON.parse((await place.pipe("load marked.kdl\nsave\n", "repl", "--json")).stdout);
  const before = dataIn(place.read("marked.jsonl"));
  assert.equal(error, undefined);
  assert.deepEqual(
    entries.map(({ data }) => data),
    ["pages/green.html", "pages/black.html"].map((name) => before.find(({ page }) => page === name)!.data),
  );
  assert.deepEqual(dataIn((await place.selby("run", "marked.kdl", "pages")).stdout), before);
});

function assertAsReleased(place: ReturnType<typeof copyOf>) {
  const released = copyOf("batch");
  for (const { schema, data } of indexOf(released).groups) {
    assert.equal(place.read(`out/${schema}`), released.read(`out/${schema}`));
    assert.deepEqual(dataIn(place.read(`out/${data}`)), dataIn(released.read(`out/${data}`)));
  }
}

test("a batch folder from 0.1.0 is taken up with the same groups, and its schemas give the same data", async () => {
  const place = copyOf("batch");
  const before = indexOf(place);
  for (const { schema, data, pages } of before.groups) {
    assert.deepEqual(dataIn((await place.selby("run", `out/${schema}`, ...pages)).stdout), dataIn(place.read(`out/${data}`)));
  }
  assert.equal((await place.json("batch", "teas", "recipes", "-o", "out")).error, undefined);
  assert.deepEqual(indexOf(place).groups, before.groups);
  assertAsReleased(place);
});

test("the schemas of a 0.1.0 batch, kept without the rest of its folder, find their templates", async () => {
  const place = copyOf("batch");
  for (const name of ["data", "index.json", "report.html", ".selby"]) rmSync(place.path(`out/${name}`), { recursive: true });
  assert.equal((await place.json("batch", "teas", "recipes", "-o", "out")).error, undefined);
  assertAsReleased(place);
});
