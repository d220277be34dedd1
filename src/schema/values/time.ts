import { anyOf, wordsFor } from "../../lexicon/index.ts";
import { lazyRegex } from "./characters.ts";

/** A time of day, as a page writes it. */
export interface TimeOfDay {
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  /** Minutes ahead of UTC, where the text says so. */
  readonly offset: number | undefined;
}

const HALF_DAY = String.raw`(?<half>[ap])\.? ?m\b\.?`;
const ZONE = String.raw`(?: ?(?<utc>Z\b|UTC|GMT))?(?: ?(?<sign>[-+−])(?<zoneHour>\d\d?)(?::?(?<zoneMinute>\d\d))?(?!\d))?`;
const HALF_DAY_BEFORE = String.raw`(?:(?<eastern>午前|上午|오전|午後|下午|晚上|오후) ?)?`;
const SPELLINGS = [
  String.raw`${HALF_DAY_BEFORE}(?<![\d:.])(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d+)?)?(?![\d:])(?: ?${HALF_DAY})?`,
  String.raw`(?<![\d:.])(?<hour>\d\d?)(?:\.(?<minute>\d\d))? ?${HALF_DAY}`,
  String.raw`(?<![\d:.])(?<hour>\d\d?)(?: ?h ?(?<minute>\d\d)?(?![\d\p{L}])|(?:\.(?<dotted>\d\d))? ?(?:Uhr|uur)\b)`,
  String.raw`${HALF_DAY_BEFORE}(?<!\d)(?<hour>\d\d?) ?[時时시点](?: ?(?<minute>\d\d?) ?[分분]|(?![\d半間간]| \d))`,
  String.raw`(?<=\bklo? |\bkl\. )(?<hour>\d\d?)\.(?<minute>\d\d)`,
];
const TO = ` ?(?:[-–—]|${anyOf(wordsFor("to"))}|until) ?`;
const ZONE_AFTER = new RegExp(`^${ZONE}`);
/** The second time of `7:30-9:30pm`, whose half of the day the first one shares. */
const LATER_TIME = new RegExp(String.raw`^ ?(?:[-–—]|to) ?(?<hour>\d\d?)(?:[:.]\d\d)? ?${HALF_DAY}`, "i");
/** Words for a half of the day that are not read. Beside one, a twelve-hour time would be misread. */
const OTHER_HALF_DAY =
  /(?<!\p{L})(?:[πμ]\.μ\.|[صم]|ÖÖ|ÖS|SA|CH|PG|PTG|da (?:tarde|noite)|de la (?:tarde|noche)|du soir|in the (?:afternoon|evening)|at night|[ap]m(?= ?\d))(?!\p{L})|[凌清][晨]|中午/u;

function offsetIn(after: string, hasSeconds: boolean): number | undefined {
  const { utc, sign, zoneHour, zoneMinute = "0" } = ZONE_AFTER.exec(after)?.groups ?? {};
  // Without seconds or `GMT`, the `-21:00` of `19:30-21:00` is the end of a range.
  if (sign === undefined || (utc === undefined && sign !== "+" && !hasSeconds)) return utc === undefined ? undefined : 0;
  return (sign === "+" ? 1 : -1) * (Number(zoneHour) * 60 + Number(zoneMinute));
}

function halfOfDay({ half, eastern, hour }: Partial<Record<string, string>>, after: string): "a" | "p" | "none" | "unknown" {
  if (eastern !== undefined) return /午前|上午|오전/.test(eastern) ? "a" : "p";
  const later = half === undefined ? LATER_TIME.exec(after)?.groups : undefined;
  if (later && Number(hour) % 12 > Number(later.hour) % 12) return "unknown";
  const letter = (half ?? later?.half)?.toLowerCase();
  return letter === "a" || letter === "p" ? letter : "none";
}

function firstMatch(text: string): RegExpExecArray | undefined {
  const matches = SPELLINGS.map((source) => lazyRegex(source).exec(text)).filter((match) => match !== null);
  return matches.sort((a, b) => a.index - b.index)[0];
}

function timeAt(match: RegExpExecArray, text: string): TimeOfDay | undefined {
  const groups = match.groups ?? {};
  const after = text.slice(match.index + match[0].length);
  const half = halfOfDay(groups, after);
  const [written, minute, second] = [Number(groups.hour), Number(groups.minute ?? groups.dotted ?? 0), Number(groups.second ?? 0)];
  // In `7-9pm` the time that was found is the second one.
  const isLater = /(?:^|[ ,])\d\d?(?:\.\d\d)? ?(?:[-–—]|to) ?$/.test(text.slice(0, match.index));
  if (half === "unknown" || isLater || minute > 59 || second > 59 || written > (half === "none" ? 23 : 12)) return undefined;
  if (half === "none" && written <= 12 && OTHER_HALF_DAY.test(text)) return undefined;
  const hour = half === "none" ? written : (written % 12) + (half === "p" ? 12 : 0);
  return { hour, minute, second, offset: offsetIn(after, groups.second !== undefined) };
}

/** The first time of day in a text or, with `end`, the one that closes its range. */
export function readTime(given: string, end = false): TimeOfDay | undefined {
  const text = given.replace(/\b(?:12(?::00)? )?noon\b/i, "12:00pm");
  const match = firstMatch(text);
  if (!match || !end) return match && timeAt(match, text);
  const rest = lazyRegex(String.raw`^${TO}(\d.*)`).exec(text.slice(match.index + match[0].length))?.[1];
  return rest === undefined ? undefined : readTime(rest);
}
