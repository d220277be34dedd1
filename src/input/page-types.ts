import { isHar, opensJson } from "../dom/formats/json.ts";
import { isMhtml } from "../dom/formats/mhtml.ts";
import { ASSETS_ENDING } from "../dom/formats/saved.ts";
import { isBinary } from "../dom/formats/unsupported.ts";

/** The types of page that `--page-type` chooses between. XHTML and MHTML count as HTML. */
export type PageType = "html" | "xml" | "json";
export type ArchiveFormat = "warc" | "zip" | "har";
export type FileType = PageType | ArchiveFormat | "other";

export const HTML_NAME: RegExp = /\.(html?|xhtml|xht|mht(ml)?)(\.gz)?$/i;
export const ARCHIVE_NAME: RegExp = /\.(warc|wacz|zip|har)(\.gz)?$/i;
/** What editors and `wget -K` leave beside a page. Read too, it would give each row twice. */
const BACKUP_NAME = /(\.(orig|bak|tmp|part|crdownload)|~)$/i;
/** A name that says nothing of the content: wget names a page for its address, as in `list.php?p=2`, `about` and `a.html.1`. */
const SERVED_NAME = /[?@=]|(^|\/)[^./]*$|\.(\d+|php\d?|[ps]html|aspx?|jspx?|jsf|cfm|cgi|do|action)$/i;
const ASSETS_FOLDER = new RegExp(`${ASSETS_ENDING}(?=[/\\\\]|$)`, "g");

export function isArchive(type: FileType): type is ArchiveFormat {
  return type === "warc" || type === "zip" || type === "har";
}

/** Whether JSON starts as selby's own examples, lists and results do. Those often lie beside the pages. */
export function opensEntries(start: string): boolean {
  return /^\s*(\/\/[^\n]*\n\s*)*(\[\s*)?\{\s*"(page|url|data)"/.test(start) && /"page"\s*:\s*"[^"]*[./]/.test(start);
}

/** The type that a text's start shows. With `isServed`, any markup is HTML; otherwise only a whole document is. */
export function typeOfContent(start: string, isServed: boolean): FileType {
  if (start.startsWith("WARC/1.")) return "warc";
  if (/^PK(\x03\x04|\x05\x06)/.test(start)) return "zip";
  if (isHar(start)) return "har";
  if (isBinary(start)) return "other";
  if (opensJson(start)) return opensEntries(start) ? "other" : "json";
  if (isMhtml(start)) return "html";
  const isMarkup = /^\s*<[!?a-z]/i.test(start);
  if (/^\s*<(\?xml|rss|feed|urlset|sitemapindex)\b/.test(start) && !/<(!doctype )?html[\s>]/i.test(start.split("<![CDATA[", 1).join())) {
    return /<svg[\s>]/.test(start) ? "other" : "xml";
  }
  if ((isMarkup || isServed) && /<(!doctype html|html|head|body)[\s>]/i.test(start)) return "html";
  return isMarkup && isServed ? "html" : "other";
}

/** The type of a file in a folder or a zip file. Its start is read only if its name does not tell. */
export async function typeOfFile(path: string, readStart: () => Promise<string>): Promise<FileType> {
  if (HTML_NAME.test(path)) return "html";
  if (/\.warc(\.gz)?$/i.test(path)) return "warc";
  if (BACKUP_NAME.test(path)) return "other";
  const start = await readStart();
  const type = typeOfContent(start, SERVED_NAME.test(path));
  // Workbooks and the like are zip files too.
  if (type === "zip") return ARCHIVE_NAME.test(path) ? type : "other";
  if (type !== "other") return type;
  if (/\.(xml|rss|atom)(\.gz)?$/i.test(path)) return "xml";
  return /\.json(\.gz)?$/i.test(path) && !opensEntries(start) ? "json" : "other";
}

/** The type of page that a `Content-Type` names. */
export function typeOfMedia(contentType: string): PageType | "other" {
  if (/^(text\/html|application\/xhtml\+xml)/i.test(contentType)) return "html";
  const [, format] = /^(?:application|text)\/(?:[\w.-]+\+|x-nd)?(xml|json)\b/.exec(contentType.toLowerCase()) ?? [];
  return format === "xml" || format === "json" ? format : "other";
}

/** Makes a test for whether a path is, or lies in, the `NAME_files` folder that a browser saved beside one of these pages. */
export function assetsTest(paths: readonly string[]): (path: string) => boolean {
  const stems = new Set(paths.filter((path) => HTML_NAME.test(path)).map((path) => path.replace(HTML_NAME, "")));
  return (path) => [...path.matchAll(ASSETS_FOLDER)].some(({ index }) => stems.has(path.slice(0, index)));
}

/** What an operating system leaves in folders and zip files. Nobody would miss it, so it is not counted. */
export function isSystemFile(path: string): boolean {
  return /(^|\/)(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$|(^|\/)(__MACOSX|\.git)\//.test(path);
}
