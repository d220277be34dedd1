// What stands among records, in their markup, and is none of them: totals, repeated headings, and the rows of an inner table.
import { memo } from "../../../dom/memo.ts";
import { isRow, rowCells, tableOf } from "../../../dom/table.ts";
import { normalizeSpace, textOf } from "../../../dom/text.ts";
import { ancestors, childElements, classNames, contains, descendants, type Element } from "../../../dom/tree.ts";
import { childrenWithText, lineOf, sizeOf } from "../../../page/content.ts";
import { means, mentions } from "../../../lexicon/index.ts";
import { hasRecordTag } from "../../../page/similarity.ts";
import { compileRegex, escapeRegex } from "../../../schema/regex.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { tagAtom, type Atom } from "../../../search/atom.ts";
import { inside, withTag } from "../../../search/match.ts";

const MAX_TOTALS_SIZE = 80;
const MAX_LABEL = 40;

/** Whether a row differs from a record as totals do: by a gap, a wide or bold label, its class or its place in the footer. */
function isSetOff(row: Element, label: Element): boolean {
  const isBold = [label, ...descendants(label)].some(({ tag }) => tag === "b" || tag === "strong");
  const filled = childrenWithText(row).length;
  const hasGap = row.previous !== undefined && filled < childrenWithText(row.previous).length;
  return isBold || hasGap || row.parent?.tag === "tfoot" || classNames(row).some((name) => mentions(name, "total"));
}

/** The words by which a row says that it sums up others. A name such as "Total Wine" has the word too, and is not set off. */
const totalsLabel = memo((row: Element): string | undefined => {
  const [label, ...figures] = row.end - row.index > MAX_TOTALS_SIZE ? [] : childrenWithText(row);
  const text = label ? lineOf(label) : "";
  if (!label || text.length > MAX_LABEL || !mentions(text, "total") || !figures.some((cell) => /\d/.test(lineOf(cell)))) return undefined;
  if (means(text, "total")) return text;
  return isSetOff(row, label) ? text.match(/\p{L}+/gu)?.find((word) => means(word, "total")) : undefined;
});

/** A table's first row and its copies, if a long table repeats it. Where it has only `th` cells, a selector can tell it from a record. */
const repeatedHeadings = memo((table: Element): ReadonlySet<Element> => {
  const rows = descendants(table).filter((row) => isRow(row) && new Set(rowCells(row)).size > 1);
  const [top] = rows;
  if (!top || /\d/.test(lineOf(top)) || childElements(top).every(({ tag }) => tag === "th")) return new Set();
  const copies = rows.filter((row) => sizeOf(row) === sizeOf(top) && lineOf(row) === lineOf(top));
  return new Set(copies.length > 1 ? copies : []);
});

function repeatsHeadings(row: Element): boolean {
  const table = isRow(row) ? tableOf(row) : undefined;
  return table !== undefined && repeatedHeadings(table).has(row);
}

/** A test for totals and repeated headings, unless the examples show one as a record. `holders` are the elements that could be each example record. */
export function nonRecordTest(model: Element, holders: readonly ReadonlySet<Element>[]): (element: Element) => boolean {
  const isNonRecord = memo((element: Element) => totalsLabel(element) !== undefined || repeatsHeadings(element));
  const isWanted = holders.some((elements) => [...elements].some((element) => element.tag === model.tag && isNonRecord(element)));
  return isWanted ? () => false : isNonRecord;
}

/** Regexes for the text of a row that is no record, best first. */
function patternsFor(row: Element): string[] {
  const wordsIn = (text: string): string => normalizeSpace(text).split(" ").map(escapeRegex).join("\\s*");
  const label = totalsLabel(row);
  if (label === undefined) return [`^\\s*${wordsIn(lineOf(row))}\\s*$`];
  const [words = ""] = lineOf(row).split(/\d/);
  return [`^\\s*${wordsIn(label)}(?! ?[A-Za-z])`, `^\\s*${wordsIn(label)}`, wordsIn(label), `^\\s*${wordsIn(words)}`];
}

/** The filter that leaves out those of a selector's matches that are no records, if there are any. */
export function nonRecordFilter(members: readonly Element[], isNonRecord: (member: Element) => boolean): Op[] {
  const unwanted = members.filter(isNonRecord);
  const records = unwanted.length === 0 ? [] : members.filter((member) => !isNonRecord(member)).map(textOf);
  const has = (pattern: string, text: string): boolean => compileRegex(pattern).first.test(text);
  const patterns: string[] = [];
  for (const row of unwanted) {
    if (patterns.some((pattern) => has(pattern, textOf(row)))) continue;
    const safe = patternsFor(row).find((pattern) => has(pattern, textOf(row)) && !records.some((text) => has(pattern, text)));
    if (safe !== undefined) patterns.push(safe);
  }
  return patterns.length === 0 ? [] : [block("filter", block("not", op("text-re", patterns.join("|"))))];
}

/** Whether a row belongs to a table inside the model's own. */
export function isInnerRow(row: Element, model: Element): boolean {
  const table = row.parent !== model.parent && isRow(model) ? tableOf(model) : undefined;
  return table !== undefined && contains(table, row) && tableOf(row) !== table;
}

/** Where some records hold elements with their own tag, as a cell holds a table, atoms that leave those out. */
export function outermostAtoms(goal: Element): Atom[] {
  const all = goal.parent ? inside(withTag(goal.page, goal.tag), goal.parent) : [];
  if (!hasRecordTag(goal) || all.every(({ parent }) => parent === goal.parent)) return [];
  const depth = ancestors(goal).filter(({ tag }) => tag === goal.tag).length;
  const css = `:not(${Array.from({ length: depth + 2 }, () => tagAtom(goal).css).join(" ")})`;
  return [{ css, kind: "not" }];
}
