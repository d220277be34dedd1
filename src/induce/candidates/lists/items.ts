import { groupBy, ranked } from "../../../common/collections.ts";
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
import { isInOtherMenu, similarity } from "../../../page/similarity.ts";
import { textLength } from "../../../page/text-index.ts";
import { patternDistanceTo } from "../../../page/value-pattern.ts";
import { shapeOf } from "../../../schema/shape.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import type { Matches } from "../../../search/search.ts";
import { feature, riskOf, scaled, type Feature } from "../../../weights/features.ts";
import { LIST_THRESHOLDS } from "../../../weights/lists.ts";
import { leavesOf } from "../../data.ts";
import { choiceFeatures, likeliest } from "../../features/occurrence.ts";
import { cachedRead, valueFeatures } from "../../features/unlabelled.ts";
import { admits } from "../../portable.ts";
import { WITHOUT_HEADINGS } from "../../results.ts";
import { inRecords, readContext, type InductionContext, type ListTask } from "../../task.ts";
import { unshownSiblings } from "./exclusions.ts";
import type { MemberSeed } from "./members.ts";

/** One guess at the elements of a list of values, and at how each is read. */
export interface ItemSeed extends MemberSeed {
  readonly reader: Reader;
}

const MAX_SEEDS = 10;
const MAX_READERS = 3;
/** A longer part of a text is the start of a sentence that someone stopped typing, and no cut would hold for the next item. */
const MAX_CUT_LENGTH = 60;
const MAX_LONE_REACH = 2;
const PLAIN_TEXT = [op("text"), op("normalize-space")];

/** These work on one element, or give several strings for it, so they cannot follow `css-all`. */
const NOT_FOR_LISTS = ["css-remove", "css-all", "first", "assert", "split"];

/** The operations of a reader that get an item's text, before anything is cut from it or converted. */
const sourceOps = memo(({ ops }: Reader) => ops.slice(0, /^(?:normalize-space|trim)$/.test(ops[1]?.name ?? "") ? 2 : 1));

/** A blank item is no item, and would fail whatever is cut from it. */
export function listReading(reader: Reader): Op[] {
  const source = sourceOps(reader);
  const [first] = source;
  const present = first?.name === "attr" ? [block("filter", op("has-attr", ...first.args.slice(0, 1)))] : [];
  const filled = source.length > 1 || (first && isTidyText(first)) ? [block("filter", op("ne", ""))] : [];
  return [...present, ...source, ...filled, ...reader.ops.slice(source.length)];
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

/** One of an example's items, and the places where it stands. */
interface LocatedItem {
  readonly item: ExampleValue;
  readonly occurrences: readonly Occurrence[];
}

function itemReaders(occurrence: Occurrence, item: ExampleValue, readerContext: ReadContext): Reader[] {
  const value = valueOf(item);
  const mayCut = String(value).length <= MAX_CUT_LENGTH || shapeOf(value) === "url";
  return readersOf(occurrence, value, readerContext)
    .filter(({ ops }) => ops.every(({ name }) => !NOT_FOR_LISTS.includes(name) && (mayCut || name !== "re")))
    .slice(0, MAX_READERS);
}

/** The operations that read the items. Group headings among them are left out, unless an example shows one as an item. */
function readingOf(
  seed: Pick<ItemSeed, "goal" | "holders" | "reader">,
  task: ListTask,
  context: InductionContext,
): { dropsHeadings: boolean; readOps: ItemSeed["readOps"] } {
  const { goal, holders, reader } = seed;
  const showsHeading = holders.flat().some((elements) => [...elements].some((each) => each.tag === goal.tag && isHeadingLike(each)));
  const dropsHeadings = !showsHeading && unshownSiblings(seed, task).some(isHeadingLike);
  const [plain, filtered] = [listReading(reader), [WITHOUT_HEADINGS, ...listReading(reader)]];
  // A list that has no headings on the examples' pages often has them on others.
  const expectsHeadings = (matches: Matches): boolean => {
    const first = matches.findIndex((members) => members.some(isHeadingLike));
    return first < 0 ? goal.tag === "li" || goal.tag === "div" : first >= task.examples.length;
  };
  const mayFilter = !inRecords(task) && admits(filtered, context);
  return { dropsHeadings, readOps: (matches) => (dropsHeadings || (mayFilter && expectsHeadings(matches)) ? filtered : plain) };
}

/** The likeliest pairs of a place of the first item and a reader that gives all the first example's items. */
export function itemSeeds(task: ListTask, context: InductionContext): ItemSeed[] {
  const lists = task.examples.map(({ scope, data }) =>
    leavesOf(data).map((item): LocatedItem => ({ item, occurrences: locate(item, scope, context.site) })),
  );
  const scope = task.examples[0]?.scope;
  const [firstList = []] = lists;
  const [first, second] = firstList;
  if (!scope || !first) return [];
  const [read, readerContext] = [cachedRead(context), readContext(task, context)];
  const holding = ({ item, occurrences }: LocatedItem, ops: readonly Op[]): Element[] =>
    occurrences.map(({ element }) => element).filter((element) => isSameValue(read(ops, element), valueOf(item)));
  const holdersOf = memo(({ ops }: Reader) => lists.map((list) => list.map((located) => new Set(holding(located, ops)))));

  // A reader that the first item does not call for may be the only one that fits them all, as for an item with a line break.
  const lenders = lists.flat().filter((located, at) => at === 1 || (at > 1 && holding(located, PLAIN_TEXT).length === 0));
  const borrowed = lenders.slice(0, MAX_READERS).flatMap(({ item, occurrences }) =>
    likeliest(occurrences, scope)
      .slice(0, MAX_READERS)
      .flatMap((occurrence) => itemReaders(occurrence, item, readerContext)),
  );
  const pairsAt = (occurrence: Occurrence): Pick<ItemSeed, "goal" | "reader" | "holders" | "features">[] => {
    const { element: goal, source, whole } = occurrence;
    const fits = (reader: Reader): boolean => holdersOf(reader)[0]?.every((all, at) => (at === 0 ? all.has(goal) : all.size > 0)) === true;
    const readers = goal === scope ? [] : [...itemReaders(occurrence, first.item, readerContext), ...borrowed].filter(fits);
    const distinct = [...groupBy(readers, ({ ops }) => JSON.stringify(ops)).values()].flatMap((same) => same.slice(0, 1));
    const features = [
      ...choiceFeatures(goal, scope, { value: valueOf(first.item), places: [], vocabulary: context.vocabulary(task.name) }),
      ...(source === "text" ? levelFeatures(goal, !second) : []),
    ];
    return distinct
      .slice(0, whole ? 1 : 2)
      .map((reader) => ({ goal, reader, holders: holdersOf(reader), features: [...reader.features, ...features] }));
  };
  const all = ranked(likeliest(first.occurrences, scope).flatMap(pairsAt), ({ features }) => -riskOf(features));
  // The first step of a breadcrumb trail is in the site's menu too, but the later ones are not.
  const inOneMenu = all.flatMap((pair) => {
    const [shown = [], ...others] = pair.holders;
    const near = shown.map((holders) => new Set([...holders].filter((holder) => !isInOtherMenu(holder, pair.goal))));
    return near.every(({ size }) => size > 0) ? { ...pair, holders: [near, ...others] } : [];
  });
  const pairs = inOneMenu.length > 0 ? inOneMenu : all;

  const isBeside = besideColumn(firstList.flatMap(({ item }) => (item instanceof Mark ? item.element : [])));
  const isLone = lists.every(({ length }) => length < 2) && !(first.item instanceof Mark);
  const distance = patternDistanceTo(lists.flat().map(({ item }) => valueOf(item)));
  return pairs.slice(0, MAX_SEEDS).map((pair): ItemSeed => {
    const { goal, reader } = pair;
    const { dropsHeadings, readOps } = readingOf(pair, task, context);
    return {
      ...pair,
      scope,
      readOps,
      likeness: (element, model) => (isBeside(element, model) || (isLone && isFar(element, model)) ? -1 : similarity(element, model)),
      size: (element) => Math.max(1, textLength(element)),
      drops: (element) => read(sourceOps(reader), element) === undefined || (dropsHeadings && isHeadingLike(element)),
      memberFeatures: (members) => [
        ...(members.some((member) => member.page === goal.page && isBeside(member, goal)) ? [feature("otherColumns")] : []),
        ...(members.some((member) => read(reader.ops, member) === undefined) ? [feature("unreadableItems")] : []),
        ...scaled(valueFeatures(members, reader.ops, goal, distance, read), LIST_THRESHOLDS.unlikeItems),
      ],
    };
  });
}
