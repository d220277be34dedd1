import { readdirSync } from "node:fs";
import { namesOf, VALUE_TYPES } from "../workbench/work.ts";
import { COMMANDS } from "./commands.ts";
import type { Session } from "./session.ts";
import { quoted, wordsOf } from "./words.ts";

function filesNear(typed: string): string[] {
  const folder = typed.replace(/[^/\\]*$/, "");
  try {
    const entries = readdirSync(folder || ".", { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
    return entries.map((entry) => folder + entry.name + (entry.isDirectory() ? "/" : ""));
  } catch {
    return [];
  }
}

function wordsFor(slot: string | undefined, session: Session, typed: string): readonly string[] {
  switch (slot?.replace(/[[\].]/g, "")) {
    case "WORD":
      return COMMANDS.map(({ name }) => name);
    case "NAME":
      return namesOf(session.bench.work);
    case "TYPE":
      return VALUE_TYPES;
    case "DIRECTION":
      return ["up", "down"];
    case "@ATTRIBUTE":
      return [...new Set(session.listed.flatMap(({ element }) => element.attrs.map(({ name }) => `@${name}`)))];
    case "PAGE":
    case "FILE":
      return filesNear(typed);
    default:
      return [];
  }
}

/** What Tab offers, in readline's terms: the words that fit, and the start that they replace. */
export function complete(session: Session, line: string): [string[], string] {
  const typed = /"[^"]*$|\S*$/.exec(line.split('"').length % 2 === 0 ? line : line.replaceAll('"', "'"))![0];
  const [word, ...args] = wordsOf(line.slice(0, line.length - typed.length));
  const slots = wordsOf(COMMANDS.find(({ name }) => name === word)?.syntax ?? "");
  const slot = word === undefined ? "WORD" : (slots[args.length] ?? slots.findLast((last) => last.includes("...")));
  const start = typed.replace(/^"/, "");
  const fitting = wordsFor(slot, session, start).filter((candidate) => candidate.startsWith(start));
  return [fitting.map((candidate) => quoted(candidate) + (fitting.length === 1 && !candidate.endsWith("/") ? " " : "")), typed];
}
