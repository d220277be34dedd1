import { InvalidArgumentError, Option } from "commander";
import { formatBytes, LIMITS } from "../system/limits.ts";

const UNITS: Readonly<Record<string, number>> = { "": 1, k: 1024, m: 1024 ** 2 };
const LARGEST_PAGE = 2 * LIMITS.pageBytes;
const DAY = 86_400;

function size(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)\s*(?:([km])i?)?b?$/.exec(text.toLowerCase()) ?? [];
  const bytes = Math.floor(Number(amount) * UNITS[unit]!);
  if (bytes >= 1 && bytes <= LARGEST_PAGE) return bytes;
  throw new InvalidArgumentError(`Give a size such as 50000, 500k or 2M, up to ${formatBytes(LARGEST_PAGE)}.`);
}

export function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= DAY) return Number(text);
  throw new InvalidArgumentError(`Give a number of seconds, above 0 and up to ${DAY}.`);
}

export function address(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Give a full URL, such as https://shop.example/teas.");
}

export function origin(text: string): string {
  return new URL(address(text)).origin;
}

/** A parser for an option that takes a whole number. */
export function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ""}.`);
  };
}

/** An option that may be given several times. Its value is a list, or `undefined`. */
export function repeated(flags: string, description: string, parse: (text: string) => string = String): Option {
  return new Option(flags, `${description} (can be repeated)`).argParser((text: string, earlier?: string[]) => [
    ...(earlier ?? []),
    parse(text),
  ]);
}

/** The frame writes the file of a command that lists this option. */
export const outputOption: Option = new Option("-o, --output <file>", "write the result to this file");

export const workersOption: Option = new Option(
  "--workers <n>",
  "threads that work on pages (default: one for each core, up to 8)",
).argParser(wholeNumber(1, 256));

export const pageTimeoutOption: Option = new Option(
  "--page-timeout <seconds>",
  `time limit for the work on one page (default: ${LIMITS.pageSeconds})`,
)
  .argParser(seconds)
  .helpGroup("Pages:");

/** Gives `SchemaOptions`. */
export const schemaOptions: readonly Option[] = [
  new Option("--import-root <folder>", "the folder that the schema may import from (default: its own folder)"),
];

/** Gives `NetworkOptions`. */
export const networkOptions: readonly Option[] = [
  new Option("--allow-private-hosts", "allow localhost and other private addresses"),
  repeated("--private-origin <url>", "allow this one private origin, such as http://localhost:8080", origin),
  new Option("--timeout <seconds>", `time limit for one download (default: ${LIMITS.requestSeconds})`).argParser(seconds),
  new Option("--max-body <size>", "size limit for one download, decompressed (default: the limit for a page)").argParser(size),
  new Option("--user-agent <text>", "the User-Agent header"),
  new Option("--session-file <file>", "JSON with headers and cookies for the first URL's origin"),
  repeated("--session-origin <url>", "send the session file to this origin instead", origin),
  new Option("--render", "run the page's scripts in Chrome, Edge or Chromium"),
  new Option("--wait-for <selector>", "render, and wait until this CSS selector matches"),
  new Option("--scroll <times>", "render, and scroll to the end up to this many times").argParser(wholeNumber(0, 1000)),
].map((option) => option.helpGroup("URLs:"));

/** Gives `PageOptions`, for every command that takes a PAGE. */
export const pageOptions: readonly Option[] = [
  ...[
    new Option("--pages <file>", "a file that lists pages: one path or URL on each line, or JSON, CSV or xlsx"),
    new Option("--url <url>", "the page's URL, for its relative links").argParser(address),
    new Option("--page-type <type>", "which files of a folder or an archive to read (default: html, if there is any)").choices([
      "html",
      "xml",
      "json",
    ]),
    new Option("--max-page-size <size>", `size limit for one page, unpacked (default: ${formatBytes(LIMITS.pageBytes)})`).argParser(size),
  ].map((option) => option.helpGroup("Pages:")),
  ...networkOptions,
];

/** The description of a PAGE argument. */
export const PAGE = "a file (HTML, MHTML, XML, JSON), a folder, a glob, an archive (zip, HAR, WARC, WACZ), a URL, or - for standard input";
