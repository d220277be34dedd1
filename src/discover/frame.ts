import { ranked } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { regionOf, type Region } from "../page/boilerplate.ts";
import { isBlock, isSilent, normalizeSpace, ownText } from "../dom/text.ts";
import { attribute, childElements, contains, type Element, type Page } from "../dom/tree.ts";
import { hasText, lineOf, linkShare, ownLine, sizeOf, withinAny } from "./content.ts";
import { hasRole, isHeading } from "./markup.ts";

const WIDGET_TAGS = /^(head|svg|button|label|menu)$/;
const WIDGET_WORDS =
  /^(nav|navbar|navigation|menu|megamenu|submenu|dropdown|sidebar|breadcrumbs?|pagination|pager|consent|modal|popup|newsletter|share|sharing|social|related|recommended|recommendations|similar|upsells?|facets?|filters)$/;
const TEASER_HEADING = /^(related|similar|recommended|most (read|popular))\b|\byou (may|might)\b.*\blike\b|\balso (bought|viewed)\b/i;

function opens(region: Region, element: Element): boolean {
  return regionOf(element) === region && regionOf(element.parent!) !== region;
}

/** Whether the element is hidden on its own account, not by a closed tab or panel round it. */
export function isHidden(element: Element): boolean {
  return opens("hidden", element);
}

/** Whether the element only draws the figure before it again, as a price in large and small digits does. Its text alone is garbled. */
export function isEcho(element: Element): boolean {
  if (attribute(element, "aria-hidden") !== "true" || !element.previous) return false;
  const digitsOf = (figure: Element): string => lineOf(figure).replace(/\D/g, "");
  return digitsOf(element) !== "" && digitsOf(element) === digitsOf(element.previous);
}

/** An element's text, without the labels in it that are there for screen readers. */
export function shownLine(element: Element): string {
  const children = childElements(element).filter(hasText);
  return children.length > 0 && children.every(isHidden) ? ownLine(element) : lineOf(element);
}

function unlinkedSize(element: Element): number {
  return sizeOf(element) * (1 - linkShare(element));
}

/** Whether an element is a box of teasers for other pages, by the heading that opens it or stands before it. */
function isTeaser(element: Element): boolean {
  const announces = (heading: Element | undefined): boolean =>
    heading !== undefined && /^h[2-6]$/.test(heading.tag) && TEASER_HEADING.test(lineOf(heading));
  return linkShare(element) > 0.2 && (announces(element.previous) || announces(element.page.elements[element.index + 1]));
}

const frameOf = memo((page: Page) => {
  const landmarks = page.elements.filter(({ tag }) => tag === "main" || tag === "h1").slice(0, 4);
  const looksLikeFrame = (element: Element): boolean =>
    opens("frame", element) || WIDGET_TAGS.test(element.tag) || (isBlock(element) && (hasRole(element, WIDGET_WORDS) || isTeaser(element)));
  // A wrapper is often named after the sidebar beside the content, and broken markup puts whole pages into a menu.
  const holdsContent = (element: Element): boolean =>
    unlinkedSize(element) > 0.6 * unlinkedSize(page.elements[0]!) + 200 ||
    (linkShare(element) < 0.7 && landmarks.some((landmark) => contains(element, landmark)));
  const parts = page.elements.filter((element) => isSilent(element) || (looksLikeFrame(element) && !holdsContent(element)));
  return withinAny(page, parts);
});

/** Whether an element is part of what a site puts round its content: menus, sidebars, controls and teasers. */
export function inFrame(element: Element): boolean {
  return frameOf(element.page)(element);
}

function opensTitle(text: string, { elements }: Page): boolean {
  const title = elements.find(({ tag }) => tag === "title");
  return title !== undefined && text !== "" && normalizeSpace(ownText(title)).startsWith(text);
}

/** The heading that names the page, rather than the site: an `h1` or, where the content has none, a lesser one that opens the title. */
export const headlineOf: (page: Page) => Element | undefined = memo((page) => {
  const headings = page.elements.filter((element) => /^h[1-3]$/.test(element.tag) && sizeOf(element) > 0);
  const merit = (heading: Element): number =>
    [!inFrame(heading), linkShare(heading) < 1, opensTitle(lineOf(heading), page)].filter(Boolean).length;
  const [main] = ranked(
    headings.filter(({ tag }) => tag === "h1"),
    merit,
  );
  if (main && !inFrame(main)) return main;
  const namesPage = (heading: Element): boolean => [lineOf(heading), ownLine(heading)].some((text) => opensTitle(text, page));
  return headings.find((heading) => !inFrame(heading) && namesPage(heading)) ?? main;
});

/** A headline without the subtitle or badge inside it that the page's title leaves out. */
export function headlineText(headline: Element): string {
  const [whole, own] = [shownLine(headline), ownLine(headline)];
  return whole.startsWith(own) && opensTitle(own, headline.page) && !opensTitle(whole, headline.page) ? own : whole;
}

/** The headings among an element's nearest neighbours before it, in page order. */
export function headingsBefore(element: Element): Element[] {
  const near = element.page.elements.slice(Math.max(0, element.index - 30), element.index);
  return near.filter((before) => isHeading(before) && sizeOf(before) > 0 && !contains(before, element));
}
