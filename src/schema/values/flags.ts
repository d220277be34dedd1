import { blockText, normalizeSpace } from "../../dom/text.ts";
import { attribute, descendants, type Element } from "../../dom/tree.ts";

const YES =
  /^(?:yes|y|true|on|ja|oui|s[ií]|sim|tak|да|はい|是|有|included|supported|enabled|[✓✔☑✅√○◯]\ufe0f?)(?![\p{L}\p{N}'’]| \p{Ll})/iu;
const NO =
  /^(?:no|n|false|off|none|nein|non|nee|não|nie|нет|いいえ|否|無|not (?:included|supported)|disabled|[✗✘✕✖×❌☒]\ufe0f?)(?![\p{L}\p{N}'’/]| \p{Ll})|^[-–—]$/iu;
/** A text that says no to being available often holds the words for yes, so these are tried first. */
const UNAVAILABLE =
  /out ?of ?stock|sold ?out|unavailable|discontinued|\b(?:not|no longer|no|0) (?:\w+ )?(?:available|in stock|stock|left)|back in stock|available (?:soon|from|on)|coming soon|pre-?order|back-?order|ausverkauft|vergriffen|nicht (?:mehr )?(?:lieferbar|verfügbar|auf lager|vorrätig)|rupture|épuisé|indispon|no[nt]? dispon|agotado|sin stock|esaurito|esgotado|uitverkocht|niet (?:op voorraad|leverbaar)|niedostępny|нет в наличии|在庫なし|売り?切/iu;
const AVAILABLE =
  /in ?stock|\bavailable\b|add to (?:cart|basket|bag)|low stock|limited (?:stock|availability)|\b(?:\d+|few) left|auf lager|lieferbar|verfügbar|vorrätig|en stock|disponib|disponível|em estoque|op voorraad|leverbaar|dostępny|в наличии|在庫あり/iu;
const YES_ICON = /\b(?:tick|check|checkmark|checked|yes|true|ok|done)\b/;
const NO_ICON = /\b(?:cross|times|xmark|x|close|no|false|minus|dash|cancel|ban|unchecked)\b/;
const MAX_LENGTH = 80;
const MAX_PARTS = 8;

export function isAboutAvailability(text: string): boolean {
  return UNAVAILABLE.test(text) || AVAILABLE.test(text);
}

/** Whether a text says yes or no, in words or by a sign, or says that something can or cannot be had. */
export function answerInText(given: string): boolean | undefined {
  const text = normalizeSpace(given);
  if (text.length > MAX_LENGTH) return undefined;
  if (UNAVAILABLE.test(text) || NO.test(text)) return false;
  return AVAILABLE.test(text) || YES.test(text) ? true : undefined;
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
