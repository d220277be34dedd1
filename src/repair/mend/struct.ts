import { ranked, share, spread } from "../../common/collections.ts";
import { commonAncestor, type Element, type Page } from "../../dom/tree.ts";
import { joinPath, outputsOf, rootPath } from "../../schema/outline.ts";
import { op, special, type Field, type Struct } from "../../schema/tree.ts";
import { searchSelectors } from "../../search/select.ts";
import type { RepairContext, StructContext } from "../context.ts";
import { oldField, type OldField } from "../diagnose/old-field.ts";
import { emptiness, findingOf, type Symptom } from "../diagnose/symptoms.ts";
import { elementsGiven, stepsOf } from "../edit/runner.ts";
import { isRefusal, NO_SELECTOR, type Finding, type Refusal } from "../finding.ts";
import { fieldsFoundIn, studied } from "../match/match.ts";
import { matchRecords } from "../match/records.ts";
import { isFlag, mendFlag } from "./flag.ts";
import { recordsExtractor } from "./records.ts";
import { editStart } from "./start.ts";
import { mendTable } from "./table.ts";
import { mendValues } from "./value.ts";

const RECORDS_PER_PAGE = 60;
const MAX_RECORDS = 240;
/** Records that keep less than this share of their values may be other elements than before. */
const HOLLOW = 0.6;

/** A struct's output fields, as they are written. */
function outputsIn(struct: Struct, { path, editor: { program } }: StructContext): { field: Field; path: string }[] {
  const checked = program.struct(struct.name);
  const steps = new Map(outputsOf(checked, program.structs).map(({ field, step }) => [field.name, step]));
  return struct.fields.flatMap((field) => [steps.get(field.name) ?? []].flat().map((step) => ({ field, path: joinPath(path, step) })));
}

function enter(
  struct: Struct,
  path: string,
  oldScopes: readonly Element[],
  newScopes: readonly Element[],
  context: RepairContext,
): StructContext {
  return { ...context, path, oldScopes, newScopes, run: context.editor.runner(struct, [...oldScopes, ...newScopes]) };
}

function valueFields(struct: Struct, context: StructContext): OldField[] {
  const outputs = outputsIn(struct, context).filter(({ field }) => !context.editor.nested(field) && !isFlag(field));
  return outputs.flatMap(({ field, path }) => oldField(field, path, context));
}

/** Some from each scope, so that one long list does not crowd out the other pages. */
function recordsOf(scopes: readonly Element[], read: (scope: Element) => readonly Element[]): readonly Element[] {
  return spread(
    scopes.flatMap((scope) => spread(read(scope), RECORDS_PER_PAGE)),
    MAX_RECORDS,
  );
}

function insideRecords(split: Field, context: StructContext): StructContext {
  const read = (scope: Element): Element[] => elementsGiven(stepsOf(split), scope, context.run);
  return { ...context, oldScopes: recordsOf(context.oldScopes, read), newScopes: recordsOf(context.newScopes, read) };
}

function hollowness(fields: readonly OldField[], inner: StructContext, { newScopes }: StructContext): Symptom | undefined {
  const fillOf = (records: readonly Element[]): number =>
    share(
      records.flatMap((record) => fields.map(({ cuts }) => cuts[0].valueIn(record))),
      Boolean,
    );
  if (fillOf(inner.newScopes) >= HOLLOW * fillOf(inner.oldScopes)) return undefined;
  return { scopes: newScopes, description: "most fields of its records are empty", otherwise: "healthy" };
}

/** Whether the found records are the current ones, or lie one in each. */
function areSame(current: readonly Element[], found: readonly Element[]): boolean {
  const liesInCurrent = ({ index, end }: Element, at: number): boolean => {
    const record = current[at];
    return record !== undefined && record.index <= index && end <= record.end;
  };
  return current.length === found.length && found.every(liesInCurrent);
}

async function mendList(struct: Struct, split: Field, context: StructContext): Promise<Finding[]> {
  const read = (scope: Element, ops = stepsOf(split)): Element[] => elementsGiven(ops, scope, context.run);
  const inner = insideRecords(split, context);
  if (inner.oldScopes.length === 0) return [];
  const fields = valueFields(struct, inner);
  const symptom = emptiness((scope) => read(scope).length === 0, context) ?? hollowness(fields, inner, context);
  if (!symptom) return mendFields(struct, inner);

  const refuse = async (refusal: Refusal): Promise<Finding[]> => [
    ...(symptom.otherwise === "healthy" ? [] : [findingOf(context.path, split, symptom, refusal)]),
    ...(await mendFields(struct, inner)),
  ];
  // Records are looked for on one page, and the largest shows most of their kinds.
  const scopes = ranked(symptom.scopes, ({ page }) => page.elements.length);
  const match = await matchRecords(fields, scopes, inner);
  if (isRefusal(match)) return refuse(match);
  const extractor = await recordsExtractor(match, scopes, inner);
  if (isRefusal(extractor)) return refuse(extractor);
  const readAnew = (scope: Element): Element[] => read(scope, scopes.includes(scope) ? extractor.findOps : stepsOf(split));
  if (scopes.every((scope) => areSame(read(scope), readAnew(scope)))) return mendFields(struct, inner);
  const edits = [editStart(stepsOf(split), extractor.findOps, scopes, context)];
  return [
    findingOf(context.path, split, symptom, { edits, selector: extractor.selector, evidence: match.evidence }),
    ...(await mendFields(struct, { ...inner, newScopes: recordsOf(context.newScopes, readAnew) })),
  ];
}

/** The elements that hold what was found of a struct's content in a scope: its records, or its fields. */
async function contentOf(struct: Struct, scope: Element, context: StructContext): Promise<readonly Element[]> {
  const split = special(struct, "@split-doc");
  const inner = split ? insideRecords(split, context) : context;
  const fields = struct.kind === "table" ? [] : valueFields(struct, inner);
  if (split) {
    const match = await matchRecords(fields, [scope], inner);
    return isRefusal(match) ? [] : match.records;
  }
  const found = [...(await fieldsFoundIn([scope], fields, context)).values()];
  return found.length < fields.length / 2 ? [] : found.flatMap(({ values }) => values.map(({ element }) => element));
}

/** A field that hands an element, or its own scope, to another struct. */
async function mendNested(field: Field, path: string, struct: Struct, context: StructContext): Promise<Finding[]> {
  const steps = stepsOf(field).slice(0, -1);
  const read = (scope: Element, ops = steps): Element[] => elementsGiven(ops, scope, context.run);
  const inner = enter(
    struct,
    path,
    context.oldScopes.flatMap((scope) => read(scope)),
    context.newScopes.flatMap((scope) => read(scope)),
    context,
  );
  const symptom = inner.oldScopes.length > 0 ? emptiness((scope) => read(scope).length === 0, context) : undefined;
  if (!symptom) return mendStruct(struct, inner);

  const [first, ...others] = studied(symptom.scopes);
  const content = first && !first.parent ? await contentOf(struct, first, inner) : [];
  const box = content.length > 0 ? commonAncestor(content.map((element) => element.parent ?? element)) : undefined;
  const samples = others.map(({ page }) => page);
  const [best] = box?.parent ? await searchSelectors({ goals: [box], samples, signal: context.induction.signal }) : [];
  if (!best) {
    const refusal = box ? NO_SELECTOR : "no element on the new pages holds its fields";
    return [findingOf(path, field, symptom, refusal), ...(await mendStruct(struct, inner))];
  }
  const start = [op("css", best.css)];
  const boxes = context.newScopes.flatMap((scope) => read(scope, symptom.scopes.includes(scope) ? start : steps));
  const mend = {
    edits: [editStart(steps, start, symptom.scopes, context)],
    selector: best.css,
    evidence: ["its fields were found in this element"],
  };
  return [findingOf(path, field, symptom, mend), ...(await mendStruct(struct, enter(struct, path, inner.oldScopes, boxes, context)))];
}

async function mendFields(struct: Struct, context: StructContext): Promise<Finding[]> {
  if (context.newScopes.length === 0) return [];
  const findings = await mendValues(valueFields(struct, context), context);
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
  const documentsOf = (some: readonly Page[]): Element[] => some.map(({ document }) => document);
  return mendStruct(main, enter(main, rootPath(program.struct(main.name)), documentsOf(old), documentsOf(pages), context));
}
