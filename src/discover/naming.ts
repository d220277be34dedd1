import { ranked } from "../common/collections.ts";
import { isCell } from "../dom/table.ts";
import { ancestors, attribute, contains, overlaps, type Element } from "../dom/tree.ts";
import { containsAny, MARKUP, means, wordsFor } from "../lexicon/index.ts";
import { isHeading, lineOf, sizeOf, withWrappers } from "../page/content.ts";
import { headingsBefore } from "../page/headline.ts";
import { headingsOver } from "../page/labels.ts";
import { hasRole } from "../page/names.ts";
import { firstOf } from "../page/repeats.ts";
import { typeOf } from "../page/value-types.ts";
import { LENGTH, SHARE } from "../weights/discovery.ts";
import { distinctValues, isDeclared, marksOf, textsOf, type Field, type Fields } from "./field.ts";
import { classWords, freeName, microdataName, namesFor, plural, pluralAmong, snakeCase } from "./names.ts";

export const PROSE = "paragraphs";

/** Whether a value is somebody's name, by the word before it or by the markup round it. */
export function isByline({ first: { element, value }, label = "" }: Field): boolean {
  const around = [element, ...ancestors(element).slice(0, 3)].filter((above) => sizeOf(above) < sizeOf(element) + LENGTH.label);
  const saysSo = (above: Element): boolean =>
    hasRole(above, MARKUP.byline) || /\bauthors?\b/.test(`${attribute(above, "rel")} ${attribute(above, "href")}`);
  const text = String(value);
  return text.length < LENGTH.phrase && !/\d/.test(text) && !means(text, "by") && (means(label, "by") || around.some(saysSo));
}

/** What a label or the markup calls a list. */
export function givenListName({ first: { element }, label = "" }: Field, root?: Element): string | undefined {
  const around = [element, ...ancestors(element).slice(0, 3)].filter(({ index }) => index > (root?.index ?? 0));
  const given = snakeCase(label) ?? pluralAmong(around, MARKUP.item) ?? around.slice(0, 3).map(microdataName).find(Boolean);
  return given && (containsAny(given, MARKUP.prose) ? PROSE : plural(given));
}

/** The short heading that a list stands under or, for a list in several parts, the one above its subheadings. */
function sectionName(list: Field): string | undefined {
  const [first, last] = [list.first.element, (marksOf(list).at(-1) ?? list.first).element];
  const headings = headingsBefore(first).filter(({ tag }) => tag !== "h1");
  const [heading] = ranked(headings.slice(first.parent === last.parent ? -1 : -2).reverse(), ({ tag }) => -Number(tag[1]));
  const runsOn = first.tag === "p" && first.page.elements.slice(first.index, last.index).some(({ tag }) => tag === "h2");
  return heading && !runsOn && lineOf(heading).split(" ").length <= 3 ? snakeCase(lineOf(heading)) : undefined;
}

/** What a field might be called, best first, going by itself. `root` is the record of its first value, and `heading` that of its column. */
export function namesOf(field: Field, root?: Element, heading?: string): string[] {
  const { kind, role, label = "", first } = field;
  const { element } = first;
  const worded = classWords([element, element.parent ?? element]);
  const known = (...names: (string | undefined | false)[]): string[] => names.filter((name) => typeof name === "string");
  if (role !== undefined) return known(role, isDeclared(field) && `meta_${role}`);
  if (kind === "image") {
    const isLogo = !root && element.attrs.some(({ value }) => /logo/i.test(value));
    return known(isLogo ? "logo" : worded.find((word) => root && MARKUP.emblem.has(word)), "image", "other_image");
  }
  if (kind === "list") {
    const plain = root && sizeOf(element) < LENGTH.label ? "tags" : "items";
    const [name = plain] = known(
      heading && plural(heading),
      givenListName(field, root),
      !root && sectionName(field),
      element.tag === "p" && PROSE,
      ...worded.map(plural),
    );
    return [name, `other_${name}`];
  }
  const own = namesFor(element, textsOf(field), root);
  const given = known(!means(label, "by") && snakeCase(label), heading, microdataName(element));
  const isRating = first.attribute !== undefined && !/^(?:title|content|href)$/.test(first.attribute);
  const isAuthor = isByline(field) && !/^(?:author_|role)/.test(own[0] ?? "");
  return known(...given, isRating && "rating", isAuthor && "author", heading && `${heading}_${own[0]}`, ...own);
}

/** A field among those of its records. */
interface Column {
  readonly field: Field;
  /** The record of its first value. */
  readonly root: Element | undefined;
  /** The texts of the header cells above it, outermost first. */
  readonly headings: readonly string[];
}

/** The nearest header, with the one above it where two columns would else be alike. `Title / Court` names the two values of its cell. */
function headingName(column: Column, columns: readonly Column[]): string | undefined {
  const heading = column.headings.at(-1);
  if (heading === undefined) return undefined;
  const under = columns.filter(({ headings, field }) => headings.at(-1) === heading && field.kind === "text");
  const inCell = under.filter(({ headings }) => headings === column.headings);
  const parts = heading.split("/");
  if (under.length > inCell.length) return snakeCase(column.headings.slice(-2).join(" "));
  return snakeCase((parts.length === inCell.length ? parts[inCell.indexOf(column)] : undefined) ?? heading);
}

/** The text that a record goes by: a heading, one with the class of a title, or else a linked one. It differs from record to record. */
function titleAmong(columns: readonly Column[], records: number): Column | undefined {
  const couldBe = ({ field, headings, root }: Column): boolean =>
    field.kind === "text" &&
    (field.label ?? field.role ?? headings[0] ?? typeOf(String(field.first.value))) === undefined &&
    distinctValues(field) > SHARE.half * records &&
    !containsAny(namesOf(field, root)[0] ?? "", MARKUP.maker);
  const signs = ({ field: { first }, root }: Column): number => {
    const wrappers = withWrappers(first.element, root);
    const isLinked = [first.element, ...ancestors(first.element)].some(({ tag }) => tag === "a");
    const isNamed = wrappers.some((above) => hasRole(above, wordsFor("title")));
    return 2 * Number(wrappers.some(isHeading)) + 2 * Number(isNamed) + Number(isLinked);
  };
  const isForSale = columns.some(({ field }) => field.role === "price");
  return ranked(columns.filter(couldBe), signs).find((column) => signs(column) > 0 || isForSale);
}

/** Whether a link surrounds a text, or stands in it. */
function isLinkOf({ field: link }: Column, { field: text }: Column): boolean {
  return text.kind === "text" && marksOf(text).some(({ element }) => overlaps(element, link.first.element));
}

/** Gives each field a name of its own. `roots` are their records, unless they are a page's. */
export function nameFields(fields: readonly Field[], roots: readonly Element[] = []): Fields {
  // A table with no header is headed by its first record, whose values name nothing.
  const isHeaded = roots[0] && firstOf(roots[0]).children.some((cell) => cell.type === "element" && headingsOver(cell).length > 0);
  const columns = fields.map((field): Column => {
    const { element } = field.first;
    const root = roots.findLast((record) => contains(record, element));
    const cell = root && [element, ...ancestors(element)].find((above) => isCell(above) && above.parent === firstOf(root));
    return { field, root, headings: cell && isHeaded ? headingsOver(cell) : [] };
  });
  const names = new Map<Column, string>();
  const give = (column: Column | undefined, wanted: readonly string[]): void => {
    if (column && !names.has(column)) names.set(column, freeName(wanted, new Set(names.values())));
  };

  const title = roots.length > 0 ? titleAmong(columns, roots.length) : undefined;
  const links = columns.filter(({ field }) => field.kind === "link");
  give(title, ["title"]);
  give(ranked(links, (link) => distinctValues(link.field) * (title && isLinkOf(link, title) ? 2 : 1))[0], ["url"]);
  const precedence = ({ field }: Column): number =>
    isDeclared(field) ? -1 : 2 * Number(field.role !== undefined) + Number(field.label !== undefined);
  for (const column of ranked(columns, precedence)) {
    if (column.field.kind !== "link") give(column, namesOf(column.field, column.root, headingName(column, columns)));
  }
  for (const link of links) {
    const { element } = link.field.first;
    const owners = columns.flatMap((text) => (isLinkOf(link, text) && names.get(text)) || []);
    const words = [
      sizeOf(element) < LENGTH.word ? snakeCase(lineOf(element)) : undefined,
      headingName(link, columns),
      classWords([element])[0],
    ];
    give(
      link,
      [...owners, ...words, "other"].flatMap((owner) => (owner ? `${owner}_url` : [])),
    );
  }
  return new Map(columns.map((column) => [names.get(column) ?? "", column.field]));
}

/** What to call a list of records: `products` for `li.product-card`. */
export function listName(roots: readonly Element[]): string {
  const [root] = roots.map(firstOf);
  const type = (root && attribute(root, "itemtype"))?.split("/").at(-1)?.toLowerCase() ?? "";
  const named = MARKUP.record.has(type) ? plural(type) : root && pluralAmong([root, ...ancestors(root).slice(0, 2)], MARKUP.record);
  return named ?? (root?.tag === "tr" ? "rows" : "items");
}
