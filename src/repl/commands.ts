import { didYouMean } from "../diagnostics/closest.ts";
import type { Cell } from "../output/terminal.ts";
import { FILES, PAGES } from "./filing.ts";
import { LOOKING } from "./looking.ts";
import { MARKING, SHAPING } from "./marking.ts";
import { QUESTIONS } from "./questions.ts";
import { RESULTS } from "./results.ts";
import type { Command, Session } from "./session.ts";
import { misuse, textOf, wordsOf } from "./words.ts";

function usageOf({ name, syntax }: Command): string {
  return `${name} ${syntax}`.trim();
}

const FIRST_STEPS = ["find Sencha", "mark 1 name", "find Bancha", "mark 1 name", "find 12.50", "mark 1 price", "preview", "save teas.kdl"];

const help: Command = {
  name: "help",
  syntax: "[WORD]",
  summary: "list the words, or explain one",
  examples: ["help mark"],
  run(session, [word]) {
    if (word !== undefined) {
      const command = commandNamed(word);
      session.say(usageOf(command), "bold");
      for (const line of [command.summary, ...command.examples.map((example) => `  ${example}`)]) session.say(line);
      return;
    }
    const rowOf = (command: Command): Cell[] => [{ text: usageOf(command), style: "bold" }, command.summary];
    session.table(SECTIONS.flatMap((section) => [...section.map(rowOf), [""]]));
    session.say("A NODE is a number from the last list, a CSS selector or an HTML fragment.");
    session.say(`For example: ${FIRST_STEPS.join("; ")}`, "dim");
  },
};

/** Whoever reads the lines ends the session; the word itself has nothing left to do. */
const QUIT: Command = {
  name: "quit",
  syntax: "",
  summary: "leave; Ctrl-D does too, and Ctrl-C cancels a step",
  examples: [],
  run: () => {},
};

const SECTIONS: readonly (readonly Command[])[] = [
  [...PAGES, ...LOOKING],
  [...MARKING, ...QUESTIONS],
  RESULTS,
  SHAPING,
  [...FILES, help, QUIT],
];
export const COMMANDS: readonly Command[] = SECTIONS.flat();

const SYNONYMS = new Map([
  ["exit", "quit"],
  ["?", "help"],
  ["pages", "page"],
  ["css", "try"],
  ["unmark", "reject"],
  ["delete", "drop"],
]);

function commandNamed(word: string): Command {
  const name = SYNONYMS.get(word.toLowerCase()) ?? word.toLowerCase();
  const command = COMMANDS.find((known) => known.name === name);
  if (command) return command;
  const names = COMMANDS.map((known) => known.name);
  throw misuse(`${JSON.stringify(word)} is not a word of the prompt`, didYouMean(word, names) ?? "help lists them.");
}

/** A command's arguments, as its syntax asks for them. */
function argumentsOf(command: Command, rest: string): string[] {
  const slots = wordsOf(command.syntax);
  const takesRest = /(TEXT|SELECTOR)$/.test(command.syntax);
  const [, head = "", tail = ""] = slots.length === 1 ? ["", "", rest] : (/^("[^"]*"|'[^']*'|\S*)(.*)$/s.exec(rest) ?? []);
  const args = takesRest ? [...wordsOf(head), textOf(tail)].filter(Boolean) : wordsOf(rest);
  const fewest = slots.filter((slot) => !slot.startsWith("[")).length;
  if (args.length >= fewest && (args.length <= slots.length || command.syntax.includes("..."))) return args;
  const quoting = args.length > slots.length && slots.length > 0 ? " Put a selector or a name that has spaces in quotes." : "";
  throw misuse(`write it as: ${usageOf(command)}`, command.examples[0] && `For example: ${command.examples[0]}.${quoting}`);
}

/** Runs one line, and says whether it asks to leave. A mistake is thrown. */
export async function runLine(session: Session, line: string, signal: AbortSignal): Promise<"quit" | undefined> {
  const [, word, rest = ""] = /^([^\s#]\S*)\s*(.*)$/s.exec(line.trim()) ?? [];
  if (word === undefined) return undefined;
  const command = commandNamed(word);
  await command.run(session, argumentsOf(command, rest), signal);
  return command === QUIT ? "quit" : undefined;
}
