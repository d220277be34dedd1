import { groupBy, ranked, share, spread, sum } from "../../common/collections.ts";
import { pause } from "../../common/pause.ts";
import { brief } from "../../common/words.ts";
import { memo } from "../../dom/memo.ts";
import { overlaps, type Element } from "../../dom/tree.ts";
import { scoreBy } from "../../weights/discovery.ts";
import { MATCH_THRESHOLDS, MATCH_WEIGHTS, type MatchWeight } from "../../weights/repair.ts";
import type { StructContext } from "../context.ts";
import type { Cut, OldField } from "../diagnose/old-field.ts";
import { isRefusal, NO_MATCH, type Refusal } from "../finding.ts";
import { coincide, foldedText, isVariant, type PageValue } from "../page-value.ts";
import { candidatesIn, roleOf } from "./candidates.ts";
import { discoveredIn } from "./discovered.ts";
import { featuresOf, rivalsAmong, type MatchFeatures } from "./features.ts";
import { profileOf } from "./profile.ts";

/** One place of the new design, with its values in several scopes, and how likely it is to be an old field. */
export interface Match {
  readonly cut: Cut;
  readonly values: readonly PageValue[];
  readonly features: MatchFeatures;
  readonly score: number;
  /** Why it may be wrong, although it was chosen. */
  readonly doubt?: string;
}

const MAX_PAGES = 6;
const MAX_RECORDS = 24;
/** A column is scored by so many of its values. */
const MAX_SCORED = 8;
/** A column must have this share of the values that the old field had. */
const LEAST_FILL = 0.4;
/** An item this much shorter than the median one is a stub. */
const STUB = 1 / 5;

/** The few scopes that are looked into. */
export const studied: (scopes: readonly Element[]) => readonly Element[] = memo((scopes) =>
  spread(scopes, scopes[0]?.parent ? MAX_RECORDS : MAX_PAGES),
);

function weighted(features: MatchFeatures): (MatchWeight & { points: number })[] {
  return Object.entries(features).map(([name, amount]) => {
    const row: MatchWeight = MATCH_WEIGHTS[name as keyof MatchFeatures];
    return { ...row, points: row.weight * Number(amount ?? 0) };
  });
}

function matchOf(cut: Cut, values: readonly PageValue[], features: MatchFeatures): Match {
  return { cut, values, features, score: scoreBy(MATCH_WEIGHTS, features) };
}

function isIdentified(features: MatchFeatures): boolean {
  const identifying = sum(weighted(features), ({ identifies, points }) => (identifies ? points : 0));
  return identifying >= MATCH_THRESHOLDS.identified && scoreBy(MATCH_WEIGHTS, features) > 0;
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

/** Whether two columns read the same in most of the scopes where both read something. */
export function agree(one: readonly PageValue[], other: readonly PageValue[]): boolean {
  const pairs = one.flatMap((own) => other.filter(({ scope }) => scope === own.scope).map((rival) => isVariant(own, rival)));
  return share(pairs, (same) => !same) < 0.5;
}

/** How far other likely elements hold a column's first value too. Two of them count in full. */
function confirmation([own]: readonly PageValue[], likely: ReadonlyMap<string, readonly PageValue[]>): number {
  const copies = own ? likely.get(foldedText(own))?.filter(({ element }) => !overlaps(element, own.element)) : [];
  return Math.min(1, new Set(copies?.map(({ element }) => element)).size / 2);
}

/** The places in some scopes that could be a field, before other fields are taken into account. */
function scoredPlaces(cut: Cut, scopes: readonly Element[]): Match[] {
  const profile = profileOf(cut);
  const cells = scopes.flatMap((scope) => {
    const candidates = candidatesIn(scope, profile.sort, discoveredIn(scopes).get(scope) ?? []);
    const rivals = rivalsAmong([...candidates.values()], profile);
    return [...candidates].map(([key, value]) => ({ key, value, rivals }));
  });
  const columns: Match[] = [];
  for (const column of groupBy(cells, ({ key }) => key).values()) {
    if (scopes[0]?.parent && column.length < LEAST_FILL * profile.fill * scopes.length) continue;
    const features = averaged(spread(column, MAX_SCORED).map(({ value, key, rivals }) => featuresOf(value, key, rivals, profile)));
    const values = isIdentified(features) ? column.map(({ value }) => value).filter((value) => cut.accepts(value)) : [];
    if (values.length > 0) columns.push(matchOf(cut, values, features));
  }
  const firstValues = columns.flatMap(({ score, values }) => (score >= MATCH_THRESHOLDS.likely ? values.slice(0, 1) : []));
  const likely = groupBy(firstValues, foldedText);
  return columns.map(({ values, features }) =>
    matchOf(cut, values, {
      ...features,
      confirmed: confirmation(values, likely),
      constant: values.length > 2 && !varies(values) && varies(cut.oldValues),
      absent: Math.max(0, profile.fill - values.length / scopes.length),
    }),
  );
}

const knownPlaces = memo((cut: Cut) => memo((scopes: readonly Element[]) => scoredPlaces(cut, scopes)));

/** Whether one text has another within it, as a whole card has its price. */
function holds(outer: PageValue, inner: PageValue): boolean {
  return (
    outer.attribute === undefined &&
    inner.attribute === undefined &&
    overlaps(outer.element, inner.element) &&
    foldedText(outer).includes(foldedText(inner))
  );
}

/** The places that could be a field, likeliest first. `taken` is what other fields read. */
export function matchesOf(cut: Cut, scopes: readonly Element[], taken: readonly PageValue[] = []): Match[] {
  const takenIn = groupBy(taken, ({ scope }) => scope);
  const isTaken = (value: PageValue): boolean =>
    takenIn.get(value.scope)?.some((other) => coincide(value, other) || holds(value, other)) ?? false;
  const matches = knownPlaces(cut)(studied(scopes)).map(({ values, features }) =>
    matchOf(cut, values, { ...features, taken: share(values, isTaken) > 0.5 }),
  );
  return ranked(matches, ({ score }) => score);
}

/** What a field's own pipeline reads in the new scopes, as a match. */
export function currentMatch(cut: Cut, scopes: readonly Element[]): Match {
  const [profile, discovered] = [profileOf(cut), discoveredIn(studied(scopes))];
  const current = studied(scopes)
    .flatMap((scope) => cut.valueIn(scope) ?? [])
    .map((value) => ({ ...value, role: roleOf(value, discovered.get(value.scope) ?? []) }));
  const own = matchOf(cut, current, averaged(current.map((value) => featuresOf(value, "", rivalsAmong([value], profile), profile))));
  const twin = matchesOf(cut, scopes).find(({ values }) => agree(values, current));
  return twin && twin.score > own.score ? twin : own;
}

/** What rules a match out, if it is poor and one feature alone speaks strongly against it. */
export function objectionTo({ features, score }: Match): string | undefined {
  const strongest = weighted(features).find(({ points }) => points <= MATCH_THRESHOLDS.objection);
  return score < MATCH_THRESHOLDS.identified ? strongest?.because : undefined;
}

/** A last item that is far shorter than the others. */
function stubOf({ texts }: PageValue): string | undefined {
  const [median = "", last = ""] = [ranked(texts, ({ length }) => length)[texts.length >> 1], texts.at(-1)];
  return last.length < STUB * median.length ? last : undefined;
}

/** The best match, if it is good enough and well ahead of the others. */
export function surest(matches: readonly Match[]): Match | Refusal {
  const [best] = matches;
  if (!best || best.score < MATCH_THRESHOLDS[best.cut.oldValues[0].isList ? "list" : "value"]) return NO_MATCH;
  const shown = ({ values }: Match): string => brief(values[0]?.texts.join(", "));
  const rival = matches.find(({ score, values }) => score > best.score - MATCH_THRESHOLDS.sureMargin && !agree(best.values, values));
  if (rival && rival.score > best.score - MATCH_THRESHOLDS.margin) return `${shown(best)} and ${shown(rival)} are about equally likely`;
  // A list often ends in a credit or a plug, in the markup of its items. Only the old values can vouch for such an end.
  const stub = best.cut.oldValues.some(stubOf) ? undefined : best.values.map(stubOf).find(Boolean);
  if (stub !== undefined) return `a likely list was found, but it ends in ${brief(stub)}, which may not belong to it`;
  if (rival) return { ...best, doubt: `It now reads ${shown(best)}, but ${shown(rival)} is likely too.` };
  return best.score < MATCH_THRESHOLDS.sure ? { ...best, doubt: `It now reads ${shown(best)}, on little evidence.` } : best;
}

/** Whether two fields read one element on the old pages, and so may do that again. */
function sharedElement(one: OldField, other: OldField): boolean {
  return one.cuts[0].oldValues.slice(0, 3).some((own) => other.cuts[0].oldValues.some((theirs) => coincide(own, theirs)));
}

/** Looks for each field in its scopes. The surest goes first, and no later one may take its element, or one that a healthy field reads. */
export async function matchFields(
  wanted: ReadonlyMap<OldField, readonly Element[]>,
  healthy: readonly OldField[],
  { newScopes, induction }: StructContext,
): Promise<Map<OldField, Match | Refusal>> {
  const claims = new Map<OldField, readonly PageValue[]>(
    healthy.map((field) => [field, newScopes.flatMap((scope) => field.cuts[0].valueIn(scope) ?? [])]),
  );
  const attempt = (field: OldField, scopes: readonly Element[]): Match | Refusal => {
    const taken = [...claims].flatMap(([other, values]) => (sharedElement(field, other) ? [] : values));
    const [first, ...others] = field.cuts;
    const result = surest(matchesOf(first, scopes, taken));
    if (!isRefusal(result)) return result;
    return others.map((cut) => surest(matchesOf(cut, scopes, taken))).find((other) => !isRefusal(other)) ?? result;
  };
  const scores = new Map<OldField, number>();
  for (const [field, scopes] of wanted) {
    await pause(induction.signal);
    const result = attempt(field, scopes);
    scores.set(field, isRefusal(result) ? 0 : result.score);
  }
  const found = new Map<OldField, Match | Refusal>();
  for (const [field, scopes] of ranked([...wanted], ([each]) => scores.get(each) ?? 0)) {
    const result = attempt(field, scopes);
    found.set(field, result);
    if (!isRefusal(result)) claims.set(field, result.values);
  }
  return found;
}

/** Those fields that are found in some scopes. */
export async function fieldsFoundIn(
  scopes: readonly Element[],
  fields: readonly OldField[],
  context: StructContext,
): Promise<Map<OldField, Match>> {
  const found = await matchFields(new Map(fields.map((field) => [field, scopes])), [], context);
  return new Map([...found].flatMap(([field, result]) => (isRefusal(result) ? [] : [[field, result] as const])));
}

/** The weightiest reasons for a match, in words. */
export function evidenceOf({ features }: Match): string[] {
  const weightiest = ranked(weighted(features), ({ points }) => points).slice(0, 4);
  return weightiest.filter(({ points }) => points >= 1).map(({ because }) => because);
}
