import { share, spread } from "../common/collections.ts";
import { commonAncestor, type Element } from "../dom/tree.ts";
import { joinPath, outputsOf } from "../schema/outline.ts";
import { op, special, type Field, type Struct } from "../schema/tree.ts";
import { searchSelectors } from "../search/select.ts";
import { restarted, type Finding, type Stage } from "./finding.ts";
import { isFlag, mendFlag } from "./flags.ts";
import { findRecords, wayToRecords } from "./records.ts";
import { emptiness, type Suspicion } from "./symptoms.ts";
import { mendTable } from "./table.ts";
import { mendValues, NO_SELECTOR, relocateAll, valueField, type ValueField } from "./values.ts";
import { elementsOf, stepsOf, type Workpiece } from "./workpiece.ts";

const MAX_RECORDS = 60;

/** A struct's output fields, as they are written. */
export function outputsIn(struct: Struct, path: string, { program }: Workpiece): { field: Field; path: string }[] {
  const checked = program.struct(struct.name);
  return outputsOf(checked, program.structs).map(({ field, step }) => ({
    field: struct.fields[checked.fields.indexOf(field)]!,
    path: joinPath(path, step),
  }));
}

function enter(
  struct: Struct,
  path: string,
  old: readonly Element[],
  fresh: readonly Element[],
  { work, lesson }: Pick<Stage, "work" | "lesson">,
): Stage {
  return { work, lesson, path, old, fresh, run: work.runner(struct, [...old, ...fresh]) };
}

function valuesIn(struct: Struct, stage: Stage): ValueField[] {
  const outputs = outputsIn(struct, stage.path, stage.work).filter(({ field }) => !stage.work.nested(field) && !isFlag(field));
  return outputs.map(({ field, path }) => valueField(field, path, stage));
}

/** The same number from each scope, so that one long list does not crowd out the other pages. */
function recordsOf(scopes: readonly Element[], read: (scope: Element) => readonly Element[]): Element[] {
  return [
    ...spread(
      scopes.flatMap((scope) => spread(read(scope), Math.max(8, Math.floor(MAX_RECORDS / scopes.length)))),
      4 * MAX_RECORDS,
    ),
  ];
}

function insideRecords(struct: Struct, stage: Stage): Stage {
  const steps = stepsOf(special(struct, "@split-doc")!);
  const read = (scope: Element): Element[] => elementsOf(steps, scope, stage.run);
  return { ...stage, old: recordsOf(stage.old, read), fresh: recordsOf(stage.fresh, read) };
}

/** Records in which most fields are empty may be other elements than before. */
function hollowness(fields: readonly ValueField[], inner: Stage, stage: Stage): Suspicion | undefined {
  const filled = (records: readonly Element[]): number =>
    share(
      records.flatMap((record) => fields.map(({ subjects }) => subjects[0]?.sight(record))),
      Boolean,
    );
  return filled(inner.fresh) < 0.6 * filled(inner.old)
    ? { scopes: stage.fresh, symptom: "it takes other elements for its records", kind: "moved" }
    : undefined;
}

async function mendList(struct: Struct, stage: Stage): Promise<Finding[]> {
  const split = special(struct, "@split-doc")!;
  const read = (scope: Element): Element[] => elementsOf(stepsOf(split), scope, stage.run);
  const inner = insideRecords(struct, stage);
  if (inner.old.length === 0) return [];
  const fields = valuesIn(struct, inner);
  const suspicion = emptiness((scope) => read(scope).length === 0, stage) ?? hollowness(fields, inner, stage);
  if (!suspicion) return mendFields(struct, inner);

  const { scopes, symptom, kind } = suspicion;
  const finding = { path: stage.path, at: split, symptom, excusable: kind === "excusable" };
  const unmended = async (why: string): Promise<Finding[]> => [
    ...(kind === "moved" ? [] : [{ ...finding, mend: why }]),
    ...(await mendFields(struct, inner)),
  ];
  const lead = await findRecords(fields, scopes, inner);
  if (typeof lead === "string") return unmended(lead);
  const way = await wayToRecords(lead, scopes, stage);
  if (typeof way === "string") return unmended(way);
  const readAnew = (scope: Element): Element[] => (scopes.includes(scope) ? elementsOf(way.finding, scope, stage.run) : read(scope));
  const holds = (outer: Element, record: Element): boolean => outer.index <= record.index && record.end <= outer.end;
  const areSame = (old: Element[], found: Element[]): boolean =>
    old.length === found.length && found.every((record, at) => holds(old[at]!, record));
  if (scopes.every((scope) => areSame(read(scope), readAnew(scope)))) return mendFields(struct, inner);
  const mend = { edits: [restarted(stepsOf(split), way.finding, scopes, stage)], selector: way.selector, evidence: lead.evidence };
  return [{ ...finding, mend }, ...(await mendFields(struct, { ...inner, fresh: recordsOf(stage.fresh, readAnew) }))];
}

/** The smallest element that holds what was found of a struct's content in a scope. */
async function boxOf(struct: Struct, scope: Element, stage: Stage): Promise<Element | undefined> {
  const inner = special(struct, "@split-doc") ? insideRecords(struct, stage) : stage;
  const fields =
    struct.kind === "table" || inner.old.length === 0 ? [] : valuesIn(struct, inner).filter(({ subjects }) => subjects.length > 0);
  if (fields.length === 0) return undefined;
  if (inner !== stage) {
    const lead = await findRecords(fields, [scope], inner);
    return typeof lead === "string" ? undefined : commonAncestor(lead.roots.map(({ parent }) => parent!));
  }
  const found = await relocateAll(new Map(fields.map((field) => [field, [scope]])), new Map(), stage);
  const holders = [...found.values()].flatMap((result) =>
    typeof result === "string" ? [] : result.lead.sightings[0]!.elements[0]!.parent!,
  );
  return holders.length >= fields.length / 2 ? commonAncestor(holders) : undefined;
}

/** A field that hands an element, or its own scope, to another struct. */
async function mendNested(field: Field, path: string, struct: Struct, stage: Stage): Promise<Finding[]> {
  const steps = stepsOf(field).slice(0, -1);
  const read = (scope: Element): Element[] => elementsOf(steps, scope, stage.run);
  const inner = enter(struct, path, stage.old.flatMap(read), stage.fresh.flatMap(read), stage);
  const suspicion = inner.old.length > 0 ? emptiness((scope) => read(scope).length === 0, stage) : undefined;
  if (!suspicion) return mendStruct(struct, inner);

  const { scopes, symptom, kind } = suspicion;
  const box = scopes[0]!.parent ? undefined : await boxOf(struct, scopes[0]!, inner);
  const [best] = box?.parent
    ? await searchSelectors({ goals: [box], samples: spread(scopes.slice(1), 6).map(({ page }) => page), signal: stage.lesson.signal })
    : [];
  const finding = { path, at: field, symptom, excusable: kind === "excusable" };
  if (!best)
    return [{ ...finding, mend: box ? NO_SELECTOR : "no element on the new pages holds its fields" }, ...(await mendStruct(struct, inner))];
  const start = [op("css", best.css)];
  const fresh = stage.fresh.flatMap((scope) => (scopes.includes(scope) ? elementsOf(start, scope, stage.run) : read(scope)));
  const mend = { edits: [restarted(steps, start, scopes, stage)], selector: best.css, evidence: ["its fields were found in this element"] };
  return [{ ...finding, mend }, ...(await mendStruct(struct, enter(struct, path, inner.old, fresh, stage)))];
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

/** The findings for a schema's main struct, from old and new documents. */
export function mendMain(old: readonly Element[], fresh: readonly Element[], tools: Pick<Stage, "work" | "lesson">): Promise<Finding[]> {
  const { main, program } = tools.work;
  return mendStruct(main, enter(main, program.struct(main.name).isList ? "[]" : "", old, fresh, tools));
}
