import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { percentEncodeAfterEncoding } from "@exodus/bytes/whatwg.js";
import { isLocalCopy } from "./formats/saved.ts";
import { memo } from "./memo.ts";
import { attribute, type Element, type Page } from "./tree.ts";

function absolute(link: string | undefined, base?: string): string | undefined {
  return link !== undefined && URL.canParse(link, base) ? new URL(link, base).href : undefined;
}

/** The address that the user gave, else the page's canonical link. */
export const addressOf: (page: Page) => string | undefined = memo((page) => {
  const canonical = page.elements.find(
    (element) => element.tag === "link" && /(^|\s)canonical(\s|$)/i.test(attribute(element, "rel") ?? ""),
  );
  return absolute(page.url) ?? absolute(canonical && attribute(canonical, "href"));
});

/** What the page's links are relative to. A browser ignores a `base` that is a script or data. */
export const baseOf: (page: Page) => string | undefined = memo((page) => {
  const base = page.elements.find((element) => element.tag === "base" && attribute(element, "href") !== undefined);
  const address = absolute(base && attribute(base, "href"), addressOf(page));
  return address === undefined || /^(?:javascript|data):/.test(address) ? addressOf(page) : address;
});

/** A page that came as a string was decoded by someone else, so only its `meta` can say what it was in. */
const encodingOf: (page: Page) => string | undefined = memo((page) => {
  if (page.encoding === "UTF-8") return undefined;
  const declared = (meta: Element): string | undefined =>
    attribute(meta, "charset") ?? /charset\s*=\s*["']?([\w:.-]+)/i.exec(attribute(meta, "content") ?? "")?.[1];
  const metas = page.elements.filter(({ tag }) => tag === "meta");
  const name = normalizeEncoding(page.encoding ?? metas.map(declared).find(Boolean) ?? "utf-8");
  return name === null || /^(?:utf-|replacement)/.test(name) ? undefined : name;
});

/** A browser writes a link's query, and only its query, in the encoding of the page. */
function withEncodedQuery(link: string, page: Page): string {
  const [, start = "", query = "", fragment = ""] = /^([^?#]*\?)([^#]*)([^]*)$/.exec(link) ?? [];
  const encoding = /[^\t-~]/.test(query) && !/^(?!https?:|ftp:|file:)[a-z][a-z\d+.-]*:/i.test(link) ? encodingOf(page) : undefined;
  return encoding ? start + percentEncodeAfterEncoding(encoding, query.replace(/[\t\n\r]/g, ""), ` "#'<>`) + fragment : link;
}

/** Whether a link leads somewhere, given the address of its page. */
export function isLink(link: string): boolean {
  return link.trim() !== "" && URL.canParse(link.trim(), "https://page.invalid/");
}

/**
 * A link's absolute address, or nothing when it cannot be known.
 * `site` is the address of another page of the site: it only says where a link that starts with `/` leads.
 */
export function resolveLink(link: string, page: Page, site?: string): string | undefined {
  if (isLocalCopy(link.trim(), page.source)) return undefined;
  const trimmed = withEncodedQuery(link.trim(), page);
  return absolute(trimmed, baseOf(page) ?? (/^[/\\]/.test(trimmed) ? site : undefined));
}
