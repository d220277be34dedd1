import { groupBy, ranked, share } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { childElements, type Element, type Page } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { ownSize, sizeOf, withinAny } from "./content.ts";
import { linkedDataFields } from "./embedded.ts";
import { factsIn, inlineFacts, type Fact } from "./facts.ts";
import { headlineOf, headlineText, inFrame } from "./frame.ts";
import { valueLists } from "./lists.ts";
import { looseFields } from "./loose-fields.ts";
import { hasRole, isBare } from "./markup.ts";
import { metaFields, type Field } from "./metadata.ts";
import { freeName, snakeCase } from "./names.ts";
import { imageMark, textMark } from "./values.ts";

const MAX_LISTS = 6;
const MAX_FACTS = 80;
/** A label that comes so often belongs to records. */
const REPEATED = 3;

function discussionsOf(page: Page): Element[] {
  const start = headlineOf(page)?.index ?? 0;
  return page.elements.filter(
    (element) => element.index > start && sizeOf(element) > 60 && hasRole(element, /^(comments?|reviews|respond|replies)$/),
  );
}

/** A bold lead-in to a paragraph or a tip is the writer's, not the template's. */
function isLeadIn({ labelElement }: Fact): boolean {
  const parent = labelElement.parent!;
  const isSentence = ownSize(parent) > 45 && !childElements(parent).some(({ tag }) => tag === "br");
  return isSentence || (/^(p|h[1-6])$/.test(labelElement.tag) && isBare(labelElement));
}

const allFacts: (page: Page) => Fact[] = memo((page) => [...factsIn(page.document), ...inlineFacts(page)]);

const factsOf: (page: Page) => Fact[] = memo((page) => {
  const inDiscussion = withinAny(page, discussionsOf(page));
  const facts = [...factsIn(page.document).filter((fact) => !isLeadIn(fact)), ...inlineFacts(page)];
  return ranked(facts, ({ labelElement }) => -labelElement.index).filter(
    ({ labelElement }) => !inDiscussion(labelElement) && !inFrame(labelElement),
  );
});

/** What holds a fact together with its neighbours. */
function sheetOf({ labelElement, mark }: Fact): Element | undefined {
  return labelElement === mark.element ? labelElement.parent : labelElement.parent!.parent;
}

/** A sheet is the template's if other pages have some of its labels. With one page, a lone colon in a text is too little to go by. */
function isTemplated(sheet: readonly Fact[], otherLabels: ReadonlySet<string> | undefined): boolean {
  if (!otherLabels) return sheet.length > 1 || sheet[0]!.labelElement !== sheet[0]!.mark.element;
  return share(sheet, ({ label }) => otherLabels.has(label)) >= 0.2;
}

/** The values that a page labels itself, by name. */
export function labelledValues(page: Page, others: readonly Page[], records: readonly Element[] = []): Map<string, Fact> {
  const inRecords = withinAny(page, records);
  const otherLabels = others.length > 0 ? new Set(others.flatMap(factsOf).map(({ label }) => label)) : undefined;
  const sheets = groupBy(
    factsOf(page).filter(({ labelElement }) => !inRecords(labelElement)),
    sheetOf,
  );
  const facts = [...sheets.values()].filter((sheet) => isTemplated(sheet, otherLabels)).flat();
  const named = [...groupBy(facts, ({ label }) => snakeCase(label))].flatMap(([name, same]) =>
    name && same.length < REPEATED ? [[name, same[0]!] as const] : [],
  );
  return new Map(named.slice(0, MAX_FACTS));
}

/** Whether only a page's teasers and records have a label. A selector that goes by it would read another thing's value. */
export function isStrayLabel(label: string, page: Page, records: readonly Element[]): boolean {
  const places = allFacts(page)
    .filter((fact) => fact.label === label)
    .map(({ labelElement }) => labelElement);
  const inContent = places.filter((place) => !inFrame(place));
  return places.length > 0 && (inContent.length === 0 || (inContent.length >= REPEATED && inContent.every(withinAny(page, records))));
}

function leadImage(page: Page, skips: (element: Element) => boolean): Mark | undefined {
  const from = (headlineOf(page)?.index ?? 0) - 30;
  const isPicture = (element: Element): boolean =>
    element.tag === "img" && !element.attrs.some(({ value }) => /logo|avatar|icon/i.test(value));
  return page.elements
    .filter((element) => element.index > from && isPicture(element) && !inFrame(element) && !skips(element))
    .map(imageMark)
    .find(Boolean);
}

/** What a reader sees of the page's subject. */
function visibleFields(page: Page, others: readonly Page[], records: readonly Element[]): Field[] {
  const headline = headlineOf(page);
  const title = headline && !inFrame(headline) ? textMark(headline, headlineText(headline)) : undefined;
  const facts = [...labelledValues(page, others, records)];
  const factRows = new Set(facts.flatMap(([, { labelElement }]) => [labelElement, labelElement.parent!, labelElement.parent!.parent!]));
  const read = [...records, ...discussionsOf(page), ...(title ? [title.element] : [])];
  const lists = valueLists(page, others, withinAny(page, read), 2 * MAX_LISTS)
    .filter(({ items }) => share(items, (item) => factRows.has(item)) < 0.6)
    .slice(0, MAX_LISTS)
    .sort((a, b) => a.items[0]!.index - b.items[0]!.index);
  const listed = lists.flatMap(({ items }) => items).filter((item) => item.tag === "li" || sizeOf(item.parent!) > 200);
  const labels = factsIn(page.document).map(({ labelElement }) => labelElement);
  const skips = withinAny(page, [...read, ...listed, ...labels, ...facts.map(([, { mark }]) => mark.element)]);
  return [
    ...(title ? [["title", title] as const] : []),
    ...looseFields(page, others, skips, facts.length + lists.length).filter(([name]) => !facts.some(([label]) => label === name)),
    ...facts.map(([name, { mark }]): Field => [name, mark]),
    ...lists.map(({ name, items }): Field => [name, items.flatMap((item) => textMark(item) ?? [])]),
  ];
}

function spelling(value: Field[1]): string {
  return [value]
    .flat()
    .map((mark) => mark.value)
    .join("\n");
}

/** The fields of a page about one thing. `others` are pages of its template; `records` are read apart. */
export function detailFields(page: Page, others: readonly Page[], records: readonly Element[]): Map<string, Field[1]> {
  const fields = new Map<string, Field[1]>();
  const seen = new Map<string, string>();
  const add = ([name, value]: Field, otherName: string): void => {
    const text = spelling(value);
    // Two short values may agree by chance, as a width and a height do.
    if (text === "" || [name, "title"].includes(seen.get(text) ?? "") || (seen.has(text) && text.length > 16)) return;
    seen.set(text, name);
    fields.set(freeName(fields.has(name) ? otherName : name, fields), value);
  };
  for (const field of visibleFields(page, others, records)) add(field, field[0]);
  for (const field of [...linkedDataFields(page), ...metaFields(page)]) add(field, `meta_${field[0]}`);
  const image = fields.has("image") ? undefined : leadImage(page, withinAny(page, records));
  if (image) add(["image", image], "image");
  const title = fields.get("title");
  return new Map([...(title ? [["title", title] as const] : []), ...fields]);
}
