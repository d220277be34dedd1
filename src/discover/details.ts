import { originOf } from "../dom/embedded/reveal.ts";
import { memo } from "../dom/memo.ts";
import type { Element, Page } from "../dom/tree.ts";
import { wordsFor } from "../lexicon/index.ts";
import type { Mark } from "../locate/mark.ts";
import { inBoilerplate, isTemplateText } from "../page/boilerplate.ts";
import { hasText, isHeading, lineOf, linkShare, outermost, sizeOf, withinAny } from "../page/content.ts";
import { headlineOf, headlineText } from "../page/headline.ts";
import { labelledValuesIn, labelledValuesOn } from "../page/labels.ts";
import { hasRole } from "../page/names.ts";
import { LENGTH } from "../weights/discovery.ts";
import { linkedDataFields, metaFields } from "./declared.ts";
import { marksOf, pageField, type Field, type Fields } from "./field.ts";
import { numberMark, textMark } from "./marks.ts";
import { nameFields, namesOf } from "./naming.ts";
import { pageValues } from "./page-values.ts";
import { priceFields } from "./prices.ts";
import { valueLists } from "./value-lists.ts";

/** Values that no label names fill a page's fields up to this number. A list counts for two. */
const ROOM = 12;
/** The subject's price stands within so many elements of its headline. */
const PRICE_REACH = 600;
/** Two values as short as this may agree by chance, as a width and a height do. */
const MAX_COINCIDENCE = 6;

/** The headline or, where every page has the same one, the first heading that differs. */
export function titleOf(page: Page, others: readonly Page[] = []): Mark | undefined {
  const headline = headlineOf(page);
  const isOwn = (heading: Element): boolean => hasText(heading) && !inBoilerplate(heading) && !isTemplateText(lineOf(heading), others);
  const title = [headline ?? [], others.length > 0 ? page.elements.filter(isHeading) : []].flat().find(isOwn) ?? headline;
  return title && textMark(title, headlineText(title));
}

/** What a reader sees of the page's subject. */
function shownFields(page: Page, others: readonly Page[], records: readonly Element[]): Field[] {
  const below = page.elements.slice(headlineOf(page)?.index);
  const discussions = below.filter((element) => sizeOf(element) > LENGTH.paragraph && hasRole(element, wordsFor("discussion")));
  const apart = [...records, ...discussions];
  const isApart = withinAny(page, apart);
  const title = titleOf(page, others);
  const isSubjects = (element: Element): boolean =>
    hasText(element) && !inBoilerplate(element) && !isApart(element) && linkShare(outermost(element)) < 1;
  const prices = priceFields([below.slice(0, PRICE_REACH).filter(isSubjects)]);
  const labels = labelledValuesOn(page).filter(({ isSure }) => isSure);
  const rows = new Set(labels.flatMap(({ labelElement: { parent } }) => (parent && parent.tag !== "p" ? outermost(parent) : [])));
  const lists = valueLists(page, others, (element) => isApart(element) || rows.has(element));

  const items = lists.flatMap(marksOf).filter(({ element }) => element.tag === "li" && labelledValuesIn(element).length === 0);
  // What a headline holds beside the title, such as a year, may be a field.
  const wholeTitle = title && title.value === lineOf(title.element) ? [title] : [];
  const read = [...wholeTitle, ...prices.flatMap(marksOf), ...items].map(({ element }) => element);
  const values = pageValues(page, others, withinAny(page, [...apart, ...read]), ROOM - 2 * lists.length);
  return [...pageField(title, { role: "title" }), ...prices, ...values, ...lists];
}

const valueOf = memo((field: Field): string =>
  marksOf(field)
    .map((mark) => (numberMark(mark) ?? mark).value)
    .join("\n"),
);

/** Whether a field says again what an earlier one does. A title does so with the site's name after it too. */
function repeats(field: Field, earlier: Field): boolean {
  const [text, known] = [valueOf(field), valueOf(earlier)];
  const isTitleAgain = field.role === "title" && earlier.role === "title" && text.startsWith(known);
  if (text !== known) return isTitleAgain && /^ [|–—-] /.test(text.slice(known.length));
  return (text.length > MAX_COINCIDENCE && field.label === undefined) || namesOf(field)[0] === namesOf(earlier)[0];
}

/** The fields of a page about one thing. `others` are pages of its template, and `records` are read apart. */
export function detailsOf(page: Page, others: readonly Page[], records: readonly Element[]): Fields {
  // What a page declares is not in its hidden markup, and is learnt in half the time without that.
  const ordinary = (page.elements[0] && originOf(page.elements[0])?.host.page) ?? page;
  const linked = linkedDataFields(ordinary).flatMap(([role, value]) => pageField(value, { role }));
  const all = [...shownFields(page, others, records), ...linked, ...metaFields(ordinary)];
  return nameFields(all.filter((field, at) => !all.slice(0, at).some((earlier) => repeats(field, earlier))));
}
