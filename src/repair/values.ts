import { ranked, share } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import type { Element } from "../dom/tree.ts";
import type { ExampleRecord } from "../induce/data.ts";
import { learn } from "../induce/decide/learn.ts";
import { opsOf, type Candidate } from "../induce/rule.ts";
import { keyOf } from "../schema/keys.ts";
import { printOps } from "../schema/print.ts";
import type { Op } from "../schema/tree.ts";
import { diagnose } from "./diagnose.ts";
import { NO_SELECTOR, type Finding, type Mend, type Stage } from "./finding.ts";
import { restarted, spares } from "./keeping.ts";
import { evidenceOf, follow, type Lead } from "./leads.ts";
import { isStruckIn } from "./nodes.ts";
import { studied, type Relocation, type ValueField } from "./relocate.ts";
import { elementsOf } from "./run.ts";
import { marksOf, type Sighting } from "./sightings.ts";
import type { Subject } from "./subject.ts";
import { findingOf, ODD } from "./symptoms.ts";
import { traitsOf } from "./traits.ts";

/** On the inducer's scale of costs: what it is worth that a selector leaves the old pages alone, and that it reads nothing stray. */
const SPARING = 5;
const STRAYING = 40;
const MAX_STRAYS = 0.25;

const TIDYING = /^(?:normalize-space|trim|filter \{ ne "" \})$/;

/** A way's operations, less those that the pipeline goes on to do anyway. */
export function startFrom({ findOps: finding, readOps: reading }: Candidate, { source, carried, rest }: Subject): Op[] {
  if (source.name === "raw") return [...finding, source, ...carried];
  const untidied = reading.slice(0, reading.findLastIndex((step) => !TIDYING.test(printOps([step]))) + 1);
  const isTidiedLater = TIDYING.test(printOps([...carried, ...rest].slice(0, 1)));
  return [...finding, ...(isTidiedLater || printOps(untidied) === printOps([source]) ? untidied : reading), ...carried];
}

/** The ways to a lead's nodes, from the inducer. If no one selector fits all the scopes, the first has to do. */
async function waysTo(
  { sightings }: Lead,
  { field, path }: ValueField,
  scopes: readonly Element[],
  { lesson }: Stage,
): Promise<readonly Candidate[]> {
  for (const marked of new Set([sightings.length, 1])) {
    const shown = sightings.slice(0, marked).map((sighting) => ({ scope: sighting.scope, data: marksOf(sighting) }));
    const others = studied(scopes).filter((scope) => !shown.some((example) => example.scope === scope));
    const rule = await learn(
      {
        path: path.replace(/\[\]$/, ""),
        name: keyOf(field),
        examples: shown.map((example) => ({ ...example, complete: true })),
        unlabelled: others,
      },
      lesson,
    );
    if (rule.kind === "value" || rule.kind === "values") return rule.candidates;
  }
  return [];
}

/** What was found of some fields in one scope, as an example. */
export function markedRecord(leads: ReadonlyMap<ValueField, Lead>, scope: Element): ExampleRecord {
  const found = [...leads].map(([{ field }, lead]) => [keyOf(field), follow(lead, scope)] as const);
  return Object.fromEntries(found.flatMap(([key, sighting]) => (sighting ? [[key, marksOf(sighting)]] : [])));
}

/** Whether a node is plainly another value: a former price, or one under another label. */
function isAnother(sighting: Sighting, { model, sightings }: Lead): boolean {
  const isStruck = ({ scope, elements }: Sighting): boolean => isStruckIn(scope, elements[0]!);
  if (isStruck(sighting)) return !model.sightings.some(isStruck);
  const [own, wanted] = [traitsOf(sighting).label, traitsOf(sightings[0]!).label];
  return !sighting.isList && own !== undefined && wanted !== undefined && own !== wanted;
}

/** In how many of the scopes a way reads something that the lead does not, or that is unlike the old values. */
function strayShare(way: Candidate, lead: Lead, scopes: readonly Element[], { run }: Stage): number {
  const readsAnother = (scope: Element): boolean => {
    const elements = elementsOf(way.findOps, scope, run);
    return elements.length > 0 && isAnother({ ...lead.sightings[0]!, scope, elements, name: undefined }, lead);
  };
  // Few records are on sale and few pages lack a row, so one such reading is too many.
  if (scopes.some(readsAnother)) return 1;
  return share(studied(scopes), (scope) => {
    const texts = [run(opsOf(way), scope).value].flat().filter((text) => typeof text === "string" && text !== "");
    const marked = follow(lead, scope)?.texts;
    if (marked) return Math.abs(texts.length - marked.length) > marked.length / 5;
    return share(texts, (text) => lead.model.oddness(text) >= ODD) > 0.5;
  });
}

/** The best way to where a field is now, or why none will do. */
export async function wayTo(
  field: ValueField,
  { subject, lead }: Relocation,
  suspects: readonly Element[],
  stage: Stage,
): Promise<Candidate | string> {
  const strays = memo((way: Candidate) => strayShare(way, lead, suspects, stage));
  const bonus = (way: Candidate): number => (spares(subject.start, startFrom(way, subject), suspects, stage) ? SPARING : 0);
  const [way] = ranked(await waysTo(lead, field, suspects, stage), (each) => bonus(each) - each.cost - STRAYING * strays(each));
  if (!way) return NO_SELECTOR;
  return strays(way) > MAX_STRAYS ? "a likely node was found, but its selector also reads other things" : way;
}

async function mendOf(field: ValueField, found: Relocation, suspects: readonly Element[], stage: Stage): Promise<Mend | string> {
  const way = await wayTo(field, found, suspects, stage);
  if (typeof way === "string") return way;
  const edit = restarted(found.subject.start, startFrom(way, found.subject), suspects, stage);
  return { edits: [edit], selector: way.selector, evidence: evidenceOf(found.lead) };
}

export async function mendValues(fields: readonly ValueField[], stage: Stage): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { field, suspicion, found } of await diagnose(fields, stage)) {
    const mend = typeof found === "string" ? found : await mendOf(field, found, suspicion.scopes, stage);
    findings.push(findingOf(field.path, field.field, suspicion, mend));
  }
  return findings;
}
