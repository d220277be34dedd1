import { normalizeSpace } from "../../dom/text.ts";
import { anyOf, wordsFor } from "../../lexicon/index.ts";

const PLACEHOLDERS = [
  String.raw`[-‐‑‒–—―−_.…?·•/ ]*`,
  String.raw`n[./]? ?[ad]\.?|k\. ?a\.?|n\.? ?c\.|tb[acd]\.?|null|nil|undefined|nan`,
  String.raw`no (?:data|info|information|value|record)`,
  String.raw`not (?:yet )?(?:available|applicable|specified|listed|disclosed|stated|given|provided|known|set|rated|recorded|reported)`,
  String.raw`to be (?:announced|confirmed|determined)`,
  anyOf(wordsFor("noValue")),
];
/** A regex that JavaScript and RE2 read alike. It ignores case. */
export const PLACEHOLDER_PATTERN: string = String.raw`^[(\[]?(?:${PLACEHOLDERS.join("|")})[)\]]?$`;
const PLACEHOLDER = new RegExp(PLACEHOLDER_PATTERN, "i");

/** Whether a text only says that there is no value, as a dash or `n/a` does. */
export function isPlaceholder(text: string): boolean {
  return text.length <= 80 && PLACEHOLDER.test(normalizeSpace(text));
}
