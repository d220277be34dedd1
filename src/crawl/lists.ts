import { createHash } from "node:crypto";
import { warning } from "../diagnostics/diagnostic.ts";
import { entryOf, type PageResult } from "../extract/extract-page.ts";
import { loadPage } from "../input/pages.ts";
import type { Json } from "../schema/tree.ts";
import { inOrder } from "../system/in-order.ts";
import { LIST, type Frontier } from "./frontier.ts";
import { CRAWL_DEFAULTS } from "./options.ts";
import { checkedNext, isPagingDiscovered, nextField, nextLinks } from "./paging.ts";
import { atField, itemsIn } from "./paths.ts";
import { readWith, type Crawl, type CrawlSchema, type Listed } from "./stage.ts";

/** Some sites offer a next page for ever. Unless the user has set a limit, a list ends after so many pages with no item. */
const MOST_EMPTY_PAGES = 5;

/** What is known of the pages that led to this one by their next-page links. */
interface Trail {
  readonly firstDigest: string;
  readonly lastDigest: string;
  readonly hadItems: boolean;
  readonly emptyInRow: number;
}

interface Link {
  readonly address: string;
  readonly trail?: Trail;
}

interface Visited extends Link {
  /** Where its redirects ended. */
  readonly url: string;
  readonly result: PageResult;
  /** The next pages. */
  readonly onward: readonly string[];
}

/** Reads a list page. If its paging was discovered, the link that is to be followed takes the place of the schema's. */
async function visit(link: Link, schema: CrawlSchema, next: string | undefined, crawl: Crawl): Promise<Visited> {
  const { result, url, page } = await readWith(schema, link.address, LIST, crawl);
  if ("fault" in result) return { ...link, url, result, onward: [] };
  const data = JSON.parse(result.json) as Json;
  const learnt = nextLinks(data, next, url, crawl);
  if (!page || !isPagingDiscovered(schema, crawl)) return { ...link, url, result, onward: learnt };
  const checked = checkedNext(learnt[0], await loadPage({ kind: "bytes", name: link.address, ...page }), crawl);
  const mended =
    next === undefined || checked === learnt[0] ? data : atField(data, next, (record, _, key) => ({ ...record, [key]: checked ?? null }));
  const warnings = result.warnings.filter(({ field }) => field !== CRAWL_DEFAULTS.next);
  return { ...link, url, result: { json: JSON.stringify(mended), warnings }, onward: checked === undefined ? [] : [checked] };
}

function trailAfter(data: Json, next: string | undefined, before: Trail | undefined): Trail {
  const content = next === undefined ? data : atField(data, next, (record, _, key) => ({ ...record, [key]: null }));
  const digest = createHash("sha256").update(JSON.stringify(content)).digest("base64");
  const hasItems = itemsIn(content) > 0;
  return {
    firstDigest: before?.firstDigest ?? digest,
    lastDigest: digest,
    hadItems: hasItems || before?.hadItems === true,
    emptyInRow: hasItems ? 0 : (before?.emptyInRow ?? 0) + 1,
  };
}

/** Past its last page, a site may show that page or the first one again, under ever new addresses. */
function isRepeat({ lastDigest, emptyInRow }: Trail, before: Trail | undefined): boolean {
  return emptyInRow === 0 && (lastDigest === before?.lastDigest || lastDigest === before?.firstDigest);
}

/** The entries of the list pages, in the order in which the pages were found. */
export async function* listPages(
  starts: AsyncIterable<Link>,
  frontier: Frontier,
  schema: CrawlSchema,
  crawl: Crawl,
): AsyncGenerator<Listed> {
  const next = nextField(schema, crawl);
  const end = (message: string, hint?: string): void => crawl.report(warning("crawl-ended", message, { hint }));
  const read = (link: Link): Promise<Visited> => visit(link, schema, next, crawl);
  const shown = new Set<string>();

  /** Gives the entries of some pages, and returns the next pages that they link to. */
  async function* round(links: AsyncIterable<Link> | readonly Link[]): AsyncGenerator<Listed, Link[]> {
    const found: Link[] = [];
    for await (const { address, trail: before, result, url, onward: linked } of inOrder(links, () => crawl.width, read)) {
      if (shown.has(url)) {
        if (url !== address) end(`${address} redirects to ${url}, which the crawl has read already`);
        continue;
      }
      shown.add(url);
      const entry = entryOf({ name: address, url }, result);
      if ("fault" in result) crawl.report(result.fault);
      if ("error" in entry) {
        if ("fault" in result && result.fault.level === "error") yield { entry, url };
        continue;
      }
      const trail = trailAfter(entry.data, next, before);
      if (isRepeat(trail, before)) {
        end(`${address} repeats an earlier page, so it is left out and the list ends there`);
        continue;
      }
      yield { entry, url };
      const onward = linked.filter((link) => link !== url && link !== address);
      if (onward.length > 0 && trail.hadItems && trail.emptyInRow >= MOST_EMPTY_PAGES && crawl.options.maxPages === undefined) {
        end(`the list ends at ${address}, after ${MOST_EMPTY_PAGES} empty pages`, "To go on through empty pages, set --max-pages.");
      } else if (before && onward.length === 1 && onward.every((link) => shown.has(link))) {
        end(`the list ends at ${address}, whose next-page link leads back to ${onward.join()}`);
      } else for (const link of onward) found.push({ address: link, trail });
    }
    // They are taken only now, since how far ahead the pages of this round were taken depends on the concurrency.
    return found.filter(({ address }) => !shown.has(address) && frontier.takeNext(address));
  }

  let links = yield* round(starts);
  while (links.length > 0) links = yield* round(links);
  if (frontier.cut) crawl.report(frontier.cut);
}
