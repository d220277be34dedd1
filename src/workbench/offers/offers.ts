import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { listAround, recordsOf } from "../spots.ts";
import type { Pointing } from "../reading.ts";
import type { Edit, Moment } from "../result.ts";
import type { Suggestion } from "../suggestions.ts";
import { advanced, type Workbench } from "../workbench.ts";
import { additionsAt } from "./additions.ts";
import type { Check } from "./checks.ts";
import { RANKS, type Home, type Offer, type Place } from "./place.ts";
import { rejectionsAt } from "./rejections.ts";
import { startsAt } from "./starts.ts";

function homeOf(moment: Moment, { element, value }: Pointing): Home | undefined {
  const key = value === undefined ? listAround(moment, element) : undefined;
  const records = key && recordsOf(moment, key, element.page);
  const row = records?.around(element);
  return key && records && row && { key, records, row };
}

/** All that can be done at a place, the likeliest first. `suggestions` are discovery's for its page. */
export function offersAt(moment: Moment, pointing: Pointing, suggestions: readonly Suggestion[]): Offer[] {
  const place: Place = { moment, pointing, suggestions, home: homeOf(moment, pointing) };
  const all = [...rejectionsAt(place), ...additionsAt(place), ...startsAt(place)].sort(
    (a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank),
  );
  // A record can be added by any of its fields, but one such offer is enough to show.
  return all.map((offer, at) => (all.slice(0, at).some(({ label }) => label === offer.label) ? { ...offer, rank: "unlikely" } : offer));
}

/** So many times a new field is mended to keep to what its offer lit. */
const MAX_MENDS = 3;

async function tried(from: Moment, edit: Edit, signal: AbortSignal | undefined): Promise<Moment | SelbyError> {
  try {
    return await advanced(from, edit, signal);
  } catch (thrown) {
    if (thrown instanceof SelbyError) return thrown;
    throw thrown;
  }
}

async function mended(moment: Moment, check: Check | undefined, rounds: number, signal: AbortSignal | undefined): Promise<Moment> {
  const { mend } = (rounds > 0 && check?.(moment)) || {};
  const next = mend && (await tried(moment, mend, signal));
  return next && !(next instanceof SelbyError) ? mended(next, check, rounds - 1, signal) : moment;
}

/** Takes an offer, as one step: by the first of its edits that gives what it lit, or else the first that can be learnt. */
export async function takeOffer(bench: Workbench, { edits, check }: Offer, name: string, signal?: AbortSignal): Promise<void> {
  const outcomes: (Moment | SelbyError)[] = [];
  for (const edit of edits(name)) {
    const learnt = await tried(bench.now, edit, signal);
    const outcome = learnt instanceof SelbyError ? learnt : await mended(learnt, check, MAX_MENDS, signal);
    if (!(outcome instanceof SelbyError) && !check?.(outcome)) return bench.goTo(outcome);
    outcomes.push(outcome);
  }
  const moment = outcomes.find((outcome): outcome is Moment => !(outcome instanceof SelbyError));
  if (!moment) throw outcomes.at(-1);
  bench.goTo(moment);
}
