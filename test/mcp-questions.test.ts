import assert from "node:assert/strict";
import { test } from "node:test";
import { workspace } from "./support/cli.ts";
import { agent } from "./support/mcp.ts";

test("infer and health ask the same question, and an answer settles it", async (t) => {
  const { dir } = workspace({
    "a.html": "<p class=lead>Fresh</p><p class='price amount'>12 euros</p>",
    "b.html": "<p class=lead>Old</p><p class=price>8 euros</p><p class=amount>9 euros</p>",
  });
  const { call } = await agent(t, dir);
  const examples = [{ page: "a.html", data: { cost: "12 euros" } }];
  const { kdl, fields, questions } = await call("infer", { examples, samples: ["b.html"] });
  assert.ok(fields[0].confidence < 0.9);
  assert.deepEqual(questions[0].options.slice(0, 2), [{ cost: "8 euros" }, { cost: "9 euros" }]);
  assert.deepEqual((await call("health", { kdl, examples, pages: ["b.html"] })).questions[0].options, questions[0].options);

  const answer = { page: questions[0].page, data: questions[0].options[1], complete: true };
  const settled = await call("infer", { examples: [...examples, answer], samples: ["b.html"] });
  assert.equal(settled.questions, undefined);
  assert.deepEqual((await call("run", { kdl: settled.kdl, pages: ["b.html"] })).entries[0].data, { cost: "9 euros" });
});
