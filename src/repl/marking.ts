import { contains } from "../dom/tree.ts";
import type { Cell } from "../output/terminal.ts";
import { drop, move, narrow, pick, rename, retype, take, widen } from "../workbench/edits.ts";
import { mark, reject } from "../workbench/marking.ts";
import { excerpt } from "../workbench/outline.ts";
import { readsOf, reportOf } from "../workbench/result.ts";
import { accept, suggestionsFor, type Suggestion } from "../workbench/suggestions.ts";
import { fieldsOf, VALUE_TYPES, type Edit, type Field } from "../workbench/work.ts";
import type { Listed } from "./nodes.ts";
import { pathNamed, showField, showFields } from "./report.ts";
import type { Command, Session } from "./session.ts";
import { misuse } from "./words.ts";

/** Makes a change to one field, and shows what it now does. */
async function change(session: Session, name: string, edit: Edit, signal: AbortSignal): Promise<void> {
  await session.bench.apply(edit, signal);
  try {
    await showField(session, name, signal);
  } finally {
    // To the user the step lasts until its report is out.
    if (signal.aborted) session.bench.undo();
  }
}

async function rearrange(session: Session, edit: Edit, signal: AbortSignal): Promise<void> {
  await session.bench.apply(edit, signal);
  showFields(session);
}

function attributeIn(word: string): string {
  if (/^@./.test(word)) return word.slice(1).toLowerCase();
  throw misuse(`${JSON.stringify(word)} is not an attribute`, "Write one as @href. Put a selector or a name that has spaces in quotes.");
}

/** The field that reads a node, or that has it as a mark; of several, one that reads the same attribute, then the last worked on. */
function fieldAt(session: Session, { element, attribute, field }: Listed): string {
  if (field !== undefined) return field;
  const { work, result } = session.bench;
  const readers = fieldsOf(work).filter(({ name, spots }) =>
    [...readsOf(result, pathNamed(session, name), element.page), ...spots.map((spot) => spot.element)].some(
      (read) => read.page === element.page && (contains(read, element) || contains(element, read)),
    ),
  );
  const fit = (reader: Field): number => 2 * Number(reader.attribute === attribute) + Number(reader.name === session.lastField);
  const [best] = readers.sort((a, b) => fit(b) - fit(a));
  if (!best) throw misuse("no field matches this node", "matches NAME lists what a field matches.");
  return best.name;
}

function suggestionRow({ name, list = "", values }: Suggestion): Cell[] {
  const first = values.slice(0, 5).map((value) => value.mark.value);
  return [name, list, values.length, excerpt(first.join(" | "))];
}

export const MARKING: readonly Command[] = [
  {
    name: "mark",
    syntax: "NODE NAME [@ATTRIBUTE]",
    summary: "say that a node holds a field's value; a second mark on the page makes a list",
    examples: ["mark 1 name", "mark 1 link @href", 'mark "ul.teas h3" name[]', "mark '<b class=\"price\">' price"],
    run(session, [word, typed, source], signal) {
      const { element, attribute } = session.node(word!);
      const name = typed!.replace(/\[\]$/, "");
      const marking = { element, name, attribute: source === undefined ? attribute : attributeIn(source), asList: name !== typed };
      return change(session, name, mark(marking), signal);
    },
  },
  {
    name: "reject",
    syntax: "NODE [NAME]",
    summary: "say that a match is wrong, or take a mark back",
    examples: ["reject 3", "reject 1 price"],
    run(session, [word, given], signal) {
      const node = session.node(word!);
      const name = given ?? fieldAt(session, node);
      return change(session, name, reject(name, node.element), signal);
    },
  },
  {
    name: "suggest",
    syntax: "",
    summary: "list the fields that selby finds on the page by itself",
    examples: [],
    async run(session, _, signal) {
      const found = await suggestionsFor(session.page, session.bench.work.pages, signal);
      session.table(found.map(suggestionRow), ["name", "list", "count", "values"]);
      session.say(found.length > 0 ? "accept takes them all, accept NAME... some." : "Nothing stands out on this page.", "dim");
    },
  },
  {
    name: "accept",
    syntax: "[SUGGESTION...]",
    summary: "take suggested fields, or all of them",
    examples: ["accept", "accept title price"],
    async run(session, names, signal) {
      const found = await suggestionsFor(session.page, session.bench.work.pages, signal);
      const unknown = names.find((name) => !found.some((suggestion) => suggestion.name === name));
      if (found.length === 0) throw misuse("nothing is suggested on this page");
      if (unknown !== undefined) throw misuse(`${unknown} is not suggested`, "suggest lists what is.");
      const known = new Set(fieldsOf(session.bench.work).map(({ name }) => name));
      await rearrange(session, accept(found.filter(({ name }) => (names.length > 0 ? names.includes(name) : !known.has(name)))), signal);
    },
  },
];

export const SHAPING: readonly Command[] = [
  {
    name: "pick",
    syntax: "NAME NUMBER",
    summary: "take another of the candidates that why lists",
    examples: ["pick price 2"],
    run(session, [name, number], signal) {
      const choice = reportOf(session.bench.result, pathNamed(session, name!))?.choices[Number(number) - 1];
      if (!choice) throw misuse(`${name} has no candidate ${number}`, `why ${name} lists them.`);
      return change(session, name!, pick(name!, choice.selector), signal);
    },
  },
  {
    name: "type",
    syntax: "NAME TYPE",
    summary: `read a field as ${VALUE_TYPES.join(", ")}`,
    examples: ["type price number"],
    run(session, [name, word], signal) {
      const type = VALUE_TYPES.find((known) => known === word);
      if (!type) throw misuse(`${word} is not a type`, `The types are ${VALUE_TYPES.join(", ")}.`);
      return change(session, name!, retype(name!, type), signal);
    },
  },
  {
    name: "take",
    syntax: "NAME [@ATTRIBUTE]",
    summary: "read an attribute of the marked nodes, or their text again",
    examples: ["take link @href", "take link"],
    run: (session, [name, source], signal) => change(session, name!, take(name!, source && attributeIn(source)), signal),
  },
  {
    name: "part",
    syntax: "NAME TEXT",
    summary: "take only this part of the text of a field's last mark",
    examples: ["part weight 100 g"],
    run: (session, [name, text], signal) => change(session, name!, narrow(name!, text!), signal),
  },
  {
    name: "widen",
    syntax: "NAME",
    summary: "move a field's marks to their parents",
    examples: ["widen price"],
    run: (session, [name], signal) => change(session, name!, widen(name!), signal),
  },
  {
    name: "rename",
    syntax: "NAME NEW",
    summary: "rename a field or a list",
    examples: ["rename items teas"],
    run: (session, [name, to], signal) => rearrange(session, rename(name!, to!), signal),
  },
  {
    name: "move",
    syntax: "NAME DIRECTION",
    summary: "move a field or a list up or down in the output",
    examples: ["move price up"],
    run(session, [name, direction], signal) {
      if (direction !== "up" && direction !== "down") throw misuse(`${direction} is not a direction`, "Say up or down.");
      return rearrange(session, move(name!, direction === "up" ? -1 : 1), signal);
    },
  },
  {
    name: "drop",
    syntax: "NAME",
    summary: "delete a field or a list",
    examples: ["drop price"],
    run: (session, [name], signal) => rearrange(session, drop(name!), signal),
  },
  ...(["undo", "redo"] as const).map((name): Command => ({
    name,
    syntax: "",
    summary: name === "undo" ? "take back the last change" : "make an undone change again",
    examples: [],
    run(session) {
      session.bench[name]();
      showFields(session);
    },
  })),
];
