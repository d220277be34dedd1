import { normalizeSpace } from "../dom/text.ts";
import { findDate } from "./dates.ts";
import type { Literal } from "./tree.ts";

export type Shape = "url" | "date" | "number" | "text";

const ADDRESS = /^(?:(?:https?|ftp):\/\/|\/\/|www\.)\S|^(?:mailto|tel|data):\S/i;
/** Starts like a path, has a query, ends in a web file's extension, or has several lower-case segments. */
const RELATIVE_LINK = /^(?:\.{0,2}\/|[?#][a-z])\S*$|^[^\s?]*\?[^\s=]+=\S*$|^\S+\.(?:[xs]?html?|php|aspx?|jsp|pdf|jpe?g|png|gif|webp|avif|svg)(?:[?#]\S*)?$|^[a-z][\w.%-]+\/(?:[\w.%-]+\/[^\s]*)?$/;
/** One number, with at most a currency before it and a unit after it. */
const AMOUNT = /^[-+−~≈(]? ?(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3} |(?:Rs|kr|Fr)\.?)? ?[-−]?[.,]?\p{Nd}+(?:[.,'’ ]\p{Nd}+)*(?:[.,]-)? ?(?:[\p{L}\p{Sc}%°²³/]{1,8}\.?)?\)?$/u;

/** Room around a date for a weekday and a time of day. */
const DATE_MARGIN = 28;

/** What a value looks like. A field whose values change their shape is reading something else. */
export function shapeOf(value: Literal): Shape {
  if (typeof value !== "string") return typeof value === "number" ? "number" : "text";
  const text = normalizeSpace(value);
  if (ADDRESS.test(text) || RELATIVE_LINK.test(text)) return "url";
  const date = text.length <= 2 * DATE_MARGIN && !/^\d+$/.test(text) ? findDate(text) : undefined;
  if (date && text.length - date[0].length <= DATE_MARGIN) return "date";
  return AMOUNT.test(text) ? "number" : "text";
}
