import { contains, type Element } from "../../dom/tree.ts";
import { inside, withTag } from "../../search/match.ts";
import { Mark } from "../../locate/mark.ts";
import { similarity } from "../../page/similarity.ts";
import type { InductionContext, ListTask } from "../rule.ts";
import { coresOf, leavesOfRecord, sequencesOf, sizeOf, type Core, type Layout, type Leaf } from "./segmentation.ts";
import { feature, type Feature } from "../../weights/features.ts";

/** One reading of the examples: how their records are laid out, and which of their keys stand outside them. */
export interface Plan {
  readonly layout: Layout;
  readonly inherited: ReadonlySet<string>;
  readonly features: readonly Feature[];
}

/** By example, record and value. */
export type Leaves = readonly (readonly (readonly Leaf[])[])[];

const MAX_INHERITED = 3;

export function leavesOfTask(task: ListTask, context: InductionContext): Leaves {
  return task.examples.map(({ scope, data }) => data.map((record) => leavesOfRecord(record, scope, context)));
}

export function ownLeaves(record: readonly Leaf[], { inherited }: Pick<Plan, "inherited">): Leaf[] {
  return record.filter(({ key }) => !inherited.has(key));
}

export function sequences(records: Leaves[number], scope: Element, plan: Pick<Plan, "layout" | "inherited">): Core[][] {
  return sequencesOf(
    records.map((record) => coresOf(ownLeaves(record, plan), scope, plan.layout)),
    scope,
  );
}

function kinCount(model: Element, scope: Element): number {
  return inside(withTag(model.page, model.tag), scope).filter((element) => similarity(element, model) >= 0.5).length;
}

/** How many elements the first few records take up, without some of their keys. */
function extentWithout(keys: readonly string[], records: Leaves[number], scope: Element): number {
  const extentOf = (record: readonly Leaf[]): number =>
    Math.min(scope.end - scope.index, ...coresOf(ownLeaves(record, { inherited: new Set(keys) }), scope, "wrapped").map(sizeOf));
  return records.slice(0, 4).reduce((sum, record) => sum + extentOf(record), 0);
}

/** The key without which the records are tightest, if dropping one makes them tighter at all. */
function outlyingKey(records: Leaves[number], scope: Element, inherited: ReadonlySet<string>): string | undefined {
  const leafOf = (key: string, at = 0): Leaf | undefined => records[at]?.find((leaf) => leaf.key === key);
  const placeOf = (key: string): number => leafOf(key)!.elements[0]!.index;
  const keys = [...new Set(records[0]!.map(({ key }) => key))].filter((key) => !inherited.has(key));
  if (keys.length < 2) return undefined;
  // One mark does not show that records share its value. If it follows the rest of its record, it is that record's own.
  const trails = (key: string): boolean => leafOf(key)!.wanted instanceof Mark && keys.some((other) => placeOf(other) < placeOf(key));
  const shared = keys.filter((key) => leafOf(key)!.wanted === leafOf(key, 1)?.wanted);
  // Two inherited values may stand side by side, so that dropping just one of them gains nothing.
  const droppedWith = (key: string): string[] => (shared.includes(key) && shared.length < keys.length ? shared : [key]);
  const present = extentWithout([...inherited], records, scope);
  return keys
    .filter((key) => !trails(key))
    .map((key) => ({ key, extent: extentWithout([...inherited, ...droppedWith(key)], records, scope) }))
    .filter(({ extent }) => extent < present)
    .sort(
      (a, b) => Number(shared.includes(b.key)) - Number(shared.includes(a.key)) || a.extent - b.extent || placeOf(a.key) - placeOf(b.key),
    )[0]?.key;
}

/** The plain readOps, and others where it fails or would put several records into one. */
export function plansOf(task: ListTask, leaves: Leaves): Plan[] {
  const [records, scope] = [leaves[0]!, task.examples[0]!.scope];
  const plain: Plan = { layout: "wrapped", inherited: new Set(), features: [] };
  const model = sequences(records, scope, plain)[0]?.[0]!.first;
  if (model?.tag === "tr") return [plain];
  const count = model ? kinCount(model, scope) : 0;
  const plans = [plain];
  const consider = (plan: Plan): void => {
    const head = sequences(records, scope, plan)[0]?.[0]!.first;
    if (head && (!model || !contains(model, head) || kinCount(head, scope) > 1.2 * count)) plans.push(plan);
  };
  consider({ ...plain, layout: "siblings", features: [feature("siblingRecords")] });
  const inherited = new Set<string>();
  while (inherited.size < MAX_INHERITED) {
    const key = outlyingKey(records, scope, inherited);
    if (key === undefined) break;
    inherited.add(key);
    consider({ layout: "wrapped", inherited: new Set(inherited), features: [feature("inheritingRecords")] });
    if (plans.length === 1) {
      consider({ layout: "siblings", inherited: new Set(inherited), features: [feature("inheritingRecords"), feature("siblingRecords")] });
    }
    if (!model && plans.length > 1) break;
  }
  return plans;
}
