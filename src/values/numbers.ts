import { memo } from "../dom/memo.ts";
import { attribute, type Page } from "../dom/tree.ts";
import { op, type Op } from "../schema/tree.ts";

/** A regex for the ways a page may spell a number's size, under either decimal mark and with any grouping. */
export function numberPattern(value: number): string {
  const [whole = "", fraction] = Math.abs(value).toLocaleString("en", { useGrouping: false, maximumFractionDigits: 20 }).split(".");
  const digits = Array.from(whole).join("[.,' ]?");
  return fraction === undefined ? `${digits}(?:[.,]0+)?` : `${digits}[.,]${fraction}0*`;
}

/**
 * The first number of a text, or a failure when it is not spelt by this convention: a null is better than
 * 1.299 for `1.299,00` or 1.2 for `1.2k`. It needs no lookaround, so that it can be exported.
 */
function firstNumber(decimal: "." | ","): readonly Op[] {
  const groups = decimal === "." ? String.raw`(?:(?:,\d\d)*[,'’ ]\d{3})*(?:\.\d+)?` : String.raw`(?:[.'’ ]\d{3})*(?:,\d+)?`;
  return [
    op("re", String.raw`^\D*?([-−]?[$€£]?\d+${groups})(?:$|[^\d.,kKM]|[kKM]\w|[.,]\D|[.,]$)`),
    op("re-sub", `[^\\d${decimal}−-]`, ""),
    op("repl", "−", "-"),
    ...(decimal === "," ? [op("repl", ",", ".")] : []),
    op("to-float"),
  ];
}

/** By the name of the define that a schema gives them. */
export const NUMBER_READINGS = { NUMBER: firstNumber("."), "DECIMAL-COMMA-NUMBER": firstNumber(",") } as const;

/** The reading that the page's language suggests, for when the examples fit both. */
export const usualNumberReading: (page: Page) => readonly Op[] = memo((page) => {
  const [language = "en"] = /^[a-z]{2,3}(?:-[a-z]{2})?$/i.exec(attribute(page.elements[0]!, "lang") ?? "") ?? [];
  return (1.5).toLocaleString([language, "en"]).includes(",") ? NUMBER_READINGS["DECIMAL-COMMA-NUMBER"] : NUMBER_READINGS.NUMBER;
});
