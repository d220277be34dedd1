import { groupBy, ranked, share, sum } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { contains, type Element } from "../dom/tree.ts";
import { cluesFor, type Clue } from "./clues.ts";
import { byPlace, gistOf, isVariant, massOf, type Model } from "./model.ts";
import { sightingsIn, type Sighting } from "./sightings.ts";
import { traitsOf } from "./traits.ts";

/** One place of the new design, as seen in several scopes, and how likely it is to be the field's. */
export interface Lead {
  readonly model: Model;
  readonly place: string;
  readonly sightings: readonly Sighting[];
  readonly score: number;
  readonly clues: readonly Clue[];
}

/** A lead is followed if it scores this much, and this much more than any that reads something else. */
const ENOUGH = 6;
/** A list must be right as a whole. */
const ENOUGH_FOR_LIST = 7.5;
const MARGIN = 2;
/** What the clues that identify a field must come to. */
const IDENTIFIED = 2.5;
const AGREEMENT = { each: 1, most: 2, from: 3, because: "other nodes that could be the field hold the same value" };
const CONSTANT: Clue = { weight: -5, because: "its value never changes" };
const TAKEN: Clue = { weight: -6, because: "another field reads it" };
const ABSENT = -4;

function total(clues: readonly Clue[]): number {
  return sum(clues, ({ weight }) => weight);
}

function nest(one: Element, other: Element): boolean {
  return contains(one, other) || contains(other, one);
}

/** Whether two sightings in one scope are of the same node, read the same way. */
export function coincide(one: Sighting, other: Sighting): boolean {
  return (
    one.scope === other.scope && one.attribute === other.attribute && nest(one.elements[0]!, other.elements[0]!) && isVariant(one, other)
  );
}

function leadsInScope(scope: Element, model: Model): Map<string, Lead> {
  const all = sightingsIn(scope, model.wanted);
  const largest = all.reduce(
    (most, sighting) => (sighting.texts.length > 1 && !traitsOf(sighting).aside ? Math.max(most, massOf(sighting)) : most),
    1,
  );
  const weighed = [...byPlace(all)].map(([place, sighting]) => ({ place, sighting, clues: cluesFor(sighting, place, largest, model) }));
  const likely = weighed.filter(
    ({ sighting, clues }) =>
      total(clues) > 0 && total(clues.filter(({ identifies }) => identifies)) >= IDENTIFIED && model.accepts(sighting),
  );
  const voters = groupBy(
    likely.filter(({ clues }) => total(clues) >= AGREEMENT.from),
    ({ sighting }) => gistOf(sighting),
  );
  return new Map(
    likely.map(({ place, sighting, clues }) => {
      const agreeing = (voters.get(gistOf(sighting)) ?? [])
        .slice(0, 10)
        .filter((other) => !nest(other.sighting.elements[0]!, sighting.elements[0]!));
      const all = [...clues, { weight: Math.min(AGREEMENT.most, AGREEMENT.each * agreeing.length), because: AGREEMENT.because }];
      return [place, { model, place, sightings: [sighting], score: total(all), clues: all }];
    }),
  );
}

const knownLeads = memo((model: Model) => memo((scope: Element) => leadsInScope(scope, model)));

/** What stands at a lead's place in any scope. */
export function follow({ model, place }: Lead, scope: Element): Sighting | undefined {
  return knownLeads(model)(scope).get(place)?.sightings[0];
}

/** One page that was saved before says more than others that were not, so the best page counts for half. */
function pooled(seen: readonly Lead[]): number {
  const mean = (leads: readonly Lead[]): number => sum(leads, ({ score }) => score) / leads.length;
  return (mean(seen) + Math.max(...[...groupBy(seen, ({ sightings }) => sightings[0]!.scope.page).values()].map(mean))) / 2;
}

function varies(sightings: readonly Sighting[]): boolean {
  return new Set(sightings.map(gistOf)).size > 1;
}

/** The places that could be the field's, likeliest first. `taken` is what other fields read, and `filled` how often this one had a value. */
export function leadsFor(model: Model, scopes: readonly Element[], taken: readonly Sighting[], filled: number): Lead[] {
  const takenIn = groupBy(taken, ({ scope }) => scope);
  const places = [
    ...groupBy(
      scopes.flatMap((scope) => [...knownLeads(model)(scope).values()]),
      ({ place }) => place,
    ).values(),
  ];
  const leads = places
    .filter((seen) => !scopes[0]!.parent || seen.length >= 0.4 * filled * scopes.length)
    .map((seen): Lead => {
      const sightings = seen.flatMap((lead) => lead.sightings);
      const further = [
        ...(sightings.length > 2 && !varies(sightings) && varies(model.sightings) ? [CONSTANT] : []),
        ...(share(sightings, (sighting) => takenIn.get(sighting.scope)?.some((other) => coincide(sighting, other)) ?? false) > 0.5
          ? [TAKEN]
          : []),
      ];
      const absence = ABSENT * Math.max(0, filled - seen.length / scopes.length);
      return { ...ranked(seen, ({ score }) => score)[0]!, sightings, score: pooled(seen) + total(further) + absence };
    });
  return ranked(leads, ({ score }) => score);
}

/** Whether two leads read the same wherever both read something. */
export function agree(one: readonly Sighting[], other: readonly Sighting[]): boolean {
  const pairs = one.flatMap((own) => other.filter(({ scope }) => scope === own.scope).map((rival) => isVariant(own, rival)));
  return share(pairs, (same) => !same) < 0.5;
}

/** The best lead, if it is good enough and well ahead. Otherwise, why there is none. */
export function surest(leads: readonly Lead[]): Lead | string {
  const [best] = leads;
  if (!best || best.score < (best.model.wanted.isList ? ENOUGH_FOR_LIST : ENOUGH)) return "nothing on the new pages is enough like it";
  const rival = leads.find((lead) => lead.score > best.score - MARGIN && !agree(best.sightings, lead.sightings));
  const quote = ({ sightings }: Lead): string => JSON.stringify(sightings[0]!.texts.join(", ").replace(/^(.{60}).+/su, "$1…"));
  return rival ? `${quote(best)} and ${quote(rival)} are about as likely` : best;
}

/** The weightiest reasons for a lead, in words. */
export function evidenceOf({ clues }: Pick<Lead, "clues">): string[] {
  return ranked(
    clues.filter(({ weight }) => weight >= 1),
    ({ weight }) => weight,
  )
    .slice(0, 4)
    .map(({ because }) => because);
}
