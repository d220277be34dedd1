import { memo } from "../dom/memo.ts";
import { regionOf, type Region } from "../dom/prominence.ts";
import { isBlock, isSilent, normalizeSpace, ownText } from "../dom/text.ts";
import { contains, type Element, type Page } from "../dom/tree.ts";
import { lineOf, linkShare, sizeOf, withinAny } from "./content.ts";
import { hasRole } from "./markup.ts";
import { ranked } from "./tally.ts";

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
  return withinAny(
    page,
    page.elements.filter((element) => isSilent(element) || (looksLikeFrame(element) && !holdsContent(element))),
  );
});

/** Whether an element is part of what a site puts round its content: menus, sidebars, controls and teasers. */
export function inFrame(element: Element): boolean {
  return frameOf(element.page)(element);
}

/** The `h1` that names the page, rather than the site. */
export const headlineOf: (page: Page) => Element | undefined = memo((page) => {
  const title = page.elements.find(({ tag }) => tag === "title");
  const opensTitle = (heading: Element): boolean => title !== undefined && normalizeSpace(ownText(title)).startsWith(lineOf(heading));
  const headings = page.elements.filter((element) => element.tag === "h1" && sizeOf(element) > 0);
  return ranked(headings, (heading) => [!inFrame(heading), linkShare(heading) < 1, opensTitle(heading)].filter(Boolean).length)[0];
});

/** The headings among an element's nearest neighbours before it, in page order. */
export function headingsBefore(element: Element): Element[] {
  const near = element.page.elements.slice(Math.max(0, element.index - 30), element.index);
  return near.filter((before) => /^h[1-6]$/.test(before.tag) && sizeOf(before) > 0 && !contains(before, element));
}
