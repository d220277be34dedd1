import { ranked, share, spread } from "../common/collections.ts";
import { pause } from "../common/pause.ts";
import { memo } from "../dom/memo.ts";
import type { Element } from "../dom/tree.ts";
import type { ExampleRecord } from "../induce/data.ts";
import { learn } from "../induce/learn.ts";
import { opsOf, type Way } from "../induce/rule.ts";
import { keyOf } from "../schema/keys.ts";
import { printOps } from "../schema/print.ts";
import type { Field, Op } from "../schema/tree.ts";
import { cluesFor } from "./clues.ts";
import { restarted, spares, type Finding, type Mend, type Stage } from "./finding.ts";
import { gistOf } from "./model.ts";
import { isResave } from "./pages.ts";
import { agree, coincide, evidenceOf, follow, leadsFor, surest, type Lead } from "./relocate.ts";
import { marksOf, type Sighting } from "./sightings.ts";
import { subjectsOf, type Subject } from "./subject.ts";
import { ODD, suspicionOf, type Suspicion } from "./symptoms.ts";
import { stepsOf } from "./workpiece.ts";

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
/** A field that still gives values is only moved to a place that scores this much more than its own. */
const PLAINLY_BETTER = 5;
/** A value of this many characters is not on a page by chance. */
const DISTINCTIVE = 20;
/** On the inducer's scale of costs: what it is worth that a selector leaves the old pages alone, and that it reads nothing stray. */
const SPARING = 5;
const STRAYING = 40;
const MAX_STRAYS = 0.25;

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
    const lead = surest(
      leadsFor(
        subject.model,
        studied(scopes),
        taken,
        share(stage.old, (scope) => subject.sight(scope) !== undefined),
      ),
    );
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
  const attempt = (field: ValueField): Relocation | string =>
    relocate(
      field,
      wanted.get(field)!,
      [...claims].flatMap(([other, sightings]) => (sharedNode(field, other, stage) ? [] : sightings)),
      stage,
    );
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

/** Whether a page that was saved before still has a long old value here, while the field now reads another. */
function restores(sighting: Sighting, { model, sight }: Subject): boolean {
  const [gist, current] = [gistOf(sighting), sight(sighting.scope)];
  const wasValue = model.sightings.some((old) => gistOf(old) === gist && isResave(old.scope.page, sighting.scope.page));
  return wasValue && !sighting.scope.parent && gist.length >= DISTINCTIVE && (!current || gistOf(current) !== gist);
}

function isPlainlyBetter({ subject, lead }: Relocation): boolean {
  const current = lead.sightings.flatMap(({ scope }) => subject.sight(scope) ?? []);
  if (lead.sightings.some((sighting) => restores(sighting, subject))) return true;
  if (agree(lead.sightings, current)) return false;
  const own = leadsFor(
    subject.model,
    current.map(({ scope }) => scope),
    [],
    0,
  ).find(({ sightings }) => agree(sightings, current));
  const direct = cluesFor(current[0]!, "", 1, subject.model).reduce((score, { weight }) => score + weight, 0);
  return lead.score >= Math.max(own?.score ?? 0, direct) + PLAINLY_BETTER;
}

const TIDYING = /^(?:normalize-space|trim|filter \{ ne "" \})$/;

/** A way's operations, less those that the pipeline goes on to do anyway. */
export function startFrom({ finding, reading }: Way, { source, carried, rest }: Subject): Op[] {
  if (source.name === "raw") return [...finding, source, ...carried];
  const untidied = reading.slice(0, reading.findLastIndex((step) => !TIDYING.test(printOps([step]))) + 1);
  const isTidiedLater = TIDYING.test(printOps([...carried, ...rest].slice(0, 1)));
  return [...finding, ...(isTidiedLater || printOps(untidied) === printOps([source]) ? untidied : reading), ...carried];
}

/** The ways to a lead's nodes, from the inducer. If no one selector fits all the scopes, the first has to do. */
export async function waysTo(
  { sightings }: Lead,
  { field, path }: ValueField,
  scopes: readonly Element[],
  { lesson }: Stage,
): Promise<readonly Way[]> {
  for (const marked of new Set([sightings.length, 1])) {
    const shown = sightings.slice(0, marked).map((sighting) => ({ scope: sighting.scope, data: marksOf(sighting) }));
    const others = studied(scopes).filter((scope) => !shown.some((example) => example.scope === scope));
    const rule = await learn({ path: path.replace(/\[\]$/, ""), name: keyOf(field), shown, others }, lesson);
    if (rule.kind === "value" || rule.kind === "values") return rule.ways;
  }
  return [];
}

/** What was found of some fields in one scope, as an example. */
export function markedRecord(leads: ReadonlyMap<ValueField, Lead>, scope: Element): ExampleRecord {
  return Object.fromEntries(
    [...leads].flatMap(([{ field }, lead]) => [follow(lead, scope) ?? []].flat().map((own) => [keyOf(field), marksOf(own)])),
  );
}

export const NO_SELECTOR = "a likely node was found, but no selector for it";

/** In how many of the scopes a way reads something that the lead does not, or that is unlike the old values. */
function strayShare(way: Way, lead: Lead, scopes: readonly Element[], { run }: Stage): number {
  return share(studied(scopes), (scope) => {
    const texts = [run(opsOf(way), scope).value ?? []]
      .flat()
      .filter((text) => typeof text === "string")
      .filter(Boolean);
    const marked = follow(lead, scope)?.texts;
    if (marked) return Math.abs(texts.length - marked.length) > marked.length / 5;
    return texts.length > 0 && share(texts, (text) => lead.model.oddness(text) >= ODD) > 0.5;
  });
}

async function mendOf(
  field: ValueField,
  { subject, lead }: Relocation,
  suspects: readonly Element[],
  stage: Stage,
): Promise<Mend | string> {
  const ways = await waysTo(lead, field, suspects, stage);
  const strays = memo((way: Way) => strayShare(way, lead, suspects, stage));
  const [way] = ranked(
    ways,
    (each) => -each.cost - STRAYING * strays(each) + (spares(subject.start, startFrom(each, subject), suspects, stage) ? SPARING : 0),
  );
  if (way && strays(way) > MAX_STRAYS) return "a likely node was found, but its selector also reads other things";
  return way
    ? { edits: [restarted(subject.start, startFrom(way, subject), suspects, stage)], selector: way.selector, evidence: evidenceOf(lead) }
    : NO_SELECTOR;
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

export function findingOf({ field: { field, path }, suspicion }: Diagnosis, mend: Mend | string): Finding {
  return { path, at: field, symptom: suspicion.symptom, excusable: suspicion.kind === "excusable", mend };
}

export async function mendValues(fields: readonly ValueField[], stage: Stage): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const diagnosis of await diagnose(fields, stage)) {
    const { field, suspicion, found } = diagnosis;
    findings.push(findingOf(diagnosis, typeof found === "string" ? found : await mendOf(field, found, suspicion.scopes, stage)));
  }
  return findings;
}
