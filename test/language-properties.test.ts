import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import fc from "fast-check";
import { parse as parseWithKdljs } from "kdljs";
import { SelbyError } from "../src/index.ts";
import { parsePage } from "../src/dom/parse.ts";
import { programOf } from "../src/runtime/program.ts";
import { jsonValues } from "../src/dom/embedded/json.ts";
import { fieldNames, keyOf } from "../src/schema/keys.ts";
import { loadSchema } from "../src/schema/load.ts";
import { PREDICATES } from "../src/schema/operations/predicates.ts";
import { OPERATIONS } from "../src/schema/operations/table.ts";
import { printSchema } from "../src/schema/print.ts";
import { compileRegex, escapeRegex, substitution } from "../src/schema/regex.ts";
import { op, type Op, type Schema } from "../src/schema/tree.ts";

const runs = (numRuns: number) => ({ seed: 7, numRuns: numRuns * Number(process.env.FUZZ ?? 1) });
const AWKWARD = [
  '"',
  '""',
  "#",
  '"#',
  "\\",
  "\n",
  "\r",
  " ",
  "{",
  "}",
  ";",
  "//",
  "/*",
  "/-",
  "\u001a",
  "\u200e",
  "\ufeff",
  "\u2028",
  "\u0085",
  "null",
  "-1",
  "é",
  "😀",
  "__proto__",
];
const text = fc.oneof(fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 5 }), fc.string({ unit: "binary", maxLength: 5 }));
const plain = (value: unknown) => JSON.parse(JSON.stringify(value, (key, inner) => (key === "span" ? undefined : inner)));

test("printing and then parsing gives the same tree, and kdljs reads the text too", async () => {
  const literal = fc.oneof(text, fc.integer(), fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.boolean(), fc.constant(null));
  const props = fc.dictionary(text, literal, { minKeys: 1, maxKeys: 2 });
  const name = fc.oneof(fc.constantFrom("css", "nested", "repl", "first-of", "text"), text);
  const { ops } = fc.letrec<{ ops: Op[] }>((tie) => ({
    ops: fc.array(
      fc.oneof(
        { maxDepth: 2 },
        fc.record({ name, args: fc.array(literal, { maxLength: 2 }), props }, { requiredKeys: ["name", "args"] }),
        fc.constant({ name: "fallback", args: [0], decimal: true as const }),
        fc.record({ name, args: fc.constant([]), children: tie("ops") }),
      ),
      { maxLength: 4 },
    ),
  }));
  const field = fc.record({ name, ops, props, comment: fc.constantFrom("a", "one\n\n  two // {") }, { requiredKeys: ["name", "ops"] });
  const struct = fc.record({ name: text, kind: fc.constantFrom("item", "list", "table"), fields: fc.array(field, { maxLength: 3 }) });
  const schema = fc.record({
    doc: text,
    defines: fc.array(fc.record({ name: text, value: fc.oneof(literal, ops) }), { maxLength: 2 }),
    structs: fc.array(struct, { maxLength: 2 }),
  });
  await fc.assert(
    fc.asyncProperty(schema, async (tree) => {
      const printed = printSchema(tree);
      assert.deepEqual(plain((await loadSchema(printed)).schema), plain(tree));
      assert.deepEqual(parseWithKdljs(printed).errors, []);
    }),
    runs(200),
  );
});

test("any keys get field names that check and give those keys", () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.oneof(text, fc.constantFrom("a_b", "a-b", "aB", "a__b", "A B", "a1", "a_1", "field", "цена", "_"))),
      (keys) => {
        const fields = fieldNames(keys).map(({ name, key }) => ({ name, ops: [op("text")], ...(key !== undefined && { props: { key } }) }));
        assert.deepEqual(programOf({ defines: [], structs: [{ name: "Page", kind: "item", fields }] }).diagnostics, []);
        assert.deepEqual(fields.map(keyOf), keys);
      },
    ),
    runs(200),
  );
});

test("the checker never throws, and what it accepts runs or fails with a code", () => {
  const args = fc.array(fc.constantFrom("li", "(a)", "A", "{{}}", "own", "(", "", 0, -1, null), { maxLength: 2 });
  const predicates = fc.array(fc.record({ name: fc.constantFrom(...PREDICATES.keys()), args }), { maxLength: 2 });
  const { step } = fc.letrec<{ step: Op }>((tie) => ({
    step: fc.oneof(
      { maxDepth: 2 },
      { weight: 3, arbitrary: fc.record({ name: fc.constantFrom(...OPERATIONS.keys(), "@x", "A"), args }) },
      fc.record({ name: fc.constantFrom("filter", "assert", "match", "css", "repl"), args: fc.constant([]), children: predicates }),
      fc
        .array(tie("step"), { maxLength: 2 })
        .map((children) => ({ name: "first-of", args: [], children: [{ name: "try", args: [], children }] })),
    ),
  }));
  const start = fc.constantFrom([], [op("text")], [op("css-all", "li")], [op("css-all", "li"), op("text")]);
  const ops = fc.tuple(start, fc.array(step, { maxLength: 2 })).map((parts) => parts.flat());
  const name = fc.oneof(
    { weight: 6, arbitrary: fc.constant("a") },
    fc.constantFrom("@split-doc", "@init", "@guard", "@check", "@value", "@doc", "@pre-validate"),
  );
  const kind = fc.oneof({ weight: 6, arbitrary: fc.constant("item" as const) }, fc.constantFrom("list", "flat", "table", "dict", "raw"));
  const page = parsePage('<ul><li>a</li><li>{"li": [1]}</li></ul>');
  let accepted = 0;
  fc.assert(
    fc.property(kind, fc.array(fc.record({ name, ops }), { minLength: 1, maxLength: 2 }), (main, fields) => {
      const schema: Schema = {
        defines: [],
        structs: [
          { name: "A", kind: "item", fields: [] },
          { name: "B", kind: main, fields },
        ],
      };
      programOf(schema, { portable: true });
      const { program } = programOf(schema);
      accepted += Number(program !== undefined);
      try {
        const value = program?.run(page, { trace: () => {} }).value ?? null;
        assert.deepEqual(JSON.parse(JSON.stringify(value)), value);
      } catch (cause) {
        if (!(cause instanceof SelbyError)) throw cause;
      }
    }),
    runs(2000),
  );
  assert.ok(accepted > 50);
});

test("an escaped text is a regex for just that text, with no bare space at an end", () => {
  fc.assert(
    fc.property(text, (value) => {
      const source = escapeRegex(value);
      assert.equal(compileRegex(source).first.exec(value)?.[0], value);
      assert.equal(source, source.trim());
    }),
    runs(300),
  );
});

test("a JSON literal is found whole in a script", () => {
  fc.assert(
    fc.property(fc.dictionary(text, fc.oneof(text, fc.integer(), fc.array(fc.dictionary(text, text)))), (value) => {
      const json = JSON.stringify(value);
      assert.deepEqual(
        jsonValues(`if (a) { f(); window.x = ${json}; }`).map((found) => JSON.stringify(found)),
        [json],
      );
    }),
    runs(200),
  );
});

const PYTHON = `
import json, re, sys, warnings
warnings.simplefilter("ignore")
def run(pattern, text):
    try: found = re.search(pattern, text)
    except Exception: return "invalid"
    return found and [found.group(0), *found.groups()]
print(json.dumps([run(*case) for case in json.loads(sys.stdin.buffer.read())]))`;
const hasPython = spawnSync("python3", ["-c", "import sys; assert (3, 11) <= sys.version_info < (3, 14)"]).status === 0;

test("regexes are accepted and match as Python's do", { skip: !hasPython && "needs Python 3.11 to 3.13" }, () => {
  const piece = fc.constantFrom(
    ...String.raw`a b A é 1 . ^ $ \A \Z \b \B \d \D \w \W \s \S \n \x41 \101 \- \p \ * + ? *? ++ {2} {,2} {1,} { } | (a|b) (\w+) (?:a.) (?P<n>b) (?<n>b) (?=a) (?!a)
      (?<=a) (?<!\w) (?<=a+) (?>a+) (?i:a) (?-i:a) (?s:.) (?#c) .* .+? (.+) [ab] [^a] [\W1] [^\S\n] [^\W\d] []a] [a-] [b-a] [\d-a] [ ] ) #`.split(
      /\s+/,
    ),
    " ",
  );
  const pattern = fc
    .tuple(fc.constantFrom("", "", "(?i)", "(?m)", "(?s)", "(?x)", "(?a)", "(?ai)"), fc.array(piece, { maxLength: 4 }))
    .map((parts) => parts.flat().join(""));
  const subject = fc.string({ unit: fc.constantFrom(...Array.from("aabAéÉ1١ _-\n\r\u00a0\u001c\ufeff\u2028{}")), maxLength: 6 });
  const cases = fc.sample(fc.tuple(pattern, subject), runs(1500));
  const expected = JSON.parse(
    spawnSync("python3", ["-c", PYTHON], { input: JSON.stringify(cases), encoding: "utf8", maxBuffer: 2 ** 28 }).stdout,
  );
  const differences = cases.flatMap(([source, value], at) => {
    let got;
    try {
      const { first, places } = compileRegex(source);
      const match = first.exec(value);
      got = match && places.map((place) => match[place] ?? null);
    } catch (cause) {
      if (!(cause instanceof SelbyError)) throw cause;
      got = "invalid";
    }
    return JSON.stringify(got) === JSON.stringify(expected[at]) ? [] : [JSON.stringify({ source, value, got, expected: expected[at] })];
  });
  assert.deepEqual(differences.slice(0, 10), []);
});

test("a replacement's groups are Python's, also beside an atomic group or a digit", () => {
  assert.equal(substitution(compileRegex(String.raw`(?>x+)(?P<n>a)(b)?\1`), String.raw`\g<n>0\2$1\n`)("xxaa"), "a0$1\n");
});
