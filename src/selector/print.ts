import { SelectorType, stringify } from "css-what";

/** A tag, class, id or attribute name, escaped where CSS needs it. */
export function cssName(name: string): string {
  return /^[a-z_][\w-]*$/i.test(name) ? name : stringify([[{ type: SelectorType.Tag, name, namespace: null }]]);
}

/** A quoted CSS string. */
export function cssString(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/[\n\r\f]/g, (end) => `\\${end.charCodeAt(0).toString(16)} `)}"`;
}

export function cssAttribute(name: string, operator: "=" | "^=" | "$=" | "*=" | "~=", value: string): string {
  return `[${cssName(name)}${operator}${cssString(value)}]`;
}
