import { commonest, groupBy, share } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { columnHeadings } from "../dom/table.ts";
import { ancestors, childElements, contains, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { siblingRuns } from "../dom/views.ts";
import { ONE_SORT } from "../weights/similarity.ts";
import { inBoilerplate } from "./boilerplate.ts";
import { childrenWithText, hasText } from "./content.ts";
import { tokenKind } from "./names.ts";
import { isBare, kindOf, overlap, signatureOf, structureOf } from "./similarity.ts";

/** Two or more things that a page repeats, in page order. A member is an element, or a run of siblings that has no wrapper. */
export type Repeat = readonly Element[];

/** An element is compared with this many sorts at most, which keeps the work linear. */
const MAX_COMPARED = 24;
const MAX_RUN = 8;

/** A member of a repeat or, for a run of siblings, the first of them. */
export function firstOf(member: Element): Element {
  return (isStandIn(member) ? member.page.elements[member.index + 1] : undefined) ?? member;
}

function inPageOrder(elements: readonly Element[]): Element[] {
  return elements.toSorted((a, b) => a.index - b.index);
}

/** Those of some elements, in page order, that lie in none of the others. */
export function withoutNested(elements: readonly Element[]): Element[] {
  const kept: Element[] = [];
  for (const element of elements) if (element.index >= (kept.at(-1)?.end ?? 0)) kept.push(element);
  return kept;
}

/** Elements with one key are of one sort, whatever they hold. */
function sureKey(element: Element): string | Element {
  if (element.tag === "tr" && childElements(element).length > 2) return `${childElements(element).length} cells`;
  return !isBare(element) || /^(?:li|p|tbody|article)$/.test(element.tag) ? kindOf(element) : element;
}

/** Elements with different keys are never of one sort. */
function familyKey(element: Element): string {
  // A sidebar's teasers often have the very markup of the content.
  if (element.tag !== "tr") return `${element.tag} ${inBoilerplate(element)}`;
  const cells = childElements(element);
  const isContinuation = cells.length === 2 && !cells.slice(0, 1).some(hasText);
  const headings = element.parent?.previous?.tag === "thead" ? columnHeadings(element).length : 0;
  return `tr ${cells.length > 1} ${isContinuation} ${headings}`;
}

function intoSorts(elements: readonly Element[]): Element[][] {
  return [...groupBy(elements, familyKey).values()].flatMap((family) => {
    if (family.length === 1) return [family];
    const sorts: { structure: ReadonlySet<string>; members: Element[][] }[] = [];
    for (const alike of groupBy(family, sureKey).values()) {
      const structure = structureOf(alike[alike.length >> 1] ?? alike[0]);
      const sort = sorts.slice(-MAX_COMPARED).find((known) => overlap(known.structure, structure) >= ONE_SORT);
      if (sort) sort.members.push(alike);
      else sorts.push({ structure, members: [alike] });
    }
    return sorts.map(({ members }) => inPageOrder(members.flat()));
  });
}

/** The siblings between one head and the next, or none when they are too many to be one record. */
function gapAfter(head: Element, heads: ReadonlySet<Element>): Element[] {
  const gap: Element[] = [];
  for (let sibling = head.next; sibling && !heads.has(sibling); sibling = sibling.next) if (gap.push(sibling) > MAX_RUN) return [];
  return gap;
}

/** The runs of siblings that the heads begin, if the same sort of sibling follows most of them, as a `dd` does a `dt`. */
function runsFrom(heads: readonly Element[]): Element[] | undefined {
  const starts = new Set(heads);
  const gaps = heads.map((head) => gapAfter(head, starts));
  const partners = gaps.map((gap) => gap.find(hasText)?.tag);
  const usual = commonest(partners);
  if (!usual || share(partners, (partner) => partner === usual) < 0.6) return undefined;
  // With a partner before the first head and none after the last, these are the tails of the records.
  if (heads[0]?.previous?.tag === usual && partners.at(-1) !== usual) return undefined;
  // The last record has no head after it to end it, so it takes no more than the others do.
  const longest = Math.max(...new Set(gaps.map((gap, at) => (heads[at + 1]?.parent === heads[at]?.parent ? gap.length : 0))));
  const inside = new Set(gaps.flatMap((gap) => gap.slice(0, longest)));
  return longest > 0 ? siblingRuns(heads, (sibling) => !inside.has(sibling)) : undefined;
}

/** The sorts of element on a page. The children of all elements of one sort are sorted together, so like cousins meet. */
const sortsOn = memo((page: Page): Element[][] => {
  const sorts = [[page.document]];
  for (const parents of sorts) for (const sort of intoSorts(parents.flatMap(childrenWithText))) sorts.push(sort);
  return sorts.slice(1);
});

/** Like siblings, together with their like cousins under like wrappers, and the runs of siblings that they begin. */
export const repeatsOn: (page: Page) => readonly Repeat[] = memo((page) =>
  sortsOn(page)
    .filter((sort) => new Set(sort.map(({ parent }) => parent)).size < sort.length)
    .flatMap((sort) => [sort, runsFrom(sort)].filter((repeat) => repeat !== undefined)),
);

/** Elements of one name that stand in unlike wrappers, as the teasers of a front page do in its several sections. */
export function scatteredRepeatsOn(page: Page): Repeat[] {
  const named = sortsOn(page).flatMap((sort) => {
    const [first] = sort;
    if (!first) return [];
    const name = first.tag === "article" ? "" : signatureOf(first).find((token) => tokenKind(token) === "word");
    return name === undefined || inBoilerplate(first) ? [] : { sort, key: `${first.tag}.${name}` };
  });
  return [...groupBy(named, ({ key }) => key).values()]
    .filter((sorts) => sorts.length > 1)
    .map((sorts) => withoutNested(inPageOrder(sorts.flatMap(({ sort }) => sort))));
}

/** The repeats of which one member holds an element, from the inside out. */
export function repeatsHolding(element: Element): Repeat[] {
  const holding = repeatsOn(element.page).flatMap((repeat) => {
    const member = repeat.find((candidate) => contains(candidate, element));
    return member ? { repeat, size: member.end - member.index } : [];
  });
  return holding.sort((a, b) => a.size - b.size).map(({ repeat }) => repeat);
}

/** The comments in which some elements stand, one in each, if they are of one kind and a reply stands inside its comment. */
function threadAround(elements: readonly Element[]): Element[] | undefined {
  const kinds = elements
    .slice(0, 1)
    .flatMap(ancestors)
    .filter((above) => !isBare(above) || above.tag === "li");
  return kinds
    .map((model) => elements.flatMap((element) => ancestors(element).find((above) => kindOf(above) === kindOf(model)) ?? []))
    .find((comments) => new Set(comments).size === elements.length && withoutNested(inPageOrder(comments)).length < comments.length);
}

/** The records in which some elements stand, one in each: their largest separate ancestors, with the siblings that belong to them. */
export function recordsAround(elements: readonly Element[]): Element[] {
  const sorted = inPageOrder(elements);
  if (sorted.length < 2) return sorted;
  const thread = threadAround(sorted);
  if (thread) return thread;
  const heads = sorted.map((element, at) => {
    const holdsNeighbour = (above: Element): boolean => [sorted[at - 1], sorted[at + 1]].some((other) => other && contains(above, other));
    let head = element;
    while (head.parent && !holdsNeighbour(head.parent)) head = head.parent;
    return head;
  });
  return runsFrom(heads) ?? heads;
}
