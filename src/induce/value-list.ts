import { memo } from "../dom/memo.ts";
import { isBlock } from "../dom/text.ts";
import { commonAncestor, contains, descendants, type Element } from "../dom/tree.ts";
import { block, op, type Op } from "../schema/tree.ts";
import { total, type Charge } from "../search/costs.ts";
import { isSameValue } from "../values/fold.ts";
import { Mark } from "../values/mark.ts";
import { oddnessTo } from "../values/oddness.ts";
import { readersOf } from "../values/readers.ts";
import type { Reader } from "../values/sources.ts";
import { locate, valueOf, type Spot, type Wanted } from "../values/spots.ts";
import { textLength } from "../values/text-index.ts";
import { chainOf } from "./chain.ts";
import { besideColumn } from "./column.ts";
import { isAbsent, leavesOf, mismatches } from "./data.ts";
import { embeddedWays } from "./embedded.ts";
import { cachedRead, valueCharges } from "./evidence.ts";
import { listed, noSelector, notFound } from "./failures.ts";
import { findingAll } from "./finding.ts";
import { kinship, looksOf } from "./kinship.ts";
import { layouts } from "./layouts.ts";
import { findMembers, passingAtoms, type ListTask, type MemberSeed } from "./members.ts";
import { likeliest, placeCharges } from "./placement.ts";
import { resultOf, shortlist, vote } from "./ranking.ts";
import type { Lesson, Rule, Way } from "./rule.ts";
import { splitWays } from "./split.ts";

interface ItemSeed extends MemberSeed {
  readonly reader: Reader;
}

const MAX_SEEDS = 10;
const MAX_READERS = 3;
const UNION: Charge = { cost: 5, reason: "the items come in more than one kind of markup" };
const INLINE: Charge = { cost: 4, reason: "an item's inline wrapper often covers only part of it" };
const CONTAINER: Charge = { cost: 6, reason: "it looks like the list itself, with one item in it" };
const OTHER_COLUMNS: Charge = { cost: 20, reason: "takes in other columns than the marked one" };
const DROP_BLANKS = block("filter", op("ne", ""));

/** These work on one element, or give several strings for it, so they cannot follow `css-all`. */
function mapsOverLists({ ops }: Reader): boolean {
  return ops.every(({ name }) => !["css-remove", "css-all", "first"].includes(name));
}

/** One item that a regex does not fit would fail the whole list, and one without the attribute too. */
function listReading(ops: readonly Op[]): Op[] {
  const spaced = ops.findIndex(({ name }) => name === "normalize-space" || name === "trim");
  const source = ops[0]!.name === "attr" ? [block("filter", op("has-attr", ops[0]!.args[0]!))] : [];
  return [...source, ...ops.slice(0, spaced + 1), ...(spaced >= 0 ? [DROP_BLANKS] : []), ...ops.slice(spaced + 1)];
}

/** An item's text often fills several nested elements. The one to take is the item, not its inline wrapper or its list. */
function levelCharges(element: Element, shown: number): Charge[] {
  const fills = (other: Element): boolean => textLength(other) === textLength(element);
  if (!isBlock(element))
    return element.tag !== "a" && isBlock(element.parent!) && fills(element.parent!) && textLength(element) > 20 ? [INLINE] : [];
  const isItem = ({ tag }: Element): boolean => tag === "li" || tag === "p" || tag === "a";
  const isList =
    /^(?:ul|ol|dl|table)$/.test(element.tag) ||
    (shown === 1 && !isItem(element) && descendants(element).some((inner) => isItem(inner) && fills(inner)));
  return isList ? [CONTAINER] : [];
}

/** The operations that get an item's text, before anything is cut from it or converted. */
const sourceOf = memo(({ ops }: Reader) => ops.slice(0, /^(?:normalize-space|trim)$/.test(ops[1]?.name ?? "") ? 2 : 1));

function seedsOf(task: ListTask, spots: readonly (readonly Spot[])[][], lesson: Lesson): ItemSeed[] {
  const { scope, data } = task.shown[0]!;
  const items = data as readonly Wanted[];
  const read = cachedRead(lesson);
  const isBeside = besideColumn(items.flatMap((item) => (item instanceof Mark ? item.element : [])));
  const oddness = oddnessTo(task.shown.flatMap((example) => leavesOf(example.data).map(valueOf)));
  const readersAt = (at: number, spot: Spot): Reader[] =>
    readersOf(spot, valueOf(items[at]!), lesson).filter(mapsOverLists).slice(0, MAX_READERS);
  const borrowed = likeliest(spots[0]![1] ?? [], scope)
    .slice(0, 3)
    .flatMap((spot) => readersAt(1, spot));
  const seatsOf = memo(({ ops }: Reader) =>
    task.shown.map((example, at) =>
      example.data.map(
        (item, place) =>
          new Set(
            spots[at]![place]!.map(({ element }) => element).filter((element) => isSameValue(read(ops, element), valueOf(item as Wanted))),
          ),
      ),
    ),
  );

  const seeds = likeliest(spots[0]![0]!, scope).flatMap((spot): ItemSeed[] => {
    const goal = spot.element;
    const readers = [...readersAt(0, spot), ...borrowed].filter(
      (reader) => seatsOf(reader)[0]![0]!.has(goal) && seatsOf(reader)[0]!.every(({ size }) => size > 0),
    );
    const distinct = readers.filter(
      (reader, at) => readers.findIndex(({ ops }) => JSON.stringify(ops) === JSON.stringify(reader.ops)) === at,
    );
    return goal === scope
      ? []
      : distinct.slice(0, spot.whole ? 1 : 2).map((reader) => ({
          goal,
          scope,
          reader,
          charges: [...reader.charges, ...placeCharges(goal, scope), ...(spot.source === "text" ? levelCharges(goal, items.length) : [])],
          narrowing: passingAtoms(goal, [goal], task, lesson),
          seats: seatsOf(reader),
          weigh: (element, model) => (isBeside(element, model) ? -1 : kinship(element, model)),
          mass: (element) => Math.max(1, textLength(element)),
          skips: (element) => read(sourceOf(reader), element) === undefined,
          doubts: (members) => [
            ...(members.some((member) => member.page === goal.page && isBeside(member, goal)) ? [OTHER_COLUMNS] : []),
            ...valueCharges(members, reader.ops, goal, oddness, read).map(({ cost, reason }) => ({ cost: cost / 3, reason })),
            ...(members.some((member) => read(reader.ops, member) === undefined)
              ? [{ cost: 30, reason: "some items cannot be read" }]
              : []),
          ],
        }));
  });
  return seeds.sort((a, b) => total(a.charges) - total(b.charges)).slice(0, MAX_SEEDS);
}

async function waysOf(task: ListTask, seeds: readonly ItemSeed[], partial: boolean, lesson: Lesson): Promise<Way[]> {
  return (await findMembers(task, seeds, partial, lesson)).map(({ seed, path, charges, cost }) => ({
    ...findingAll([path], task.shown[0]!.scope, lesson),
    reading: listReading(seed.reader.ops),
    charges,
    cost,
    paths: [path],
    goal: seed.goal,
  }));
}

function kindOf(element: Element): string {
  return [element.tag, ...looksOf(element)].join(".");
}

/** For each item, the outermost of its elements that lies nearest to the item before. */
function likeliestItems(seed: ItemSeed): Element[] | undefined {
  const items = [seed.goal];
  for (const seats of seed.seats[0]!.slice(1)) {
    const last = items.at(-1)!;
    const spanOf = (element: Element): number => commonAncestor([last, element]).end - commonAncestor([last, element]).index;
    const [next] = [...seats].filter((element) => element.index >= last.end).sort((a, b) => spanOf(a) - spanOf(b) || a.index - b.index);
    if (!next) return undefined;
    items.push(next);
  }
  return items;
}

/** Items of several kinds, such as group headings between steps: a selector for each kind, joined by commas. */
async function unionWays(task: ListTask, seeds: readonly ItemSeed[], lesson: Lesson): Promise<Way[]> {
  const outermost = seeds.filter(
    (seed) =>
      !seeds.some(
        ({ goal }) => goal !== seed.goal && contains(goal, seed.goal) && commonAncestor([goal, ...(likeliestItems(seed) ?? [])]) !== goal,
      ),
  );
  const [seed] = outermost;
  const items = seed && likeliestItems(seed);
  const kinds = [...new Set(items?.map(kindOf))];
  if (!items || kinds.length < 2 || kinds.length > 3) return [];
  const parts: Way[][] = [];
  for (const kind of kinds) {
    const places = [...items.keys()].filter((at) => kindOf(items[at]!) === kind);
    const first = task.shown[0]!;
    const part: ListTask = { ...task, shown: [{ ...first, data: places.map((at) => first.data[at]!) }], others: [] };
    const inner = (element: Element): Element[] => [...seed.seats[0]![places[0]!]!].filter((seat) => contains(element, seat));
    const own = inner(items[places[0]!]!).map((goal): ItemSeed => ({
      ...seed,
      goal,
      charges: levelCharges(goal, 2),
      narrowing: [],
      seats: [places.map((at) => seed.seats[0]![at]!)],
      skips: (element) => seed.skips(element),
      doubts: () => [],
    }));
    parts.push((await waysOf(part, own, false, lesson)).slice(0, 3));
  }
  return parts
    .reduce<Way[][]>((unions, ways) => unions.flatMap((union) => ways.map((way) => [...union, way])), [[]])
    .map((union) => {
      const paths = union.flatMap((way) => way.paths);
      const charges = [
        ...seed.reader.charges,
        UNION,
        ...union.flatMap((way) => way.charges.map(({ cost, reason }) => ({ cost: cost / union.length, reason }))),
      ];
      return { ...union[0]!, ...findingAll(paths, seed.scope, lesson), paths, charges, cost: total(charges) };
    });
}

async function listWays(task: ListTask, partial: boolean, lesson: Lesson): Promise<Way[]> {
  const spots = task.shown.map(({ scope, data }) => data.map((item) => locate(item as Wanted, scope, lesson.site)));
  const seeds = seedsOf(task, spots, lesson);
  const single = await waysOf(task, seeds, partial, lesson);
  const others = partial
    ? []
    : [...(await unionWays(task, seeds, lesson)), ...(await splitWays(task, lesson)), ...embeddedWays(task, lesson)];
  return [...single, ...others].sort((a, b) => a.cost - b.cost);
}

/** Learns a list of strings or numbers. Its first example must show an item. */
export async function learnValueList(given: ListTask, lesson: Lesson): Promise<Rule> {
  const task = { ...given, shown: given.shown.map(({ scope, data }) => ({ scope, data: data.filter((item) => !isAbsent(item)) })) };
  const fits = (way: Way): boolean => task.shown.every(({ scope, data }) => mismatches(data, resultOf(way, scope, lesson)).length === 0);
  const ways = vote(shortlist(await listWays(task, false, lesson), fits), task, lesson);
  if (ways[0]) return { kind: "values", task, ways, chain: chainOf(ways, task, lesson), cost: ways[0].cost };
  const items = task.shown.flatMap(({ scope, data }) => leavesOf(data).map((item) => ({ scope, data: item })));
  const lost = notFound(task, items, lesson);
  const chain = lost || lesson.portable ? [] : await layouts(task, lesson, (part) => listWays(part, true, lesson));
  if (chain.length > 0) return { kind: "values", task, ways: chain.slice(0, 1), chain, cost: Math.max(...chain.map(({ cost }) => cost)) };
  return lost ?? noSelector(task, `a list that starts with ${listed(items)}`, lesson);
}
