import type { Page } from "../../dom/tree.ts";
import { shapeOf } from "../../schema/shape.ts";
import { op } from "../../schema/tree.ts";
import { languageOf } from "../../schema/values/language.ts";
import { DAY_FORMAT, readMoment, unixMilliseconds, type MomentOptions } from "../../schema/values/moment.ts";
import { feature } from "../../weights/features.ts";
import { dateOrderOn } from "./conventions.ts";
import { evidencePages, reader, withProperties, type ReadContext, type Reader } from "./reader.ts";
import { NAME_WORDS } from "../../lexicon/index.ts";

const ORDERS = ["dmy", "mdy", "ymd"] as const;
const MOMENT = /^(?<day>\d{4}-\d\d-\d\d)?(?:(?<gap>^|(?<=\d)[T ])(?<time>\d\d:\d\d)(?<seconds>:\d\d)?(?<zone>Z|[+-]\d\d:\d\d)?)?$/;

/** The format of `to-date` that writes a value as the user did, if it is an ISO date, a time of day, or both. */
export function momentFormatOf(value: string | number): string | undefined {
  const { day, gap = "", time, seconds, zone } = MOMENT.exec(String(value))?.groups ?? {};
  const offset = zone === undefined || zone === "Z" ? (zone ?? "") : "%z";
  return `${day ? DAY_FORMAT : ""}${time ? `${gap}%H:%M${seconds ? ":%S" : ""}${offset}` : ""}` || undefined;
}

/** Every setting of `to-date` with which a text gives the value. */
export function momentOptions(text: string, value: string, page: Page): MomentOptions[] {
  const [format, language] = [momentFormatOf(value), languageOf(page)];
  if (format === undefined) return [];
  const gives = (options: MomentOptions): boolean => readMoment(text, { ...options, language }) === value;
  if (unixMilliseconds(text) !== undefined) return [{ format, unix: true }].filter(gives);
  const orders = /\d ?[-./] ?\d\d? ?[-./] ?\d\d/.test(text) ? [undefined, ...ORDERS] : [undefined];
  return ([undefined, "end"] as const).flatMap((range) => orders.map((order) => ({ format, range, order }))).filter(gives);
}

/** The steps that turn a text into a date. An order is written only where the example or the site's pages show it. */
export function dateSteps(text: string, value: string, page: Page, context: ReadContext): Reader[] {
  const fitting = momentOptions(text, value, page);
  const isNamedFor = (end: "start" | "end"): boolean => NAME_WORDS.dateRange[end].some((word) => context.vocabulary.isOwnWord(word));
  const settings = [...new Set(fitting.map(({ range }) => range))].map((range) => fitting.filter((each) => each.range === range));
  return settings.flatMap((alike) => {
    const orders = alike.flatMap(({ order }) => order ?? []);
    const usual = dateOrderOn(evidencePages(page, context));
    const fitsUsual = usual !== undefined && (orders.length === 0 || orders.includes(usual));
    const order = orders.length === 1 ? orders[0] : (fitsUsual && usual) || undefined;
    const { format, range, unix } = alike[0] ?? {};
    const features = [
      feature(shapeOf(text) === "url" ? "dateInLink" : "date"),
      ...(order || unix ? [] : [feature("unorderedDate")]),
      ...(unix || settings.length === 1 || (range === "end") === isNamedFor("end") ? [] : [feature("otherRangeEnd")]),
    ];
    // A field that is named for a range's start must not take the only date of "Until 3 May".
    const end = range ?? (!unix && isNamedFor("start") ? "start" : undefined);
    const properties = { order: unix ? undefined : order, format: format === DAY_FORMAT ? undefined : format, range: end, unix };
    return reader(features, withProperties(op("to-date"), properties));
  });
}
