import { ranked } from "../common/collections.ts";
import { addressOf } from "../dom/address.ts";
import { innerHtml, outerHtml } from "../dom/html.ts";
import { parseHtml } from "../dom/parse.ts";
import { ancestors, attribute, descendants, type Element, type Page } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { hasText, lineOf, outermost, sizeOf, withinAny, withWrappers } from "../page/content.ts";
import { arrowIconOf, directionOf } from "../page/labels.ts";
import { containsAny, MARKUP, means, mentions, wordsFor } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { LENGTH, NEXT_PAGE_WEIGHTS, scoreBy } from "../weights/discovery.ts";
import { addressMark } from "./marks.ts";
import { isPageAfter, PAGE_WORD } from "./page-numbers.ts";
import { isInCarousel } from "./records.ts";

const PAGING_KEY = String.raw`[?&;](?:\w*pa?ge?\w*|p|pn|${PAGE_WORD}|start|offset|from|skip|cursor|after)=`;
const PAGING_PATH = String.raw`\b(?:${PAGE_WORD}|p)[-_/]?\d|[/_-]\d{1,3}(?:/|\.html?)?$`;
const PAGED_ADDRESS = new RegExp(`${PAGING_KEY}|${PAGING_PATH}`, "i");

/** The page number that an element shows, also after words for screen readers. */
function numberOf(element: Element): number | undefined {
  const digits = sizeOf(element) < LENGTH.label ? /^\D*(\d{1,4})\D*$/.exec(lineOf(element))?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}

function hasState(item: Element, states: ReadonlySet<string>): boolean {
  return [item, ...descendants(item)].some(({ attrs }) =>
    attrs.some(({ name, value }) => containsAny(name === "class" ? value : name, states) && value !== "false"),
  );
}

/** The current page's number, if a link shows the one after it. It is no link, or is marked. */
function currentBefore(link: Element): Element | undefined {
  const number = numberOf(link);
  let before = outermost(link).previous;
  while (before && numberOf(before) === undefined && sizeOf(before) < 2) before = before.previous;
  if (number === undefined || !before || numberOf(before) !== number - 1) return undefined;
  const isLink = [before, ...descendants(before)].some((inner) => inner.tag === "a" && addressMark(inner, "href"));
  return !isLink || hasState(before, MARKUP.currentPage) ? before : undefined;
}

function scoreOf(link: Element, address: string, numbered: string | undefined): number {
  const text = sizeOf(link) < LENGTH.label ? lineOf(link) : "";
  const parts = sizeOf(link) < LENGTH.label ? [...withWrappers(link).slice(0, 2), ...descendants(link)] : [];
  const labels = [text, ...parts.flatMap((part) => ["aria-label", "title", "alt"].flatMap((name) => attribute(part, name) ?? []))];
  const worded = labels.some((label) => means(label.replace(/\d+/, ""), "next") || mentions(label, "nextPage"));
  const more = labels.some((label) => means(label, "more"));
  const [icon, own] = [arrowIconOf(link), addressOf(link.page)];
  return scoreBy(NEXT_PAGE_WEIGHTS, {
    base: true,
    rel: /(?:^|\s)next(?:\s|$)/i.test(attribute(link, "rel") ?? ""),
    worded,
    more,
    titled: !worded && !more && !PAGED_ADDRESS.test(address) && sizeOf(link) > 8,
    named: parts.some((part) => hasRole(part, wordsFor("next"))),
    arrow: icon?.direction === "next" || (directionOf(text) === "next" && !/\p{L}/u.test(text)),
    doubleArrow: /»$|>>$/.test(text) || icon?.isDouble === true,
    numbered: address === numbered,
    skips: numbered !== undefined && address !== numbered,
    raisesNumber: isPageAfter(address, own),
    lowersNumber: isPageAfter(own, address),
    inPager: [link, ...ancestors(link).slice(0, 4)].some((above) => hasRole(above, MARKUP.pager)),
    pagedAddress: PAGED_ADDRESS.test(address),
    carousel: isInCarousel(link),
  });
}

/** The link to the next page of a list, which is in none of its records. */
export function nextPageOf(page: Page, records: readonly Element[] = []): Mark | undefined {
  const skips = withinAny(page, records);
  const isLink = (element: Element): boolean => element.tag === "a" || (element.tag === "link" && attribute(element, "rel") === "next");
  const links = page.elements
    .filter((element) => isLink(element) && !skips(element))
    .flatMap((element) => addressMark(element, "href") ?? [])
    .filter(({ element, value }) => value !== addressOf(page) && !attribute(element, "href")?.startsWith("#"));
  const numbered = links.find(({ element }) => currentBefore(element))?.value.toString();
  const scored = links.map((mark) => ({ mark, score: scoreOf(mark.element, String(mark.value), numbered) }));
  const enabled = scored.filter(
    ({ mark, score }) => score > 0 && !withWrappers(mark.element).some((item) => hasState(item, MARKUP.disabled) && sizeOf(item) > 0),
  );
  return ranked(enabled, ({ score }) => score)[0]?.mark;
}

/** The markup of a link to the next page, as that of a link back would be. */
function turnedBack(html: string): string {
  return html
    .replace(/>[^<]*[^<\s][^<]*</g, ">‹<")
    .replace(/ (aria-label|title|alt|rel)="[^"]*"/g, ` $1="prev"`)
    .replace(/ (?!href="[^#])[\w:-]+="[^"]*"/g, (pair) =>
      pair.replace(/[\p{L}]+/gu, (word) => (containsAny(word, MARKUP.forward) || means(word, "next") ? "prev" : word)),
    );
}

/**
 * A page as it would be if it were the last. A link to a later page stands where a link back does on other pages,
 * so one example would be fitted by its position. Here the current number comes last, and a link that says "next" says "back".
 */
export function asLastPage({ element: link }: Mark): Page {
  const { page } = link;
  const current = currentBefore(link);
  const item = hasText(link) ? outermost(link) : link;
  const before = current?.parent ? innerHtml(current.parent) : outerHtml(item);
  const after = current ? before.replace(outerHtml(current), "") + outerHtml(current) : turnedBack(before);
  const html = outerHtml(page.document).replaceAll(before, () => after);
  return parseHtml(html, { name: `${page.name} (as the last page)`, url: page.url });
}
