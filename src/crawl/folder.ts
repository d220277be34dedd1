import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { releaseLock, takeLock } from "../batch/lock.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { decodePage } from "../dom/decode.ts";
import { Cookies } from "../fetch/cookies.ts";
import type { Download } from "../fetch/options.ts";
import { writeWhole } from "../output/write.ts";
import { isFolder } from "../system/stat.ts";
import { siteOf } from "./addresses.ts";
import { unwritable, writing } from "./writing.ts";
import { Journal, type Recorded } from "./journal.ts";

const JOURNAL = ".journal";
const LOCK = ".lock";
const COOKIES = ".cookies";
const PAGES = "pages";

/** A name that came from a schema or a caller, as one step of a path. */
function asFileName(name: string): string {
  return name.replace(/[^\p{L}\p{N}_-]/gu, "_");
}

/** A page as a file that needs no headers: it becomes UTF-8, and names its address as a page that a browser has saved does. */
function copyOf({ bytes, url, type = "text/html", charset }: Download): { ending: string; content: string } | undefined {
  const ending = /xhtml|html|xml|json/.exec(type)?.[0] ?? (type === "text/plain" ? "html" : undefined);
  const text = ending && decodePage(bytes, charset)?.text;
  if (ending === undefined || text === undefined) return undefined;
  // JSON has no comments, and servers send it under any type.
  if (ending === "json" || /^\s*[[{]/.test(text)) return { ending: "json", content: text };
  const declaration = /^<\?xml[^>]*>/.exec(text)?.[0] ?? "";
  const note = `<!-- saved from url=(${String(url.length).padStart(4, "0")})${url} -->\n`;
  return { ending, content: `\ufeff${declaration}${note}${text.slice(declaration.length)}` };
}

/** A journal that has no name, and so goes when it is closed, however the process ends. */
export function temporaryJournal(): Journal {
  const folder = writing(tmpdir(), () => mkdtempSync(join(tmpdir(), "selby-")));
  const journal = new Journal(join(folder, JOURNAL), "");
  rmSync(folder, { recursive: true });
  return journal;
}

/** The folder of `--keep`: the journal, a copy of each page under `pages/KIND/`, and the discovered schemas. */
export class CrawlFolder {
  readonly journal: Journal;
  readonly #path: string;
  /** The copies that earlier crawls made, by address, without their endings. A page that is fetched again replaces its own. */
  readonly #stems = new Map<string, string>();
  /** For each folder of pages, the highest number in use. */
  readonly #numbers = new Map<string, number>();
  #cookieText = "";

  private constructor(path: string, manner: string, urls: readonly string[]) {
    this.#path = path;
    const sites = new Set<string>();
    this.journal = new Journal(join(path, JOURNAL), manner, (page) => {
      sites.add(siteOf(page.address)).add(siteOf(page.url));
      return this.#recall(page);
    });
    if (sites.size === 0 || urls.some((url) => sites.has(siteOf(url)))) return;
    this.journal.close();
    const hint = "Its schemas would not fit this site. Keep each site in a folder of its own.";
    throw new SelbyError("crawl-folder", `${path} holds a crawl of ${[...sites][0]}`, { file: path, hint });
  }

  static async open(path: string, manner: string, urls: readonly string[]): Promise<CrawlFolder> {
    writing(path, () => mkdirSync(path, { recursive: true }));
    const lock = join(path, LOCK);
    if (!(await takeLock(lock).catch((cause: unknown) => Promise.reject(unwritable(path, cause))))) {
      throw new SelbyError("crawl-busy", `another crawl is using ${path}`, { file: path, hint: "Wait for it, or end it." });
    }
    try {
      // Whoever has deleted the pages wants fresh ones, and so a fresh sitemap too.
      const isFresh = writing(path, () => mkdirSync(join(path, PAGES), { recursive: true })) !== undefined;
      if (isFresh) for (const name of [JOURNAL, COOKIES]) rmSync(join(path, name), { force: true });
      return new CrawlFolder(path, manner, urls);
    } catch (thrown) {
      releaseLock(lock);
      throw thrown;
    }
  }

  /** Lets another crawl have the folder. */
  release(): void {
    releaseLock(join(this.#path, LOCK));
  }

  /** The site's cookies as the last crawl left them. A later page may need one that a kept page has set. */
  cookies(): Cookies {
    const file = join(this.#path, COOKIES);
    return Cookies.parse((this.#cookieText = existsSync(file) ? readFileSync(file, "utf8") : ""));
  }

  keepCookies(cookies: Cookies): void {
    const [file, text] = [join(this.#path, COOKIES), String(cookies)];
    if (text !== this.#cookieText) writing(file, () => writeFileSync(file, text, { mode: 0o600 }));
    this.#cookieText = text;
  }

  schemaFile(name: string): string {
    return join(this.#path, `${asFileName(name)}.kdl`);
  }

  /** Names a page's copy. It is called before the page arrives, so that the names follow the order in which pages were found. */
  reserve(address: string, kind: string): string {
    const folder = `${PAGES}/${asFileName(kind)}`;
    const earlier = this.#stems.get(address);
    if (earlier !== undefined) return earlier;
    const number = (this.#numbers.get(folder) ?? this.#highestIn(folder)) + 1;
    this.#numbers.set(folder, number);
    return `${folder}/${String(number).padStart(6, "0")}`;
  }

  /** Gives the copy's path from the folder. A download that is no page, such as a PDF file, gets none. */
  copy(stem: string, page: Download): string | undefined {
    const copy = copyOf(page);
    if (!copy) return undefined;
    const file = `${stem}.${copy.ending}`;
    const path = join(this.#path, file);
    writing(path, () => mkdirSync(dirname(path), { recursive: true }));
    writeWhole(path, copy.content);
    return file;
  }

  /** A page whose copy the user has deleted is fetched again. */
  #recall({ address, file = "" }: Recorded): boolean {
    const [, stem, folder, digits] = /^((pages\/[\p{L}\p{N}_-]+)\/(\d+))\.\w+$/u.exec(file) ?? [];
    if (stem === undefined || folder === undefined) return true;
    this.#stems.set(address, stem);
    this.#numbers.set(folder, Math.max(this.#numbers.get(folder) ?? this.#highestIn(folder), Number(digits)));
    return existsSync(join(this.#path, file));
  }

  /** Files that the journal does not know are never replaced. */
  #highestIn(folder: string): number {
    const path = join(this.#path, folder);
    const names = isFolder(path) ? readdirSync(path) : [];
    return names.reduce((highest, name) => Math.max(highest, Number(/^\d{1,9}(?=\.)/.exec(name)?.[0] ?? 0)), 0);
  }
}
