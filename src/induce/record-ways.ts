import { contains, type Element } from "../dom/tree.ts";
import { op } from "../schema/tree.ts";
import { total, type Charge } from "../search/costs.ts";
import { inside, withTag } from "../search/match.ts";
import { Mark } from "../values/mark.ts";
import { isMarked } from "./data.ts";
import { findingAll } from "./finding.ts";
import { kinship } from "./kinship.ts";
import { findMembers, type MemberSeed } from "./members.ts";
import { passingAtoms } from "./passing.ts";
import { placeCharges } from "./placement.ts";
import { probesOf } from "./probes.ts";
import type { Lesson, ListTask, Way } from "./rule.ts";
import { coresOf, leavesOfRecord, rootsOf, sequencesOf, sizeOf, type Core, type Layout, type Leaf } from "./seating.ts";

/** One reading of the examples: how their records are laid out, and which of their keys stand outside them. */
export interface Plan {
  readonly layout: Layout;
  readonly inherited: ReadonlySet<string>;
  readonly charges: readonly Charge[];
}

/** By example, record and value. */
export type Leaves = readonly (readonly (readonly Leaf[])[])[];

const MAX_SEEDS = 12;
const MAX_INHERITED = 3;
const SIBLINGS: Charge = { cost: 6, reason: "a record has no element of its own, and ends where the next begins" };
const INHERITING: Charge = { cost: 6, reason: "" };

export function leavesOfTask(task: ListTask, lesson: Lesson): Leaves {
  return task.shown.map(({ scope, data }) => data.map((record) => leavesOfRecord(record, scope, lesson)));
}

function own(record: readonly Leaf[], { inherited }: Pick<Plan, "inherited">): Leaf[] {
  return record.filter(({ key }) => !inherited.has(key));
}

function sequences(records: Leaves[number], scope: Element, plan: Pick<Plan, "layout" | "inherited">): Core[][] {
  return sequencesOf(
    records.map((record) => coresOf(own(record, plan), scope, plan.layout)),
    scope,
  );
}

function kinCount(model: Element, scope: Element): number {
  return inside(withTag(model.page, model.tag), scope).filter((element) => kinship(element, model) >= 0.5).length;
}

/** The key without which the records are tightest, if dropping one makes them tighter at all. */
function outlyingKey(records: Leaves[number], scope: Element, inherited: ReadonlySet<string>): string | undefined {
  const tightness = (without: ReadonlySet<string>): number =>
    records
      .slice(0, 4)
      .reduce(
        (sum, record) =>
          sum + Math.min(scope.end - scope.index, ...coresOf(own(record, { inherited: without }), scope, "wrapped").map(sizeOf)),
        0,
      );
  const keys = [...new Set(records[0]!.map(({ key }) => key))].filter((key) => !inherited.has(key));
  // One mark does not show that records share its value. If it follows the rest of its record, it is that record's own.
  const trails = (key: string): boolean =>
    records[0]!.some((leaf) => leaf.key === key && leaf.wanted instanceof Mark) &&
    keys.some((other) => firstPlace(other) < firstPlace(key));
  const isShared = (key: string): boolean =>
    records.length > 1 && records[0]!.find((leaf) => leaf.key === key)?.wanted === records[1]!.find((leaf) => leaf.key === key)?.wanted;
  const firstPlace = (key: string): number => records[0]!.find((leaf) => leaf.key === key)!.elements[0]!.index;
  if (keys.length < 2) return undefined;
  const shared = keys.filter(isShared);
  // Two inherited values may stand side by side, so that dropping just one of them gains nothing.
  const gain = (key: string): number =>
    tightness(new Set([...inherited, key, ...(isShared(key) && shared.length < keys.length ? shared : [])]));
  const [best] = keys
    .filter((key) => !trails(key))
    .toSorted(
      (a, b) =>
        Number(isShared(b) && gain(b) < tightness(inherited)) - Number(isShared(a) && gain(a) < tightness(inherited)) ||
        gain(a) - gain(b) ||
        firstPlace(a) - firstPlace(b),
    );
  return best !== undefined && gain(best) < tightness(inherited) ? best : undefined;
}

/** The plain reading, and others where it fails or would put several records into one. */
export function plansOf(task: ListTask, leaves: Leaves, lesson: Lesson): Plan[] {
  const [records, scope] = [leaves[0]!, task.shown[0]!.scope];
  const plain: Plan = { layout: "wrapped", inherited: new Set(), charges: [] };
  const model = sequences(records, scope, plain)[0]?.[0]!.first;
  if (lesson.portable || model?.tag === "tr") return [plain];
  const count = model ? kinCount(model, scope) : 0;
  const plans = [plain];
  const consider = (plan: Plan): void => {
    const head = sequences(records, scope, plan)[0]?.[0]!.first;
    if (head && (!model || !contains(model, head) || kinCount(head, scope) > 1.2 * count)) plans.push(plan);
  };
  consider({ ...plain, layout: "siblings", charges: [SIBLINGS] });
  const inherited = new Set<string>();
  for (
    let key = outlyingKey(records, scope, inherited);
    key !== undefined && inherited.size < MAX_INHERITED;
    key = outlyingKey(records, scope, inherited)
  ) {
    inherited.add(key);
    consider({ layout: "wrapped", inherited: new Set(inherited), charges: [INHERITING] });
    if (plans.length === 1) consider({ layout: "siblings", inherited: new Set(inherited), charges: [INHERITING, SIBLINGS] });
    if (!model && plans.length > 1) break;
  }
  return plans;
}

/** For each record, every element that some likely sequence allows. */
function seatsOf(found: readonly Core[][], count: number, scope: Element, layout: Layout): Set<Element>[] {
  return Array.from({ length: count }, (_, at) => new Set(found.flatMap((sequence) => rootsOf(sequence, at, scope, layout))));
}

function seedsOf(task: ListTask, leaves: Leaves, plan: Plan, lesson: Lesson): MemberSeed[] {
  const found = task.shown.map(({ scope }, at) => sequences(leaves[at]!, scope, plan));
  const seats = task.shown.map(({ scope, data }, at) => seatsOf(found[at]!, data.length, scope, plan.layout));
  const { scope, data } = task.shown[0]!;
  const seeds = new Map<Element, MemberSeed>();
  for (const sequence of found[0]!) {
    const roots = rootsOf(sequence, 0, scope, plan.layout);
    const tags = new Set(sequence.length > 1 ? rootsOf(sequence, 1, scope, plan.layout).map(({ tag }) => tag) : []);
    roots.forEach((goal, level) => {
      if (seeds.has(goal) || seeds.size >= MAX_SEEDS) return;
      const { fill, atoms } = probesOf(goal, own(leaves[0]![0]!, plan), lesson);
      // The outermost element also holds the fields that the examples happen to lack. One typed record does not say where that is.
      const isLone = sequence.length === 1 && !isMarked(data);
      const depth = isLone ? (/^(?:li|tr|article)$/.test(goal.tag) ? 0 : level + 1) : Math.min(3, roots.length - 1 - level);
      seeds.set(goal, {
        goal,
        scope,
        seats,
        charges: [
          ...plan.charges,
          ...placeCharges(goal, scope),
          { cost: depth + (tags.size === 0 || tags.has(goal.tag) ? 0 : 3), reason: "" },
        ],
        narrowing: [
          ...atoms,
          ...passingAtoms(
            goal,
            sequence.map(({ first }) => first),
            task,
            lesson,
          ),
        ],
        weigh: (element, model) => kinship(element, model, fill && (() => fill(element))),
        mass: () => 1,
        skips: () => false,
        doubts: () => [],
      });
    });
  }
  return [...seeds.values()];
}

/** A way to the records, and for each example the elements that may be its records. */
export interface RecordWay extends Way {
  readonly seats: MemberSeed["seats"];
}

export async function recordWays(task: ListTask, leaves: Leaves, plan: Plan, partial: boolean, lesson: Lesson): Promise<RecordWay[]> {
  return (await findMembers(task, seedsOf(task, leaves, plan, lesson), partial, lesson)).map(({ seed, path, charges }) => ({
    ...findingAll([path], task.shown[0]!.scope, lesson),
    reading: plan.layout === "siblings" ? [op("with-siblings")] : [],
    charges,
    cost: total(charges),
    paths: [path],
    goal: seed.goal,
    seats: seed.seats,
  }));
}
