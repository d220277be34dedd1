import { sum } from "../../common/collections.ts";
import { contains, type Element } from "../../dom/tree.ts";
import { representatives } from "../../page/representatives.ts";
import { costOf, feature, type Feature } from "../../weights/features.ts";
import { groupKeys } from "../candidates/records/groups.ts";
import { itemsAmong } from "../candidates/lists/members.ts";
import { locateList, type LocatedList } from "../candidates/records/extents.ts";
import { recordCandidates, type RecordCandidate, type RecordsTask } from "../candidates/records/records.ts";
import { builtRowCandidates } from "../candidates/records/rows.ts";
import { PLAIN, segmentationsOf } from "../candidates/records/segmentation.ts";
import { isAbsent, isExampleRecord, isMarked, leavesOf, withoutMarks } from "../data.ts";
import { admits } from "../portable.ts";
import { rank, shortlist } from "../rank/rank.ts";
import { fillOf, recordsIn, resultKey, resultOf } from "../results.ts";
import { hasFeature, opsOf, type Candidate } from "../candidate.ts";
import { failuresIn, rulesIn, type Learner, type RecordsRule, type Rule } from "../rule.ts";
import type { InductionContext, Labelled, ListTask, Task } from "../task.ts";
import { noSelector, notFound } from "./failures.ts";
import { withFallbacks } from "./fallbacks.ts";
import { embeddedRecords } from "./json-records.ts";
import { layouts } from "./layouts.ts";
import { fromOpenings } from "./long-lists.ts";

const MAX_UNLABELLED = 48;
/** When a field cannot be learnt inside the best records, this many other choices of record are tried. */
const MAX_ATTEMPTS = 3;
const MAX_CHECKED_VALUES = 50;

function located(task: ListTask, context: InductionContext): RecordsTask {
  return { ...task, examples: task.examples.map((example) => locateList(example, context)) };
}

/** The task of learning one record: the examples' records are its examples, and all the others are unlabelled. */
function itemTask(task: ListTask, alternatives: readonly RecordCandidate[], context: InductionContext): Task | undefined {
  const examples: Labelled[] = [];
  const otherRecords: Element[] = [];
  for (const [at, { scope, data, complete }] of task.examples.entries()) {
    const records = recordsIn(scope, alternatives, context);
    const tests = data.map((_, item) => ({ has: (record: Element) => alternatives.some((one) => one.isExampleItem(record, at, item)) }));
    const items = itemsAmong(records, tests);
    if (!items) return undefined;
    for (const [place, record] of items.entries()) {
      const own = data[place] ?? null;
      // A mark points into the page, and a built row is a copy.
      examples.push({ scope: record, data: record.page === scope.page ? own : withoutMarks(own), complete });
    }
    const labelled = new Set(items);
    for (const record of records) if (!labelled.has(record)) otherRecords.push(record);
  }
  const all = [...otherRecords, ...task.unlabelled.flatMap((scope) => recordsIn(scope, alternatives, context))];
  return { path: task.path, name: task.name, examples, unlabelled: representatives(all, MAX_UNLABELLED, (scope) => scope) };
}

/** A field that was not learnt, or that few other records have, may stand in a wider element. */
function isUnsettled(field: Rule): boolean {
  if (field.kind !== "value") return field.kind === "failure";
  return field.alternatives.some((one) => hasFeature(one, "rare") && !hasFeature(one, "fairAbsence"));
}

/** How many keys have a value that is nowhere on the page. No other choice of records will mend those. */
function unfoundKeys({ data, records }: LocatedList): number {
  const keys = records.flatMap((found, at) => {
    const record = data[at];
    const isIncomplete = isExampleRecord(record) && leavesOf(record).length > found.length;
    return isIncomplete ? Object.keys(record).filter((key) => !found.some((value) => value.key === key)) : [];
  });
  return new Set(keys).size;
}

/** Learns the fields inside the best few choices of record, and gives the choice that costs least with its fields. */
async function bestOf(
  found: readonly RecordCandidate[],
  task: RecordsTask,
  context: InductionContext,
  learn: Learner,
): Promise<RecordsRule | undefined> {
  const likely = shortlist(found, (candidate) => admits(opsOf(candidate), context));
  const candidates = rank(likely, task, context);
  const unfound = sum(task.examples.slice(0, 1), unfoundKeys);
  const tried = new Set<string>();
  let best: RecordsRule | undefined;
  for (const candidate of candidates) {
    const key = task.examples.map(({ scope }) => resultKey(candidate, scope, context)).join("\n");
    const inner = tried.has(key) || tried.size >= MAX_ATTEMPTS * (context.effort ?? 1) ? undefined : itemTask(task, [candidate], context);
    if (!inner) continue;
    tried.add(key);
    const item = await learn(inner, context);
    const cost = candidate.cost + item.cost;
    if (!best || cost < best.cost) {
      const ranked = [candidate, ...candidates.filter((other) => other !== candidate)];
      best = { kind: "records", task, candidates: ranked, alternatives: withFallbacks(ranked, task, context), item, cost };
    }
    if (rulesIn(item).filter(isUnsettled).length <= unfound) break;
  }
  return best;
}

/** How many records a rule gives, where one that lacks fields counts for much less. */
function yieldOf({ alternatives, item }: RecordsRule, scope: Element, context: InductionContext): number {
  const records = recordsIn(scope, alternatives, context);
  const fills = representatives(records, MAX_UNLABELLED, (record) => record).map((record) => fillOf(item, record, context));
  const fullness = sum(fills, ([filled, fields]) => (fields === 0 ? 1 : (filled / fields) ** 4)) / Math.max(1, fills.length);
  return Math.max(1, records.length * fullness);
}

/** The best rule of each way to divide the page into records, and of those the best. */
async function bestDivision(
  task: RecordsTask,
  list: LocatedList,
  context: InductionContext,
  learn: Learner,
): Promise<RecordsRule | undefined> {
  const options: { rule: RecordsRule; features: Feature[] }[] = [];
  const consider = async (candidates: readonly RecordCandidate[]): Promise<RecordsRule | undefined> => {
    const rule = await bestOf(candidates, task, context, learn);
    if (rule) options.push({ rule, features: [] });
    return rule;
  };
  for (const segmentation of segmentationsOf(list)) await consider(await recordCandidates(task, segmentation, context));
  await consider(await builtRowCandidates(task, context));
  for (const { rule, features } of options.slice()) {
    const inherited = groupKeys(rule.item, context);
    const finer = inherited && (await consider(await recordCandidates(task, { form: "element", inherited }, context)));
    if (finer) features.push(feature("mergedRecords"));
  }
  const measured = options.map((option) => ({ ...option, count: yieldOf(option.rule, list.scope, context) }));
  const most = Math.max(...measured.map(({ count }) => count));
  const scoreOf = ({ rule, features, count }: (typeof measured)[number]): number =>
    rule.cost + costOf([...features, feature("fewerRecords", Math.log2(most / count))]);
  return measured.sort((a, b) => scoreOf(a) - scoreOf(b))[0]?.rule;
}

/** Pages of several layouts, each with its own selector for the records. */
async function inLayouts(task: RecordsTask, context: InductionContext, learn: Learner): Promise<RecordsRule | undefined> {
  if (task.examples.length < 2 || task.examples.some(({ data }) => isMarked(data))) return undefined;
  const search = (part: ListTask): Promise<Candidate[]> =>
    recordCandidates(located(part, context), PLAIN, context, {
      partial: true,
    });
  const fits = (candidate: Candidate, { scope, data }: Labelled): boolean =>
    isAbsent(resultOf(candidate, scope, context)) === isAbsent(data);
  const alternatives = await layouts(task, context, search, fits);
  const isExampleItem: RecordCandidate["isExampleItem"] = (record, example, item) =>
    task.examples[example]?.records[item]?.every(({ elements }) => elements.some((element) => contains(record, element))) === true;
  const inner =
    alternatives.length > 1
      ? itemTask(
          task,
          alternatives.map((candidate) => ({ ...candidate, isExampleItem })),
          context,
        )
      : undefined;
  if (!inner) return undefined;
  const item = await learn(inner, context);
  const cost = Math.max(...alternatives.map((candidate) => candidate.cost)) + item.cost;
  return { kind: "records", task, candidates: alternatives.slice(0, 1), alternatives, item, cost };
}

/** Learns a list of records, or of lists. Its first example must show an item. */
export async function learnRecords(given: ListTask, context: InductionContext, learn: Learner): Promise<Rule> {
  const inOneLayout = async (task: RecordsTask): Promise<RecordsRule | undefined> => {
    const [list] = task.examples;
    return list?.records[0]?.length ? bestDivision(task, list, context, learn) : undefined;
  };
  const ofLongLists = await fromOpenings(given, context, learn, (openings) => inOneLayout(located(openings, context)));
  if (ofLongLists) return ofLongLists;
  const task = located(given, context);
  // Examples from far apart also pass over spacers and notes, which no selector may be able to leave out.
  const leniently = async (): Promise<RecordsRule | undefined> =>
    bestOf(await recordCandidates(task, PLAIN, context, { isLenient: true }), task, context, learn);
  const visible = (await inOneLayout(task)) ?? (await inLayouts(task, context, learn)) ?? (await leniently());
  const embedded = !visible || failuresIn(visible).length > 0 ? await embeddedRecords(given, context, learn) : undefined;
  const rule = embedded && (!visible || embedded.cost < visible.cost) ? embedded : visible;
  if (rule) return rule;
  const values = task.examples.flatMap(({ scope, data }) =>
    leavesOf(data)
      .slice(0, MAX_CHECKED_VALUES)
      .map((value) => ({ scope, data: value })),
  );
  return notFound(task, values, context) ?? noSelector(task, "a list that holds these records", context);
}
