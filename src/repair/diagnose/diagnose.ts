import { groupBy, share } from "../../common/collections.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { MATCH_THRESHOLDS, REPAIR_SHARES } from "../../weights/repair.ts";
import type { StructContext } from "../context.ts";
import { EMPTY, isRefusal, type Refusal } from "../finding.ts";
import { agree, currentMatch, matchFields, type Match } from "../match/match.ts";
import { placeOf } from "../match/setting.ts";
import { exclusionOf } from "../match/traits.ts";
import { foldedText, isSameText, type PageValue } from "../page-value.ts";
import { earlierValues, type OldField } from "./old-field.ts";
import { isRedesigned } from "./pages.ts";

/** Why a part of the schema may be broken, and in which of the new scopes. */
export interface Ailment {
  readonly scopes: readonly Element[];
  readonly symptom: string;
  /** Whether those scopes may simply lack it. */
  readonly mayBeAbsent?: boolean;
  /** Whether it is taken to be healthy unless something better is found. */
  readonly mayBeHealthy?: boolean;
}

export interface Diagnosis<Found = Match | Refusal> extends Ailment {
  readonly field: OldField;
  readonly match: Found;
}

/** A value of this many characters is not on a page by chance. */
const DISTINCTIVE = 20;

/** The scopes of each page on which enough of them pass a test. */
function pagesWhere(scopes: readonly Element[], test: (scope: Element) => boolean, least: number): Element[] {
  return [...groupBy(scopes, ({ page }) => page).values()].filter((own) => share(own, test) >= least).flat();
}

/** Empty everywhere, or on the pages that have changed. On other pages of the old design, a field is simply absent. */
export function emptiness(isEmpty: (scope: Element) => boolean, { oldScopes, newScopes, isSamePage }: StructContext): Ailment | undefined {
  const empty = pagesWhere(newScopes, isEmpty, 1);
  if (empty.length === newScopes.length) return { scopes: empty, symptom: EMPTY };
  const hasChanged = (page: Page): boolean => isRedesigned(page, oldScopes) || oldScopes.some((old) => isSamePage(old.page, page));
  const scopes = empty.filter(({ page }) => hasChanged(page));
  const [first, ...more] = new Set(scopes.map(({ page }) => page));
  return (
    first && { scopes, symptom: `it is empty on ${first.name}${more.length > 0 ? ` and ${more.length} more` : ""}`, mayBeAbsent: true }
  );
}

function cannotBeRight(because: string): string {
  return `it now reads a value that cannot be right (${because})`;
}

function hasOldPlace(value: PageValue, { oldValues }: OldField): boolean {
  return oldValues.some((old) => placeOf(old) === placeOf(value));
}

export function ailmentOf(field: OldField): Ailment | undefined {
  const { valueIn, distance, context } = field;
  const empty = emptiness((scope) => !valueIn(scope), context);
  if (empty) return empty;
  const valuesIn = (scopes: readonly Element[]): PageValue[] => scopes.flatMap((scope) => valueIn(scope) ?? []);
  const where = (test: (value: PageValue) => boolean): Element[] =>
    pagesWhere(context.newScopes, (scope) => valuesIn([scope]).some(test), REPAIR_SHARES.symptom);

  const excluded = where((value) => exclusionOf(value, field) !== undefined);
  const [because] = valuesIn(excluded).flatMap((value) => exclusionOf(value, field) ?? []);
  if (because !== undefined) return { scopes: excluded, symptom: cannotBeRight(because) };

  const odd = where(({ texts }) => share(texts, (text) => distance(text) >= REPAIR_SHARES.otherKind) > 0.5);
  if (odd.length > context.newScopes.length / 2) return { scopes: odd, symptom: "its values are of another type than before" };

  const hasLostValue = (value: PageValue): boolean => {
    const earlier = earlierValues(field, value.scope);
    return earlier.length > 0 && !earlier.some((old) => isSameText(old, value));
  };
  const moved = where((value) => !hasOldPlace(value, field) || hasLostValue(value) || isRedesigned(value.scope.page, context.oldScopes));
  return moved.length > 0 ? { scopes: moved, symptom: "it reads something else", mayBeHealthy: true } : undefined;
}

/** What rules a match out, if it is poor and one feature alone speaks strongly against it. */
function objectionTo({ reasons, score }: Match): string | undefined {
  const worst = reasons.at(-1);
  return score < MATCH_THRESHOLDS.identified && worst && worst.points <= MATCH_THRESHOLDS.objection ? worst.because : undefined;
}

/** Whether an example's page, saved again, still has its value here, while the field now reads another, or that one with more words. */
function restoresOldValue(value: PageValue, field: OldField): boolean {
  const current = field.valueIn(value.scope);
  const wasValue = !value.scope.parent && earlierValues(field, value.scope).some((old) => isSameText(old, value));
  const hasMoreWords = current?.texts[0]?.toLowerCase().replace(/[,:;]? .*/, "") === value.texts[0]?.toLowerCase();
  return wasValue && (foldedText(value).length >= DISTINCTIVE || hasMoreWords) && !(current && isSameText(current, value));
}

/** A field that still gives likely values moves only to a match that is plainly better. */
function shouldMove(match: Match, { scopes, mayBeHealthy }: Ailment): boolean {
  const { field } = match;
  const own = currentMatch(field, scopes);
  if (!mayBeHealthy) return own.values.length === 0 || !agree(match, own) || own.values.some((value) => exclusionOf(value, field));
  // Metadata and JSON are named for what they hold, so another value under the same name is an edit of the page.
  const isDeclared = (value: PageValue): boolean =>
    value.element.tag === "script" || (value.element.tag === "meta" && hasOldPlace(value, field));
  if (own.values.every(isDeclared)) return false;
  if (match.values.some((value) => restoresOldValue(value, field))) return true;
  // In the old design the selector still means what it did, unless its label has changed or something speaks against its value.
  const isRelabelled = Boolean(own.features.otherLabel) || Boolean(own.features.renamedColumn);
  const isSuspect =
    isRelabelled || objectionTo(own) !== undefined || scopes.some(({ page }) => isRedesigned(page, field.context.oldScopes));
  return isSuspect && !agree(match, own) && match.score >= Math.max(0, own.score) + MATCH_THRESHOLDS.move;
}

/** The fields that are broken, or may be, each with where it is now. */
export async function diagnose(fields: readonly OldField[]): Promise<Diagnosis[]> {
  const ailing = fields.flatMap((field) => {
    const ailment = ailmentOf(field);
    return ailment ? { ...ailment, field } : [];
  });
  const healthy = fields.filter((field) => !ailing.some((other) => other.field === field));
  return (await matchFields(ailing, healthy)).flatMap((diagnosis) => {
    const { field, scopes, match, mayBeHealthy } = diagnosis;
    if (!isRefusal(match)) return shouldMove(match, diagnosis) ? diagnosis : [];
    if (!mayBeHealthy) return diagnosis;
    const objection = objectionTo(currentMatch(field, scopes));
    return objection === undefined ? [] : { ...diagnosis, symptom: cannotBeRight(objection) };
  });
}
