import { commonest, groupBy, share } from "../common/collections.ts";
import { columnHeadings } from "../dom/table.ts";
import { childElements, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { siblingRuns } from "../dom/views.ts";
import { hasText, sizeOf, visibleChildren } from "./content.ts";
import { inFrame } from "./frame.ts";
import { kindClasses, signatureOf } from "./markup.ts";

const SHAPE_DEPTH = 3;
const MIN_LIKENESS = 0.45;
/** An element is compared with this many kinds at most, which keeps the work linear. */
const MAX_RIVALS = 24;
const MAX_RUN = 8;

/** What an element is made of: its classes, and the tags and classes on the first levels below it. */
function shapeOf(element: Element): Set<string> {
  const shape = new Set(["", ...kindClasses(element)]);
  const visit = (parent: Element, path: string, depth: number): void => {
    for (const child of visibleChildren(parent)) {
      if (child.tag === "br") continue;
      const here = `${path}>${child.tag}`;
      shape.add(here);
      for (const name of kindClasses(child)) shape.add(`${here}.${name}`);
      if (depth < SHAPE_DEPTH) visit(child, here, depth + 1);
    }
  };
  visit(element, "", 1);
  return shape;
}

function likeness(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let common = 0;
  for (const part of one) if (other.has(part)) common++;
  return common / (one.size + other.size - common);
}

/** Elements with one key are of one kind, whatever they hold. */
function certainKey(element: Element): string | Element {
  if (element.tag === "tr" && childElements(element).length > 2) return `${childElements(element).length} cells`;
  return kindClasses(element).length > 0 || /^(li|p|tbody|article)$/.test(element.tag) ? signatureOf(element) : element;
}

/** Elements with different keys are never of one kind. */
function familyKey(element: Element): string {
  // A sidebar's teasers often have the very markup of the content.
  if (element.tag !== "tr") return `${element.tag} ${inFrame(element)}`;
  const cells = childElements(element);
  const isContinuation = cells.length === 2 && sizeOf(cells[0]!) === 0;
  const headings = element.parent!.previous?.tag === "thead" ? columnHeadings(element).length : 0;
  return `tr ${cells.length > 1} ${isContinuation} ${headings}`;
}

function intoKinds(elements: readonly Element[]): Element[][] {
  return [...groupBy(elements, familyKey).values()].flatMap((family) => {
    if (family.length === 1) return [family];
    const kinds: { shape: Set<string>; members: Element[][] }[] = [];
    for (const alike of groupBy(family, certainKey).values()) {
      const shape = shapeOf(alike[alike.length >> 1]!);
      const kind = kinds.slice(-MAX_RIVALS).find((rival) => likeness(rival.shape, shape) >= MIN_LIKENESS);
      if (kind) kind.members.push(alike);
      else kinds.push({ shape, members: [alike] });
    }
    return kinds.map(({ members }) => members.flat().sort((a, b) => a.index - b.index));
  });
}

/** The siblings between one head and the next, or nothing when they are too many to be one record. */
function gapAfter(head: Element, heads: ReadonlySet<Element>): Element[] | undefined {
  const gap: Element[] = [];
  for (let sibling = head.next; sibling && !heads.has(sibling); sibling = sibling.next) if (gap.push(sibling) > MAX_RUN) return undefined;
  return gap;
}

/** The records that the heads begin, if the same sort of siblings follows most of them. */
function runsFrom(heads: readonly Element[]): Element[] | undefined {
  const starts = new Set(heads);
  const gaps = heads.map((head) => gapAfter(head, starts) ?? []);
  const patternOf = (gap: readonly Element[]): string => gap.find(hasText)?.tag ?? "";
  const usual = commonest(gaps.map(patternOf));
  if (!usual || share(gaps, (gap) => patternOf(gap) === usual) < 0.6) return undefined;
  // With its partner before the first head and none after the last, this is the tail of each record.
  if (heads[0]!.previous?.tag === usual && patternOf(gaps.at(-1)!) !== usual) return undefined;
  // The last record has no head after it to end it, so it takes no more than the others do.
  const longest = Math.max(...new Set(gaps.map((gap, at) => (heads[at + 1]?.parent === heads[at]!.parent ? gap.length : 0))));
  const inside = new Set(gaps.flatMap((gap) => gap.slice(0, longest)));
  return longest > 0 ? siblingRuns(heads, (sibling) => !inside.has(sibling)) : undefined;
}

/**
 * Every set of two or more things that a page repeats: like siblings, together with their like cousins
 * under like wrappers, and runs of siblings that have no wrapper.
 */
export function repeatedGroups(page: Page): Element[][] {
  const groups: Element[][] = [];
  const pending = [[page.document]];
  for (let parents = pending.pop(); parents; parents = pending.pop()) {
    for (const kind of intoKinds(parents.flatMap(visibleChildren).filter(hasText))) {
      pending.push(kind);
      if (new Set(kind.map(({ parent }) => parent)).size === kind.length) continue;
      const runs = runsFrom(kind);
      groups.push(kind, ...(runs ? [runs] : []));
    }
  }
  return groups;
}

/** A record, or the head of one that spans siblings. */
export function firstOf(root: Element): Element {
  return isStandIn(root) ? childElements(root)[0]! : root;
}
