import { isSameValue } from "../../../dom/fold.ts";
import { isHeadingLike } from "../../../dom/heading.ts";
import { memo } from "../../../dom/memo.ts";
import { isBlock } from "../../../dom/text.ts";
import { ancestors, commonAncestor, descendants, type Element } from "../../../dom/tree.ts";
import { Mark } from "../../../locate/mark.ts";
import { locate, valueOf, type ExampleValue } from "../../../locate/occurrences/occurrences.ts";
import type { ReadContext, Reader } from "../../../locate/readers/reader.ts";
import { readersOf } from "../../../locate/readers/readers.ts";
import { isTidyText } from "../../../locate/readers/sources.ts";
import type { Occurrence } from "../../../locate/occurrences/text.ts";
import { besideColumn } from "../../../page/column.ts";
import { similarity } from "../../../page/similarity.ts";
import { textLength } from "../../../page/text-index.ts";
import { patternDistanceTo } from "../../../page/value-pattern.ts";
import { shapeOf } from "../../../schema/shape.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { feature, riskOf, scaled, type Feature } from "../../../weights/features.ts";
import { leavesOf } from "../../data.ts";
import { choiceFeatures, likeliest } from "../../features/occurrence.ts";
import { cachedRead, valueFeatures } from "../../features/unlabelled.ts";
import { WITHOUT_HEADINGS } from "../../results.ts";
import type { Candidate } from "../../candidate.ts";
import { readContext, type InductionContext, type ListTask } from "../../task.ts";
import { excludingAtoms, passedOver } from "./exclusions.ts";
import { locatorOfAll } from "../locator.ts";
import { findMembers, type MemberSeed } from "./members.ts";

/** One guess at the elements of a list of values, and at how each is read. */
export interface ItemSeed extends MemberSeed {
  readonly reader: Reader;
  /** Whether headings among the items are left out. */
  readonly withoutHeadings?: boolean;
}

const MAX_SEEDS = 10;
const MAX_READERS = 3;
/** A longer part of a text is the start of a sentence that someone stopped typing, and no cut would hold for the next item. */
const MAX_CUT_LENGTH = 60;
const MAX_LONE_REACH = 2;
const PLAIN_TEXT = [op("text"), op("normalize-space")];

/** These work on one element, or give several strings for it, so they cannot follow `css-all`. */
function mapsOverLists({ ops }: Reader): boolean {
  return ops.every(({ name }) => !["css-remove", "css-all", "first", "assert", "split"].includes(name));
}

/** How many of a reader's operations get an item's text, before anything is cut from it or converted. */
function sourceLength(ops: readonly Op[]): number {
  return /^(?:normalize-space|trim)$/.test(ops[1]?.name ?? "") ? 2 : 1;
}

const sourceOps = memo(({ ops }: Reader) => ops.slice(0, sourceLength(ops)));

/** A blank item is no item, and would fail whatever is cut from it. */
export function listReading({ ops }: Reader): Op[] {
  const [first, ...rest] = ops;
  if (first && isTidyText(first)) return [first, block("filter", op("ne", "")), ...rest];
  const present = first?.name === "attr" ? [block("filter", op("has-attr", ...first.args.slice(0, 1)))] : [];
  return [...present, ...(sourceLength(ops) === 2 ? ops.toSpliced(2, 0, block("filter", op("ne", ""))) : ops)];
}

export function hasListTag({ tag }: Element): boolean {
  return /^(?:ul|ol|dl|table)$/.test(tag);
}

/** An item's text often fills several nested elements. The one to take is the item, not its inline wrapper or its list. */
export function levelFeatures(element: Element, isOnlyItem: boolean): Feature[] {
  const fills = (other: Element): boolean => textLength(other) === textLength(element);
  if (!isBlock(element)) {
    const { tag, parent } = element;
    return tag !== "a" && parent && isBlock(parent) && fills(parent) && textLength(element) > 20 ? [feature("inlineItem")] : [];
  }
  const isItem = ({ tag }: Element): boolean => tag === "li" || tag === "p" || tag === "a";
  const wrapsItem = isOnlyItem && !isItem(element) && descendants(element).some((inner) => isItem(inner) && fills(inner));
  return wrapsItem || hasListTag(element) ? [feature("containerItem")] : [];
}

/** One typed item, such as an author, may have others beside it; those elsewhere on the page belong to teasers. */
function isFar(element: Element, model: Element): boolean {
  return ancestors(model).indexOf(commonAncestor([element, model])) > MAX_LONE_REACH;
}

function itemReaders(occurrence: Occurrence, item: ExampleValue, readerContext: ReadContext): Reader[] {
  const value = valueOf(item);
  const isKept = ({ ops }: Reader): boolean =>
    String(value).length <= MAX_CUT_LENGTH || shapeOf(value) === "url" || ops.every(({ name }) => name !== "re");
  return readersOf(occurrence, value, readerContext)
    .filter((reader) => mapsOverLists(reader) && isKept(reader))
    .slice(0, MAX_READERS);
}

export function itemSeeds(task: ListTask, context: InductionContext): ItemSeed[] {
  const lists = task.examples.map(({ scope, data }) =>
    leavesOf(data).map((item) => ({ item, occurrences: locate(item, scope, context.site) })),
  );
  const scope = task.examples[0]?.scope;
  const [firstList = []] = lists;
  const [first, second] = firstList;
  if (!scope || !first) return [];
  const [read, readerContext] = [cachedRead(context), readContext(task, context)];
  const isBeside = besideColumn(firstList.flatMap(({ item }) => (item instanceof Mark ? item.element : [])));
  const isLone = lists.every(({ length }) => length < 2) && !(first.item instanceof Mark);
  const distance = patternDistanceTo(lists.flat().map(({ item }) => valueOf(item)));
  // A reader that the first item does not call for may be the only one that fits them all, as for an item with a line break.
  const lenders = lists
    .flat()
    .filter(
      ({ item, occurrences }, at) =>
        at === 1 || (at > 1 && !occurrences.some(({ element }) => isSameValue(read(PLAIN_TEXT, element), valueOf(item)))),
    );
  const borrowed = lenders.slice(0, MAX_READERS).flatMap(({ item, occurrences }) =>
    likeliest(occurrences, scope)
      .slice(0, MAX_READERS)
      .flatMap((occurrence) => itemReaders(occurrence, item, readerContext)),
  );
  const holdersOf = memo(({ ops }: Reader) => {
    const holders = ({ item, occurrences }: (typeof lists)[0][0]): Element[] =>
      occurrences.map(({ element }) => element).filter((element) => isSameValue(read(ops, element), valueOf(item)));
    return lists.map((list) => list.map((located) => new Set(holders(located))));
  });

  const seedOf = ({ element: goal, source }: Occurrence, reader: Reader): ItemSeed => ({
    goal,
    scope,
    reader,
    features: [
      ...reader.features,
      ...choiceFeatures(goal, scope, { value: valueOf(first.item), places: [] }),
      ...(source === "text" ? levelFeatures(goal, !second) : []),
    ],
    narrowing: excludingAtoms(goal, holdersOf(reader), task, context),
    holders: holdersOf(reader),
    likeness: (element, model) => (isBeside(element, model) || (isLone && isFar(element, model)) ? -1 : similarity(element, model)),
    size: (element) => Math.max(1, textLength(element)),
    drops: (element) => read(sourceOps(reader), element) === undefined,
    memberFeatures: (members) => [
      ...(members.some((member) => member.page === goal.page && isBeside(member, goal)) ? [feature("otherColumns")] : []),
      ...(members.some((member) => read(reader.ops, member) === undefined) ? [feature("unreadableItems")] : []),
      // A list's items differ among themselves more than one field's values do.
      ...scaled(valueFeatures(members, reader.ops, goal, distance, read), 1 / 3),
    ],
  });

  const seeds = likeliest(first.occurrences, scope).flatMap((occurrence) => {
    const fits = (reader: Reader): boolean => {
      const [byItem = []] = holdersOf(reader);
      return byItem[0]?.has(occurrence.element) === true && byItem.every(({ size }) => size > 0);
    };
    const readers = occurrence.element === scope ? [] : [...itemReaders(occurrence, first.item, readerContext), ...borrowed].filter(fits);
    const distinct = new Map(readers.toReversed().map((reader) => [JSON.stringify(reader.ops), reader]));
    const kept = readers.filter((reader) => distinct.get(JSON.stringify(reader.ops)) === reader);
    return kept.slice(0, occurrence.whole ? 1 : 2).map((reader) => seedOf(occurrence, reader));
  });
  const likely = seeds.sort((a, b) => riskOf(a.features) - riskOf(b.features)).slice(0, MAX_SEEDS);
  return likely.map((seed) => (passesOverHeading(seed, task) ? withoutHeadings(seed) : seed));
}

/** Whether an example leaves out a heading that stands among its items, in the same markup. */
function passesOverHeading({ goal, holders }: ItemSeed, { examples }: ListTask): boolean {
  const isHeadingItem = (element: Element): boolean => element.tag === goal.tag && isHeadingLike(element);
  if (holders.flat().some((item) => [...item].some(isHeadingItem))) return false;
  return examples.some((example, at) => passedOver(example, holders[at] ?? [], goal.tag).some(isHeadingLike));
}

function withoutHeadings(seed: ItemSeed): ItemSeed {
  return {
    ...seed,
    withoutHeadings: true,

    drops: (element) => seed.drops(element) || isHeadingLike(element),
  };
}

/** Candidates for a list whose items one selector finds. */
export async function itemCandidates(
  task: ListTask,
  seeds: readonly ItemSeed[],
  partial: boolean,
  context: InductionContext,
): Promise<Candidate[]> {
  return (await findMembers(task, seeds, partial, context)).map(({ seed, path, features, cost }) => ({
    ...locatorOfAll([path], seed.scope, context),
    readOps: [...(seed.withoutHeadings ? [WITHOUT_HEADINGS] : []), ...listReading(seed.reader)],
    features,
    cost,
    paths: [path],
    goal: seed.goal,
  }));
}
