import { printable } from "../output/terminal.ts";
import { requireSchema } from "../workbench/result.ts";
import { isInSchema, tablesOf } from "../workbench/views.ts";
import { candidatesOf, showCandidates, showFields, showMatches, showTable } from "./report.ts";
import type { Command } from "./session.ts";
import { misuse } from "./words.ts";

const PREVIEW_ROWS = 10;

export const RESULTS: readonly Command[] = [
  {
    name: "fields",
    syntax: "",
    summary: "list the fields with their selectors, and the pages on which each is empty",
    examples: [],
    run: showFields,
  },
  {
    name: "matches",
    syntax: "NAME",
    summary: "list what a field or a list matches on this page, with numbers for reject",
    examples: ["matches name", "matches items"],
    run: (session, [name = ""]) => showMatches(session, session.key(name)),
  },
  {
    name: "selectors",
    syntax: "NAME",
    summary: "rank absolute, id-anchored and relative selectors for a field's nodes, with XPath",
    examples: ["selectors price"],
    async run(session, [name = ""], signal) {
      for (const candidate of await candidatesOf(session, session.key(name), signal)) {
        showCandidates(session, [candidate]);
        session.say(`${" ".repeat(21)}${candidate.xpath}`, "dim");
      }
    },
  },
  {
    name: "why",
    syntax: "NAME",
    summary: "explain the choice of a selector, beside the other candidates",
    examples: ["why price", "why items"],
    async run(session, [name = ""], signal) {
      const located = session.key(name);
      const { choices = [] } = (await session.bench.explain(located.key.id, signal)) ?? {};
      if (choices.length === 0) return showFields(session);
      choices.forEach((choice, place) => {
        const { selector, cost, reasons } = choice;
        const isUsed = isInSchema(session.bench, located, choice);
        session.say(`${place + 1}  ${selector}  (cost ${cost.toFixed(1)}${isUsed ? ", in the schema" : ""})`, isUsed ? "bold" : undefined);
        for (const reason of reasons) session.say(`     ${reason}`, "dim");
      });
      if (choices.length > 1) session.say(`A lower cost outlives more redesigns. pick ${name} N takes another.`, "dim");
    },
  },
  {
    name: "preview",
    syntax: "[ROWS]",
    summary: `show what the schema extracts from every open page, ${PREVIEW_ROWS} rows of each`,
    examples: ["preview", "preview all"],
    run(session, [rows = String(PREVIEW_ROWS)]) {
      const { result } = session.bench;
      if (!/^([1-9]\d*|all)$/.test(rows)) throw misuse(`${rows} is not a number of rows`, "Give a number, or all.");
      requireSchema(result);
      tablesOf(session.bench).forEach((table, place) => {
        if (place > 0) session.say("");
        showTable(session, table, rows === "all" ? Infinity : Number(rows));
      });
    },
  },
  {
    name: "schema",
    syntax: "",
    summary: "print the KDL schema",
    examples: [],
    run: ({ screen, bench }) => screen.write(requireSchema(bench.result).split("\n").map(printable).join("\n")),
  },
];
