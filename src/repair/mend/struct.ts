import { share, spread } from "../../common/collections.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { joinPath, outputsOf, rootPath } from "../../schema/outline.ts";
import { special, type Field, type Op, type Struct } from "../../schema/tree.ts";
import { REPAIR_SHARES } from "../../weights/repair.ts";
import type { RepairContext, StructContext } from "../context.ts";
import { diagnose, emptiness, type Ailment } from "../diagnose/diagnose.ts";
import { oldField, type OldField } from "../diagnose/old-field.ts";
import { elementsGiven, stepsOf } from "../edit/runner.ts";
import { isRefusal, type Finding, type Refusal } from "../finding.ts";
import { isFlag, mendFlag } from "./flag.ts";
import { boxStart, recordsStart } from "./scopes.ts";
import { mendStart, type Start } from "./start.ts";
import { mendTable } from "./table.ts";
import { startFor } from "./value.ts";

const RECORDS_PER_PAGE = 60;
const MAX_RECORDS = 240;

/** A struct's output fields, as they are written. */
function outputsIn(struct: Struct, { path, editor: { program } }: StructContext): { field: Field; path: string }[] {
  const steps = new Map(outputsOf(program.struct(struct.name), program.structs).map(({ field, step }) => [field.name, step]));
  return struct.fields.flatMap((field) => [steps.get(field.name) ?? []].flat().map((step) => ({ field, path: joinPath(path, step) })));
}

function valueFields(struct: Struct, context: StructContext): OldField[] {
  const outputs = outputsIn(struct, context).filter(({ field }) => !context.editor.nested(field) && !isFlag(field));
  return struct.kind === "table" ? [] : outputs.flatMap(({ field, path }) => oldField(field, path, context) ?? []);
}

function enter(struct: Struct, path: string, context: Omit<StructContext, "path" | "run">): StructContext {
  return { ...context, path, run: context.editor.runner(struct, [...context.oldScopes, ...context.newScopes]) };
}

/** The scopes that some operations lead to: some from each outer one, so that one long list does not crowd out the other pages. */
function through(steps: readonly Op[], context: StructContext, stepsIn: (scope: Element) => readonly Op[] = () => steps): StructContext {
  const inner = (scopes: readonly Element[], opsIn: typeof stepsIn): readonly Element[] => {
    const some = scopes.flatMap((scope) => spread(elementsGiven(opsIn(scope), scope, context.run), RECORDS_PER_PAGE));
    return spread(some, MAX_RECORDS);
  };
  return { ...context, oldScopes: inner(context.oldScopes, () => steps), newScopes: inner(context.newScopes, stepsIn) };
}

function hollowness(fields: readonly OldField[], inner: StructContext, { newScopes }: StructContext): Ailment | undefined {
  const fillOf = (scopes: readonly Element[]): number =>
    share(
      scopes.flatMap((scope) => fields.map(({ valueIn }) => valueIn(scope))),
      Boolean,
    );
  const isHollow = fillOf(inner.newScopes) < REPAIR_SHARES.hollow * fillOf(inner.oldScopes);
  return isHollow ? { scopes: newScopes, symptom: "most fields of its records are empty", mayBeHealthy: true } : undefined;
}

/** Whether the found elements are the current ones, or lie one in each. */
function areSame(current: readonly Element[], found: readonly Element[]): boolean {
  const liesInCurrent = ({ index, end }: Element, at: number): boolean =>
    index >= (current[at]?.index ?? 0) && end <= (current[at]?.end ?? 0);
  return current.length === found.length && found.every(liesInCurrent);
}

/** Mends a field that leads to further scopes, which are a list's records or a nested struct's element, and gives those scopes. */
async function mendScopes(
  { field, path, steps }: { field: Field; path: string; steps: readonly Op[] },
  otherAilment: Ailment | undefined,
  find: (scopes: readonly Element[]) => Promise<Start | Refusal>,
  context: StructContext,
): Promise<{ findings: Finding[]; inner: StructContext }> {
  const read = (scope: Element, ops = steps): Element[] => elementsGiven(ops, scope, context.run);
  const inner = through(steps, context);
  const ailment = emptiness((scope) => read(scope).length === 0, context) ?? otherAilment;
  if (!ailment || inner.oldScopes.length === 0) return { findings: [], inner };
  const { scopes, mayBeHealthy } = ailment;
  const start = await find(scopes);
  if (isRefusal(start)) return { findings: mayBeHealthy ? [] : [{ ...ailment, path, at: field, mend: start }], inner };
  if (scopes.every((scope) => areSame(read(scope), read(scope, start.ops)))) return { findings: [], inner };
  return {
    findings: [{ ...ailment, path, at: field, mend: mendStart(steps, start, scopes, context) }],
    inner: through(steps, context, (scope) => (scopes.includes(scope) ? start.ops : steps)),
  };
}

async function mendList(struct: Struct, split: Field, context: StructContext): Promise<Finding[]> {
  const steps = stepsOf(split);
  const records = through(steps, context);
  const fields = valueFields(struct, records);
  const find = (scopes: readonly Element[]): Promise<Start | Refusal> => recordsStart(fields, scopes, context);
  const { findings, inner } = await mendScopes(
    { field: split, path: context.path, steps },
    hollowness(fields, records, context),
    find,
    context,
  );
  return [...findings, ...(await mendFields(struct, inner))];
}

/** A field that hands an element, or its own scope, to another struct. */
async function mendNested(field: Field, path: string, struct: Struct, context: StructContext): Promise<Finding[]> {
  const steps = stepsOf(field).slice(0, -1);
  const find = (scopes: readonly Element[]): Promise<Start | Refusal> => {
    const [boxes, split] = [enter(struct, path, through(steps, context)), special(struct, "@split-doc")];
    return boxStart(valueFields(struct, split ? through(stepsOf(split), boxes) : boxes), split !== undefined, scopes, context);
  };
  const { findings, inner } = await mendScopes({ field, path, steps }, undefined, find, context);
  return [...findings, ...(await mendStruct(struct, enter(struct, path, inner)))];
}

async function mendFields(struct: Struct, context: StructContext): Promise<Finding[]> {
  if (context.oldScopes.length === 0 || context.newScopes.length === 0) return [];
  const findings: Finding[] = [];
  for (const { field, match, ...ailment } of await diagnose(valueFields(struct, context))) {
    const mend = isRefusal(match) ? match : mendStart(match.field.start, await startFor(match, ailment.scopes), ailment.scopes, context);
    findings.push({ ...ailment, path: field.path, at: field.field, mend });
  }
  for (const { field, path } of outputsIn(struct, context)) {
    const nested = context.editor.nested(field);
    if (nested) findings.push(...(await mendNested(field, path, nested, context)));
    else if (isFlag(field)) findings.push(...(await mendFlag(field, path, context)));
  }
  return findings;
}

/** What is wrong with a struct's fields and with the structs inside it, and the edits that mend it. */
async function mendStruct(struct: Struct, context: StructContext): Promise<Finding[]> {
  if (context.oldScopes.length === 0 || context.newScopes.length === 0 || struct.kind === "raw") return [];
  if (struct.kind === "table") return mendTable(struct, outputsIn(struct, context), context);
  const split = special(struct, "@split-doc");
  return split ? mendList(struct, split, context) : mendFields(struct, context);
}

/** The findings for a schema's main struct, from old and new pages. */
export function mendMain(old: readonly Page[], pages: readonly Page[], context: RepairContext): Promise<Finding[]> {
  const { main, program } = context.editor;
  const scopes = { oldScopes: old.map(({ document }) => document), newScopes: pages.map(({ document }) => document) };
  return mendStruct(main, enter(main, rootPath(program.struct(main.name)), { ...context, ...scopes }));
}
