import { ranked } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { normalizeSpace, ownText } from "../dom/text.ts";
import { attribute, contains, type Element, type Page } from "../dom/tree.ts";
import { inBoilerplate, isHidden, regionOf } from "./boilerplate.ts";
import { childrenWithText, hasText, isHeading, lineOf, linkShare, outermost, ownLine, ownSize, sizeOf } from "./content.ts";
import { wordsFor } from "../lexicon/index.ts";
import { HEADLINE_WEIGHTS } from "../weights/page.ts";
import { hasRole } from "./names.ts";

const MAX_HEADLINE = 250;
/** A heading more elements before something than this does not speak of it. */
const REACH = 30;

/** What a page calls itself in its head. */
export const titlesOf: (page: Page) => readonly string[] = memo(({ elements }) => {
  const title = elements.find(({ tag }) => tag === "title");
  const shared = elements.find((element) => element.tag === "meta" && attribute(element, "property") === "og:title");
  return [title && ownText(title), shared && attribute(shared, "content")].flatMap((text) => (text ? normalizeSpace(text) : []));
});

function opensTitle(text: string, page: Page): boolean {
  return text !== "" && titlesOf(page).some((title) => title.startsWith(text));
}

/** An element's text, without the labels in it that are there for screen readers. */
export function shownLine(element: Element): string {
  const children = childrenWithText(element);
  return ownSize(element) > 0 && children.length > 0 && children.every(isHidden) ? ownLine(element) : lineOf(element);
}

/** A page from before style sheets sets its title in bold, and its `<title>` has it before or after the site's name. */
function isBoldTitle(element: Element): boolean {
  const isPart = (title: string): boolean => title.split(/ [|:–—-]+ /).includes(lineOf(element));
  return /^(?:b|strong|big)$/.test(element.tag) && linkShare(outermost(element)) === 0 && titlesOf(element.page).some(isPart);
}

/** The element that names the page rather than the site: an `h1` or, where the content has none, a lesser title that opens the page's. */
export const headlineOf: (page: Page) => Element | undefined = memo((page) => {
  const namesPage = (element: Element): boolean => [lineOf(element), ownLine(element)].some((text) => opensTitle(text, page));
  const isApart = (element: Element): boolean => inBoilerplate(element.parent ?? element);
  const merit = (heading: Element): number =>
    HEADLINE_WEIGHTS.inContent.weight * Number(!isApart(heading)) +
    HEADLINE_WEIGHTS.inTitle.weight * Number(namesPage(heading)) +
    HEADLINE_WEIGHTS.shown.weight * Number(regionOf(heading) !== "hidden") +
    HEADLINE_WEIGHTS.unlinked.weight * Number(linkShare(heading) < 1);
  const headings = page.elements.filter((element) => element.tag === "h1" && hasText(element));
  const [main] = ranked(headings, merit);
  if (main && !isApart(main)) return main;
  const short = page.elements.filter((element) => hasText(element) && sizeOf(element) < MAX_HEADLINE && !isApart(element));
  const isNamedTitle = (element: Element): boolean => ownSize(element) > 0 && hasRole(element, wordsFor("title"));
  return short.filter(isHeading).find(namesPage) ?? short.filter(isNamedTitle).find(namesPage) ?? main ?? short.find(isBoldTitle);
});

/** A headline without the subtitle or badge inside it that the page's title leaves out. */
export function headlineText(headline: Element): string {
  const [whole, own] = [shownLine(headline), ownLine(headline)];
  const isInTitle = (text: string): boolean => text !== "" && titlesOf(headline.page).some((title) => title.includes(text));
  return whole.startsWith(own) && isInTitle(own) && !isInTitle(whole) ? own : whole;
}

/** The headings among an element's nearest neighbours before it, in page order. */
export function headingsBefore(element: Element): Element[] {
  const near = element.page.elements.slice(Math.max(0, element.index - REACH), element.index);
  return near.filter((before) => isHeading(before) && hasText(before) && !contains(before, element));
}
