import { siteOf } from "../crawl/addresses.ts";
import { CRAWL_DEFAULTS, type CrawlOptions } from "../crawl/options.ts";
import { crawlFrom } from "../crawl/crawl.ts";
import { itemsIn, valuesAt } from "../crawl/paths.ts";
import { PageSource } from "../crawl/source.ts";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { addressOf, resolveLink } from "../dom/address.ts";
import { attribute, type Page } from "../dom/tree.ts";
import { isUrl } from "../input/pages.ts";
import type { ResultEntry } from "../output/formats.ts";
import { follow } from "../workbench/edits.ts";
import { cellsOf, requireSchema, type Moment } from "../workbench/result.ts";
import { allFields, pathOf, requireField, type Field, type Located } from "../workbench/work.ts";
import type { Desk } from "./desk.ts";
import type { CrawlReport, CrawlView } from "./protocol.ts";
import type { Asked, Done } from "./steps.ts";
import { detailFileOf, type Studio } from "./studio.ts";

/** So many pages are fetched at the user's word, and so many of each kind in a trial. */
const FEW = 3;
const MAX_SAMPLE_LENGTH = 400;

/** The first of the main pages that has an address, with that address. */
function startOf({ main }: Studio): { page: Page; address: string } | undefined {
  const all = main.bench.work.pages.map((page) => ({ page, address: addressOf(page) ?? "" }));
  return all.find(({ address }) => isUrl(address));
}

/** Where to start, and how to fetch. A saved page says by itself where it is from, so it cannot send the user's session there. */
function outingOf({ studio, signal }: Asked): { address: string; options: CrawlOptions<never> } {
  const start = startOf(studio);
  if (!start) throw new SelbyError("no-pages", "the open pages have no address", { hint: "Open one by its address first." });
  const { options, render } = studio;
  const isNamed = isUrl(start.page.name) || options.sessionOrigin !== undefined;
  return { address: start.address, options: { ...options, render, signal, sessionFile: isNamed ? options.sessionFile : undefined } };
}

function addressesIn({ work, result }: Moment, { key, list }: Located<Field>): string[] {
  const values = work.pages.flatMap((page) => cellsOf(result, key, list, page).map(({ value }) => value));
  return values.filter((value) => typeof value === "string").filter(isUrl);
}

function nextField({ work }: Moment): Located<Field> | undefined {
  return allFields(work).find(({ key, list }) => !list && key.name === CRAWL_DEFAULTS.next);
}

function followedField({ work }: Moment): Located<Field> | undefined {
  return allFields(work).find(({ key }) => key.followed);
}

/** The links of a page that look like its own address: with other figures in it, or else in the same folder. */
function linksLike(page: Page): string[] {
  const own = addressOf(page) ?? "";
  const links = page.elements.flatMap((element) => (element.tag === "a" && resolveLink(attribute(element, "href") ?? "", page)) || []);
  const shape = (address: string): string => address.replace(/#.*|[?&]\w+=\d+|\/page\/\d+|\d+|\/$/g, "");
  const folder = (address: string): string => address.replace(/[^/]+\/?([?#].*)?$/, "");
  const isNested = URL.canParse(own) && new URL(folder(own), own).pathname !== "/";
  return [...links.filter((link) => shape(link) === shape(own)), ...links.filter((link) => isNested && folder(link) === folder(own))];
}

/** Opens a few pages on a desk, as a crawl would fetch them. `candidates` is asked anew after each page. */
async function fetchFew(asked: Asked, desk: Desk, candidates: () => readonly string[]): Promise<Done> {
  const { address: start, options } = outingOf(asked);
  const source = await PageSource.open([start], options);
  const tried = new Set(desk.bench.work.pages.map(addressOf));
  const [opened, faults]: [Page[], Diagnostic[]] = [[], []];
  try {
    while (opened.length + faults.length < FEW) {
      const address = candidates()
        .map((link) => source.addressIn(link, start))
        .find((link) => link !== undefined && !tried.has(link));
      if (address === undefined) break;
      tried.add(address);
      const fetched = await source.get(address, "sample");
      if ("fault" in fetched) faults.push({ ...fetched.fault, level: "warning" });
      else opened.push(...(await desk.files.add([{ kind: "bytes", name: address, ...fetched.page }], asked.signal)));
    }
  } finally {
    await source.close();
  }
  if (opened.length > 0) return { opened, notices: faults };
  const [fault] = faults;
  if (fault) throw new SelbyError(fault.code, fault.message, fault);
  throw new SelbyError("no-pages", "no link to another such page was found", {
    hint: "Mark the link to the next page, or add a page by its address.",
  });
}

/** Opens an address that the user typed. */
export async function openAddress({ studio, desk, signal }: Asked, typed: string, render: boolean): Promise<Done> {
  const address = /^[a-z][\w+-]*:\/\//i.test(typed.trim()) ? typed.trim() : `https://${typed.trim()}`;
  if (!isUrl(address) || !URL.canParse(address)) {
    throw new SelbyError("url-invalid", `the text ${JSON.stringify(typed)} is not a web address`, {
      hint: "To open a saved page, choose its file.",
    });
  }
  const rendered = render || studio.options.render === true;
  const opened = await desk.files.add([{ kind: "url", name: address, address }], signal, { render: rendered });
  if (desk === studio.main) studio.render = rendered;
  return { opened };
}

/** Opens more pages of the kind that is being worked on: detail pages by the followed link, others by the next link or by like links. */
export function openSamples(asked: Asked): Promise<Done> {
  const { studio, desk } = asked;
  const { bench } = studio.main;
  const field = desk === studio.detail ? followedField(bench) : nextField(bench);
  return fetchFew(asked, desk, () => (field ? addressesIn(bench, field) : desk.bench.work.pages.flatMap(linksLike)));
}

/** Follows a field's addresses from now on, and opens the first pages that they lead to. */
export async function openDetails(asked: Asked, id: number): Promise<Done> {
  const { main, detail } = asked.studio;
  const field = requireField(main.bench.work, id);
  const done = await fetchFew(asked, detail, () => addressesIn(main.bench, field));
  await main.bench.apply(follow(id), asked.signal);
  return done;
}

/** A word as a shell takes it. */
function quoted(word: string): string {
  return /^[\w./:=@,+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function commandOf(studio: Studio, address: string): string {
  const { main, detail, options, render } = studio;
  const file = main.file ?? "schema.kdl";
  const followed = followedField(main.bench);
  const flags = {
    schema: file,
    follow: followed && pathOf(followed) + (detail.bench.result.kdl === "" ? "" : `=${detailFileOf(file)}`),
    render,
    "wait-for": options.waitFor,
    scroll: options.scroll,
    "user-agent": options.userAgent,
    "session-file": options.sessionFile,
    "allow-private-hosts": options.allowPrivateHosts,
  };
  const words = Object.entries(flags).flatMap(([name, value]) => (value ? [`--${name}`, ...(value === true ? [] : [String(value)])] : []));
  const origins = options.sessionOrigin?.flatMap((origin) => ["--session-origin", origin]) ?? [];
  return ["selby", "crawl", address, ...words, ...origins, "-o", "data.csv"].map(quoted).join(" ");
}

export function crawlViewOf(studio: Studio): CrawlView {
  const { bench } = studio.main;
  const start = startOf(studio);
  const links = allFields(bench.work).filter(
    ({ key, list }) => key.type === "url" && (list ?? key.many) && !key.attribute?.includes("src"),
  );
  return {
    hasAddress: start !== undefined,
    hasNext: nextField(bench) !== undefined,
    links: links.map(({ key }) => ({ key: key.id, name: key.name, followed: key.followed === true })),
    command: start && bench.result.kdl !== "" ? commandOf(studio, start.address) : undefined,
  };
}

async function crawled(addresses: readonly string[], { work, result }: Moment, options: CrawlOptions<never>): Promise<ResultEntry[]> {
  const entries: ResultEntry[] = [];
  if (addresses.length === 0 || !result.program) return entries;
  const schema = { program: result.program, struct: work.origin.struct };
  for await (const entry of crawlFrom(addresses, { ...options, schema, maxPages: FEW })) entries.push(entry);
  return entries;
}

/** Reads the first few list pages from the site, and the detail pages of the first few records. Nothing is kept. */
export async function tryCrawl(asked: Asked): Promise<CrawlReport> {
  const [list, detail] = [asked.studio.main.bench.now, asked.studio.detail.bench.now];
  requireSchema(list.result);
  const { address, options } = outingOf(asked);
  const lists = await crawled([address], list, options);
  const followed = followedField(list);
  const links = lists.flatMap((entry) => (followed && "data" in entry ? valuesAt(entry.data, pathOf(followed)) : []));
  // The crawl itself does not leave the site, so its trial must not either.
  const onSite = links.filter((link) => typeof link === "string").filter((link) => isUrl(link) && siteOf(link) === siteOf(address));
  const details = await crawled(onSite.slice(0, FEW), detail, options);
  const rowOf =
    (kind: "list" | "detail") =>
    (entry: ResultEntry): CrawlReport["pages"][number] =>
      "data" in entry
        ? { kind, address: entry.page, records: itemsIn(entry.data), sample: JSON.stringify(entry.data).slice(0, MAX_SAMPLE_LENGTH) }
        : { kind, address: entry.page, records: 0, sample: "", error: entry.error.message };
  return { pages: [...lists.map(rowOf("list")), ...details.map(rowOf("detail"))] };
}
