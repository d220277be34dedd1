import { commonest, ranked, share, spread } from "../common/collections.ts";
import { columnHeadings, isCell, rowCells } from "../dom/table.ts";
import { ancestors, attribute, contains, type Element } from "../dom/tree.ts";
import { valuesOf, type Column } from "./column.ts";
import { lineOf, sizeOf, withWrappers } from "./content.ts";
import { firstOf } from "./groups.ts";
import { isHeading, roleWords } from "./markup.ts";
import { classWord, freeName, microdataName, plural, snakeCase } from "./names.ts";
import { typeOf } from "./values.ts";

/** A column, with one of its values to judge it by. */
interface Sample {
  readonly column: Column;
  readonly record: number;
  readonly element: Element;
  /** The texts of the header cells above it, outermost first. */
  readonly headings: readonly string[];
}

const VAGUE = /^(text|title|number|description)$/;
const RECORD_WORDS =
  /^(product|result|post|article|review|comment|message|job|event|story|book|listing|offer|quote|question|recipe|movie|video)s?$/;

function headingsOver(element: Element, root: Element): readonly string[] {
  const cell = [element, ...ancestors(element)].find((above) => isCell(above) && above.parent === firstOf(root));
  return (cell && columnHeadings(cell.parent!)[rowCells(cell.parent!).indexOf(cell)]) ?? [];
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

/** A name from the markup round the values, or from the values themselves. */
function ownName({ column, element }: Sample, root: Element): string {
  if (column.reads === "image") return classWord([element, element.parent!]) === "avatar" ? "avatar" : "image";
  const chain = withWrappers(element, root);
  const values = spread(valuesOf(column), 20);
  const type = chain.some(({ tag }) => tag === "time") ? "date" : commonest(values.map(typeOf));
  const worded = classWord(column.reads === "list" ? [...chain, element.parent!] : chain, roleWords(root));
  const property = chain.map(microdataName).find(Boolean);
  if (property) return property;
  if (type) return worded?.includes(type) ? worded : type;
  if (chain.some(isHeading)) return worded && /name|author|price|company|brand/.test(worded) ? worded : "title";
  if (worded && element !== root) return worded;
  if (chain.some(({ tag }) => tag === "cite")) return "source";
  if (share(values, (value) => /^[-+#]?[\d.,]+$/.test(value)) > 0.8) return "number";
  const unit = commonest(values.map((value) => /^\(?[\d.,]+k? (\p{L}{4,})\)?$/iu.exec(value)?.[1]));
  if (unit) return snakeCase(unit)!;
  if (chain.some(({ tag }) => tag === "a")) return "title";
  return share(values, (value) => value.length > 60) > 0.5 ? "description" : "text";
}

function valueName(sample: Sample, samples: readonly Sample[], root: Element, taken: ReadonlySet<string>): string {
  const given = snakeCase(sample.column.label ?? "") ?? headingName(sample, samples);
  const own = ownName(sample, root);
  const name = given && (!taken.has(given) || VAGUE.test(own)) ? given : own;
  return sample.column.reads === "list" ? plural(name) : name;
}

/** A record's main link is its `url`. Another is named after its text's column, else its words or its header. */
function linkName(link: Sample, names: ReadonlyMap<Sample, string>, samples: readonly Sample[], root: Element): string {
  const overlaps = ({ column }: Sample): boolean =>
    column.reads === "text" &&
    column.marks.get(link.record)?.some(({ element }) => contains(element, link.element) || contains(link.element, element)) === true;
  const text = samples.find(overlaps);
  const worded = sizeOf(link.element) < 20 ? snakeCase(lineOf(link.element)) : undefined;
  const owner = (text && names.get(text)) ?? worded ?? headingName(link, samples) ?? ownName(link, root);
  const isOnly = samples.filter(({ column }) => column.reads === "link").length === 1;
  return isOnly || /^(title|name|headline|text|description)$/.test(owner) ? "url" : `${owner}_url`;
}

/** A distinct name for each column: from its label or header, microdata, the type of its values, or class words. */
export function nameColumns(columns: readonly Column[], roots: readonly Element[]): Map<string, Column> {
  // A table with no header is headed by its first record, whose values name nothing.
  const isHeaded = columnHeadings(firstOf(roots[0]!)).length > 0;
  const samples = columns.map((column): Sample => {
    const [record, [mark]] = [...column.marks][0]!;
    return { column, record, element: mark!.element, headings: isHeaded ? headingsOver(mark!.element, roots[record]!) : [] };
  });
  const names = new Map<Sample, string>();
  const taken = new Set<string>();
  // Links come last, as they are named after their texts.
  for (const sample of ranked(samples, ({ column }) => Number(column.reads !== "link"))) {
    const root = roots[sample.record]!;
    const wanted = sample.column.reads === "link" ? linkName(sample, names, samples, root) : valueName(sample, samples, root, taken);
    const name = freeName(wanted, taken);
    names.set(sample, name);
    taken.add(name);
  }
  // With nothing else to name a record, its first plain text does.
  const plain = samples.find((sample) => names.get(sample) === "text" && sample.column.marks.size === roots.length);
  const isUntitled = ![...taken].some((name) => /title|name|headline|author/.test(name));
  if (plain && isUntitled && (taken.has("price") || (taken.has("url") && !taken.has("text_2")))) names.set(plain, "title");
  return new Map(samples.map((sample) => [names.get(sample)!, sample.column]));
}

/** What to call a list of records: `products` for `li.product-card`. */
export function listName(roots: readonly Element[]): string {
  const root = firstOf(roots[0]!);
  const words = [
    attribute(root, "itemtype")?.split("/").at(-1)?.toLowerCase() ?? "",
    ...[root, ...ancestors(root).slice(0, 2)].flatMap((element) => roleWords(element).toReversed()),
  ];
  const word = words.find((candidate) => RECORD_WORDS.test(candidate));
  if (word) return plural(word);
  return root.tag === "tr" ? "rows" : "items";
}
