import type { Element } from "../../dom/tree.ts";
import { isMarked } from "../data.ts";
import { recordsIn } from "../results.ts";
import { rulesIn, type Learner, type RecordsRule } from "../rule.ts";
import type { InductionContext, ListTask } from "../task.ts";

/** Each typed value is looked for on the whole page, so finding all the records of a long list would take quadratic time. */
const MAX_LOCATED = 200;
/** So many records stand for a longer list. */
const OPENING = 40;

type ListExample = ListTask["examples"][number];

function isLong({ data, complete }: ListExample): boolean {
  return complete === true && data.length > MAX_LOCATED && !isMarked(data);
}

/**
 * Where an example lists very many records, and all of them, learns the records from its opening with `learnRecords`.
 * The fields are then learnt on every record. There is no rule if the opening was not enough to give the whole list.
 */
export async function fromOpenings(
  task: ListTask,
  context: InductionContext,
  learn: Learner,
  learnRecords: (openings: ListTask) => Promise<RecordsRule | undefined>,
): Promise<RecordsRule | undefined> {
  const long = task.examples.filter(isLong);
  const openingOf = (example: ListExample): ListExample =>
    isLong(example) ? { ...example, data: example.data.slice(0, OPENING), complete: false } : example;
  const rule = long.length > 0 ? await learnRecords({ ...task, examples: task.examples.map(openingOf) }) : undefined;
  const recordsOf = ({ scope }: ListExample): readonly Element[] => recordsIn(scope, rule?.alternatives ?? [], context);
  if (!rule || long.some((example) => recordsOf(example).length !== example.data.length)) return undefined;

  const whole = long.flatMap((example) =>
    recordsOf(example).map((scope, at) => ({ scope, data: example.data[at] ?? null, complete: true })),
  );
  const shown = new Set(whole.map(({ scope }) => scope));
  const examples = [...rule.item.task.examples.filter(({ scope }) => !shown.has(scope)), ...whole];
  const unlabelled = rule.item.task.unlabelled.filter((scope) => !shown.has(scope));
  const item = await learn({ path: task.path, name: task.name, examples, unlabelled }, context);
  const isLearnt = rulesIn(item).every(({ kind }) => kind !== "failure");
  return isLearnt ? { ...rule, task, item, cost: rule.cost - rule.item.cost + item.cost } : undefined;
}
