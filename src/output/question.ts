import { counted } from "../common/words.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";
import { printable } from "./terminal.ts";
const MAX_SHOWN = 3;
const MAX_LENGTH = 70;

function quoted(value: Json | undefined): string {
  if (value === null || value === undefined) return "nothing";
  const text = JSON.stringify(isRecord(value) ? (Object.values(value).find((inner) => inner !== null) ?? null) : value);
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
}

function some(texts: readonly string[]): string {
  const more = texts.length - MAX_SHOWN;
  return texts.slice(0, MAX_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Those of one list's items that the other lacks. */
function lacking(items: readonly Json[], others: readonly Json[]): string[] {
  const known = new Set(others.map((item) => JSON.stringify(item)));
  return items.filter((item) => !known.has(JSON.stringify(item))).map(quoted);
}

/** Each value of `option` that differs from the one at the same place in `current`. */
function changedValues(option: Json | undefined, current: Json | undefined, place: string): string[] {
  if (isList(option) && isList(current) && option.length === current.length) {
    return option.flatMap((item, at) => changedValues(item, current[at], `item ${at + 1}`));
  }
  if (isRecord(option) && isRecord(current)) {
    return Object.keys(option).flatMap((key) => changedValues(option[key], current[key], place ? `${key} of ${place}` : key));
  }
  return JSON.stringify(option) === JSON.stringify(current) ? [] : [`${place} is ${quoted(option)}, not ${quoted(current)}`];
}

function described(value: Json): string {
  if (!isList(value)) return isRecord(value) ? some(Object.entries(value).map(([key, inner]) => `${key} ${quoted(inner)}`)) : quoted(value);
  return value.length === 0 ? "nothing" : `${counted(value.length, "item")}: ${some(value.map(quoted))}`;
}

function difference(option: Json, current: Json): string {
  if (isRecord(option)) return some(changedValues(option, current, ""));
  if (!isList(option) || !isList(current) || option.length === 0) return described(option);
  const [added, dropped] = [lacking(option, current), lacking(current, option)];
  const changed = option.length === current.length ? changedValues(option, current, "") : undefined;
  // Where items only moved, it says more to name those that came and went.
  const hasMoved = changed !== undefined && !option.some(isRecord) && changed.length > added.length;
  if (changed && !hasMoved) return `the same, but ${some(changed)}`;
  if (dropped.length === current.length) return described(option);
  const changes = [...(added.length > 0 ? [`with ${some(added)}`] : []), ...(dropped.length > 0 ? [`without ${some(dropped)}`] : [])];
  return [counted(option.length, "item"), ...changes].join(", ");
}

/** A question's options in words: the first as it is, and each other by where it differs from the first. */
export function describeOptions(options: readonly Json[]): string[] {
  const [current = null, ...others] = options.map((data) => (isRecord(data) ? (Object.values(data)[0] ?? null) : data));
  return [described(current), ...others.map((option) => difference(option, current))].map(printable);
}

/** For standard error: which questions are open, and how to answer them. */
export function listQuestions(questions: readonly { field: string; page: string; reason: string }[], advice: string): string {
  if (questions.length === 0) return "";
  const lines = questions.map(({ field, page, reason }) => `  ${printable(`${field} on ${page}`)}: ${reason}\n`);
  return `${questions.length === 1 ? "1 question is" : `${questions.length} questions are`} open. ${advice}\n${lines.join("")}`;
}
