import { memo } from "../dom/memo.ts";
import { isBlock } from "../dom/text.ts";
import { ancestors, commonAncestor, descendants, type Element } from "../dom/tree.ts";
import { shapeOf } from "../schema/shape.ts";
import { block, op, type Op } from "../schema/tree.ts";
import { isSameValue } from "../locate/fold.ts";
import { Mark } from "../locate/mark.ts";
import { oddnessTo } from "../locate/oddness.ts";
import type { ReadContext, Reader } from "../locate/reader.ts";
import { readersOf } from "../locate/readers.ts";
import { locate, valueOf, type Wanted } from "../locate/spots.ts";
import { textLength } from "../locate/text-index.ts";
import type { Spot } from "../locate/text-spots.ts";
import { besideColumn } from "./column.ts";
import { leavesOf } from "./data.ts";
import { cachedRead, valueFeatures } from "./evidence.ts";
import { findingAll } from "./finding.ts";
import { kinship } from "./kinship.ts";
import { findMembers, type MemberSeed } from "./members.ts";
import { passingAtoms } from "./passing.ts";
import { choiceFeatures, likeliest } from "./placement.ts";
import { readContext, type Lesson, type ListTask, type Way } from "./rule.ts";
import { costOf, feature, scaled, type Feature } from "../weights/features.ts";

/** One guess at the elements of a list of values, and at how each is read. */
export interface ItemSeed extends MemberSeed {
  readonly reader: Reader;
}

const MAX_SEEDS = 10;
const MAX_READERS = 3;
/** A longer part of a text is the start of a sentence that someone stopped typing, and no cut would hold for the next item. */
const MAX_CUT_LENGTH = 60;
const MAX_LONE_REACH = 2;

/** These work on one element, or give several strings for it, so they cannot follow `css-all`. */
function mapsOverLists({ ops }: Reader): boolean {
  return ops.every(({ name }) => !["css-remove", "css-all", "first", "assert"].includes(name));
}

/** How many of a reader's operations get an item's text, before anything is cut from it or converted. */
function sourceLength(ops: readonly Op[]): number {
  return /^(?:normalize-space|trim)$/.test(ops[1]?.name ?? "") ? 2 : 1;
}

const sourceOf = memo(({ ops }: Reader) => ops.slice(0, sourceLength(ops)));

/** A blank item is no item, and would fail whatever is cut from it. */
function listReading({ ops }: Reader): Op[] {
  const present = ops[0]!.name === "attr" ? [block("filter", op("has-attr", ops[0]!.args[0]!))] : [];
  return [...present, ...(sourceLength(ops) === 2 ? ops.toSpliced(2, 0, block("filter", op("ne", ""))) : ops)];
}

/** An item's text often fills several nested elements. The one to take is the item, not its inline wrapper or its list. */
export function levelFeatures(element: Element, isOnlyItem: boolean): Feature[] {
  const fills = (other: Element): boolean => textLength(other) === textLength(element);
  if (!isBlock(element)) {
    return element.tag !== "a" && isBlock(element.parent!) && fills(element.parent!) && textLength(element) > 20
      ? [feature("inlineItem")]
      : [];
  }
  const isItem = ({ tag }: Element): boolean => tag === "li" || tag === "p" || tag === "a";
  const wrapsItem = isOnlyItem && !isItem(element) && descendants(element).some((inner) => isItem(inner) && fills(inner));
  return wrapsItem || /^(?:ul|ol|dl|table)$/.test(element.tag) ? [feature("containerItem")] : [];
}

/** One typed item, such as an author, may have others beside it; those elsewhere on the page belong to teasers. */
function isFar(element: Element, model: Element): boolean {
  return ancestors(model).indexOf(commonAncestor([element, model])) > MAX_LONE_REACH;
}

function itemReaders(spot: Spot, item: Wanted, context: ReadContext): Reader[] {
  const value = valueOf(item);
  const isKept = ({ ops }: Reader): boolean =>
    String(value).length <= MAX_CUT_LENGTH || shapeOf(value) === "url" || ops.every(({ name }) => name !== "re");
  return readersOf(spot, value, context)
    .filter((reader) => mapsOverLists(reader) && isKept(reader))
    .slice(0, MAX_READERS);
}

export function itemSeeds(task: ListTask, lesson: Lesson): ItemSeed[] {
  const lists = task.shown.map(({ scope, data }) => leavesOf(data).map((item) => ({ item, spots: locate(item, scope, lesson.site) })));
  const { scope } = task.shown[0]!;
  const [first, second] = lists[0]!;
  const [read, context] = [cachedRead(lesson), readContext(task, lesson)];
  const isBeside = besideColumn(lists[0]!.flatMap(({ item }) => (item instanceof Mark ? item.element : [])));
  const isLone = lists.every(({ length }) => length < 2) && !(first!.item instanceof Mark);
  const oddness = oddnessTo(lists.flat().map(({ item }) => valueOf(item)));
  const borrowed = second
    ? likeliest(second.spots, scope)
        .slice(0, MAX_READERS)
        .flatMap((spot) => itemReaders(spot, second.item, context))
    : [];
  const seatsOf = memo(({ ops }: Reader) => {
    const holders = ({ item, spots }: (typeof lists)[0][0]): Element[] =>
      spots.map(({ element }) => element).filter((element) => isSameValue(read(ops, element), valueOf(item)));
    return lists.map((list) => list.map((shown) => new Set(holders(shown))));
  });

  const seedOf = ({ element: goal, source }: Spot, reader: Reader): ItemSeed => ({
    goal,
    scope,
    reader,
    features: [
      ...reader.features,
      ...choiceFeatures(goal, scope, { value: valueOf(first!.item), places: [], claimed: [] }),
      ...(source === "text" ? levelFeatures(goal, !second) : []),
    ],
    narrowing: passingAtoms(goal, [goal], task, lesson),
    seats: seatsOf(reader),
    weigh: (element, model) => (isBeside(element, model) || (isLone && isFar(element, model)) ? -1 : kinship(element, model)),
    mass: (element) => Math.max(1, textLength(element)),
    skips: (element) => read(sourceOf(reader), element) === undefined,
    doubts: (members) => [
      ...(members.some((member) => member.page === goal.page && isBeside(member, goal)) ? [feature("otherColumns")] : []),
      ...(members.some((member) => read(reader.ops, member) === undefined) ? [feature("unreadableItems")] : []),
      // A list's items differ among themselves more than one field's values do.
      ...scaled(valueFeatures(members, reader.ops, goal, oddness, read), 1 / 3),
    ],
  });

  const seeds = likeliest(first!.spots, scope).flatMap((spot) => {
    const fits = (reader: Reader): boolean =>
      seatsOf(reader)[0]![0]!.has(spot.element) && seatsOf(reader)[0]!.every(({ size }) => size > 0);
    const readers = spot.element === scope ? [] : [...itemReaders(spot, first!.item, context), ...borrowed].filter(fits);
    const distinct = new Map(readers.toReversed().map((reader) => [JSON.stringify(reader.ops), reader]));
    const kept = readers.filter((reader) => distinct.get(JSON.stringify(reader.ops)) === reader);
    return kept.slice(0, spot.whole ? 1 : 2).map((reader) => seedOf(spot, reader));
  });
  return seeds.sort((a, b) => costOf(a.features) - costOf(b.features)).slice(0, MAX_SEEDS);
}

/** Ways to a list whose items one selector finds. */
export async function itemWays(task: ListTask, seeds: readonly ItemSeed[], partial: boolean, lesson: Lesson): Promise<Way[]> {
  return (await findMembers(task, seeds, partial, lesson)).map(({ seed, path, features, cost }) => ({
    ...findingAll([path], seed.scope, lesson),
    reading: listReading(seed.reader),
    features,
    cost,
    paths: [path],
    goal: seed.goal,
  }));
}
