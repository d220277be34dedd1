import { locateDate, type DateOptions } from "../dates.ts";
import { plainCharacters } from "./characters.ts";
import { readTime, type TimeOfDay } from "./time.ts";

export interface MomentOptions extends DateOptions {
  /** How to write the result, with `%Y`, `%m`, `%d`, `%H`, `%M`, `%S` and `%z`. One that ends in `Z` is in UTC. */
  readonly format?: string | undefined;
  /** Whether the text is a count of seconds or milliseconds since 1970. */
  readonly unix?: boolean | undefined;
}

export const DAY_FORMAT = "%Y-%m-%d";
/** Where each part stands in the text that `toISOString` gives. */
const PLACES: Readonly<Record<string, readonly [number, number]>> = {
  Y: [0, 4],
  m: [5, 7],
  d: [8, 10],
  H: [11, 13],
  M: [14, 16],
  S: [17, 19],
};
const MIDNIGHT: TimeOfDay = { hour: 0, minute: 0, second: 0, offset: undefined };

export function isDateFormat(format: string): boolean {
  return /%[YmdHMSz]/.test(format) && !/%(?![YmdHMSz])/.test(format);
}

function offsetText(minutes: number): string {
  return `${minutes < 0 ? "-" : "+"}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
}

/** `clock` is the time on the page's clock, as if that were in UTC. */
function written(clock: number, offset: number | undefined, format: string): string | undefined {
  if (offset === undefined && /%z|Z$/.test(format)) return undefined;
  const iso = new Date(clock - (format.endsWith("Z") ? (offset ?? 0) * 60_000 : 0)).toISOString();
  return format.replace(/%(.)/g, (_, letter: string) => (letter === "z" ? offsetText(offset ?? 0) : iso.slice(...(PLACES[letter] ?? []))));
}

/** Nine or ten digits are seconds, and twelve or thirteen are milliseconds: the years from 1973 to 2286. */
export function unixMilliseconds(text: string): number | undefined {
  if (/^\d{9,10}(?:\.\d+)?$/.test(text)) return Math.floor(Number(text) * 1000);
  return /^\d{12,13}$/.test(text) ? Number(text) : undefined;
}

/** The date, the time of day or both that a text states. Nothing if it lacks a part that the format asks for. */
export function readMoment(text: string, options: MomentOptions = {}): string | undefined {
  const { format = DAY_FORMAT, unix, range } = options;
  if (unix) {
    const milliseconds = unixMilliseconds(text.trim());
    return milliseconds === undefined ? undefined : written(milliseconds, 0, format);
  }
  const found = locateDate(text, options);
  if (!found && /%[Ymd]/.test(format)) return undefined;
  const time = /%[HMSz]|Z$/.test(format) ? readTime(found?.rest ?? plainCharacters(text), range === "end" && !found?.spansDays) : MIDNIGHT;
  if (!time) return undefined;
  const start = range === "end" && found && !found.spansDays && time !== MIDNIGHT ? readTime(found.rest) : undefined;
  // `22:00-02:00` ends on the next day.
  const days = Number(start !== undefined && start.hour > time.hour);
  const seconds = ((days * 24 + time.hour) * 60 + time.minute) * 60 + time.second;
  return written(Date.parse(found?.date ?? "1970-01-01") + seconds * 1000, time.offset, format);
}
