import { ranked, share } from "../../common/collections.ts";
import { squash } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import type { Element } from "../../dom/tree.ts";
import type { ExampleRecord } from "../../induce/data.ts";
import { learn } from "../../induce/decide/learn.ts";
import { opsOf, type Candidate } from "../../induce/candidate.ts";
import { isTidyText } from "../../locate/readers/sources.ts";
import { keyOf } from "../../schema/keys.ts";
import { printOps } from "../../schema/print.ts";
import type { Op } from "../../schema/tree.ts";
import { SELECTOR_COSTS } from "../../weights/repair.ts";
import type { StructContext } from "../context.ts";
import { diagnose, type Diagnosis } from "../diagnose/diagnose.ts";
import { readsMarkup, type Cut, type OldField } from "../diagnose/old-field.ts";
import { findingOf, OTHER_KIND } from "../diagnose/symptoms.ts";
import { elementsGiven } from "../edit/runner.ts";
import { isRefusal, NO_SELECTOR, type Finding, type Mend, type Refusal } from "../finding.ts";
import { evidenceOf, studied, type Match } from "../match/match.ts";
import { profileOf } from "../match/profile.ts";
import { surroundingsOf } from "../match/surroundings.ts";
import { foldedText, marksOf, type PageValue } from "../page-value.ts";
import { editStart, misreadsOldPages, textKey } from "./start.ts";

/** A selector may read other things than the match in this share of the scopes. */
const MAX_STRAYS = 0.25;

function tidies(step: Op | undefined): boolean {
  return step !== undefined && /^(?:normalize-space|trim|filter \{ ne "" \})$/.test(printOps([step]));
}

/** A candidate's operations as a pipeline's new start, less the tidying that the pipeline goes on to do or never did. */
export function startFrom({ findOps, readOps }: Candidate, { start, carried, rest }: Cut): Op[] {
  // A field that left out struck prices or minded raised cents goes on doing so.
  const tidyText = start.findLast(isTidyText);
  const readsPlainText = readOps[0]?.name === "text" && readOps[0].args.length === 0 && readOps.slice(1).every(tidies);
  if (tidyText && readsPlainText) return [...findOps, tidyText, ...carried];
  const untidied = readOps.slice(0, readOps.findLastIndex((step) => !tidies(step)) + 1);
  const isNeedless = tidies(carried[0] ?? rest[0]) || printOps(untidied) === printOps(start.slice(-1));
  return [...findOps, ...(isNeedless ? untidied : readOps), ...carried];
}

/**
 * A candidate with the field's old reader, so that only the selector changes. That holds where both give the same text, and for a
 * reader that keeps the markup or leaves out struck prices and footnotes, which is wanted in the new design too.
 */
function withOldReader(candidate: Candidate, { match, symptom }: Diagnosis<Match>, { run }: StructContext): Candidate {
  const { reader } = match.cut;
  const [first, ...later] = candidate.readOps;
  if (!reader) return candidate;
  if (readsMarkup(reader)) return { ...candidate, readOps: [reader] };
  if (first?.name !== "text" || !later.every(tidies)) return candidate;
  const kept = { ...candidate, readOps: [reader, ...later] };
  const isSame = symptom.scopes.every((scope) => textKey(opsOf(kept), scope, run) === textKey(opsOf(candidate), scope, run));
  return isSame || (isTidyText(reader) && first.args.length === 0) ? kept : candidate;
}

/** What was found of some fields in one scope, as an example. */
export function markedRecord(fields: ReadonlyMap<OldField, Match>, scope: Element): ExampleRecord {
  const cells = [...fields].flatMap(([{ field }, { values }]) =>
    values.filter((value) => value.scope === scope).map((value) => [keyOf(field), marksOf(value)] as const),
  );
  return Object.fromEntries(cells);
}

/** The inducer's candidates for a match. If no one selector fits all its values, the first value has to do. */
async function candidatesFor({ field, match, symptom }: Diagnosis<Match>, { induction }: StructContext): Promise<readonly Candidate[]> {
  for (const count of new Set([match.values.length, 1])) {
    const examples = match.values.slice(0, count).map((value) => ({ scope: value.scope, data: marksOf(value), complete: true }));
    const unlabelled = studied(symptom.scopes).filter((scope) => !examples.some((example) => example.scope === scope));
    const rule = await learn({ path: field.path.replace(/\[\]$/, ""), name: keyOf(field.field), examples, unlabelled }, induction);
    if (rule.kind === "value" || rule.kind === "values") return rule.candidates;
  }
  return [];
}

/** Whether an element plainly holds another value than a model does: a former price, or one under another label. */
function isAnother(value: PageValue, model: PageValue): boolean {
  const [own, wanted] = [surroundingsOf(value), surroundingsOf(model)];
  if (own.isStruck) return !wanted.isStruck;
  return !value.isList && own.label !== undefined && wanted.label !== undefined && own.label !== wanted.label;
}

/** In what share of the scopes a candidate reads something that the match does not, or that is unlike the old values. */
function strayShare(candidate: Candidate, { match, symptom }: Diagnosis<Match>, { run }: StructContext): number {
  const [model] = match.values;
  const readsAnother = (scope: Element): boolean => {
    const elements = elementsGiven(candidate.findOps, scope, run);
    return (
      model !== undefined &&
      elements[0] !== undefined &&
      isAnother({ ...model, scope, elements, element: elements[0], label: undefined }, model)
    );
  };
  const isMisread = (value: PageValue): boolean => {
    const text = run(opsOf(candidate), value.scope).value;
    return typeof text === "string" && text !== "" && !foldedText(value).includes(squash(text));
  };
  // Few records are on sale and few pages lack a row, so one such reading is too many.
  if (symptom.scopes.some(readsAnother) || match.values.some(isMisread)) return 1;
  return share(studied(symptom.scopes), (scope) => {
    const texts = [run(opsOf(candidate), scope).value].flat().filter((text) => typeof text === "string" && text !== "");
    const marked = match.values.find((value) => value.scope === scope)?.texts;
    if (marked) return Math.abs(texts.length - marked.length) > marked.length / 5;
    return share(texts, (text) => profileOf(match.cut).distance(text) >= OTHER_KIND) > 0.5;
  });
}

/** The best extractor for where a field is now. */
export async function extractorFor(diagnosis: Diagnosis<Match>, context: StructContext): Promise<Candidate | Refusal> {
  const { match, symptom } = diagnosis;
  const strays = memo((candidate: Candidate) => strayShare(candidate, diagnosis, context));
  const costOf = (candidate: Candidate): number => {
    const [old, start] = [match.cut.start, startFrom(candidate, match.cut)];
    return (
      candidate.cost +
      SELECTOR_COSTS.strays.weight * strays(candidate) +
      SELECTOR_COSTS.misreadsOldPages.weight * Number(misreadsOldPages(old, start, symptom.scopes, context))
    );
  };
  const candidates = (await candidatesFor(diagnosis, context)).map((candidate) => withOldReader(candidate, diagnosis, context));
  const [best] = ranked(candidates, (candidate) => -costOf(candidate));
  if (!best) return NO_SELECTOR;
  return strays(best) > MAX_STRAYS ? "a likely value was found, but its selector also reads other things" : best;
}

async function mendOf({ match, ...diagnosis }: Diagnosis, context: StructContext): Promise<Mend | Refusal> {
  if (isRefusal(match)) return match;
  const extractor = await extractorFor({ ...diagnosis, match }, context);
  if (isRefusal(extractor)) return extractor;
  const edit = editStart(match.cut.start, startFrom(extractor, match.cut), diagnosis.symptom.scopes, context);
  return { edits: [edit], selector: extractor.selector, evidence: evidenceOf(match), doubt: match.doubt };
}

export async function mendValues(fields: readonly OldField[], context: StructContext): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const diagnosis of await diagnose(fields, context)) {
    const { field, symptom } = diagnosis;
    findings.push(findingOf(field.path, field.field, symptom, await mendOf(diagnosis, context)));
  }
  return findings;
}
