import { groupBy, ranked, share, spread } from "../../common/collections.ts";
import { memo } from "../../dom/memo.ts";
import { contains, type Element } from "../../dom/tree.ts";
import { learn } from "../../induce/decide/learn.ts";
import { opsOf, type Candidate } from "../../induce/candidate.ts";
import { rulesIn } from "../../induce/rule.ts";
import { isAdvert } from "../../page/boilerplate.ts";
import { firstOf } from "../../page/repeats.ts";
import type { StructContext } from "../context.ts";
import { elementsGiven, isNothing } from "../edit/runner.ts";
import { NO_SELECTOR, type Refusal } from "../finding.ts";
import { studied } from "../match/match.ts";
import type { RecordsMatch } from "../match/records.ts";
import { markedRecord } from "./value.ts";

/** How nearly a selector must give as many records as were found. */
const LEAST_FIT = 0.9;
const MAX_PROBED = 8;

/** The inducer's extractor for a list's new records, from marks on the fields that were found in them. */
export async function recordsExtractor(
  match: RecordsMatch,
  scopes: readonly Element[],
  context: StructContext,
): Promise<Candidate | Refusal> {
  const { records, adverts, fields } = match;
  const { path, induction, run } = context;
  const marked = studied(records).map((record) => ({ record, data: markedRecord(fields, record) }));
  // A header row or a banner holds few of the fields.
  const full = marked.filter(({ data }) => Object.keys(data).length >= fields.size / 2);
  const scopeOf = (record: Element): Element | undefined =>
    scopes.find((scope) => scope.page === record.page && contains(scope, firstOf(record)));
  const examples = [...groupBy(full, ({ record }) => scopeOf(record))].flatMap(([scope, own]) =>
    scope ? { scope, data: own.map(({ data }) => data), complete: marked.length === records.length } : [],
  );
  const here = scopes.filter(({ page }) => page === records[0]?.page);
  const elsewhere = scopes.filter(({ page }) => page !== records[0]?.page);
  if (examples.length === 0) return NO_SELECTOR;

  const task = {
    path: path.replace(/\[\]$/, ""),
    name: /([^.]+)\[\]$/.exec(path)?.[1],
    examples,
    unlabelled: spread(elsewhere, MAX_PROBED),
  };
  const rule = await learn(task, { ...induction, rejected: new Map([[path, adverts.map(firstOf)]]) });
  if (rule.kind !== "records") return NO_SELECTOR;

  const members = rulesIn(rule.item).flatMap((inner) =>
    inner.kind === "value" || inner.kind === "values" ? inner.alternatives.slice(0, 1) : [],
  );
  const isSparse = (record: Element): boolean => share(members, (member) => isNothing(run(opsOf(member), record).value)) > 0.5;
  const wanted = (records.length * full.length) / marked.length;
  const fitOf = memo(({ findOps }: Candidate): number => {
    const own = here.flatMap((scope) => elementsGiven(findOps, scope, run));
    const others = task.unlabelled.flatMap((scope) => spread(elementsGiven(findOps, scope, run), MAX_PROBED));
    if (adverts.length > 0 && [...own, ...others].some(isAdvert)) return 0;
    return (Math.min(own.length, wanted) / Math.max(own.length, wanted)) * (1 - share(others, isSparse) / 2);
  });
  const [best] = ranked(rule.candidates, fitOf);
  return best && fitOf(best) >= LEAST_FIT ? best : "its records were found, but no selector matches only them";
}
