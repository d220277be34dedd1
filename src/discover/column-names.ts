import { ranked, spread } from "../common/collections.ts";
import { isCell } from "../dom/table.ts";
import { ancestors, attribute, contains, type Element } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { isHeading, lineOf, sizeOf, withWrappers } from "../page/content.ts";
import { headingsOver } from "../page/labels.ts";
import { containsAny, MARKUP, means, wordsFor } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { firstOf } from "../page/repeats.ts";
import { typeOf } from "../page/value-types.ts";
import { isPlaceholder } from "../schema/values/placeholders.ts";
import { firstMarks, valuesOf, type Column } from "./columns.ts";
import { numberMark, spellingOf } from "./marks.ts";
import { classWord, freeName, namesFor, plural, pluralAmong, snakeCase } from "./names.ts";

export interface NamedColumn extends Column {
  readonly name: string;
}

/** A column, with one of its values to judge it by. */
interface Sample {
  readonly column: Column;
  readonly record: number;
  readonly root: Element;
  readonly element: Element;
  /** The texts of the header cells above it, outermost first. */
  readonly headings: readonly string[];
}

function sampleOf(column: Column, roots: readonly Element[], isHeaded: boolean): Sample[] {
  const [[record, [mark] = []] = [0]] = column.marks;
  const root = roots[record];
  if (!mark || !root) return [];
  const cell = [mark.element, ...ancestors(mark.element)].find((above) => isCell(above) && above.parent === firstOf(root));
  return [{ column, record, root, element: mark.element, headings: cell && isHeaded ? headingsOver(cell) : [] }];
}

/** The nearest header, with the one above it where two columns would else be alike. `Title / Court` names the two values of its cell. */
function headingName(sample: Sample, samples: readonly Sample[]): string | undefined {
  const heading = sample.headings.at(-1);
  if (heading === undefined) return undefined;
  const under = samples.filter(({ headings, column }) => headings.at(-1) === heading && column.reads === "text");
  const inCell = under.filter(({ headings }) => headings === sample.headings);
  const parts = heading.split("/");
  if (under.length > inCell.length) return snakeCase(sample.headings.slice(-2).join(" "));
  return snakeCase((parts.length === inCell.length ? parts[inCell.indexOf(sample)] : undefined) ?? heading);
}

function distinctValues({ column }: Sample): number {
  return new Set(valuesOf(column)).size;
}

/** The text that a record goes by: a heading, one with the class of a title, or else a linked one. It differs from record to record. */
function titleAmong(samples: readonly Sample[], records: number): Sample | undefined {
  const texts = samples.filter(
    (sample) =>
      sample.column.reads === "text" && distinctValues(sample) > 0.6 * records && typeOf(valuesOf(sample.column)[0] ?? "") === undefined,
  );
  const signs = ({ element, root }: Sample): number => {
    const wrappers = withWrappers(element, root);
    const isLinked = [element, ...ancestors(element)].some(({ tag }) => tag === "a");
    return (
      2 * Number(wrappers.some(isHeading)) + 2 * Number(wrappers.some((above) => hasRole(above, wordsFor("title")))) + Number(isLinked)
    );
  };
  const isFree = ({ column, headings, element, root }: Sample): boolean =>
    column.label === undefined && headings.length === 0 && !containsAny(namesFor(element, valuesOf(column), root)[0] ?? "", MARKUP.maker);
  const isForSale = samples.some(({ column }) => column.label === "price");
  return ranked(texts.filter(isFree), signs).find((sample) => signs(sample) > 0 || isForSale);
}

/** The text column that a link surrounds or stands in. */
function textOfLink(link: Sample, samples: readonly Sample[]): Sample[] {
  const touches = ({ element }: Mark): boolean => contains(element, link.element) || contains(link.element, element);
  return samples.filter(({ column }) => column.reads === "text" && column.marks.get(link.record)?.some(touches));
}

function namesOfColumn(sample: Sample, samples: readonly Sample[]): string[] {
  const { column, element, root } = sample;
  const label = column.label !== undefined && means(column.label, "by") ? undefined : column.label;
  const heading = headingName(sample, samples);
  const given = [snakeCase(label ?? ""), heading].filter((name) => name !== undefined);
  if (column.reads === "image") {
    const word = classWord([element, element.parent ?? element]);
    return [...(word === "avatar" || word === "logo" ? [word] : []), "image", "other_image"];
  }
  const texts = spread(firstMarks(column), 20).map(({ value }) => String(value));
  const own = namesFor(element, texts, root);
  if (column.reads === "list") {
    const around = [element, ...ancestors(element).slice(0, 2)].filter(({ index }) => index > root.index);
    const word = pluralAmong(around, MARKUP.item) ?? classWord(around) ?? (sizeOf(element) < 30 ? "tags" : "notes");
    return [...given, word, ...own].map(plural);
  }
  const byline = label === column.label ? [] : [classWord([element]) ?? "author"];
  return [...given, ...byline, ...own.map((name) => (heading && own[0] === name ? `${heading}_${name}` : name))];
}

/** A column of prices, ratings or counts as numbers, if all of them can be read. */
function asNumbers(column: NamedColumn): NamedColumn | undefined {
  const isShort = firstMarks(column).every(({ value }) => String(value).length < 40);
  const named = isShort ? (["rating", "price"] as const).find((type) => column.name.endsWith(type)) : undefined;
  const cells = [...column.marks].filter(([, [mark]]) => !isPlaceholder(String(mark?.value)));
  const read = cells.flatMap(([record, [mark]]) => {
    const number = mark && (numberMark(mark) ?? (named && numberMark(mark, named)));
    return number ? [[record, [number]] as const] : [];
  });
  const isEnough = read.length > 0 && read.length >= cells.length * (column.label === "price" ? 0.5 : 1);
  return column.reads === "text" && isEnough ? { ...column, marks: new Map(read) } : undefined;
}

/** A number loses its currency, and the words such as "from" beside it, so the price is also given as the page spells it. */
export function withNumbers(columns: readonly NamedColumn[]): NamedColumn[] {
  const taken = new Set(columns.map(({ name }) => name));
  return columns.flatMap((column) => {
    const numbers = asNumbers(column);
    if (!numbers || column.name !== "price") return numbers ?? column;
    const marks = new Map([...column.marks].map(([record, own]) => [record, own.map(spellingOf)]));
    return [numbers, { ...column, marks, name: freeName("price_text", taken) }];
  });
}

/** Gives each column a name of its own. */
export function nameColumns(columns: readonly Column[], roots: readonly Element[]): NamedColumn[] {
  // A table with no header is headed by its first record, whose values name nothing.
  const isHeaded = roots
    .slice(0, 1)
    .some((root) => firstOf(root).children.some((cell) => cell.type === "element" && headingsOver(cell).length > 0));
  const samples = columns.flatMap((column) => sampleOf(column, roots, isHeaded));
  const names = new Map<Sample, string>();
  const taken = new Set<string>();
  const give = (sample: Sample | undefined, wanted: readonly string[]): void => {
    if (!sample || names.has(sample)) return;
    const name = freeName(wanted, taken);
    names.set(sample, name);
    taken.add(name);
  };

  const title = titleAmong(samples, roots.length);
  give(title, ["title"]);
  const links = samples.filter(({ column }) => column.reads === "link");
  const isTitleLink = (link: Sample): boolean => title !== undefined && textOfLink(link, samples).includes(title);
  give(ranked(links, (link) => distinctValues(link) * (isTitleLink(link) ? 2 : 1))[0], ["url"]);
  const values = samples.filter(({ column }) => column.reads !== "link");
  for (const sample of ranked(values, ({ column }) => Number(column.label !== undefined))) give(sample, namesOfColumn(sample, samples));
  for (const link of links) {
    const owners = textOfLink(link, samples).flatMap((text) => names.get(text) ?? []);
    const words = [
      sizeOf(link.element) < 20 ? snakeCase(lineOf(link.element)) : undefined,
      headingName(link, samples),
      classWord([link.element]),
    ];
    give(
      link,
      [...owners, ...words.filter((word) => word !== undefined), "other"].map((owner) => `${owner}_url`),
    );
  }
  return samples.map((sample) => ({ ...sample.column, name: names.get(sample) ?? "" }));
}

/** What to call a list of records: `products` for `li.product-card`. */
export function listName(roots: readonly Element[]): string {
  const [root] = roots.map(firstOf);
  const type = (root && attribute(root, "itemtype"))?.split("/").at(-1)?.toLowerCase() ?? "";
  const named = MARKUP.record.has(type) ? plural(type) : root && pluralAmong([root, ...ancestors(root).slice(0, 2)], MARKUP.record);
  return named ?? (root?.tag === "tr" ? "rows" : "items");
}
