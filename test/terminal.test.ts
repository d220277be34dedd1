import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import stringWidth from "string-width";
import { error } from "../src/diagnostics/diagnostic.ts";
import { renderDiagnostic, renderTable, terminalOf } from "../src/output/terminal.ts";

const pipe = terminalOf({});

test("a table lines up wide characters and numbers", () => {
  assert.equal(
    renderTable(
      pipe,
      ["tea", "price"],
      [
        ["煎茶", 12],
        ["Assam", 8],
      ],
    ),
    "tea    price\n煎茶      12\nAssam      8\n",
  );
});

test("a table fits the terminal, whatever its cells hold", () => {
  const cell = fc.string({ unit: fc.constantFrom("a", "茶", "😀", "e\u0301", "\x1b[2J", "\n", " "), maxLength: 60, size: "max" });
  const property = fc.property(fc.array(fc.tuple(cell, cell, cell)), fc.integer({ min: 20, max: 120 }), (rows, width) => {
    const table = renderTable({ width, colour: false }, ["a", "b", "c"], rows);
    assert.equal(table.split("\n").length, rows.length + 2);
    assert.ok(!table.includes("\x1b") && table.split("\n").every((line) => stringWidth(line) <= width));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a diagnostic shows its place, its line and its hint, and no control character", () => {
  const diagnostic = error("json-invalid", "bad \x1b]0;title\x07", { file: "e.json", line: 12, col: 4, hint: "Mend it." });
  const expected =
    "e.json:12:4: error[json-invalid]: bad \\u001b]0;title\\u0007\n  12 | 茶\\u202e x\n     |          ^\n  hint: Mend it.\n";
  assert.equal(renderDiagnostic(pipe, diagnostic, "茶\u202e\tx"), expected);
});
