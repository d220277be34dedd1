import { commonest, share } from "../../common/collections.ts";
import { MAX_COLUMNS } from "../table.ts";
import { isBlock, isSilent, textOf } from "../text.ts";
import { ancestors, type Element, type Node } from "../tree.ts";
import type { CellContent, Sheet } from "./build.ts";

/** The characters from `start` up to, but not including, `end`. */
interface Span {
  readonly start: number;
  readonly end: number;
}

interface Line {
  text: string;
  readonly pieces: (Span & { readonly node: Node })[];
}

const RULE = /^[\s|+]*[-=_~*─━═]{3}[-=_~*─━═\s|+:]*$/;
/** Words with no more than one space between them. */
const PHRASE = /\S+(?:[ \u00a0]\S+)*/g;
/** A heading line stands among this many lines at the top. */
const MAX_PREAMBLE = 12;

/** Whether a box keeps the line ends and the spaces of its source. */
export function isPreformatted(box: Element): boolean {
  return [box, ...ancestors(box)].some(
    ({ tag, attrs }) => /^(?:pre|textarea|xmp|listing)$/.test(tag) || attrs.some(({ value }) => /white-space\s*:\s*pre/.test(value)),
  );
}

/** The elements in a box that hold a line break. */
function breakingIn(box: Element, keepsSpaces: boolean): ReadonlySet<Element> {
  const breaking = new Set<Element>();
  for (const element of box.page.elements.slice(box.index + 1, box.end).reverse()) {
    const breaks = (node: Node): boolean =>
      node.type === "element" ? breaking.has(node) : keepsSpaces && node.type === "text" && node.data.includes("\n");
    if (isBlock(element) || element.children.some(breaks)) breaking.add(element);
  }
  return breaking;
}

function linesIn(box: Element, keepsSpaces: boolean): Line[] {
  const breaking = breakingIn(box, keepsSpaces);
  let line: Line = { text: "", pieces: [] };
  const lines = [line];
  const pending: (Node | "break")[] = box.children.toReversed();
  const add = (node: Node, text: string): void => {
    line.pieces.push({ node, start: line.text.length, end: line.text.length + text.length });
    line.text += text;
  };
  const endLine = (): void => void lines.push((line = { text: "", pieces: [] }));
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node === "break") endLine();
    else if (node.type === "text") {
      for (const [at, data] of (keepsSpaces ? node.data.split("\n") : [node.data]).entries()) {
        if (at > 0) endLine();
        add({ type: "text", data }, data);
      }
    } else if (node.type !== "element" || isSilent(node)) continue;
    else if (!breaking.has(node)) add(node, textOf(node));
    else {
      const edge = isBlock(node) ? (["break"] as const) : [];
      for (const next of [...edge, ...node.children.toReversed(), ...edge]) pending.push(next);
    }
  }
  return lines.filter(({ text }) => text.trim() !== "");
}

/** The nodes of a line that lie in a span. An element stays whole, in the span that holds its last visible character. */
function contentOf({ pieces, text }: Line, span: Span | undefined): CellContent {
  if (!span) return [];
  return pieces.flatMap(({ node, start, end }): Node[] => {
    if (node.type === "element") {
      const last = start + Math.max(0, text.slice(start, end).trimEnd().length - 1);
      return last >= span.start && last < span.end ? [node] : [];
    }
    const data = text.slice(Math.max(start, span.start), Math.min(end, span.end));
    return data === "" ? [] : [{ type: "text", data }];
  });
}

function spansOf(text: string, pattern: RegExp): Span[] {
  return [...text.matchAll(pattern)].slice(0, MAX_COLUMNS).map(({ index, 0: { length } }) => ({ start: index, end: index + length }));
}

function partsBetween(text: string, separator: string): Span[] {
  let start = 0;
  return text.split(separator, MAX_COLUMNS).map(({ length }) => {
    const span = { start, end: start + length };
    start = span.end + separator.length;
    return span;
  });
}

function joined(one: Span, other: Span | undefined): Span {
  return other ? { start: Math.min(one.start, other.start), end: Math.max(one.end, other.end) } : one;
}

/** The columns of fixed-width text: what the phrases of the fullest usual line cover, in all lines that have as many. */
function columnsOf(phrases: readonly (readonly Span[])[], headingCount: number): Span[] {
  const counts = phrases.map(({ length }) => length).filter((count) => count > 1);
  const count = Math.max(commonest(counts) ?? 1, headingCount);
  const [first = [], ...rest] = phrases.filter(({ length }) => length === count);
  return first.map((span, column) => rest.reduce((covered, line) => joined(covered, line[column]), span));
}

/** A line's phrases by column. Where a value is missing, or fills its column, their number alone does not say where each belongs. */
function inColumns(text: string, phrases: readonly Span[], columns: readonly Span[]): (Span | undefined)[] {
  if (phrases.length === columns.length) return [...phrases];
  const overlap = (part: Span, column: Span): number => Math.min(part.end, column.end) - Math.max(part.start, column.start);
  const cells: (Span | undefined)[] = [];
  for (const phrase of phrases) {
    const cuts = columns.map(({ start }) => start).filter((at) => at > phrase.start && at < phrase.end && text[at - 1] === " ");
    for (const [at, start] of [phrase.start, ...cuts].entries()) {
      const part = { start, end: cuts[at] ?? phrase.end };
      const overlaps = columns.map((column) => overlap(part, column));
      const column = overlaps.indexOf(Math.max(...overlaps));
      cells[column] = joined(part, cells[column]);
    }
  }
  return Array.from(cells);
}

/** The line that names the columns: it has several parts and stands above a rule, or is the first such line and alone in having no figure. */
function headingAmong(lines: readonly Line[], partsOf: (line: Line) => readonly Span[]): Line | undefined {
  const top = lines.slice(0, MAX_PREAMBLE);
  const isParted = (line: Line): boolean => !RULE.test(line.text) && partsOf(line).length > 1;
  const hasFigure = ({ text }: Line): boolean => /\d/.test(text);
  const ruled = top.find((line, at) => isParted(line) && RULE.test(lines[at + 1]?.text ?? ""));
  const first = top.find(isParted);
  if (ruled && (ruled === first || !hasFigure(ruled))) return ruled;
  const others = lines.filter((line) => line !== first && isParted(line));
  return first && !hasFigure(first) && share(others, hasFigure) > 0.5 ? first : undefined;
}

/**
 * Each line of a box as a row. Its cells are the parts between separators or, in preformatted text, the columns.
 * Where lines have cells, one with a single cell is a title or a note.
 */
export function lineSheet(box: Element, separator: string | undefined): Sheet {
  const keepsSpaces = isPreformatted(box);
  const lines = linesIn(box, keepsSpaces);
  const whole = ({ text }: Line): Span[] => [{ start: 0, end: text.length + 1 }];
  const partsOf = (line: Line): Span[] => {
    if (separator) return partsBetween(line.text, separator);
    return keepsSpaces ? spansOf(line.text, PHRASE) : whole(line);
  };
  const heading = headingAmong(lines, partsOf);
  const body = lines.slice(heading ? lines.indexOf(heading) + 1 : 0).filter(({ text }) => !RULE.test(text));
  const isParted = (line: Line): boolean => partsOf(line).length > 1;
  if (!separator && !heading && share(body, isParted) < 0.5) {
    return { headings: [], rows: body.map((line) => whole(line).map((span) => contentOf(line, span))) };
  }

  const records = body.filter((line) => isParted(line) && line.text !== heading?.text);
  const columns = separator
    ? []
    : columnsOf([...(heading ? [heading] : []), ...records].map(partsOf), heading ? partsOf(heading).length : 0);
  const cellsOf = (line: Line): CellContent[] =>
    (separator ? partsOf(line) : inColumns(line.text, partsOf(line), columns)).map((span) => contentOf(line, span));
  return { headings: heading ? cellsOf(heading) : [], rows: records.map(cellsOf) };
}
