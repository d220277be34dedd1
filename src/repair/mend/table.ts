import { ranked } from "../../common/collections.ts";
import { learn } from "../../induce/decide/learn.ts";
import { asTable } from "../../induce/emit/table.ts";
import { sizeOf } from "../../page/content.ts";
import { printOps } from "../../schema/print.ts";
import { op, type Field, type Op, type Struct } from "../../schema/tree.ts";
import type { StructContext } from "../context.ts";
import { diagnose, type Diagnosis } from "../diagnose/diagnose.ts";
import { oldField } from "../diagnose/old-field.ts";
import { findingOf } from "../diagnose/symptoms.ts";
import { printTexts, replaceOps, replaceStart } from "../edit/operations.ts";
import { isNothing, stepsOf, type Run } from "../edit/runner.ts";
import type { Edit } from "../edit/source.ts";
import { layoutOf, PARTS, rowsOf, rowSteps, runOnRow, takesLabel, withRows, type TableLayout } from "../edit/table-layout.ts";
import { isRefusal, type Finding, type Mend } from "../finding.ts";
import { evidenceOf, type Match } from "../match/match.ts";
import { overlaps } from "../../dom/tree.ts";
import { editStart } from "./start.ts";
import { extractorFor, markedRecord, startFrom } from "./value.ts";

type Found = Diagnosis<Match>;

/** The mends of a table's fields. Each holds the edits that they share, too. */
type Mends = ReadonlyMap<Field, Mend>;

/** The labels of the rows that hold a match. */
function labelsOf({ values }: Match, layout: TableLayout, run: Run): string[] {
  const labels = values.flatMap(({ scope, element }) => {
    const holding = rowsOf(layout, scope, run).flatMap(({ row, label }) => {
      const cell = runOnRow(layout["@value"], row, scope, run).elements.find((each) => overlaps(each, element));
      return cell ? { cell, label } : [];
    });
    // Where rows nest, the value's own is the one with the smallest cell.
    return ranked(holding, ({ cell }) => -sizeOf(cell))[0]?.label ?? [];
  });
  return [...new Set(labels)];
}

/** Makes a field's `match` take these labels too. */
function addLabels({ ops: [match] }: Field, labels: readonly string[], { editor, run, newScopes: [scope] }: StructContext): Edit[] {
  const tests = match?.children ?? [];
  const [first, last] = [tests[0], tests.at(-1)];
  const missed = labels.filter((label) => match && scope && !takesLabel(match, label, scope, run));
  if (!first || !last || missed.length === 0) return [];
  const source = editor.sourceOf(first);
  if (first === last && first.name === "eq") return [source.addEntries(first, printTexts(missed))];
  return [source.wrap(first, last, `or { ${printOps([op("eq", ...missed)])}; and { `, " } }", 0)];
}

/** Mends the fields that stand in rows of a layout, by their labels there. */
function byLabels(layout: TableLayout, shared: readonly Edit[], found: readonly Found[], context: StructContext): Mends {
  const mends = new Map<Field, Mend>();
  for (const { field, match } of found) {
    const labels = labelsOf(match, layout, context.run);
    const edits = [...shared, ...addLabels(field.field, labels, context)];
    if (labels.length > 0) mends.set(field.field, { edits, selector: `the row ${printTexts(labels)}`, evidence: evidenceOf(match) });
  }
  return mends;
}

/** Mends a table whose rows have other markup. What a person added to `@match` and `@value` after reading the text stays. */
async function byNewLayout(old: TableLayout, found: readonly Found[], context: StructContext): Promise<Mends | undefined> {
  const { path, induction, editor, newScopes } = context;
  const matches = new Map(found.map(({ field, match }) => [field, match]));
  const examples = newScopes
    .map((scope) => ({ scope, data: markedRecord(matches, scope) }))
    .filter(({ data }) => Object.keys(data).length > 0);
  const rule = await learn({ path, name: undefined, examples, unlabelled: [] }, induction);
  const table = rule.kind === "object" ? asTable(rule, induction) : undefined;
  if (!table) return undefined;
  const learnt = layoutOf(table.specials);
  const newBox = [editStart(old["@table"], learnt["@table"], newScopes, context)];
  const inNewBox = byLabels({ ...old, "@table": learnt["@table"] }, newBox, found, context);
  if (inNewBox.size === found.length) return inNewBox;

  const startOf = (ops: readonly Op[]): readonly Op[] =>
    ops.slice(0, ops.findIndex(({ name }) => /^(?:text|attr|raw)$/.test(name)) + 1 || ops.length);
  const layout = { ...old };
  const edits: Edit[] = [];
  for (const part of PARTS) {
    const [before, start] = [startOf(old[part]), startOf(learnt[part])];
    layout[part] = [...start, ...old[part].slice(before.length)];
    // No old part is kept as a fallback, since the others would then have to fit both designs.
    if (printOps(before) !== printOps(start)) edits.push(replaceStart(editor.sourceOf(before[0]), before, start, "dropped"));
  }
  return byLabels(layout, edits, found, context);
}

/** Labelled values that are no longer the rows of one table: the struct becomes a plain one, and each field finds its own value. */
async function asPlainStruct(struct: Struct, layout: TableLayout, found: readonly Found[], context: StructContext): Promise<Mends> {
  const source = context.editor.sourceOf(struct);
  const parts = struct.fields.filter(({ name }) => Object.hasOwn(layout, name));
  const edits = [...source.untable(struct), ...parts.map((part) => source.remove(part))];
  const mends = new Map<Field, Mend>();
  for (const diagnosis of found) {
    const [{ field }, { match }] = [diagnosis.field, diagnosis];
    const extractor = await extractorFor(diagnosis, context);
    if (isRefusal(extractor)) return new Map();
    const replaced = [...field.ops.slice(0, 1), ...match.cut.start.slice(1 + layout["@value"].length)];
    const inherited = match.cut.rest.filter((step) => layout["@value"].includes(step));
    edits.push(replaceOps(source, replaced, [...startFrom(extractor, match.cut), ...inherited]));
    // A table passes over a missing row, where a plain struct would fail.
    if (stepsOf(field).length === field.ops.length) edits.push(source.addLast(field, printOps([op("fallback", null)])));
    mends.set(field, { edits, selector: extractor.selector, evidence: evidenceOf(match) });
  }
  return mends;
}

/** By new labels, else by a new layout of rows, else by making the struct a plain one. */
export async function mendTable(
  struct: Struct,
  outputs: readonly { field: Field; path: string }[],
  given: StructContext,
): Promise<Finding[]> {
  const layout = layoutOf(struct.fields);
  const context = { ...given, run: withRows(layout, given.run) };
  const fields = outputs.flatMap(({ field, path }) => oldField(field, path, context, rowSteps(field, layout)));
  const diagnoses = await diagnose(fields, context);
  const found = diagnoses.filter((each): each is Found => !isRefusal(each.match));
  const readsRows = outputs.some(({ field }) =>
    context.newScopes.some((scope) => !isNothing(context.run(rowSteps(field, layout), scope).value)),
  );
  let mends = byLabels(layout, [], found, context);
  if (!readsRows && mends.size < found.length) {
    const isWhole = found.length === outputs.length;
    mends = (await byNewLayout(layout, found, context)) ?? (isWhole ? await asPlainStruct(struct, layout, found, context) : mends);
  }
  return diagnoses.map(({ field: { field, path }, symptom, match }) => {
    const refusal = isRefusal(match) ? match : "its value is no longer in a row of the table";
    return findingOf(path, field, symptom, mends.get(field) ?? refusal);
  });
}
