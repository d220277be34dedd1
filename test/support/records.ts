import assert from "node:assert/strict";
import { compile, infer } from "../../src/index.ts";

/** A page whose content is `body`. */
export function pageWith(body) {
  return `<!doctype html><title>A page</title><nav><a href="/">Home</a></nav><main><h1>A page</h1>${body}</main>`;
}

/** Learns a schema from some data on one page, and gives what it reads from that page and from others. */
export async function learnt(data, body, ...others) {
  const { schema, diagnostics } = await infer({ examples: [{ page: pageWith(body), data }] });
  assert.ok(schema, diagnostics[0]?.message);
  const { program } = await compile(schema);
  const results = await Promise.all([body, ...others].map((each) => program.run(pageWith(each))));
  return { schema, outputs: results.map(({ value }) => value) };
}
