import { SelbyError } from "../diagnostics/diagnostic.ts";
import { contains, type Element, type Page } from "../dom/tree.ts";
import { selectAll } from "../selector/query.ts";
import { notFoundHint } from "./closest-text.ts";
import { findFragment, findText, type Hit } from "./find.ts";

/** How a user points at nodes. Each text and fragment names one node of a page; a selector names all that it matches. */
export interface Pointers {
  readonly text?: readonly string[];
  readonly css?: readonly string[];
  readonly html?: readonly string[];
  /** Selectors for elements that must not match. */
  readonly not?: readonly string[];
}

interface Goals {
  readonly goals: readonly Element[];
  readonly excluded: readonly Element[];
  /** The places of a text that were passed over. */
  readonly otherHits: readonly Hit[];
}

const MAX_OTHER_HITS = 1000;

/** The nodes that are meant, on whichever pages have them. Throws if a pointer finds nothing on any. */
export function goalsOn(pages: readonly Page[], samples: readonly Page[], { text = [], css = [], html = [], not = [] }: Pointers): Goals {
  const excluded = [...pages, ...samples].flatMap(({ document }) => not.flatMap((selector) => selectAll(document, selector)));
  const goals = new Set<Element>();
  const hits: Hit[] = [];
  const isAllowed = (element: Element): boolean => !excluded.some((other) => other.page === element.page && contains(other, element));
  // The same text given twice means its next place.
  const firstFree = (elements: readonly Element[]): Element[] =>
    [elements.find((element) => !goals.has(element)) ?? elements[0] ?? []].flat();
  const file = pages[0]?.name;
  const where = pages.length > 1 ? "any of the pages" : file;
  /** Adds what a pointer finds on each page, and tells whether there is anything. */
  const take = (find: (page: Page) => readonly Element[]): boolean => {
    const found = pages.flatMap(find);
    for (const element of found) goals.add(element);
    return found.length > 0;
  };

  for (const value of text) {
    if (value.trim() === "") throw new SelbyError("usage", "the text to look for is empty");
    const find = (page: Page): Element[] => {
      const found = findText(page, value).filter(({ element }) => isAllowed(element));
      hits.push(...found.slice(0, MAX_OTHER_HITS));
      return firstFree(found.map(({ element }) => element));
    };
    if (take(find)) continue;
    const hint = pages[0] && notFoundHint(pages[0].document, value);
    throw new SelbyError("value-not-found", `${JSON.stringify(value)} is not on ${where}`, { file, hint });
  }
  for (const selector of css) {
    if (selector.startsWith("/")) {
      const hint = "Name the element by CSS, its text or its HTML; --xpath then gives XPath.";
      throw new SelbyError("selector-invalid", `${selector} is XPath`, { hint });
    }
    if (take((page) => selectAll(page.document, selector).filter(isAllowed))) continue;
    const hint = "Write the selector for the page as it was saved, or point with --text.";
    throw new SelbyError("node-not-found", `${selector} matches nothing on ${where}`, { file, hint });
  }
  for (const fragment of html) {
    if (take((page) => firstFree(findFragment(page, fragment).filter(isAllowed)))) continue;
    const hint = "Give one element. Its tag, attributes and text must be those of the saved page.";
    throw new SelbyError("node-not-found", `that HTML is not on ${where}`, { file, hint });
  }
  const inOrder = [...goals].sort((a, b) => pages.indexOf(a.page) - pages.indexOf(b.page) || a.index - b.index);
  return { goals: inOrder, excluded, otherHits: hits.filter(({ element }) => !goals.has(element)) };
}
