import { ancestors, childElements, contains, type Element } from "../dom/tree.ts";
import { isPortable } from "../schema/portable.ts";
import { printOps } from "../schema/print.ts";
import { exclusionAtoms } from "../search/compounds.ts";
import { charge, total, type Charge } from "../search/costs.ts";
import { explore, type Matches, type Seed, type Verdict } from "../search/explore.ts";
import { fullPath } from "../search/full-path.ts";
import { pathMatches } from "../search/match.ts";
import { pathCharges, type Path } from "../search/path.ts";
import { isSameValue } from "../values/fold.ts";
import { Mark } from "../values/mark.ts";
import { oddnessTo } from "../values/oddness.ts";
import { readersOf } from "../values/readers.ts";
import type { Reader } from "../values/sources.ts";
import { locate, valueOf, type Spot, type Wanted } from "../values/spots.ts";
import {
  cachedRead,
  claimCharges,
  remoteCharges,
  unseenCharges,
  EVIDENCE,
  inRecords,
  isRejected,
  missingCharge,
  placeCharges,
  rejectedBy,
  valueCharges,
  type Read,
} from "./evidence.ts";
import { findingOne, isPortablePath } from "./finding.ts";
import { moveTo, originsOf, type Origin } from "./origins.ts";
import type { Lesson, Task, Way } from "./rule.ts";

export type ValueTask = Task<Wanted | null>;

interface ValueSeed extends Seed {
  readonly readers: readonly Reader[];
}

const MAX_SPOTS = 40;
const MAX_SEEDS = 14;
const MAX_READERS = 10;
const SLACK = 10;
const BORROWING: Charge = { cost: 10, reason: "a record that lacks the value would take that of a record inside it" };
const RARE: Charge = { cost: 10, reason: "every example has it, and hardly any other place" };
const UNHEADED: Charge = { cost: 20, reason: "like rows on the same page stand under no such heading" };

/** The readers of a spot that the lesson allows. */
export function allowedReaders(spot: Spot, wanted: Wanted, lesson: Lesson): Reader[] {
  return readersOf(spot, valueOf(wanted), lesson).filter(({ ops }) => !lesson.portable || isPortable(ops));
}

/** Whole values in the content come first, so that a common word's many places can be cut short. */
export function likeliest(spots: readonly Spot[], scope: Element): Spot[] {
  const rank = ({ element, whole }: Spot): number => 2 * Number(!whole) + placeCharges(element, scope).length;
  return spots.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_SPOTS);
}

/** A reader that the first example does not call for may still be the only one that fits them all. */
function borrowedReaders(task: ValueTask, spots: readonly (readonly Spot[])[], lesson: Lesson): Reader[] {
  return task.shown.slice(1, 4).flatMap(({ data, scope }, at) =>
    data === null
      ? []
      : likeliest(spots[at + 1]!, scope)
          .slice(0, 4)
          .flatMap((spot) => allowedReaders(spot, data, lesson).slice(0, MAX_READERS)),
  );
}

function seedsOf(
  task: ValueTask,
  spots: readonly (readonly Spot[])[],
  scope: Element,
  origin: Origin,
  lesson: Lesson,
  read: Read,
): ValueSeed[] {
  const wanted = task.shown[0]!.data!;
  const shared = new Map<string, Reader["ops"]>();
  const share = ({ ops, charges }: Reader): Reader => {
    const key = JSON.stringify(ops);
    return { ops: shared.get(key) ?? shared.set(key, ops).get(key)!, charges };
  };
  const borrowed = borrowedReaders(task, spots, lesson).map(share);
  const byElement = new Map<Element, Reader[]>();
  for (const spot of likeliest(spots[0]!, scope))
    byElement.set(spot.element, [...(byElement.get(spot.element) ?? []), ...allowedReaders(spot, wanted, lesson).map(share)]);
  const seeds = [...byElement].flatMap(([goal, own]): ValueSeed[] => {
    const cheapest = own.sort((a, b) => total(a.charges) - total(b.charges)).slice(0, MAX_READERS);
    const all = [...cheapest, ...borrowed.filter(({ ops }) => isSameValue(read(ops, goal), valueOf(wanted)))];
    const readers = all.filter((reader, at) => all.findIndex(({ ops }) => ops === reader.ops) === at);
    if (readers.length === 0) return [];
    // The seed pays for its cheapest reader now, so that the search takes seeds in a fair order.
    const charges = [
      ...origin.charges,
      ...placeCharges(goal, scope),
      ...unseenCharges(goal, valueOf(wanted)),
      ...claimCharges(goal, task),
      ...remoteCharges(goal, [...byElement.keys()], scope),
      { cost: Math.min(...readers.map((reader) => total(reader.charges))), reason: "" },
    ];
    const narrowing = exclusionAtoms(goal, rejectedBy(task, lesson).slice(0, 8), lesson.vocabulary(task.name));
    return [{ goal, scope, charges, readers, narrowing, named: origin.named }];
  });
  return seeds.sort((a, b) => total(a.charges) - total(b.charges)).slice(0, MAX_SEEDS);
}

type Judge = (matches: Matches, seed: ValueSeed) => Verdict<Reader>;

/** With `partial`, a way may find nothing on examples other than the first: another way will have to serve those. */
function judgeOf(task: ValueTask, spots: readonly (readonly Spot[])[], partial: boolean, lesson: Lesson, read: Read): Judge {
  const { shown, others } = task;
  const holders = spots.map((found) => new Set(found.map(({ element }) => element)));
  const oddness = oddnessTo(shown.flatMap(({ data }) => (data === null ? [] : valueOf(data))));
  const rejected = rejectedBy(task, lesson);
  const isOptional = partial || shown.some(({ data }) => data === null);
  const missingWeight = (inRecords(task) ? EVIDENCE.missingInRecords : EVIDENCE.missingOnPages) / (isOptional ? 4 : 1);

  const scopes = [...shown.map(({ scope }) => scope), ...others];
  const records = new Set(inRecords(task) ? scopes : []);
  const inInnerRecord = (element: Element, scope: Element): boolean =>
    records.size > 0 && ancestors(element).some((above) => above.index > scope.index && records.has(above));
  const isScattered = (list: readonly Element[]): boolean => list.length > 1 && records.size === 0 && !contains(list[0]!, list.at(-1)!);
  // Among a record's few elements, taking the first of several is a position by another name.
  const crowded = { ...charge("crowded"), ...(inRecords(task) && { cost: 10 }) };

  const chargesOf = (matches: Matches, { ops, charges }: Reader): Charge[] | undefined => {
    let unserved = 0;
    for (const [at, { data }] of shown.entries()) {
      const first = matches[at]![0];
      const value = first && read(ops, first);
      if (value === undefined && data !== null && partial && at > 0) unserved++;
      else if (
        data === null ? value !== undefined : !isSameValue(value, valueOf(data)) || (data instanceof Mark && !holders[at]!.has(first!))
      )
        return undefined;
    }
    const isCrowded = (list: readonly Element[]): boolean =>
      list.slice(1, 8).some((element) => ![undefined, read(ops, list[0]!)].includes(read(ops, element)));
    const elsewhere = matches.slice(shown.length);
    const found = elsewhere.flatMap(([first]) => (first && read(ops, first) !== undefined ? first : []));
    return [
      ...charges,
      { cost: (10 * unserved) / shown.length, reason: "" },
      ...(matches.slice(0, shown.length).some(isCrowded)
        ? [crowded]
        : elsewhere.some(isCrowded) || isScattered(matches[0]!)
          ? [{ ...crowded, cost: 2 }]
          : []),
      ...(matches.some((list, at) => list.some((element) => inInnerRecord(element, scopes[at]!))) ? [BORROWING] : []),
      ...missingCharge(others.length - found.length, others.length, missingWeight, inRecords(task) ? 3 : 0),
      ...(!isOptional && others.length >= 6 && found.length < others.length / 4 ? [RARE] : []),
      ...valueCharges(found, ops, matches[0]![0]!, oddness, read),
    ];
  };

  return (matches, { goal, readers }) => {
    const mustHold = partial ? shown.slice(0, 1) : shown;
    if (mustHold.some(({ data }, at) => data !== null && !matches[at]!.some((element) => holders[at]!.has(element)))) return "hopeless";
    // Another element with the same value is judged as a seed of its own.
    if (matches[0]![0] !== goal || matches.some(([first]) => first && isRejected(first, rejected))) return "loose";
    const paid = { cost: -Math.min(...readers.map((reader) => total(reader.charges))), reason: "" };
    const fits = readers.flatMap((reader) => {
      const charges = chargesOf(matches, reader);
      return charges ? { charges: [paid, ...charges], result: reader } : [];
    });
    return fits.sort((a, b) => total(a.charges) - total(b.charges))[0] ?? "loose";
  };
}

async function waysFrom(origin: Origin, task: ValueTask, partial: boolean, lesson: Lesson): Promise<Way[]> {
  const moved = [...task.shown.map(({ scope }) => scope), ...task.others].map((scope) => moveTo(origin, scope));
  const spots = task.shown.map(({ data }, at) => (data === null || !moved[at] ? [] : locate(data, moved[at], lesson.site)));
  const start = moved[0];
  if (!start || (!partial && task.shown.some(({ data }, at) => data !== null && spots[at]!.length === 0))) return [];
  const read = cachedRead(lesson);
  const isUneven =
    origin.ops[0]?.name === "cell" &&
    task.others.some(
      (scope, at) =>
        !moved[task.shown.length + at] &&
        scope.page === start.page &&
        childElements(scope).length === childElements(task.shown[0]!.scope).length,
    );
  const seeds = seedsOf(task, spots, start, isUneven ? { ...origin, charges: [...origin.charges, UNHEADED] } : origin, lesson, read);
  const judge = judgeOf(task, spots, partial, lesson, read);
  // A page's last element holds nothing, and so stands for a scope that the origin does not find.
  const scopes = moved.map((scope) => scope ?? start.page.elements.at(-1)!);
  const style = { portable: lesson.portable, inRecord: start.parent !== undefined };

  const wayOf = (goal: Element, path: Path | undefined, charges: readonly Charge[], reader: Reader): Way => {
    const { selector = "", finding = [] } = path ? findingOne(path, style) : {};
    const words = [printOps(origin.ops), selector].filter(Boolean).join(" ") || ":scope";
    return {
      selector: words,
      finding: [...origin.ops, ...finding],
      reading: reader.ops,
      charges,
      cost: total(charges),
      paths: path ? [path] : [],
      goal,
    };
  };
  const direct = (seed: ValueSeed, path: Path | undefined): Way[] => {
    const verdict = judge(path ? scopes.map((scope) => pathMatches(path, scope)) : moved.map((scope) => (scope ? [scope] : [])), seed);
    const own = path
      ? [...pathCharges(path), charge("unanchored")]
      : origin.named
        ? []
        : [{ cost: 4, reason: "it is read from the record itself" }];
    return typeof verdict === "string" ? [] : [wayOf(seed.goal, path, [...own, ...seed.charges, ...verdict.charges], verdict.result)];
  };

  const inner = seeds.filter(({ goal }) => goal !== start);
  const vocabulary = lesson.vocabulary(task.name);
  // In a row, a bare `td` is the first cell without saying so.
  const allows = (path: Path): boolean =>
    (start.tag !== "tr" || path.steps[0]!.compound.css !== "td") && (!lesson.portable || isPortablePath(path));
  const found = await explore({ seeds: inner, scopes, vocabulary, labels: true, judge, slack: SLACK, signal: lesson.signal, allows });
  return [
    ...seeds.filter(({ goal }) => goal === start).flatMap((seed) => direct(seed, undefined)),
    ...found.map(({ seed, path, charges, result }) => wayOf(seed.goal, path, charges, result)),
    ...(found.length > 0 ? [] : inner.flatMap((seed) => direct(seed, fullPath(seed.goal, start)))),
  ];
}

/** The ways to one value in each scope, cheapest first. The task's first example must show a value. */
export async function valueWays(task: ValueTask, lesson: Lesson, partial: boolean): Promise<Way[]> {
  const heir = task.shown.find(({ data, scope }) => data !== null && locate(data, scope, lesson.site).length === 0);
  const { scope, data } = (partial ? undefined : heir) ?? task.shown[0]!;
  const ways: Way[] = [];
  for (const origin of originsOf(scope, data!, heir !== undefined, lesson, lesson.vocabulary(task.name)))
    ways.push(...(await waysFrom(origin, task, partial, lesson)));
  return ways.sort((a, b) => a.cost - b.cost);
}
