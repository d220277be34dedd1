import { normalizeSpace } from "../../dom/text.ts";

const PLACEHOLDERS = [
  String.raw`[-‐‑‒–—―−_.…?·•/ ]*`,
  String.raw`n[./]? ?[ad]\.?|k\. ?a\.?|n\.? ?c\.|tb[acd]\.?|null|nil|none|undefined|nan|unknown|unspecified|undisclosed|unavailable|empty|missing`,
  String.raw`no (?:data|info|information|value|record)`,
  String.raw`not (?:yet )?(?:available|applicable|specified|listed|disclosed|stated|given|provided|known|set|rated|recorded|reported)`,
  String.raw`to be (?:announced|confirmed|determined)`,
  String.raw`keine angaben?|unbekannt|inconnue?|non (?:communiqué|précisé|renseigné)e?|desconocido|no disponible|sin datos|onbekend`,
];
/** A regex that JavaScript and RE2 read alike. It ignores case. */
export const PLACEHOLDER_PATTERN: string = String.raw`^[(\[]?(?:${PLACEHOLDERS.join("|")})[)\]]?$`;
const PLACEHOLDER = new RegExp(PLACEHOLDER_PATTERN, "i");

/** Whether a text only says that there is no value, as a dash or `n/a` does. */
export function isPlaceholder(text: string): boolean {
  return text.length <= 80 && PLACEHOLDER.test(normalizeSpace(text));
}
