import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, workspace } from "./support/cli.ts";

/** Work that 0.1.0 saved, with a part, a type, an attribute, a list of values, and a list inside records. */
function savedWork() {
  const place = workspace();
  cpSync(join(ROOT, "test/released/0.1.0/work"), place.dir, { recursive: true });
  const repl = async (script: string) => JSON.parse((await place.pipe(script, "repl", "--json")).stdout);
  return { ...place, repl, data: JSON.parse(place.read("data.json"))[0].data };
}

test("saved work of version 1 opens with its schema as it is, and keeps every mark when it is saved again", async () => {
  const { read, repl, data } = savedWork();
  const [kdl, [{ work: old }]] = [read("thread.kdl"), JSON.parse(read("thread.examples.json"))];
  const { diagnostics, schema, entries } = await repl("load thread.kdl\nsave\n");
  assert.deepEqual([diagnostics, schema, entries[0].data], [[], kdl, data]);
  const [{ work }] = JSON.parse(read("thread.examples.json"));
  const told = (fields, marks: string) =>
    fields.map((field) => [field.name, field.type, field.attribute, field.chosen, field[marks].map(({ node, part }) => [node, part])]);
  assert.deepEqual(
    told(
      work.keys.flatMap((key) => key.fields ?? key),
      "marks",
    ),
    told(
      old.groups.flatMap(({ fields }) => fields),
      "spots",
    ),
  );
});

test("its marks alone give the same data again", async () => {
  const { path, repl, data } = savedWork();
  rmSync(path("thread.kdl"));
  assert.deepEqual((await repl("load thread.examples.json\n")).entries[0].data, data);
});
