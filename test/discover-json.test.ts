import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, infer } from "../src/index.ts";

/** What the schema that is discovered on one JSON answer gives on another. */
async function discovered(answer: unknown, other: unknown = answer) {
  const { schema, diagnostics } = await infer({ samples: [JSON.stringify(answer)] });
  assert.ok(schema, diagnostics[0]?.message);
  return (await (await compile(schema)).program!.run(JSON.stringify(other))).value;
}

test("a top-level array gives its records, with null for a key that one lacks", async () => {
  const teas = [
    { id: 1, name: "Sencha", inStock: true },
    { id: 2, name: "Bancha", inStock: false, note: "Late harvest" },
  ];
  assert.deepEqual(await discovered(teas), {
    items: [
      { id: 1, name: "Sencha", in_stock: true, note: null },
      { id: 2, name: "Bancha", in_stock: false, note: "Late harvest" },
    ],
  });
});

test("an answer gives its own values and its largest list, however deep that is wrapped", async () => {
  const node = (title: string, amount: number, ...tags: string[]) => ({ node: { __typename: "Tea", title, price: { amount }, tags } });
  const answer = (next: string, ...edges: object[]) => ({ data: { total: 57, next, sorts: [{ by: "name" }], teas: edges } });
  const first = answer("/api?page=2", node("Sencha", 12.5, "green", "new"), node("Bancha", 8, "green"));
  assert.deepEqual(await discovered(first, answer("/api?page=3", node("Assam", 9.25, "black"))), {
    total: 57,
    next: "/api?page=3",
    teas: [{ title: "Assam", price_amount: 9.25, tags: ["black"] }],
  });
});

test("an answer about one thing gives its fields, also where two have the same value", async () => {
  const tea = (name: string, stock: number, sold: number) => ({ name, stock, sold, shop: { name: "Leaf" } });
  assert.deepEqual(await discovered(tea("Sencha", 3, 3), tea("Assam", 5, 0)), { name: "Assam", stock: 5, sold: 0, shop_name: "Leaf" });
});
