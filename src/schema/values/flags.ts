import { blockText, normalizeSpace } from "../../dom/text.ts";
import { attribute, descendants, type Element } from "../../dom/tree.ts";
import { anyOf, wordsFor } from "../../lexicon/index.ts";
import { lazyRegex } from "./characters.ts";

const WORD_END = String.raw`(?![\p{L}\p{N}'’]| \p{Ll})`;
const YES = String.raw`^(?:${anyOf(wordsFor("yes"))}|[✓✔☑✅√○◯]\ufe0f?)${WORD_END}`;
const NO = String.raw`^(?:${anyOf(wordsFor("no"))}|[✗✘✕✖×❌☒]\ufe0f?)(?!/)${WORD_END}|^[-–—]$`;
const IN_STOCK = anyOf(wordsFor("inStock"));
/** A text that says no to being available often holds the words for yes, so these are tried first. */
const UNAVAILABLE = String.raw`${anyOf(wordsFor("outOfStock"))}|\b(?:not|no longer|no|0) (?:\w+ )?(?:available|${IN_STOCK}|stock|left)|available (?:soon|from|on)`;
const AVAILABLE = String.raw`${IN_STOCK}|\bavailable\b|add to (?:cart|basket|bag)|\b(?:\d+|few) left`;
const YES_ICON = /\b(?:tick|check|checkmark|checked|yes|true|ok|done)\b/;
const NO_ICON = /\b(?:cross|times|xmark|x|close|no|false|minus|dash|cancel|ban|unchecked)\b/;
const MAX_LENGTH = 80;
const MAX_PARTS = 8;

function says(text: string, source: string): boolean {
  return lazyRegex(source).test(text);
}

export function isAboutAvailability(text: string): boolean {
  return says(text, UNAVAILABLE) || says(text, AVAILABLE);
}

/** Whether a text says yes or no, in words or by a sign, or says that something can or cannot be had. */
function answerInText(given: string): boolean | undefined {
  const text = normalizeSpace(given);
  if (text.length > MAX_LENGTH) return undefined;
  if (says(text, UNAVAILABLE) || says(text, NO)) return false;
  return says(text, AVAILABLE) || says(text, YES) ? true : undefined;
}

/** What an icon is called: its classes, and the file or symbol that it shows. */
function answerInNames(icon: Element): boolean | undefined {
  const files = icon.attrs.filter(({ name }) => /^(?:src|href|data-icon)$/.test(name)).map(({ value }) => /[^/#]*$/.exec(value)?.[0]);
  const names = [attribute(icon, "class"), ...files].join(" ").replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, " ");
  const [saysYes, saysNo] = [YES_ICON, NO_ICON].map((words) => words.test(names.toLowerCase()));
  return saysYes === saysNo ? undefined : saysYes;
}

/** Whether an element says yes or no: by its text or, if it has none, by a check box or an icon. */
export function answerIn(element: Element): boolean | undefined {
  if (element.end - element.index > MAX_PARTS) return undefined;
  const text = normalizeSpace(blockText(element));
  if (text !== "") {
    return answerInText(text.replace(/^(check|done|close|clear|cancel)$/, (name) => (/^(?:check|done)$/.test(name) ? "yes" : "no")));
  }
  const parts = [element, ...descendants(element)];
  const box = parts.find((part) => part.tag === "input" && attribute(part, "type") === "checkbox");
  if (box) return attribute(box, "checked") !== undefined;
  const labels = parts.flatMap(({ attrs }) => attrs.filter(({ name }) => /^(?:alt|title|aria-label|aria-checked|content)$/.test(name)));
  const links = parts.flatMap((part) => (part.tag === "link" ? (attribute(part, "href") ?? []) : []));
  const answers = [...[...labels.map(({ value }) => value), ...links].map(answerInText), ...parts.map(answerInNames)];
  return answers.find((answer) => answer !== undefined);
}
