import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../src/index.ts";

test("pageTimeout may be Infinity, and one that is no length of time is a coded error", async () => {
  const { program } = await compile('struct S {\n  title { css "h1"; text }\n}');
  for (const pageTimeout of [Infinity, 1e9]) assert.deepEqual((await program!.run("<h1>Tea", { pageTimeout })).value, { title: "Tea" });
  for (const pageTimeout of [0, -1, NaN]) await assert.rejects(program!.run("<h1>Tea", { pageTimeout }), { code: "usage" });
});
