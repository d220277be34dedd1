import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { checkedUrl } from "../fetch/faults.ts";
import { isRendered } from "../fetch/options.ts";
import type { ResultEntry } from "../output/formats.ts";
import { addressIn } from "./addresses.ts";
import { joinDetails, planJoins } from "./details.ts";
import { discoverList, keptSchema, LIST_SAMPLES } from "./discovery.ts";
import { Frontier, LIST, type Start } from "./frontier.ts";
import { listPages } from "./lists.ts";
import { CRAWL_DEFAULTS, type CrawlOptions } from "./options.ts";
import { nextField } from "./paging.ts";
import { PageSource } from "./source.ts";
import type { Crawl, CrawlSchema } from "./stage.ts";

/** So many of a sitemap's addresses are looked at to see which kind of page it mostly lists. */
const SITEMAP_SURVEY = 1000;

function checkedStarts(urls: readonly string[], options: CrawlOptions<CrawlSchema>): [string, ...string[]] {
  const { maxPages = 1, concurrency = 1, delay = 0 } = options;
  if (!(maxPages >= 1 && concurrency >= 1 && delay >= 0 && Number.isFinite(delay))) {
    throw new SelbyError("usage", "maxPages and concurrency must be 1 or more, and delay 0 or more");
  }
  for (const site of options.site ?? []) checkedUrl(site);
  const [first, ...others] = urls.flatMap((url) => addressIn(checkedUrl(url).href, undefined, isRendered(options)) ?? []);
  if (first === undefined) throw new SelbyError("usage", "there is no URL to start from");
  return [first, ...others];
}

/** A page that many records link to fails for each of them, and is reported once. */
function onceEach(report: ((diagnostic: Diagnostic) => void) | undefined): (diagnostic: Diagnostic) => void {
  const told = new Set<string>();
  return (diagnostic) => {
    const key = `${diagnostic.file} ${diagnostic.message}`;
    if (!told.has(key)) report?.(diagnostic);
    told.add(key);
  };
}

/** The first few pages, to discover a schema from. */
async function opening(starts: AsyncIterator<Start>): Promise<Start[]> {
  const taken: Start[] = [];
  while (taken.length < (taken.at(-1)?.isFromSitemap ? SITEMAP_SURVEY : LIST_SAMPLES)) {
    const { value, done } = await starts.next();
    if (done) break;
    taken.push(value);
  }
  return taken;
}

async function* entriesFrom(urls: readonly string[], crawl: Crawl): AsyncGenerator<ResultEntry> {
  const frontier = new Frontier(crawl);
  const later = frontier.starts(urls);
  let schema = crawl.options.schema ?? (await keptSchema(LIST, crawl));
  // With a schema in hand, a slip in a flag is refused before any request.
  if (schema) nextField(schema, crawl);
  let joins = schema && (await planJoins(schema, crawl));
  const first = await opening(later);
  if (first.length === 0) throw new SelbyError("no-pages", `${urls.join(", ")} lists no page`);
  schema ??= await discoverList(first, crawl);
  joins ??= await planJoins(schema, crawl);
  async function* starts(): AsyncGenerator<Start> {
    yield* first;
    yield* later;
  }
  const listed = listPages(starts(), frontier, schema, crawl);
  for await (const { entry } of joins.reduce((entries, join) => joinDetails(entries, join, crawl), listed)) yield entry;
}

/** Follows links from some addresses, and gives an entry for each list page, in the order in which the pages were found. */
export async function* crawlFrom(urls: readonly string[], options: CrawlOptions<CrawlSchema>): AsyncGenerator<ResultEntry> {
  const { signal, concurrency: width = CRAWL_DEFAULTS.concurrency } = options;
  signal?.throwIfAborted();
  const starts = checkedStarts(urls, options);
  const source = await PageSource.open(starts, options);
  const stop = (): void => void source.close();
  signal?.addEventListener("abort", stop);
  try {
    yield* entriesFrom(starts, { options, source, width, report: onceEach(options.onDiagnostic) });
  } finally {
    signal?.removeEventListener("abort", stop);
    await source.close();
  }
}
