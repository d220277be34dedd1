import { isLocalCopy } from "./formats/saved.ts";
import { memo } from "./memo.ts";
import { attribute, type Page } from "./tree.ts";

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

const baseOf: (page: Page) => string | undefined = memo((page) => {
  const base = page.elements.find((element) => element.tag === "base" && attribute(element, "href") !== undefined);
  return absolute(base && attribute(base, "href"), addressOf(page)) ?? addressOf(page);
});

/**
 * A link's absolute address, or nothing when it cannot be known.
 * `site` is the address of another page of the site: it only says where a link that starts with `/` leads.
 */
export function resolveLink(link: string, page: Page, site?: string): string | undefined {
  const trimmed = link.trim();
  if (isLocalCopy(trimmed, page.source)) return undefined;
  return absolute(trimmed, baseOf(page) ?? (trimmed.startsWith("/") ? site : undefined));
}
