import { ranked, share, spread } from "../common/collections.ts";
import { commonAncestor, type Element, type Page } from "../dom/tree.ts";
import type { Candidate } from "../induce/rule.ts";
import { joinPath, outputsOf, rootPath } from "../schema/outline.ts";
import { op, special, type Field, type Op, type Struct } from "../schema/tree.ts";
import { searchSelectors } from "../search/select.ts";
import { NO_SELECTOR, type Finding, type Job, type Stage } from "./finding.ts";
import { isFlag, mendFlag } from "./flags.ts";
import { restarted } from "./keeping.ts";
import { outsiderTest } from "./outsiders.ts";
import { findRecords, wayToRecords } from "./records.ts";
import { leadsIn, valueField, type ValueField } from "./relocate.ts";
import { elementsOf, stepsOf } from "./run.ts";
import { emptiness, findingOf, type Suspicion } from "./symptoms.ts";
import { mendTable } from "./table.ts";
import { mendValues } from "./values.ts";
import type { Workpiece } from "./workpiece.ts";

const MAX_RECORDS = 60;

/** A struct's output fields, as they are written. */
function outputsIn(struct: Struct, path: string, { program }: Workpiece): { field: Field; path: string }[] {
  const checked = program.struct(struct.name);
  return outputsOf(checked, program.structs).map(({ field, step }) => ({
    field: struct.fields[checked.fields.indexOf(field)]!,
    path: joinPath(path, step),
  }));
}

function enter(struct: Struct, path: string, old: readonly Element[], fresh: readonly Element[], { work, lesson }: Job): Stage {
  return { work, lesson, path, old, fresh, run: work.runner(struct, [...old, ...fresh]) };
}

function valuesIn(struct: Struct, stage: Stage): ValueField[] {
  const outputs = outputsIn(struct, stage.path, stage.work).filter(({ field }) => !stage.work.nested(field) && !isFlag(field));
  return outputs.map(({ field, path }) => valueField(field, path, stage));
}

/** The same number from each scope, so that one long list does not crowd out the other pages. */
function recordsOf(scopes: readonly Element[], read: (scope: Element) => readonly Element[]): readonly Element[] {
  const each = Math.max(8, Math.floor(MAX_RECORDS / scopes.length));
  const records = scopes.flatMap((scope) => spread(read(scope), each));
  return spread(records, 4 * MAX_RECORDS);
}

function insideRecords(struct: Struct, stage: Stage): Stage {
  const steps = stepsOf(special(struct, "@split-doc")!);
  const read = (scope: Element): Element[] => elementsOf(steps, scope, stage.run);
  return { ...stage, old: recordsOf(stage.old, read), fresh: recordsOf(stage.fresh, read) };
}

/** Records in which most fields are empty may be other elements than before. */
function hollowness(fields: readonly ValueField[], inner: Stage, stage: Stage): Suspicion | undefined {
  const filled = (records: readonly Element[]): number => {
    const cells = records.flatMap((record) => fields.map(({ subjects }) => subjects[0]?.sight(record)));
    return share(cells, Boolean);
  };
  if (filled(inner.fresh) >= 0.6 * filled(inner.old)) return undefined;
  return { scopes: stage.fresh, symptom: "it takes other elements for its records", kind: "moved" };
}

/** A way to a list's records in some scopes, with its evidence; or why there is none. */
async function newRecords(
  steps: readonly Op[],
  fields: readonly ValueField[],
  scopes: readonly Element[],
  inner: Stage,
): Promise<{ way: Candidate; evidence: readonly string[] } | string> {
  const isOutsider = outsiderTest(steps, inner.old);
  // Records are marked on the first page, which must show what to leave out if any does.
  const ordered = ranked(scopes, (scope) => Number(isOutsider(scope)));
  const lead = await findRecords(fields, ordered, inner);
  if (typeof lead === "string") return lead;
  const current = ordered.filter(({ page }) => page === ordered[0]!.page).flatMap((scope) => elementsOf(steps, scope, inner.run));
  const roots = new Set(lead.roots);
  if (current.length > 0 && current.every((record) => roots.has(record))) return "it still finds its records on one of them";
  const way = await wayToRecords(lead, ordered, isOutsider, inner);
  return typeof way === "string" ? way : { way, evidence: lead.evidence };
}

/** Whether the found records are the old ones, or lie one in each. */
function areSame(old: readonly Element[], found: readonly Element[]): boolean {
  return old.length === found.length && found.every(({ index, end }, at) => old[at]!.index <= index && end <= old[at]!.end);
}

async function mendList(struct: Struct, stage: Stage): Promise<Finding[]> {
  const split = special(struct, "@split-doc")!;
  const steps = stepsOf(split);
  const read = (scope: Element): Element[] => elementsOf(steps, scope, stage.run);
  const inner = insideRecords(struct, stage);
  if (inner.old.length === 0) return [];
  const fields = valuesIn(struct, inner);
  const suspicion = emptiness((scope) => read(scope).length === 0, stage) ?? hollowness(fields, inner, stage);
  if (!suspicion) return mendFields(struct, inner);

  const { scopes, kind } = suspicion;
  const found = await newRecords(steps, fields, scopes, inner);
  if (typeof found === "string") {
    const own = kind === "moved" ? [] : [findingOf(stage.path, split, suspicion, found)];
    return [...own, ...(await mendFields(struct, inner))];
  }
  const { way, evidence } = found;
  const readAnew = (scope: Element): Element[] => elementsOf(scopes.includes(scope) ? way.findOps : steps, scope, stage.run);
  if (scopes.every((scope) => areSame(read(scope), readAnew(scope)))) return mendFields(struct, inner);
  const mend = { edits: [restarted(steps, way.findOps, scopes, stage)], selector: way.selector, evidence };
  const inside = await mendFields(struct, { ...inner, fresh: recordsOf(stage.fresh, readAnew) });
  return [findingOf(stage.path, split, suspicion, mend), ...inside];
}

/** The smallest element that holds what was found of a struct's content in a scope. */
async function boxOf(struct: Struct, scope: Element, stage: Stage): Promise<Element | undefined> {
  const inner = special(struct, "@split-doc") ? insideRecords(struct, stage) : stage;
  if (struct.kind === "table" || inner.old.length === 0) return undefined;
  const fields = valuesIn(struct, inner).filter(({ subjects }) => subjects.length > 0);
  if (inner !== stage) {
    const lead = await findRecords(fields, [scope], inner);
    return typeof lead === "string" ? undefined : commonAncestor(lead.roots.map(({ parent }) => parent!));
  }
  const holders = [...(await leadsIn([scope], fields, stage)).values()].map(({ sightings }) => sightings[0]!.elements[0]!.parent!);
  return holders.length >= Math.max(1, fields.length / 2) ? commonAncestor(holders) : undefined;
}

/** A field that hands an element, or its own scope, to another struct. */
async function mendNested(field: Field, path: string, struct: Struct, stage: Stage): Promise<Finding[]> {
  const steps = stepsOf(field).slice(0, -1);
  const read = (scope: Element): Element[] => elementsOf(steps, scope, stage.run);
  const inner = enter(struct, path, stage.old.flatMap(read), stage.fresh.flatMap(read), stage);
  const suspicion = inner.old.length > 0 ? emptiness((scope) => read(scope).length === 0, stage) : undefined;
  if (!suspicion) return mendStruct(struct, inner);

  const { scopes } = suspicion;
  const box = scopes[0]!.parent ? undefined : await boxOf(struct, scopes[0]!, inner);
  const samples = spread(scopes.slice(1), 6).map(({ page }) => page);
  const [best] = box?.parent ? await searchSelectors({ goals: [box], samples, signal: stage.lesson.signal }) : [];
  if (!best) {
    const why = box ? NO_SELECTOR : "no element on the new pages holds its fields";
    return [findingOf(path, field, suspicion, why), ...(await mendStruct(struct, inner))];
  }
  const start = [op("css", best.css)];
  const fresh = stage.fresh.flatMap((scope) => elementsOf(scopes.includes(scope) ? start : steps, scope, stage.run));
  const mend = { edits: [restarted(steps, start, scopes, stage)], selector: best.css, evidence: ["its fields were found in this element"] };
  return [findingOf(path, field, suspicion, mend), ...(await mendStruct(struct, enter(struct, path, inner.old, fresh, stage)))];
}

async function mendFields(struct: Struct, stage: Stage): Promise<Finding[]> {
  if (stage.fresh.length === 0) return [];
  const findings = await mendValues(valuesIn(struct, stage), stage);
  for (const { field, path } of outputsIn(struct, stage.path, stage.work)) {
    const nested = stage.work.nested(field);
    if (nested) findings.push(...(await mendNested(field, path, nested, stage)));
    else if (isFlag(field)) findings.push(...(await mendFlag(field, path, stage)));
  }
  return findings;
}

/** What is wrong with a struct's fields and with the structs inside it, and the edits that mend it. */
async function mendStruct(struct: Struct, stage: Stage): Promise<Finding[]> {
  if (stage.old.length === 0 || stage.fresh.length === 0 || struct.kind === "raw") return [];
  if (struct.kind === "table") return mendTable(struct, outputsIn(struct, stage.path, stage.work), stage);
  return special(struct, "@split-doc") ? mendList(struct, stage) : mendFields(struct, stage);
}

/** The findings for a schema's main struct, from old and new pages. */
export function mendMain(old: readonly Page[], fresh: readonly Page[], job: Job): Promise<Finding[]> {
  const { main, program } = job.work;
  const documents = (pages: readonly Page[]): Element[] => pages.map(({ document }) => document);
  return mendStruct(main, enter(main, rootPath(program.struct(main.name)), documents(old), documents(fresh), job));
}
