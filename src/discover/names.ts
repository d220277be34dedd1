import { columnHeadings, isCell, rowCells } from "../dom/table.ts";
import { ancestors, attribute, contains, type Element } from "../dom/tree.ts";
import { valuesOf, type Column } from "./columns.ts";
import { sizeOf } from "./content.ts";
import { commonest, groupBy, share, spread } from "./tally.ts";
import { isStruck, typeOf } from "./values.ts";
import { meaningfulNames, splitWords, wordsOf } from "./words.ts";

const MAX_WORDS = 4;

/** Words that say how something is laid out, not what it is. */
const FILLER = new Set(
  `wrap wrapper container inner outer box block row col column cell item items element el field fields views view content contents value
   text txt link links list main primary secondary left right top bottom center small large big js is has the of a ui component module
   info data detail details meta entry single card tile grid inline hidden visible header footer body section group line bold clearfix`.split(/\s+/),
);

const SYMBOLS: Readonly<Record<string, string>> = { "#": "number", "№": "number", "%": "percent" };

/** A label as a key. Accents come off Latin letters; other scripts stay as they are. */
export function snakeCase(label: string): string | undefined {
  const plain = label.replace(/[#№%]/g, (symbol) => ` ${SYMBOLS[symbol]} `).replace(/\(s\)|['’]/g, "").normalize("NFD").replace(/(?<=[a-z])\p{M}+/giu, "").normalize("NFC");
  const name = splitWords(plain).slice(0, MAX_WORDS).join("_");
  return /\p{L}/u.test(name) ? name.replace(/^\d/, "n$&") : undefined;
}

/** The telling words of an element's own names, without those that only repeat its surroundings, as `card` does in `card__price`. */
export function classWord(element: Element, context: ReadonlySet<string> = new Set()): string | undefined {
  for (const name of meaningfulNames(element)) {
    const words = splitWords(name.replace(/--.*/, "").split("__").at(-1)!).filter((word) => word.length > 1 && !/\d/.test(word) && !FILLER.has(word) && !context.has(word));
    if (words.length > 0) return words.slice(-2).join("_");
  }
  return undefined;
}

export function microdataName(element: Element): string | undefined {
  return snakeCase(attribute(element, "itemprop")?.trim().split(/\s/)[0] ?? "");
}

/** The element and the wrappers that hold nothing but it, from the inside out. */
export function withWrappers(element: Element, root?: Element): Element[] {
  const within = (above: Element): boolean => !root || (above !== root && contains(root, above));
  return [element, ...ancestors(element).filter((above) => within(above) && sizeOf(above) === sizeOf(element))];
}

function headingOver(element: Element, root: Element): string | undefined {
  const cell = [element, ...ancestors(element)].find((above) => isCell(above) && (above.parent === root || above.parent?.parent === root.parent));
  const headings = cell?.parent?.tag === "tr" ? columnHeadings(cell.parent)[rowCells(cell.parent).indexOf(cell)] : undefined;
  // A table with no header is headed by its first record, whose values name nothing.
  return headings?.every((heading) => !/\d{2}/.test(heading) || /^\d{4}$/.test(heading)) ? snakeCase(headings.join(" ")) : undefined;
}

function textName(column: Column, element: Element, root: Element, context: ReadonlySet<string>): string {
  const chain = withWrappers(element, root);
  const values = spread(valuesOf(column), 20);
  const type = chain.some(({ tag }) => tag === "time") ? "date" : commonest(values.map(typeOf));
  const named = chain.map(microdataName).find(Boolean);
  const worded = chain.map((above) => classWord(above, context)).find(Boolean);
  if (type === "price" && [...column.marks.values()].every(([mark]) => withWrappers(mark!.element, root).some(isStruck))) return "old_price";
  if (named) return named;
  if (type) return worded?.includes(type) && type !== "price" ? worded : type;
  if (chain.some(({ tag }) => /^h[1-6]$/.test(tag))) return worded?.endsWith("name") ? "name" : "title";
  if (worded) return worded;
  if (share(values, (value) => /^[-+]?[\d.,]+$/.test(value)) > 0.8) return "number";
  if (chain.some(({ tag }) => tag === "a")) return "title";
  return share(values, (value) => value.length > 60) > 0.5 ? "description" : "text";
}

/** Gives a name that is taken the next free number. */
export function freeName(name: string, taken: { has(name: string): boolean }): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}_${number}`;
  return free;
}

/** A distinct name for each column: from its label or header, microdata, the type of its values, or class words. */
export function nameColumns(columns: readonly Column[], roots: readonly Element[]): Map<string, Column> {
  const context = new Set(wordsOf(roots[0]!));
  const drafts = columns.map((column) => {
    const [record, [mark]] = spread([...column.marks], 2).at(-1)!;
    const [element, root] = [mark!.element, roots[record]!];
    const heading = snakeCase(column.label ?? "") ?? headingOver(element, root);
    return { column, record, element, heading, own: column.reads === "image" ? "image" : textName(column, element, root, context) };
  });
  const byHeading = groupBy(drafts.filter(({ column }) => column.reads !== "link"), ({ heading }) => heading);
  const base = ({ column, heading, own }: (typeof drafts)[number]): string => {
    if (heading && (byHeading.get(heading)?.[0]?.column ?? column) === column) return heading;
    const name = heading && /^(text|title|number)$/.test(own) ? heading : own;
    return column.reads === "list" ? plural(name) : name;
  };
  const links = drafts.filter(({ column }) => column.reads === "link");
  const named = new Map<string, Column>();
  for (const draft of drafts) {
    const text = drafts.find(({ column }) => column.reads === "text" && column.marks.get(draft.record)?.some(({ element }) => contains(element, draft.element) || contains(draft.element, element)));
    const owner = base(text ?? draft);
    const isMain = links.length === 1 || /^(title|name|text)$/.test(owner);
    named.set(freeName(draft.column.reads !== "link" ? base(draft) : isMain ? "url" : `${owner.replace(/_?url$/, "") || "link"}_url`, named), draft.column);
  }
  return named;
}

export function plural(name: string): string {
  if (/s$|[^a-z]$/.test(name)) return name;
  return name.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=x|ch|sh)$/, "e").concat("s");
}

/** What to call a list of records: `products` for `li.product-card`. */
export function listName(roots: readonly Element[]): string {
  const root = roots[0]!;
  const type = attribute(root, "itemtype")?.split("/").at(-1);
  const word = (type ? snakeCase(type) : undefined) ?? (roots.every((other) => classWord(other) === classWord(root)) ? classWord(root) : undefined);
  return word ? plural(word) : root.tag === "tr" ? "rows" : "items";
}
