import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parseFields } from "../src/cli/fields.ts";
import { SelbyError } from "../src/diagnostics/diagnostic.ts";

const CASES: [string, string[], unknown][] = [
  ["a value is text, whatever it holds", ["title=a=b:=c[]", "n=12"], { title: "a=b:=c[]", n: "12" }],
  [":= gives a number or null", ["price:=12.5", "note:=null"], { price: 12.5, note: null }],
  ["[] repeats for a list", ["steps[]=Slice", "title=Tart", "steps[]=Warm"], { steps: ["Slice", "Warm"], title: "Tart" }],
  ["a repeated key starts the next record", ["t[].name=A", "t[].price:=1", "t[].name=B"], { t: [{ name: "A", price: 1 }, { name: "B" }] }],
  [
    "a list inside a record stays in that record",
    ["t[].n=A", "t[].g[]=x", "t[].g[]=y", "t[].n=B"],
    { t: [{ n: "A", g: ["x", "y"] }, { n: "B" }] },
  ],
  ["the output may itself be a list", ["[].n=A", "[].n=B"], [{ n: "A" }, { n: "B" }]],
  [
    "dots nest, unless escaped or beside a space",
    ["a.b=1", "a\\.b=2", "No.=3", "Avg. price=4"],
    { a: { b: "1" }, "a.b": "2", "No.": "3", "Avg. price": "4" },
  ],
  [
    "keys may be any words",
    ["Sale Price=1", "цена=2", "og:title=3", "size [cm]=4"],
    { "Sale Price": "1", цена: "2", "og:title": "3", "size [cm]": "4" },
  ],
];
for (const [title, fields, data] of CASES) test(title, () => assert.deepEqual(parseFields(fields), data));

test("a mistake is wrong usage", () => {
  const mistakes = [
    ["title"],
    ["=x"],
    ["a[]b=x"],
    ["a:=1,5"],
    ["a:=1e999"],
    ["a:=[1]"],
    ["a=1", "a=2"],
    ["a=1", "a[]=2"],
    ["a[]=1", "a.b=2"],
    ["a=1", "[]=2"],
  ];
  for (const fields of mistakes) assert.throws(() => parseFields(fields), { code: "usage" }, fields.join(" "));
});

test("a path that is too deep is refused", () =>
  assert.throws(() => parseFields([`${"a.".repeat(10_000)}a=1`]), { code: "limit-nesting" }));

test("any records can be typed, with any keys", () => {
  const key = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom("__proto__", "constructor"));
  const escape = (text: string) => text.replace(/[^a-z]/g, "\\$&");
  const values = fc.array(fc.oneof(fc.string(), fc.integer(), fc.constant(null)), { minLength: 3, maxLength: 3 });
  const property = fc.property(
    key,
    fc.uniqueArray(key, { minLength: 1, maxLength: 3 }),
    fc.array(values, { minLength: 1 }),
    (list, keys, rows) => {
      const records = rows.map((row) => keys.map((name, at) => [name, row[at]] as const));
      const fields = records
        .flat()
        .map(([name, value]) => `${escape(list)}[].${escape(name)}${typeof value === "string" ? "=" : ":="}${value}`);
      assert.deepEqual(parseFields(fields), { [list]: records.map((record) => Object.fromEntries(record)) });
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("any words give data that holds every value, or a coded error", () => {
  const path = fc.string({ unit: fc.constantFrom("a", "b", ".", "[]", "[", "\\", ":", " "), maxLength: 5 });
  const property = fc.property(fc.array(path, { minLength: 1, maxLength: 4 }), (paths) => {
    try {
      assert.equal(JSON.stringify(parseFields(paths.map((name) => `${name}=7`))).split("7").length - 1, paths.length);
    } catch (thrown) {
      if (!(thrown instanceof SelbyError)) throw thrown;
    }
  });
  fc.assert(property, { seed: 2, numRuns: 5000 });
});
