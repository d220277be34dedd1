import { groupBy, ranked, spread } from "../../common/collections.ts";
import { commonAncestor, contains, type Element } from "../../dom/tree.ts";
import type { Candidate } from "../../induce/candidate.ts";
import { learn } from "../../induce/decide/learn.ts";
import { isAdvert } from "../../page/boilerplate.ts";
import { firstOf } from "../../page/repeats.ts";
import { op } from "../../schema/tree.ts";
import { searchSelectors } from "../../search/select.ts";
import { REPAIR_SHARES } from "../../weights/repair.ts";
import type { StructContext } from "../context.ts";
import type { OldField } from "../diagnose/old-field.ts";
import { elementsGiven } from "../edit/runner.ts";
import { isRefusal, NO_SELECTOR, type Refusal } from "../finding.ts";
import { fieldsFoundIn, shareFound, studied, type Match } from "../match/match.ts";
import { matchRecords } from "../match/records.ts";
import type { Start } from "./start.ts";
import { markedRecord } from "./value.ts";

const MAX_SAMPLES = 8;

/** The inducer's selector for a list's new records, from marks on the fields that were found in them. */
export async function recordsStart(
  fields: readonly OldField[],
  given: readonly Element[],
  context: StructContext,
): Promise<Start | Refusal> {
  const { path, induction, run } = context;
  // Records are looked for on one page, and the largest shows most of their kinds.
  const scopes = ranked(given, ({ page }) => page.elements.length);
  const match = await matchRecords(fields, scopes);
  if (isRefusal(match)) return match;
  const { records, adverts, found, evidence } = match;
  const here = scopes.filter(({ page }) => page === records[0]?.page);
  const marked = studied(records).map((record) => ({ record, data: markedRecord(found, record) }));
  // A header row or a banner holds few of the fields.
  const foundIn = (record: Element): Match[] => found.filter(({ values }) => values.some(({ scope }) => scope === record));
  const full = marked.filter(
    ({ record }) =>
      shareFound(
        foundIn(record),
        found.map(({ field }) => field),
      ) >= 0.5,
  );
  const examples = [...groupBy(full, ({ record }) => here.find((scope) => contains(scope, firstOf(record))))].flatMap(([scope, own]) =>
    scope ? { scope, data: own.map(({ data }) => data), complete: marked.length === records.length } : [],
  );
  const unlabelled = spread(scopes.slice(here.length), MAX_SAMPLES);
  const task = { path: path.replace(/\[\]$/, ""), name: /([^.]+)\[\]$/.exec(path)?.[1], examples, unlabelled };
  const rule = await learn(task, { ...induction, rejected: new Map([[path, adverts.map(firstOf)]]) });
  if (rule.kind !== "records") return NO_SELECTOR;

  const wanted = (records.length * full.length) / marked.length;
  const fitOf = ({ findOps }: Candidate): number => {
    const readIn = (some: readonly Element[]): Element[] => some.flatMap((scope) => elementsGiven(findOps, scope, run));
    const { length } = readIn(here);
    return adverts.length > 0 && readIn([...here, ...unlabelled]).some(isAdvert) ? 0 : Math.min(length, wanted) / Math.max(length, wanted);
  };
  const [best] = ranked(rule.candidates, fitOf);
  if (!best || fitOf(best) < REPAIR_SHARES.records) return "its records were found, but no selector matches only them";
  return { ops: best.findOps, selector: best.selector, evidence };
}

/** The elements of a page that hold some fields: their records if they are a list's, or else their values. */
async function contentOf(fields: readonly OldField[], isList: boolean, document: Element): Promise<readonly Element[]> {
  if (isList) {
    const match = await matchRecords(fields, [document]);
    return isRefusal(match) ? [] : match.records;
  }
  const found = await fieldsFoundIn([document], fields);
  return found.length < fields.length / 2 ? [] : found.flatMap(({ values }) => values.map(({ element }) => element));
}

/** A selector for the element of each page that holds a nested struct's fields. */
export async function boxStart(
  fields: readonly OldField[],
  isList: boolean,
  scopes: readonly Element[],
  { induction: { signal } }: StructContext,
): Promise<Start | Refusal> {
  const [first, ...others] = studied(scopes);
  const content = first && !first.parent ? await contentOf(fields, isList, first) : [];
  if (content.length === 0) return "no element on the new pages holds its fields";
  const box = commonAncestor(content.map((element) => element.parent ?? element));
  const [best] = box.parent ? await searchSelectors({ goals: [box], samples: others.map(({ page }) => page), signal }) : [];
  return best ? { ops: [op("css", best.css)], selector: best.css, evidence: ["its fields were found in this element"] } : NO_SELECTOR;
}
