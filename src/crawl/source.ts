import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { Client } from "../fetch/client.ts";
import { Cookies } from "../fetch/cookies.ts";
import { isRendered, type Download } from "../fetch/options.ts";
import { SessionScope } from "../fetch/session-scope.ts";
import type { Json } from "../schema/tree.ts";
import { addressIn, siteOf } from "./addresses.ts";
import { CrawlFolder, temporaryJournal } from "./folder.ts";
import type { Journal } from "./journal.ts";
import { CRAWL_DEFAULTS, type CrawlOptions } from "./options.ts";
import { Robots } from "./robots.ts";
import { isXmlSitemap } from "./sitemap.ts";

export type Fetched = { readonly page: Download } | { readonly fault: Diagnostic };

/** Faults that the next page would meet too. They end the crawl. */
const FATAL = new Set(["usage", "browser-missing", "browser-failed"]);
/** Links that the crawl chooses not to follow. They are failures only for an address that the user gave. */
const DECLINED = new Set(["crawl-off-site", "robots-disallowed"]);

/** All that changes what a server or a browser gives for an address. */
function mannerOf(options: CrawlOptions<unknown>): string {
  const { waitFor = "", scroll = 0, sessionFile } = options;
  return [isRendered(options) ? `render ${scroll} ${waitFor}` : "plain", ...(sessionFile === undefined ? [] : ["session"])].join("; ");
}

/** Gives a crawl its pages: politely, from its own sites only, and each address once. */
export class PageSource {
  readonly folder: CrawlFolder | undefined;
  readonly #options: CrawlOptions<unknown>;
  readonly #client: Client;
  readonly #cookies: Cookies;
  /** With a session, the site's cookies may be credentials too, and are never written down. */
  readonly #cookieFolder: CrawlFolder | undefined;
  readonly #robots: Robots | undefined;
  readonly #journal: Journal;
  readonly #starts: ReadonlySet<string>;
  readonly #sites: Set<string>;
  /** The fetches that are under way, and those that failed. The journal has the rest. */
  readonly #unrecorded = new Map<string, Promise<Fetched>>();
  readonly #announced = new Set<string>();
  /** For each fetch that is under way, the address that its redirects have reached. */
  readonly #reached = new Map<string, string>();
  #isClosed = false;

  private constructor(starts: readonly string[], options: CrawlOptions<unknown>, client: Client, folder: CrawlFolder | undefined) {
    this.folder = folder;
    this.#options = options;
    this.#client = client;
    this.#cookieFolder = options.sessionFile === undefined ? folder : undefined;
    this.#cookies = this.#cookieFolder?.cookies() ?? new Cookies();
    this.#robots = options.ignoreRobots ? undefined : new Robots(client, this.#cookies);
    this.#journal = folder?.journal ?? temporaryJournal();
    this.#starts = new Set(starts);
    this.#sites = new Set([...starts, ...(options.site ?? [])].map(siteOf));
  }

  static async open(starts: readonly [string, ...string[]], options: CrawlOptions<unknown>): Promise<PageSource> {
    const { concurrency: width = CRAWL_DEFAULTS.concurrency, delay = CRAWL_DEFAULTS.delay, keep, onDiagnostic = () => {} } = options;
    // A crawl that resumes may never ask for its first address, to which the session belongs all the same.
    const scope = new SessionScope(options, onDiagnostic);
    await scope.open(starts[0]);
    const client = new Client(options, { pace: { width, delay }, report: onDiagnostic, scope });
    return new PageSource(
      starts,
      options,
      client,
      keep === undefined ? undefined : await CrawlFolder.open(keep, mannerOf(options), starts),
    );
  }

  /** The address that a value on a page links to. */
  addressIn(value: Json | undefined, base: string): string | undefined {
    return addressIn(value, base, isRendered(this.#options));
  }

  /** `kind` names the folder for the page's copy. A link that is declined has a warning as its fault. */
  async get(address: string, kind: string): Promise<Fetched> {
    this.#requireOpen();
    const page = this.#journal.get(address);
    if (page) return this.#arrived(address, page, true);
    const fetched = this.#unrecorded.get(address) ?? this.#fetch(address, kind);
    this.#unrecorded.set(address, fetched);
    return fetched;
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#journal.close();
    this.folder?.release();
    await this.#client.close();
  }

  #requireOpen(): void {
    this.#options.signal?.throwIfAborted();
    if (this.#isClosed) throw new Error("the crawl has ended");
  }

  async #fetch(address: string, kind: string): Promise<Fetched> {
    const isStart = this.#starts.has(address);
    const stem = this.folder?.reserve(address, kind);
    const approve = (url: URL): Promise<Download | undefined> => this.#approve(url, address);
    const outcome = await this.#client.download(address, { cookies: this.#cookies, approve }).catch((thrown: unknown) => {
      if (thrown instanceof SelbyError && !FATAL.has(thrown.code)) return thrown;
      throw thrown;
    });
    this.#reached.delete(address);
    this.#requireOpen();
    if (outcome instanceof SelbyError) {
      return { fault: { ...outcome.diagnostic, level: DECLINED.has(outcome.code) && !isStart ? "warning" : "error" } };
    }
    const page = { ...outcome, url: this.addressIn(outcome.url, address) ?? address };
    const needsCopy = stem !== undefined && !this.#journal.has(page.url) && !isXmlSitemap(page);
    this.#cookieFolder?.keepCookies(this.#cookies);
    this.#journal.put(address, page, needsCopy ? this.folder?.copy(stem, page) : undefined);
    this.#unrecorded.delete(address);
    return this.#arrived(address, page, false);
  }

  /** The user's own addresses may redirect to any site. A redirect to a page that is here, or on its way, ends with that page. */
  async #approve(url: URL, address: string): Promise<Download | undefined> {
    if (!this.#starts.has(address) && !this.#sites.has(siteOf(url))) {
      throw new SelbyError("crawl-off-site", `${url.host} is another site`, {
        hint: `To let the crawl go there, pass --site ${url.origin}.`,
      });
    }
    await this.#robots?.require(url);
    const target = this.addressIn(url.href, url.href) ?? url.href;
    // A fetch that waits has reached nothing, so no two can wait for each other.
    this.#reached.delete(address);
    const rivalFor = (): string | undefined => [...this.#reached].find(([, reached]) => reached === target)?.[0];
    for (let rival = rivalFor(); rival !== undefined; rival = rivalFor()) await this.#unrecorded.get(rival);
    this.#reached.set(address, target);
    this.#requireOpen();
    return this.#journal.get(target);
  }

  #arrived(address: string, page: Download, wasKept: boolean): Fetched {
    if (this.#starts.has(address)) this.#sites.add(siteOf(page.url));
    if (!this.#announced.has(address)) this.#options.onPage?.(address, wasKept);
    this.#announced.add(address);
    return { page };
  }
}
