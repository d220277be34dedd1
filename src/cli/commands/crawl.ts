import { InvalidArgumentError, Option } from "commander";
import { CRAWL_DEFAULTS } from "../../crawl/options.ts";
import { FORMATS } from "../../output/formats.ts";
import { LIMITS } from "../../system/limits.ts";
import type { CommandSpec } from "../command.ts";
import { networkOptions, origin, outputOption, pageTimeoutOption, repeated, schemaOptions, wholeNumber } from "../options.ts";

const HOUR = 3600;

function delay(text: string): number {
  if (text.trim() !== "" && Number(text) >= 0 && Number(text) <= HOUR) return Number(text);
  throw new InvalidArgumentError(`Give a number of seconds from 0 to ${HOUR}, such as 1.5.`);
}

export const crawl: CommandSpec = {
  name: "crawl",
  summary: "follow a site's next-page and detail links, and extract every page",
  arguments: { "[url...]": "the first page of a list, or a sitemap" },
  options: [
    new Option("--schema <schema>", "the list pages' schema (default: discover one)"),
    new Option("--next <path>", `the field with the next page's address (default: ${CRAWL_DEFAULTS.next}, if there is one)`),
    repeated("--follow <path[=schema]>", "a field of links: fetch each, and put its page's data beside it"),
    new Option("--keep <folder>", "keep the pages and discovered schemas there, and go on from what it has"),
    new Option("--max-pages <n>", `the most list pages (default: up to ${LIMITS.nextPages} next-page links)`).argParser(wholeNumber(1)),
    new Option("--delay <seconds>", `the pause between requests to an origin (default: ${CRAWL_DEFAULTS.delay})`).argParser(delay),
    new Option("--concurrency <n>", `the most requests at once (default: ${CRAWL_DEFAULTS.concurrency})`).argParser(wholeNumber(1, 64)),
    new Option("--ignore-robots", "do not read or obey robots.txt"),
    repeated("--site <url>", "another site that the crawl may enter", origin),
    new Option("--pages <file>", "more addresses to start from: one a line, or entries"),
    new Option("--format <format>", "by default from the ending of -o, else jsonl").choices(FORMATS),
    outputOption,
    ...schemaOptions,
    pageTimeoutOption,
    ...networkOptions,
  ],
  examples: [
    "selby crawl https://shop.example/teas -o teas.csv",
    "selby crawl https://shop.example/teas --follow url --keep crawl/ -o teas.csv",
    "selby crawl https://shop.example/teas --schema list.kdl --follow 'teas[].url=tea.kdl' -o teas.xlsx",
  ],
  load: () => import("../actions/crawl.ts"),
};
