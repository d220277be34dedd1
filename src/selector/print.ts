import { SelectorType, stringify } from "css-what";

function hexEscape(char: string): string {
  return `\\${char.charCodeAt(0).toString(16)} `;
}

/** A tag, class, id or attribute name, escaped where CSS needs it. */
export function cssName(name: string): string {
  if (/^[a-z_][\w-]*$/i.test(name)) return name;
  // css-what prints these characters as they are, but does not read them back. `£` and `©` are among them.
  return stringify([[{ type: SelectorType.Tag, name, namespace: null }]]).replace(/[\x80-\xaf]/g, hexEscape);
}

/** A quoted CSS string. */
export function cssString(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/[\n\r\f]/g, hexEscape)}"`;
}

export function cssAttribute(name: string, operator: "=" | "^=" | "$=" | "*=" | "~=", value: string): string {
  return `[${cssName(name)}${operator}${cssString(value)}]`;
}
