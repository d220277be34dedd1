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
  summary: "turn a site's list into a table, following its next-page and detail links",
  arguments: { "[url...]": "the first page of a list, or a sitemap" },
  options: [
    new Option("--schema <schema>", "the list pages' schema (default: discover one)"),
    new Option("--next <path>", `the field with the next page's URL (default: ${CRAWL_DEFAULTS.next}, if there is one)`),
    repeated("--follow <path[=schema]>", "a field that holds links: fetch each linked page, and add its data to the record"),
    new Option("--keep <folder>", "save the pages and discovered schemas in this folder, and resume from it"),
    new Option("--max-pages <n>", `stop after this many list pages (default: up to ${LIMITS.nextPages} next-page links)`).argParser(
      wholeNumber(1),
    ),
    new Option("--delay <seconds>", `the pause between requests to one server (default: ${CRAWL_DEFAULTS.delay})`).argParser(delay),
    new Option("--concurrency <n>", `how many requests may run at once (default: ${CRAWL_DEFAULTS.concurrency})`).argParser(
      wholeNumber(1, 64),
    ),
    new Option("--ignore-robots", "do not read or obey robots.txt"),
    repeated("--site <url>", "another site that the crawl may enter", origin),
    new Option("--pages <file>", "a file of more URLs to start from, one on each line"),
    new Option("--format <format>", "the output format; by default csv or xlsx if -o ends in that, and otherwise jsonl").choices(FORMATS),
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
