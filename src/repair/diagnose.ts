import { cluesFor, surveyOf } from "./clues.ts";
import type { Stage } from "./finding.ts";
import { agree, leadsFor } from "./leads.ts";
import { gistOf, type Model } from "./model.ts";
import { isResave } from "./pages.ts";
import { relocateAll, type Relocation, type ValueField } from "./relocate.ts";
import type { Sighting } from "./sightings.ts";
import type { Subject } from "./subject.ts";
import { suspicionOf, type Suspicion } from "./symptoms.ts";
import { traitsOf } from "./traits.ts";
import { total } from "./weights.ts";

/** A field that still gives values is only moved to a place that scores this much more than its own. */
const PLAINLY_BETTER = 5;
/** A value of this many characters is not on a page by chance. */
const DISTINCTIVE = 20;

/** Whether a page that was saved before still has a long old value here, while the field now reads another. */
function restores(sighting: Sighting, { model, sight }: Subject): boolean {
  const [gist, current] = [gistOf(sighting), sight(sighting.scope)];
  const wasValue = model.sightings.some((old) => gistOf(old) === gist && isResave(old.scope.page, sighting.scope.page));
  return wasValue && !sighting.scope.parent && gist.length >= DISTINCTIVE && (!current || gistOf(current) !== gist);
}

/** Metadata is named for what it holds, so another value under the same name is an edit of the page. */
function isSameMetadata(sighting: Sighting, { sightings }: Model): boolean {
  return sighting.elements[0]!.tag === "meta" && sightings.some((old) => traitsOf(old).place === traitsOf(sighting).place);
}

function isPlainlyBetter({ subject, lead }: Relocation): boolean {
  const { model } = subject;
  const current = lead.sightings.flatMap(({ scope }) => subject.sight(scope) ?? []);
  if (current.length > 0 && current.every((sighting) => isSameMetadata(sighting, model))) return false;
  if (lead.sightings.some((sighting) => restores(sighting, subject))) return true;
  if (agree(lead.sightings, current)) return false;
  const scopes = current.map(({ scope }) => scope);
  const own = leadsFor(model, scopes, [], 0).find(({ sightings }) => agree(sightings, current));
  const direct = total(cluesFor(current[0]!, "", surveyOf(current, model), model));
  return lead.score >= Math.max(own?.score ?? 0, direct) + PLAINLY_BETTER;
}

export interface Diagnosis {
  readonly field: ValueField;
  readonly suspicion: Suspicion;
  readonly found: Relocation | string;
}

/** The fields that are broken, or may be, each with where it is now. */
export async function diagnose(fields: readonly ValueField[], stage: Stage): Promise<Diagnosis[]> {
  const suspicions = new Map(fields.map((field) => [field, field.subjects[0] && suspicionOf(field.subjects[0], stage)]));
  const wanted = new Map([...suspicions].flatMap(([field, suspicion]) => (suspicion ? [[field, suspicion.scopes] as const] : [])));
  const settled = fields
    .filter((field) => !wanted.has(field))
    .map((field) => [field, stage.fresh.flatMap((scope) => field.subjects[0]?.sight(scope) ?? [])] as const);
  return [...(await relocateAll(wanted, new Map(settled), stage))].flatMap(([field, found]) => {
    const suspicion = suspicions.get(field)!;
    const stays = typeof found !== "string" && suspicion.scopes.some((scope) => found.subject.sight(scope)) && !isPlainlyBetter(found);
    return stays || (suspicion.kind === "moved" && typeof found === "string") ? [] : { field, suspicion, found };
  });
}
