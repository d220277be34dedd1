import { groupBy, ranked, share, spread, sum } from "../../common/collections.ts";
import { pause } from "../../common/pause.ts";
import { brief } from "../../common/words.ts";
import { memo } from "../../dom/memo.ts";
import { overlaps, type Element } from "../../dom/tree.ts";
import { MATCH_THRESHOLDS, MATCH_WEIGHTS, REPAIR_SHARES, type MatchWeight } from "../../weights/repair.ts";
import type { OldField } from "../diagnose/old-field.ts";
import { isRefusal, type Refusal } from "../finding.ts";
import { coincide, foldedText, isVariant, type PageValue } from "../page-value.ts";
import { candidatesIn, withRole } from "./candidates.ts";
import { scorerAmong, type MatchFeatures } from "./features.ts";

/** One place of the new design, with its values in several scopes, and how likely it is to be an old field. */
export interface Match {
  readonly field: OldField;
  readonly values: readonly PageValue[];
  readonly features: MatchFeatures;
  /** The features that hold, each with what it adds to the score. The best comes first. */
  readonly reasons: readonly (MatchWeight & { readonly points: number })[];
  readonly score: number;
  /** Why it may be wrong, although it was chosen. */
  readonly doubt?: string;
}

const MAX_PAGES = 6;
const MAX_RECORDS = 24;
/** A column is scored by so many of its values. */
const MAX_SCORED = 8;

/** The few scopes that are looked into. */
export const studied: (scopes: readonly Element[]) => readonly Element[] = memo((scopes) =>
  spread(scopes, scopes[0]?.parent ? MAX_RECORDS : MAX_PAGES),
);

function matchOf(field: OldField, values: readonly PageValue[], features: MatchFeatures): Match {
  const held = Object.entries(features).flatMap(([name, amount]) => {
    const row: MatchWeight = MATCH_WEIGHTS[name as keyof MatchFeatures];
    return amount ? { ...row, points: Number(amount) * (field.oldValues[0].isList ? (row.inList ?? row.weight) : row.weight) } : [];
  });
  return { field, values, features, reasons: ranked(held, ({ points }) => points), score: sum(held, ({ points }) => points) };
}

function isPlausible({ reasons, score }: Match): boolean {
  const identifying = sum(reasons, ({ identifies, points }) => (identifies ? points : 0));
  const isExcluded = reasons.some(({ excludes, points, weight }) => excludes && points < weight / 2);
  return identifying >= MATCH_THRESHOLDS.identified && score > 0 && !isExcluded;
}

/** The mean of each feature, over the values of which it says something. */
function averaged(all: readonly MatchFeatures[]): MatchFeatures {
  const amounts = all.flatMap((features) => Object.entries(features)).filter(([, amount]) => amount !== undefined);
  const byName = [...groupBy(amounts, ([name]) => name)];
  return Object.fromEntries(byName.map(([name, own]) => [name, sum(own, ([, amount]) => Number(amount)) / own.length]));
}

function varies(values: readonly PageValue[]): boolean {
  return new Set(values.map(foldedText)).size > 1;
}

/** Whether two matches read the same in most of the scopes where both read something. */
export function agree(one: Match, other: Match): boolean {
  const pairs = one.values.flatMap((own) => other.values.filter(({ scope }) => scope === own.scope).map((rival) => isVariant(own, rival)));
  return share(pairs, (same) => !same) < 0.5;
}

/** The places in some scopes that could be a field, before other fields are taken into account. */
function scoredPlaces(field: OldField, scopes: readonly Element[]): Match[] {
  const cells = scopes.flatMap((scope) => {
    const candidates = candidatesIn(scope, scopes, field);
    const scorer = scorerAmong([...candidates.values()], field);
    return [...candidates].map(([key, value]) => ({ key, value, scorer }));
  });
  const columns = [...groupBy(cells, ({ key }) => key).values()].flatMap((column) => {
    if (scopes[0]?.parent && column.length < REPAIR_SHARES.fill * field.fill * scopes.length) return [];
    const features = averaged(spread(column, MAX_SCORED).map(({ value, key, scorer }) => scorer(value, key)));
    const values = isPlausible(matchOf(field, [], features)) ? column.map(({ value }) => value).filter(field.accepts) : [];
    return values.length > 0 ? matchOf(field, values, features) : [];
  });
  const likely = columns.flatMap(({ score, values }) => (score >= MATCH_THRESHOLDS.likely ? values.slice(0, 1) : []));
  const byText = groupBy(likely, foldedText);
  const copiesOf = (own: PageValue): Element[] =>
    (byText.get(foldedText(own)) ?? []).map(({ element }) => element).filter((element) => !overlaps(element, own.element));
  return columns.map(({ values, features }) =>
    matchOf(field, values, {
      ...features,
      confirmed: Math.min(1, new Set(values.slice(0, 1).flatMap(copiesOf)).size / 2),
      constant: values.length > 2 && !varies(values) && varies(field.oldValues),
      absent: Math.max(0, field.fill - values.length / scopes.length),
    }),
  );
}

const knownPlaces = memo((field: OldField) => memo((scopes: readonly Element[]) => scoredPlaces(field, scopes)));

/** Whether a value is another, or has it within its text, as a whole card has its price. */
function holds(outer: PageValue, inner: PageValue): boolean {
  const areTexts = outer.attribute === undefined && inner.attribute === undefined;
  return coincide(outer, inner) || (areTexts && overlaps(outer.element, inner.element) && foldedText(outer).includes(foldedText(inner)));
}

/** The places that could be a field, likeliest first. `taken` is what other fields read. */
export function matchesOf(field: OldField, scopes: readonly Element[], taken: readonly PageValue[] = []): Match[] {
  const takenIn = groupBy(taken, ({ scope }) => scope);
  const isTaken = (value: PageValue): boolean => takenIn.get(value.scope)?.some((other) => holds(value, other)) ?? false;
  const matches = knownPlaces(field)(studied(scopes)).map(({ values, features }) =>
    matchOf(field, values, { ...features, taken: share(values, isTaken) > 0.5 }),
  );
  return ranked(matches, ({ score }) => score);
}

/** What a field's own pipeline reads in the new scopes, as a match. It scores no less than another place with the same values. */
export function currentMatch(field: OldField, scopes: readonly Element[]): Match {
  const values = studied(scopes).flatMap((scope) => field.valueIn(scope) ?? []);
  const features = values.map((value) => scorerAmong([value], field)(withRole(value, studied(scopes))));
  const own = matchOf(field, values, averaged(features));
  const twin = matchesOf(field, scopes).find((other) => agree(other, own));
  return twin && twin.score > own.score ? { ...twin, values } : own;
}

/** A last item that is far shorter than the others. */
function stubOf({ texts }: PageValue): string | undefined {
  const [median = "", last = ""] = [ranked(texts, ({ length }) => length)[texts.length >> 1], texts.at(-1)];
  return last.length < REPAIR_SHARES.stub * median.length ? last : undefined;
}

/** The best match, if it is good enough and well ahead of the others. */
export function surest(matches: readonly Match[]): Match | Refusal {
  const [best] = matches;
  if (!best || best.score < MATCH_THRESHOLDS[best.field.oldValues[0].isList ? "list" : "value"]) {
    return "nothing on the new pages resembles the old values closely enough";
  }
  const shown = ({ values }: Match): string => brief(values[0]?.texts.join(", "));
  const rival = matches.find((other) => other.score > best.score - MATCH_THRESHOLDS.sureMargin && !agree(best, other));
  if (rival && rival.score > best.score - MATCH_THRESHOLDS.margin) return `${shown(best)} and ${shown(rival)} are about equally likely`;
  // A list often ends in a credit or a plug, in the markup of its items. Only the old values can vouch for such an end.
  const stub = best.field.oldValues.some(stubOf) ? undefined : best.values.map(stubOf).find(Boolean);
  if (stub !== undefined) return `a likely list was found, but it ends in ${brief(stub)}, which may not belong to it`;
  if (rival) return { ...best, doubt: `It now reads ${shown(best)}, but ${shown(rival)} is likely too.` };
  return best.score < MATCH_THRESHOLDS.sure ? { ...best, doubt: `It now reads ${shown(best)}, on little evidence.` } : best;
}

/** A field to look for, and where. */
export interface Wanted {
  readonly field: OldField;
  readonly scopes: readonly Element[];
}

/** Looks for each field in its scopes. The surest goes first, and no later one may take its element, or one that a healthy field reads. */
export async function matchFields<W extends Wanted>(
  wanted: readonly W[],
  healthy: readonly OldField[] = [],
): Promise<(W & { readonly match: Match | Refusal })[]> {
  const claims = new Map<OldField, readonly PageValue[]>(
    healthy.map((field) => [field, field.context.newScopes.flatMap((scope) => field.valueIn(scope) ?? [])]),
  );
  const attempt = ({ field, scopes }: Wanted): Match | Refusal => {
    // Two fields that read one element on the old pages may do so again.
    const shared = (other: OldField): boolean => other.oldValues.some((theirs) => coincide(field.oldValues[0], theirs));
    const taken = [...claims].flatMap(([other, values]) => (shared(other) ? [] : values));
    const whole = surest(matchesOf(field, scopes, taken));
    const part = isRefusal(whole) && field.recut ? surest(matchesOf(field.recut, scopes, taken)) : whole;
    return isRefusal(part) ? whole : part;
  };
  const results = [];
  for (const each of wanted) {
    await pause(each.field.context.induction.signal);
    results.push({ ...each, match: attempt(each) });
  }
  for (const result of ranked(results, ({ match }) => (isRefusal(match) ? 0 : match.score))) {
    result.match = attempt(result);
    if (!isRefusal(result.match)) claims.set(result.field, result.match.values);
  }
  return results;
}

/** The matches of those fields that are found in some scopes. */
export async function fieldsFoundIn(scopes: readonly Element[], fields: readonly OldField[]): Promise<Match[]> {
  const results = await matchFields(fields.map((field) => ({ field, scopes })));
  return results.flatMap(({ match }) => (isRefusal(match) ? [] : match));
}

/** How much of a usual old record some matches make up, of all its `fields`. An optional field counts as often as it had a value. */
export function shareFound(found: readonly Match[], fields: readonly OldField[]): number {
  return sum(found, ({ field }) => field.fill) / sum(fields, ({ fill }) => fill);
}

/** The weightiest reasons for a match, in words. */
export function evidenceOf({ reasons }: Match): string[] {
  return reasons.slice(0, 4).flatMap(({ points, because }) => (points >= 1 ? because : []));
}
