import { member } from "../common/json.ts";
import type { Example } from "../induce/types.ts";
import type { Question } from "../library/questions.ts";
import { describeOptions } from "../output/question.ts";
import { paint, printable, type Terminal } from "../output/terminal.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";

/** Shows a text on the terminal, and gives the line that is typed after it; nothing at the end of input. */
export type Prompt = (text: string) => Promise<string | undefined>;

/** The `data` of the answer; or `skip` this question; or `stop` asking. */
export type Reply = { readonly data: Json } | "skip" | "stop";

/** The key that a question is about, and the values of its options. */
function subjectOf({ options }: Question): { key: string | undefined; values: Json[] } {
  const [first] = options;
  const [key] = isRecord(first) ? Object.keys(first) : [];
  return { key, values: options.map((data) => (key !== undefined && isRecord(data) ? (data[key] ?? null) : data)) };
}

function render(terminal: Terminal, question: Question, canType: boolean): string {
  const lines = describeOptions(question.options).map((text, at) => `  ${at + 1}  ${text}${at === 0 ? "  (what selby reads now)" : ""}`);
  return [
    "",
    paint(terminal, "bold", printable(`What is ${question.field} on ${question.page}?`)),
    question.reason,
    ...lines,
    `  n  none of these${canType ? ": type it" : ""}`,
    "  s  skip this question",
    "  q  stop asking",
    "> ",
  ].join("\n");
}

async function typedValue(prompt: Prompt, isNumber: boolean): Promise<Json | undefined> {
  const text = (await prompt(isNumber ? "The number, as in 1234.5: " : "The value, as the page shows it: "))?.trim();
  if (!text) return undefined;
  if (!isNumber) return text;
  return Number.isFinite(Number(text)) ? Number(text) : typedValue(prompt, isNumber);
}

async function typedItems(prompt: Prompt, isNumber: boolean): Promise<Json[] | undefined> {
  const items: Json[] = [];
  for (
    let text = await prompt("Type every item, one on a line, then an empty line.\n1: ");
    text?.trim();
    text = await prompt(`${items.length + 1}: `)
  ) {
    items.push(isNumber && Number.isFinite(Number(text)) ? Number(text) : text.trim());
  }
  return items.length > 0 ? items : undefined;
}

/** Puts one question to the user. `examples` say whether the field holds numbers. */
export async function ask(question: Question, examples: readonly Example[], terminal: Terminal, prompt: Prompt): Promise<Reply> {
  const { key, values } = subjectOf(question);
  const shown = [
    ...values,
    ...examples.map(({ data }) => (key !== undefined && isRecord(data as Json) ? member(data as Json, key) : (data as Json))),
  ].flat();
  const canType = !shown.some(isRecord);
  const isNumber = shown.some((value) => typeof value === "number");
  for (let text = render(terminal, question, canType); ; text = `Type a number from 1 to ${values.length}, or n, s or q.\n> `) {
    const choice = (await prompt(text))?.trim().toLowerCase() ?? "q";
    const option = /^\d$/.test(choice) ? question.options[Number(choice) - 1] : undefined;
    if (option !== undefined) return { data: option };
    if (choice === "q") return "stop";
    if (choice === "s" || (choice === "n" && !canType)) return "skip";
    if (choice !== "n") continue;
    const value = await (isList(values[0]) ? typedItems : typedValue)(prompt, isNumber);
    return value === undefined ? "skip" : { data: key === undefined ? value : { [key]: value } };
  }
}
