import { MATCH_THRESHOLDS } from "../../weights/repair.ts";
import type { StructContext } from "../context.ts";
import { isRefusal, NO_MATCH, type Refusal } from "../finding.ts";
import { agree, currentMatch, matchFields, objectionTo, type Match } from "../match/match.ts";
import { surroundingsOf } from "../match/surroundings.ts";
import { foldedText, type PageValue } from "../page-value.ts";
import type { Cut, OldField } from "./old-field.ts";
import { isRedesigned } from "./pages.ts";
import { symptomOf, type Symptom } from "./symptoms.ts";

export interface Diagnosis<Found = Match | Refusal> {
  readonly field: OldField;
  readonly symptom: Symptom;
  readonly match: Found;
}

/** A value of this many characters is not on a page by chance. */
const DISTINCTIVE = 20;

/** Whether an example's page, saved again, still has its long value here, while the field now reads another. */
function restoresOldValue(value: PageValue, { oldValues, valueIn, context }: Cut): boolean {
  const [text, current] = [foldedText(value), valueIn(value.scope)];
  const wasValue = oldValues.some((old) => foldedText(old) === text && context.isSamePage(old.scope.page, value.scope.page));
  return wasValue && !value.scope.parent && text.length >= DISTINCTIVE && (!current || foldedText(current) !== text);
}

/** Metadata is named for what it holds, so another value under the same name is an edit of the page. */
function isSameMetadata(value: PageValue, { oldValues }: Cut): boolean {
  return value.element.tag === "meta" && oldValues.some((old) => surroundingsOf(old).place === surroundingsOf(value).place);
}

/** A field that still gives values moves only to a match that is plainly better. */
function shouldMove(match: Match, { scopes, otherwise }: Symptom): boolean {
  const { cut } = match;
  const current = scopes.flatMap((scope) => cut.valueIn(scope) ?? []);
  if (current.length === 0) return true;
  if (current.every((value) => isSameMetadata(value, cut))) return false;
  if (match.values.some((value) => restoresOldValue(value, cut))) return true;
  const own = currentMatch(cut, scopes);
  // In the old design the selector still means what it did, unless its label has changed or something speaks against its value.
  const isSameDesign = scopes.every(({ page }) => !isRedesigned(page, cut.context.oldScopes));
  const isRelabelled = Boolean(own.features.otherLabel) || Boolean(own.features.renamedColumn);
  if (isSameDesign && otherwise === "healthy" && !isRelabelled && objectionTo(own) === undefined) return false;
  return !agree(match.values, current) && match.score >= Math.max(0, own.score) + MATCH_THRESHOLDS.move;
}

/** The fields that are broken, or may be, each with where it is now. */
export async function diagnose(fields: readonly OldField[], context: StructContext): Promise<Diagnosis[]> {
  const ailing = fields.flatMap((field) => {
    const symptom = symptomOf(field.cuts[0], context);
    return symptom ? { field, symptom } : [];
  });
  const wanted = new Map(ailing.map(({ field, symptom }) => [field, symptom.scopes]));
  const healthy = fields.filter((field) => !wanted.has(field));
  const matches = await matchFields(wanted, healthy, context);
  return ailing.flatMap(({ field, symptom }): Diagnosis | [] => {
    const match = matches.get(field) ?? NO_MATCH;
    if (!isRefusal(match)) return shouldMove(match, symptom) ? { field, symptom, match } : [];
    if (symptom.otherwise !== "healthy") return { field, symptom, match };
    const objection = objectionTo(currentMatch(field.cuts[0], symptom.scopes));
    const description = `it now reads a value that cannot be right (${objection})`;
    return objection === undefined ? [] : { field, symptom: { ...symptom, description, otherwise: "broken" }, match };
  });
}
