import { ranked, share, spread } from "../common/collections.ts";
import { pause } from "../common/pause.ts";
import type { Element } from "../dom/tree.ts";
import { keyOf } from "../schema/keys.ts";
import type { Field, Op } from "../schema/tree.ts";
import type { Stage } from "./finding.ts";
import { coincide, leadsFor, surest, type Lead } from "./leads.ts";
import { stepsOf } from "./run.ts";
import type { Sighting } from "./sightings.ts";
import { subjectsOf, type Subject } from "./subject.ts";

/** A field that holds text, numbers or a list of them. */
export interface ValueField {
  readonly field: Field;
  readonly path: string;
  readonly subjects: readonly Subject[];
}

/** Where a field is now, by one of the ways to cut its pipeline. */
export interface Relocation {
  readonly subject: Subject;
  readonly lead: Lead;
}

const MAX_PAGES = 6;
const MAX_RECORDS = 24;

export function valueField(field: Field, path: string, { old, run }: Stage, steps: readonly Op[] = stepsOf(field)): ValueField {
  return { field, path, subjects: subjectsOf(field.name.startsWith("@") ? undefined : keyOf(field), steps, old, run) };
}

export function studied(scopes: readonly Element[]): readonly Element[] {
  return spread(scopes, scopes[0]?.parent ? MAX_RECORDS : MAX_PAGES);
}

function sharedNode(one: ValueField, other: ValueField, { old }: Stage): boolean {
  return old.slice(0, 3).some((scope) => {
    const [own, theirs] = [one, other].map(({ subjects }) => subjects[0]?.sight(scope));
    return own !== undefined && theirs !== undefined && coincide(own, theirs);
  });
}

function relocate({ subjects }: ValueField, scopes: readonly Element[], taken: readonly Sighting[], stage: Stage): Relocation | string {
  let doubt = "";
  for (const subject of subjects) {
    const filled = share(stage.old, (scope) => subject.sight(scope) !== undefined);
    const lead = surest(leadsFor(subject.model, studied(scopes), taken, filled));
    if (typeof lead !== "string") return { subject, lead };
    doubt ||= lead;
  }
  return doubt;
}

/**
 * Looks for each field in its scopes. The surest goes first, and no later one may take its node.
 * `settled` is what the other fields read.
 */
export async function relocateAll(
  wanted: ReadonlyMap<ValueField, readonly Element[]>,
  settled: ReadonlyMap<ValueField, readonly Sighting[]>,
  stage: Stage,
): Promise<Map<ValueField, Relocation | string>> {
  const claims = new Map(settled);
  const attempt = (field: ValueField): Relocation | string => {
    const taken = [...claims].flatMap(([other, sightings]) => (sharedNode(field, other, stage) ? [] : sightings));
    return relocate(field, wanted.get(field)!, taken, stage);
  };
  const found = new Map<ValueField, Relocation | string>();
  for (const field of wanted.keys()) {
    await pause(stage.lesson.signal);
    found.set(field, attempt(field));
  }
  for (const [field] of ranked([...found], ([, first]) => (typeof first === "string" ? 0 : first.lead.score))) {
    const result = attempt(field);
    found.set(field, result);
    if (typeof result !== "string") claims.set(field, result.lead.sightings);
  }
  return found;
}

/** The leads of those fields that are found in some scopes. */
export async function leadsIn(scopes: readonly Element[], fields: readonly ValueField[], stage: Stage): Promise<Map<ValueField, Lead>> {
  const found = await relocateAll(new Map(fields.map((field) => [field, scopes])), new Map(), stage);
  return new Map([...found].flatMap(([field, result]) => (typeof result === "string" ? [] : [[field, result.lead] as const])));
}
