import { memo } from "../dom/memo.ts";
import { attribute, classNames, descendants, type Element, type Page } from "../dom/tree.ts";

/** Where an element stands, as far as the markup tells: `frame` is navigation, sidebars and footers. */
export type Region = "content" | "frame" | "hidden" | "head";

const FRAME_TAGS = new Set(["nav", "aside", "footer", "header", "select", "dialog"]);
const FRAME_ROLES = new Set(["navigation", "complementary", "contentinfo", "banner", "search", "dialog", "menu"]);
const FRAME_NAME =
  /^(?:(?:site|main|page|global|top|left|right|primary|mobile)[-_]?)?(?:nav(?:bar|igation)?|sidebar|widget-area|footer|breadcrumbs?|related|recommend(?:ed|ations)|cookies?|comments)(?:$|[-_])/i;
const HIDING_CLASS = /^(?:hidden|hide|d-none|is-hidden|invisible|sr-only|visually-?hidden|screen-reader-text)$/i;
const SHOWN_WHEN_WIDE = /^(?:(?:sm|md|lg|xl):(?:block|flex|grid|inline|table)|d-(?:sm|md|lg|xl)-(?!none))/;

function hides(element: Element, classes: readonly string[]): boolean {
  return (
    attribute(element, "hidden") !== undefined ||
    /display\s*:\s*none|visibility\s*:\s*hidden/i.test(attribute(element, "style") ?? "") ||
    (element.tag === "input" && attribute(element, "type") === "hidden") ||
    (classes.some((name) => HIDING_CLASS.test(name)) && !classes.some((name) => SHOWN_WHEN_WIDE.test(name)))
  );
}

/** A header with the page's `h1` and no menu is the content's own. */
function holdsHeadline(header: Element): boolean {
  const tags = new Set(descendants(header).map(({ tag }) => tag));
  return tags.has("h1") && !tags.has("nav");
}

function regionOfChild(element: Element, outer: Region, inArticle: boolean): Region {
  if (element.tag === "head" || element.tag === "meta" || element.tag === "script") return "head";
  if (outer === "head" || outer === "hidden" || element.tag === "body" || element.tag === "html") return outer;
  const classes = classNames(element);
  if (hides(element, classes)) return "hidden";
  // A wrapper's name often mentions the sidebar beside the content, so the content's own marks overrule it.
  if (element.tag === "main" || element.tag === "h1" || attribute(element, "role") === "main") return "content";
  if (element.tag === "header" && outer === "content" && holdsHeadline(element)) return outer;
  if (inArticle && (element.tag === "header" || element.tag === "footer")) return outer;
  const id = attribute(element, "id") ?? "";
  const named = id === "side" || [...classes, id].some((name) => FRAME_NAME.test(name));
  return named || FRAME_TAGS.has(element.tag) || FRAME_ROLES.has(attribute(element, "role") ?? "") ? "frame" : outer;
}

const SECTIONS = new Set(["main", "article", "section", "li", "td"]);

const regions: (page: Page) => readonly Region[] = memo((page) => {
  const found: Region[] = [];
  const inArticle: boolean[] = [];
  for (const element of page.elements) {
    const above = element.parent?.index ?? -1;
    inArticle.push(SECTIONS.has(element.tag) || (inArticle[above] ?? false));
    found.push(regionOfChild(element, found[above] ?? "content", inArticle[above] ?? false));
  }
  return found;
});

export function regionOf(element: Element): Region {
  return regions(element.page)[element.index] ?? "content";
}

const STRUCK_TAGS = new Set(["del", "s", "strike"]);
const STRUCK_CLASS = /line-?through|strike|(?:^|[-_])(?:was|old|compare-at|struck|crossed)(?:$|[-_])|(?:was|old)Price/;

/** Whether the element itself is marked as a value that no longer holds, such as the price before a sale. */
export function isStruck(element: Element): boolean {
  return STRUCK_TAGS.has(element.tag) || classNames(element).some((name) => STRUCK_CLASS.test(name));
}
