import { counted } from "../common/words.ts";
import { SelbyError, warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { LIMITS } from "../system/limits.ts";
import { sitemapIn, type Sitemap } from "./sitemap.ts";
import type { Crawl } from "./stage.ts";

/** The name of the list pages' schema, and of the folder for their copies. */
export const LIST = "list";
/** The protocol allows one index. Sites nest a few. */
const MOST_NESTED_SITEMAPS = 5;

export interface Start {
  readonly address: string;
  readonly isFromSitemap: boolean;
}

/** The list pages that a crawl has found. It takes each address once, and no more of them than the limit. */
export class Frontier {
  readonly #crawl: Crawl;
  readonly #found = new Set<string>();
  readonly #sitemaps = new Set<string>();
  #nextLinks = 0;
  /** The warning that the limit has left pages out. */
  cut: Diagnostic | undefined;

  constructor(crawl: Crawl) {
    this.#crawl = crawl;
  }

  /** The pages at the user's addresses, with a sitemap's pages in its place. */
  async *starts(addresses: readonly string[], depth: number = 0): AsyncGenerator<Start> {
    for (const address of addresses) {
      if (this.#found.has(address) || this.#sitemaps.has(address)) continue;
      if (!this.#hasRoom(address)) return;
      const sitemap = await this.#sitemapAt(address, depth);
      if (sitemap) yield* this.#pagesOf(sitemap, address, depth);
      else if (this.#take(address)) yield { address, isFromSitemap: depth > 0 };
    }
  }

  /** Says whether a next-page link is to be followed. */
  takeNext(address: string): boolean {
    if (this.#found.has(address)) return false;
    if (this.#crawl.options.maxPages === undefined && ++this.#nextLinks > LIMITS.nextPages) {
      return this.#leaveOut(`${LIMITS.nextPages} next-page links`, address);
    }
    return this.#take(address);
  }

  async *#pagesOf({ isIndex, addresses }: Sitemap, base: string, depth: number): AsyncGenerator<Start> {
    this.#sitemaps.add(base);
    const listed = addresses.flatMap((address) => this.#crawl.source.addressIn(address, base) ?? []);
    if (isIndex) yield* this.starts(listed, depth + 1);
    else for (const address of listed) if (this.#take(address)) yield { address, isFromSitemap: true };
  }

  /** An address that fails counts as a page, and so gets an entry with its error. */
  async #sitemapAt(address: string, depth: number): Promise<Sitemap | undefined> {
    const fetched = await this.#crawl.source.get(address, LIST);
    try {
      const sitemap = "page" in fetched ? await sitemapIn(fetched.page) : undefined;
      if (!sitemap?.isIndex || depth < MOST_NESTED_SITEMAPS) return sitemap;
      throw new SelbyError("limit-nesting", `sitemaps are nested more than ${MOST_NESTED_SITEMAPS} deep`);
    } catch (thrown) {
      if (!(thrown instanceof SelbyError)) throw thrown;
      this.#crawl.report({ ...thrown.diagnostic, file: address });
      return { isIndex: false, addresses: [] };
    }
  }

  #take(address: string): boolean {
    if (this.#found.has(address) || !this.#hasRoom(address)) return false;
    this.#found.add(address);
    return true;
  }

  #hasRoom(address: string): boolean {
    const { maxPages = Infinity } = this.#crawl.options;
    return this.#found.size < maxPages || this.#leaveOut(counted(maxPages, "list page"), address);
  }

  #leaveOut(limit: string, address: string): false {
    const hint = "Raise --max-pages to get more. With --keep, nothing is fetched again.";
    this.cut ??= warning("limit-pages", `the crawl stopped at its limit of ${limit}, before ${address}`, { hint });
    return false;
  }
}
