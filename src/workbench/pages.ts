import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { listPages } from "../input/listing.ts";
import { loadPage, type PageOptions, type PageRef } from "../input/pages.ts";
import { writeWhole } from "../output/write.ts";
import type { Reopened, SavedWork } from "./saved.ts";

/** Every step runs the schema on every open page, and all of them stay in memory. */
const MAX_PAGES = 200;

type SavedPage = SavedWork["pages"][number];

/** Line endings are left out, because a checkout on another system changes them. */
export function digest(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex").slice(0, 16);
}

/** Loads the pages of a piece of work, and knows which file each came from. */
export class PageStore {
  readonly options: PageOptions;
  readonly #paths = new WeakMap<Page, string>();
  readonly #digests = new WeakMap<Page, string>();

  constructor(options: PageOptions) {
    this.options = options;
  }

  /** The file that a page came from, if it came from one. */
  pathOf(page: Page): string | undefined {
    return this.#paths.get(page);
  }

  #digestOf(page: Page): string {
    const known = this.#digests.get(page) ?? digest(page.source);
    this.#digests.set(page, known);
    return known;
  }

  /** The pages that PAGE arguments name. */
  named(args: readonly string[], open: readonly Page[], options: PageOptions, signal: AbortSignal): Promise<Page[]> {
    return this.load(listPages(args, { ...this.options, pages: undefined, ...options }), open, options, signal);
  }

  /** Loads pages. For one that is `open` already, by its file or by its name and content, it gives that one. */
  async load(
    refs: AsyncIterable<PageRef> | Iterable<PageRef>,
    open: readonly Page[],
    options: PageOptions,
    signal: AbortSignal,
  ): Promise<Page[]> {
    const [named, all]: [Page[], Set<Page>] = [[], new Set(open)];
    // A download cannot be stopped, but nobody has to wait for it.
    const cancelled = once(signal, "abort").then(() => Promise.reject(signal.reason));
    cancelled.catch(() => {});
    for await (const ref of refs) {
      signal.throwIfAborted();
      const path = ref.kind === "file" ? resolve(ref.path) : undefined;
      const twin = path === undefined ? undefined : [...all].find((page) => this.pathOf(page) === path);
      const loaded = twin ?? (await Promise.race([loadPage(ref, { ...this.options, ...options }), cancelled]));
      const page = [...all].find(({ name, source }) => name === loaded.name && source === loaded.source) ?? loaded;
      if (path !== undefined && statSync(path).isFile()) this.#paths.set(page, path);
      if (all.add(page).size > MAX_PAGES) {
        throw new SelbyError("limit-open-pages", `at most ${MAX_PAGES} pages can be open`, {
          hint: "Mark a few, then use selby run for the rest.",
        });
      }
      named.push(page);
    }
    return named;
  }

  /** How a file in `folder` refers to a page. A page that has no file of its own is to be copied into `copies`. */
  savedPage(page: Page, folder: string, copies: string): SavedPage {
    const path = this.pathOf(page) ?? this.#copyOf(page, copies);
    const isCopy = dirname(path) === resolve(copies);
    const place = relative(folder, path).replaceAll(sep, "/");
    return { page: place, name: isCopy ? page.name : undefined, url: page.url, digest: this.#digestOf(page) };
  }

  #copyOf(page: Page, copies: string): string {
    return resolve(copies, `${this.#digestOf(page)}.html`);
  }

  /** Writes the pages that have no file of their own. */
  copy(pages: readonly Page[], copies: string): void {
    for (const page of pages.filter((each) => !this.pathOf(each) && !existsSync(this.#copyOf(each, copies)))) {
      mkdirSync(copies, { recursive: true });
      // The byte order mark overrules a charset that the page declares.
      writeWhole(this.#copyOf(page, copies), `\uFEFF${page.source}`);
    }
  }

  /** A saved page: an open one with its content, else its file, else an open one of its name. A copy is not taken for the page's own file. */
  async reopen(saved: SavedPage, folder: string, open: readonly Page[]): Promise<Reopened | undefined> {
    const path = resolve(folder, saved.page);
    const isSame = (page: Page): boolean => this.#digestOf(page) === saved.digest;
    const isAtPath = (page: Page): boolean => this.pathOf(page) === path;
    const exists = statSync(path, { throwIfNoEntry: false })?.isFile() === true;
    const isNamesake = (page: Page): boolean => basename(page.name) === basename(saved.page);
    const [atPath, alike] = [open.find(isAtPath), open.filter(isSame)];
    const moved = exists && saved.name === undefined ? undefined : (alike.find(isNamesake) ?? alike[0]);
    const known =
      (atPath?.url === saved.url || saved.url === undefined ? atPath : undefined) ?? moved ?? (exists ? undefined : open.find(isNamesake));
    if (known || !exists) return known && { page: known, changed: !isSame(known) };
    const page = await loadPage({ kind: "file", name: saved.name ?? relative(".", path), path, url: saved.url }, this.options);
    if (saved.name === undefined) this.#paths.set(page, path);
    return { page, changed: !isSame(page) };
  }
}
