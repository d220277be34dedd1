import { memo } from "../dom/memo.ts";
import { attribute, type Page } from "../dom/tree.ts";
import { block, op, type Op } from "../schema/tree.ts";
import { straighten } from "../dom/fold.ts";
import { cutsAt } from "./parts.ts";
import { joined, reader, type ReadContext, type Reader } from "./reader.ts";
import { feature } from "../weights/features.ts";

/** A regex for the ways a page may spell a number's size, under either decimal mark and with any grouping. */
export function numberPattern(value: number): string {
  const [whole = "", fraction] = Math.abs(value).toLocaleString("en", { useGrouping: false, maximumFractionDigits: 20 }).split(".");
  const digits = Array.from(whole).join("[.,' ]?");
  return fraction === undefined ? `${digits}(?:[.,]0+)?` : `${digits}[.,]${fraction}0*`;
}

/**
 * The one number in a text. It fails on a second number and on another convention: a null is better than 1 for
 * `1 hour 10 minutes` or `1½`, 1.299 for `1.299,00`, or 1.2 for `1.2k`. It needs no lookaround, so that it can be exported.
 */
function onlyNumber(decimal: "." | ","): readonly Op[] {
  const groups = decimal === "." ? String.raw`(?:(?:,\d\d)*[,'’ ]\d{3})*(?:\.\d+)?` : String.raw`(?:[.'’ ]\d{3})*(?:,\d+)?`;
  return [
    op("re", String.raw`^\D*?([-−]?[$€£]?\d+${groups})(?:$|[^\dkKM¼-¾]|[kKM]\w)[^\d¼-¾]*$`),
    op("re-sub", `[^\\d${decimal}−-]`, ""),
    op("repl", "−", "-"),
    ...(decimal === "," ? [op("repl", ",", ".")] : []),
    op("to-float"),
  ];
}

/** By the name of the define that a schema gives them. */
export const NUMBER_READINGS = { NUMBER: onlyNumber("."), "DECIMAL-COMMA-NUMBER": onlyNumber(",") } as const;

/** The reading that the page's language suggests, for when the examples fit both. */
export const usualNumberReading: (page: Page) => readonly Op[] = memo((page) => {
  const [language = "en"] = /^[a-z]{2,3}(?:-[a-z]{2})?$/i.exec(attribute(page.elements[0]!, "lang") ?? "") ?? [];
  return (1.5).toLocaleString([language, "en"]).includes(",") ? NUMBER_READINGS["DECIMAL-COMMA-NUMBER"] : NUMBER_READINGS.NUMBER;
});

/** Units that a page swaps for a larger one as the amount grows, each with its spellings. */
const UNITS = [
  "min",
  "sec",
  ..."h(?:ours?|rs?)? days? weeks? months? years? mg g(?:rams?)? kg oz lbs? ml cl l mm cm m km kb mb gb tb"
    .split(" ")
    .map((unit) => `${unit}\\b`),
];

/** A regex for the unit that follows a number in a text, if it is such a one. */
export function unitOf(text: string): string | undefined {
  return UNITS.find((pattern) => new RegExp(`\\d ?${pattern}`, "i").test(text));
}

/** 45 minutes and 1 hour must not become 45 and 1. */
function sameUnit(text: string, { vocabulary }: ReadContext): Op[] {
  const unit = unitOf(text);
  // A unit that is a field of its own may vary.
  return unit === undefined || vocabulary.repeatsValue(/\d ?(\p{L}+)/u.exec(text)?.[1] ?? "")
    ? []
    : [block("assert", op("re", `(?i)\\d ?${unit}`))];
}

export const ANY_UNIT = reader([feature("anyUnit")]);
const MAX_CUTS = 4;

/** The steps that may turn a text into a number. `isLoose` says that the text is no place for a value, as a class is not. */
export function numberSteps(text: string, value: number, page: Page, isLoose: boolean, context: ReadContext): Reader[] {
  const readings = Object.values(NUMBER_READINGS).map((ops) =>
    reader(ops === usualNumberReading(page) ? [] : [feature("unusualConvention")], ...ops),
  );
  const spelt = new RegExp(`${value < 0 ? "[-−][$€£]?" : ""}${numberPattern(value)}`, "g");
  const places = [...straighten(text).matchAll(spelt)].map(({ index, 0: found }) => [index, index + found.length] as const);
  const hasOthers = (text.match(/\d+(?:[.,'’ ]\d{3}\b|[.,]\d+)*/g)?.length ?? 0) > 1;
  const letters = text.replace(/\P{L}/gu, "").length;
  const alone = reader([isLoose ? feature("numberInAttribute") : feature("numberInText", Math.min(1, letters / 48))]);
  const unit = sameUnit(text, context);
  const unitless = unit.length > 0 ? [joined(alone, ANY_UNIT)] : [];
  const first = reader([feature("firstNumber", /^\P{L}*\d/u.test(text) ? 1 : 2)], op("re", String.raw`^(\D*\d(?:[\d.,]*\d)?)`));
  const placed = hasOthers || isLoose || text.includes("-") ? cutsAt(text, places, context).slice(0, MAX_CUTS) : [];
  return [...(hasOthers ? [first] : [joined(alone, reader([], ...unit)), ...unitless]), ...placed].flatMap((cut) =>
    readings.map((reading) => joined(cut, reading)),
  );
}
