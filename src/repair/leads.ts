import { groupBy, ranked, share, sum } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import type { Element } from "../dom/tree.ts";
import { cluesFor, surveyOf } from "./clues.ts";
import { byPlace, gistOf, isVariant, type Model } from "./model.ts";
import { overlaps } from "./nodes.ts";
import { sightingsIn, type Sighting } from "./sightings.ts";
import { total, type Clue } from "./weights.ts";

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
/** What it costs a lead that its value never changes, that another field reads it, and that it is missing. */
const CONSTANT = -5;
const TAKEN = -6;
const ABSENT = -4;
/** An item this much shorter than the middling one is a stub. */
const STUB = 1 / 5;

/** Whether two sightings in one scope are of the same node, read the same way. */
export function coincide(one: Sighting, other: Sighting): boolean {
  return (
    one.scope === other.scope &&
    one.attribute === other.attribute &&
    overlaps(one.elements[0]!, other.elements[0]!) &&
    isVariant(one, other)
  );
}

function leadsInScope(scope: Element, model: Model): Map<string, Lead> {
  const all = sightingsIn(scope, model.wanted);
  const survey = surveyOf(all, model);
  const weighed = [...byPlace(all)].map(([place, sighting]) => ({ place, sighting, clues: cluesFor(sighting, place, survey, model) }));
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
        .filter((other) => !overlaps(other.sighting.elements[0]!, sighting.elements[0]!));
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
  const isTaken = (sighting: Sighting): boolean => takenIn.get(sighting.scope)?.some((other) => coincide(sighting, other)) ?? false;
  const all = scopes.flatMap((scope) => [...knownLeads(model)(scope).values()]);
  const leads = [...groupBy(all, ({ place }) => place).values()]
    .filter((seen) => !scopes[0]!.parent || seen.length >= 0.4 * filled * scopes.length)
    .map((seen): Lead => {
      const sightings = seen.flatMap((lead) => lead.sightings);
      const constancy = sightings.length > 2 && !varies(sightings) && varies(model.sightings) ? CONSTANT : 0;
      const rivalry = share(sightings, isTaken) > 0.5 ? TAKEN : 0;
      const absence = ABSENT * Math.max(0, filled - seen.length / scopes.length);
      return { ...ranked(seen, ({ score }) => score)[0]!, sightings, score: pooled(seen) + constancy + rivalry + absence };
    });
  return ranked(leads, ({ score }) => score);
}

/** Whether two leads read the same wherever both read something. */
export function agree(one: readonly Sighting[], other: readonly Sighting[]): boolean {
  const pairs = one.flatMap((own) => other.filter(({ scope }) => scope === own.scope).map((rival) => isVariant(own, rival)));
  return share(pairs, (same) => !same) < 0.5;
}

function quote(text: string): string {
  return JSON.stringify(text.replace(/^(.{60}).+/su, "$1…"));
}

/** A last item that is far shorter than the others. */
function stubOf({ texts }: Sighting): string | undefined {
  const middling = ranked(texts, ({ length }) => length)[texts.length >> 1]!;
  return texts.at(-1)!.length < STUB * middling.length ? texts.at(-1) : undefined;
}

/** A list often ends in a credit or a plug, in the markup of its items. Only the old values can vouch for such an end. */
function doubtfulEnd({ model, sightings }: Lead): string | undefined {
  return model.sightings.some(stubOf) ? undefined : sightings.map(stubOf).find(Boolean);
}

/** The best lead, if it is good enough and well ahead. Otherwise, why there is none. */
export function surest(leads: readonly Lead[]): Lead | string {
  const [best] = leads;
  if (!best || best.score < (best.model.wanted.isList ? ENOUGH_FOR_LIST : ENOUGH)) return "nothing on the new pages is enough like it";
  const rival = leads.find((lead) => lead.score > best.score - MARGIN && !agree(best.sightings, lead.sightings));
  const shown = ({ sightings }: Lead): string => quote(sightings[0]!.texts.join(", "));
  if (rival) return `${shown(best)} and ${shown(rival)} are about as likely`;
  const end = doubtfulEnd(best);
  return end === undefined ? best : `a likely list was found, but ${quote(end)} at its end may be no item of it`;
}

/** The weightiest reasons for a lead, in words. */
export function evidenceOf({ clues }: Lead): string[] {
  const weightiest = ranked(clues, ({ weight }) => weight).slice(0, 4);
  return weightiest.filter(({ weight }) => weight >= 1).map(({ because }) => because);
}
