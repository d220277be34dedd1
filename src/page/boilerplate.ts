import { memo, memoByText } from "../dom/memo.ts";
import { isCell } from "../dom/table.ts";
import { isBlock } from "../dom/text.ts";
import { attribute, classNames, contains, descendants, type Element, type Page } from "../dom/tree.ts";
import { hasText, lineOf, linkShare, ownSize, sizeOf } from "./content.ts";
import { HIDING_CLASSES, means, mentions, wordsFor, wordsOf, type Concept } from "../lexicon/index.ts";

/** Where an element stands, as far as the markup tells. */
type Region = "content" | "boilerplate" | "hidden" | "head";

const BOILERPLATE_TAGS = new Set(["nav", "aside", "footer", "header", "menu", "select", "dialog"]);
const BOILERPLATE_ROLES = new Set(["navigation", "complementary", "contentinfo", "banner", "search", "dialog", "menu"]);
/** A header or a footer within one of these is its own, and not the site's. */
const SECTION_TAGS = new Set(["main", "article", "section", "li", "td"]);
const HEAD_TAGS = new Set(["head", "meta", "script"]);
const SHOWN_WHEN_WIDE = /^(?:(?:sm|md|lg|xl):(?:block|flex|grid|inline|table)|d-(?:sm|md|lg|xl)-(?!none))/;
const MAX_HEADING = 80;

const areHidingClasses = memoByText((classes) => {
  const names = classes.toLowerCase().split(/\s+/);
  return names.some((name) => HIDING_CLASSES.has(name)) && !names.some((name) => SHOWN_WHEN_WIDE.test(name));
});

/** Whether an element's own markup hides it. `regionOf` also counts a closed tab or panel round it. */
export function isHidden(element: Element): boolean {
  if (element.attrs.length === 0) return false;
  return (
    attribute(element, "hidden") !== undefined ||
    /display\s*:\s*none|visibility\s*:\s*hidden/i.test(attribute(element, "style") ?? "") ||
    (element.tag === "input" && attribute(element, "type") === "hidden") ||
    areHidingClasses(attribute(element, "class") ?? "")
  );
}

/** What some class names make of a box. `has-sidebar` and `grid--with-filters` name the content, and `card-footer` a part of it. */
const namedAs = memoByText((names): "boilerplate" | "navigation" | undefined => {
  const spaced = names.replace(/(?<=[a-z])(?=[A-Z])/g, "-");
  const own = spaced.replace(/--\S*|(?:^|[-_\s])(?:has|with|no|is)[-_]\S*|(?<!\b(?:site|main|page|global))[-_]+footer\S*/gi, " ");
  const has = (concept: Concept): boolean => wordsOf(own).some((word) => wordsFor(concept).has(word));
  if (has("boilerplate") || /(?:^|\s)(?:side|widget-area)(?:\s|$)/.test(own)) return "boilerplate";
  return has("navigation") ? "navigation" : undefined;
});

function announcesTeasers(heading: Element | undefined): boolean {
  return heading !== undefined && /^h[2-6]$/.test(heading.tag) && sizeOf(heading) < MAX_HEADING && mentions(lineOf(heading), "related");
}

/** A box of teasers for other pages is known by the heading that opens it or stands before it. */
function holdsTeasers(box: Element): boolean {
  return (announcesTeasers(box.previous) || announcesTeasers(box.page.elements[box.index + 1])) && linkShare(box) > 0.2;
}

function looksLikeBoilerplate(element: Element, inSection: boolean): boolean {
  if (inSection && (element.tag === "header" || element.tag === "footer")) return false;
  if (BOILERPLATE_TAGS.has(element.tag) || BOILERPLATE_ROLES.has(attribute(element, "role") ?? "")) return true;
  if (!isBlock(element) && !element.tag.includes("-")) return false;
  const names = [namedAs(attribute(element, "class") ?? ""), namedAs(attribute(element, "id") ?? "")];
  // A restaurant has a menu too, but it is not made of links.
  const isMenu = names.includes("navigation") && linkShare(element) > 0.3;
  return isMenu || (names.includes("boilerplate") && sizeOf(element) < 0.5 * sizeOf(element.page.document)) || holdsTeasers(element);
}

function unlinkedSize(element: Element): number {
  return sizeOf(element) * (1 - linkShare(element));
}

const landmarksOf = memo(({ elements }: Page) => elements.filter(({ tag }) => tag === "main" || tag === "h1").slice(0, 4));

/** A wrapper is often named after the sidebar beside the content, and broken markup can put a whole page into a menu. */
function holdsContent(element: Element): boolean {
  if (unlinkedSize(element) > 0.6 * unlinkedSize(element.page.document) + 200) return true;
  const holdsLandmark = landmarksOf(element.page).some((landmark) => contains(element, landmark));
  if (!holdsLandmark || element.tag !== "header") return holdsLandmark && linkShare(element) < 0.7;
  return !descendants(element).some(({ tag }) => tag === "nav");
}

/** What holds of an element and, unless one of them says otherwise, of its descendants. */
interface RegionFlags {
  readonly inHead: boolean;
  readonly hidden: boolean;
  readonly boilerplate: boolean;
  readonly inSection: boolean;
}

const OUTERMOST: RegionFlags = { inHead: false, hidden: false, boilerplate: false, inSection: false };

function surroundingsWithin(outer: RegionFlags, element: Element): RegionFlags {
  if (outer.inHead || element.tag === "body" || element.tag === "html") return outer;
  const isMain = element.tag === "main" || element.tag === "h1" || attribute(element, "role") === "main";
  return {
    inHead: HEAD_TAGS.has(element.tag),
    hidden: outer.hidden || isHidden(element),
    boilerplate: !isMain && (outer.boilerplate || (looksLikeBoilerplate(element, outer.inSection) && !holdsContent(element))),
    inSection: outer.inSection || SECTION_TAGS.has(element.tag),
  };
}

const surroundingsOn = memo((_: Page) => new Map<Element, RegionFlags>());

/** Worked out from the top down, and only for the elements that are asked about, which on a sample page are few. */
function surroundingsOf(given: Element): RegionFlags {
  // A run of siblings stands where its first element does.
  const element = given.page.elements[given.index + Number(given.tag === "#run")];
  const known = surroundingsOn(given.page);
  const pending: Element[] = [];
  let above = element;
  for (; above?.parent && !known.has(above); above = above.parent) pending.push(above);
  let flags = (above && known.get(above)) ?? OUTERMOST;
  for (const step of pending.reverse()) known.set(step, (flags = surroundingsWithin(flags, step)));
  return flags;
}

/** Whether an element is part of what a site puts round its content: menus, sidebars, footers, comments and teasers. */
export function inBoilerplate(element: Element): boolean {
  return surroundingsOf(element).boilerplate;
}

export function regionOf(element: Element): Region {
  const { inHead, hidden, boilerplate } = surroundingsOf(element);
  if (inHead) return "head";
  if (hidden) return "hidden";
  return boilerplate ? "boilerplate" : "content";
}

export const advertClasses: (element: Element) => string[] = memo((element) =>
  classNames(element).filter((name) => wordsOf(name).some((word) => wordsFor("advert").has(word))),
);

const MAX_ADVERT_LABEL = 14;

/** Whether an entry of a list is marked as paid for, by a class or by a label such as "Sponsored". */
export const isAdvert: (entry: Element) => boolean = memo((entry) => {
  const isLabel = (inner: Element): boolean =>
    ownSize(inner) > 0 && sizeOf(inner) < MAX_ADVERT_LABEL && !isCell(inner) && means(lineOf(inner), "advert");
  return advertClasses(entry).length > 0 || descendants(entry).some(isLabel);
});

/** Longer texts are not compared between pages. */
const MAX_COMPARED = 1200;

const textsOn = memo(({ elements }: Page) => {
  const holders = elements.filter((element) => hasText(element) && sizeOf(element) <= MAX_COMPARED);
  return new Set(holders.filter((element) => ownSize(element) > 0 || element.tag === "li").map(lineOf));
});

/** Whether all other pages of a site have a text too, which makes it the template's. */
export function isTemplateText(text: string, others: readonly Page[]): boolean {
  return others.length > 0 && others.every((page) => textsOn(page).has(text));
}
