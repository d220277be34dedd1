import { normalizeSpace } from "../dom/text.ts";
import { findDate } from "./dates.ts";
import type { Literal } from "./tree.ts";

export type Shape = "url" | "date" | "number" | "text";

const ADDRESS = /^(?:(?:https?|ftp):\/\/|\/\/|www\.)\S|^(?:mailto|tel|data):\S/i;
const RELATIVE_LINKS = [
  /^\.{0,2}\/(?:\S|$)/,
  /^#[a-z]\S*$/i,
  /^[^\s?]*\?[^\s=]+=/,
  // A file that the web serves; only a path may have a space in it.
  /^(?:\S+\/.*|\S+)\.(?:[xs]?html?|php|aspx?|jsp|cfm|pdf|docx?|xlsx?|txt|zip|mp[34]|jpe?g|png|gif|webp|avif|svg)(?:[?#]\S*)?$/i,
  // Two slashes or a closing one, unlike `and/or`.
  /^[a-z][\w.%-]+\/(?:[\w.%-]+\/\S*)?$/,
];
const LONGEST_LINK = 2000;
/** One number, with at most a currency before it and a unit after it. */
const AMOUNT =
  /^[-+−~≈(]? ?(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3} |(?:Rs|kr|Fr)\.?)? ?[-−]?[.,]?\p{Nd}+(?:[.,'’ ]\p{Nd}+)*(?:[.,]-)? ?(?:[\p{L}\p{Sc}%°²³/]{1,8}\.?)?\)?$/u;

/** Room around a date for a weekday and a time of day. */
const DATE_MARGIN = 28;

/** What a value looks like. A field whose values change their shape is reading something else. */
export function shapeOf(value: Literal): Shape {
  if (typeof value !== "string") return typeof value === "number" ? "number" : "text";
  const text = normalizeSpace(value);
  if (ADDRESS.test(text) || (text.length <= LONGEST_LINK && RELATIVE_LINKS.some((form) => form.test(text)))) return "url";
  const date = text.length <= 2 * DATE_MARGIN && !/^\d+$/.test(text) ? findDate(text) : undefined;
  if (date && text.length - date[0].length <= DATE_MARGIN) return "date";
  return AMOUNT.test(text) ? "number" : "text";
}
