import { ranked } from "../common/collections.ts";
import { contains, type Element } from "../dom/tree.ts";
import type { Cell } from "../output/terminal.ts";
import { drop, move, narrow, pick, rename, retype, take, widen } from "../workbench/edits.ts";
import { mark, reject } from "../workbench/by-name.ts";
import { unreject } from "../workbench/marking.ts";
import { listAround } from "../workbench/spots.ts";
import { excerpt } from "../workbench/outline.ts";
import { matchesOf, type Edit } from "../workbench/result.ts";
import { accept, suggestionsFor, type Suggestion } from "../workbench/suggestions.ts";
import { allFields, allKeys, labelOf, requireKey, spotsOn, VALUE_TYPES, type Located, type Spot } from "../workbench/work.ts";
import type { Listed } from "./nodes.ts";
import { showFirstQuestion } from "./questions.ts";
import { showField, showFields } from "./report.ts";
import type { Command, Session } from "./session.ts";
import { misuse } from "./words.ts";

/** Makes a change to the field or the list with a name, and shows what it now does. */
async function change(session: Session, name: string, edit: Edit, signal: AbortSignal): Promise<void> {
  await session.bench.apply(edit, signal);
  try {
    await showField(session, name, signal);
    await showFirstQuestion(session, signal);
  } finally {
    // To the user the step lasts until its report is out.
    if (signal.aborted) session.bench.undo();
  }
}

function idOf(session: Session, name: string): number {
  return session.key(name).key.id;
}

async function rearrange(session: Session, edit: Edit, signal: AbortSignal): Promise<void> {
  await session.bench.apply(edit, signal);
  showFields(session);
}

function attributeIn(word: string): string {
  if (/^@./.test(word)) return word.slice(1).toLowerCase();
  throw misuse(`${JSON.stringify(word)} is not an attribute`, "Write one as @href. Put a selector or a name that has spaces in quotes.");
}

/** The field that reads a node, or that has it as a mark. Of several it is one that reads the same attribute, then the last worked on. */
function keyAt(session: Session, { element, attribute, key: listed }: Listed): Located {
  const { work, result } = session.bench;
  if (listed !== undefined) return requireKey(work, listed);
  const touches = (read: Element): boolean => read.page === element.page && (contains(read, element) || contains(element, read));
  const readers = allFields(work).filter((field) =>
    [...matchesOf(result, field, element.page), ...field.key.marks.map((spot) => spot.element)].some(touches),
  );
  const [best] = ranked(readers, ({ key }) => 2 * Number(key.attribute === attribute) + Number(key.id === session.lastField));
  const list = listAround(session.bench, element);
  if (best) return best;
  if (list) return { key: list };
  throw misuse("no field matches this node", "matches NAME lists what a field matches.");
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
    run(session, [word = "", typed = "", source], signal) {
      const { element, attribute, value } = session.node(word);
      const name = typed.replace(/\[\]$/, "");
      const marking = { element, name, value, attribute: source === undefined ? attribute : attributeIn(source), asList: name !== typed };
      return change(session, name, mark(marking), signal);
    },
  },
  {
    name: "reject",
    syntax: "NODE [NAME]",
    summary: "say that a value or a record is wrong, or take a mark back",
    examples: ["reject 3", "reject 1 price", "reject 1 items"],
    run(session, [word = "", given], signal) {
      const node = session.node(word);
      const { key } = given === undefined ? keyAt(session, node) : session.key(given);
      return change(session, given ?? labelOf(key), reject(key.id, node.element), signal);
    },
  },
  {
    name: "restore",
    syntax: "NODE",
    summary: "take back the rejection of a value or a record",
    examples: ["restore 1"],
    run(session, [word = ""], signal) {
      const { element } = session.node(word);
      const holds = (spot: Spot): boolean => contains(spot.element, element) || contains(element, spot.element);
      const { key } = allKeys(session.bench.work).find((each) => spotsOn(element.page, each.key.rejected).some(holds)) ?? {};
      if (!key) throw misuse("nothing was rejected at this node");
      return change(session, labelOf(key), unreject(key.id, element), signal);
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
      const wanted = found.filter(({ name }) => names.length === 0 || names.includes(name));
      const refusals = await session.bench.applyWhatFits(accept(wanted), signal);
      for (const { diagnostic } of refusals) session.screen.warn({ ...diagnostic, level: "warning" });
      showFields(session);
    },
  },
];

export const SHAPING: readonly Command[] = [
  {
    name: "pick",
    syntax: "NAME NUMBER",
    summary: "take another of the candidates that why lists",
    examples: ["pick price 2"],
    async run(session, [name = "", number], signal) {
      const choice = (await session.bench.explain(idOf(session, name), signal))?.choices[Number(number) - 1];
      if (!choice) throw misuse(`${name} has no candidate ${number}`, `why ${name} lists them.`);
      return change(session, name, pick(idOf(session, name), choice.selector), signal);
    },
  },
  {
    name: "type",
    syntax: "NAME TYPE",
    summary: `read a field as ${VALUE_TYPES.join(", ")}`,
    examples: ["type price number"],
    run(session, [name = "", word], signal) {
      const type = VALUE_TYPES.find((known) => known === word);
      if (!type) throw misuse(`${word} is not a type`, `The types are ${VALUE_TYPES.join(", ")}.`);
      return change(session, name, retype(idOf(session, name), type), signal);
    },
  },
  {
    name: "take",
    syntax: "NAME [@ATTRIBUTE]",
    summary: "read an attribute of the marked nodes, or their text again",
    examples: ["take link @href", "take link"],
    run: (session, [name = "", source], signal) => change(session, name, take(idOf(session, name), source && attributeIn(source)), signal),
  },
  {
    name: "part",
    syntax: "NAME TEXT",
    summary: "take only this part of the text of a field's last mark",
    examples: ["part weight 100 g"],
    run: (session, [name = "", text = ""], signal) => change(session, name, narrow(idOf(session, name), text), signal),
  },
  {
    name: "widen",
    syntax: "NAME",
    summary: "move a field's marks to their parents",
    examples: ["widen price"],
    run: (session, [name = ""], signal) => change(session, name, widen(idOf(session, name)), signal),
  },
  {
    name: "rename",
    syntax: "NAME NEW",
    summary: "rename a field or a list",
    examples: ["rename items teas"],
    run: (session, [name = "", to = ""], signal) => rearrange(session, rename(idOf(session, name), to), signal),
  },
  {
    name: "move",
    syntax: "NAME DIRECTION",
    summary: "move a field or a list up or down in the output",
    examples: ["move price up"],
    run(session, [name = "", direction], signal) {
      if (direction !== "up" && direction !== "down") throw misuse(`${direction} is not a direction`, "Say up or down.");
      return rearrange(session, move(idOf(session, name), direction === "up" ? -1 : 1), signal);
    },
  },
  {
    name: "drop",
    syntax: "NAME",
    summary: "delete a field or a list",
    examples: ["drop price"],
    run: (session, [name = ""], signal) => rearrange(session, drop(idOf(session, name)), signal),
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
