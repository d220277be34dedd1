import { overlaps } from "../../dom/tree.ts";
import { learn } from "../../induce/decide/learn.ts";
import { asTable } from "../../induce/emit/table.ts";
import { printOps } from "../../schema/print.ts";
import { op, special, type Field, type Op, type Struct } from "../../schema/tree.ts";
import type { StructContext } from "../context.ts";
import { diagnose } from "../diagnose/diagnose.ts";
import { oldField } from "../diagnose/old-field.ts";
import { printTexts, replaceOps, replaceStart } from "../edit/operations.ts";
import { stepsOf } from "../edit/runner.ts";
import type { Edit } from "../edit/source.ts";
import { layoutOf, PARTS, rowsOf, rowSteps, takesLabel, withRows, type TableLayout } from "../edit/table-layout.ts";
import { isRefusal, type Finding, type Mend } from "../finding.ts";
import { evidenceOf, type Match } from "../match/match.ts";
import { editStart } from "./start.ts";
import { markedRecord, startFor } from "./value.ts";

/** The mends of a table's fields. Each holds the edits that they share, too. */
type Mends = ReadonlyMap<Field, Mend>;

/** Makes a field's `match` take these labels too. */
function addLabels({ ops: [match] }: Field, labels: readonly string[], { editor, run, newScopes: [scope] }: StructContext): Edit[] {
  const [first, last] = [match?.children?.[0], match?.children?.at(-1)];
  const missed = labels.filter((label) => match && scope && !takesLabel(match, label, scope, run));
  if (!first || !last || missed.length === 0 || editor.importedFrom(first)) return [];
  const { source } = editor;
  if (first === last && first.name === "eq") return [source.addEntries(first, printTexts(missed))];
  return [source.wrap(first, last, `or { ${printOps([op("eq", ...missed)])}; and { `, " } }", 0)];
}

/** Mends the fields that stand in rows of a layout, by their labels there. */
function byLabels(layout: TableLayout, shared: readonly Edit[], found: readonly Match[], context: StructContext): Mends {
  const mends = new Map<Field, Mend>();
  for (const match of found) {
    // Where rows nest, the value's own is the last that holds it.
    const rows = match.values.flatMap(
      ({ scope, element }) =>
        rowsOf(layout, scope, context.run).findLast(({ cells }) => cells.some((cell) => overlaps(cell, element))) ?? [],
    );
    const labels = [...new Set(rows.map(({ label }) => label))];
    const edits = [...shared, ...addLabels(match.field.field, labels, context)];
    if (labels.length > 0) mends.set(match.field.field, { edits, selector: `the row ${printTexts(labels)}`, evidence: evidenceOf(match) });
  }
  return mends;
}

/** Mends a table whose rows have other markup. What a person added to `@match` and `@value` after reading the text stays. */
async function byNewLayout(old: TableLayout, found: readonly Match[], context: StructContext): Promise<Mends | undefined> {
  const { path, induction, editor, newScopes } = context;
  const examples = newScopes
    .map((scope) => ({ scope, data: markedRecord(found, scope) }))
    .filter(({ data }) => Object.keys(data).length > 0);
  const rule = await learn({ path, name: undefined, examples, unlabelled: [] }, induction);
  const table = rule.kind === "object" ? asTable(rule, induction) : undefined;
  if (!table) return undefined;
  const learnt = layoutOf(table.specials);
  const inNewBox = byLabels(
    { ...old, "@table": learnt["@table"] },
    editStart(old["@table"], learnt["@table"], newScopes, context),
    found,
    context,
  );
  if (inNewBox.size === found.length) return inNewBox;

  const startOf = (ops: readonly Op[]): readonly Op[] =>
    ops.slice(0, ops.findIndex(({ name }) => /^(?:text|attr|raw)$/.test(name)) + 1 || ops.length);
  const layout = { ...old };
  const edits: Edit[] = [];
  for (const part of PARTS) {
    const [before, start] = [startOf(old[part]), startOf(learnt[part])];
    layout[part] = [...start, ...old[part].slice(before.length)];
    // No old part is kept as a fallback, since the others would then have to fit both designs.
    if (printOps(before) !== printOps(start)) edits.push(...replaceStart(editor.source, before, start, "dropped"));
  }
  return byLabels(layout, edits, found, context);
}

/** Labelled values that are no longer the rows of one table: the struct becomes a plain one, and each field finds its own value. */
async function asPlainStruct(struct: Struct, layout: TableLayout, found: readonly Match[], context: StructContext): Promise<Mends> {
  const { source } = context.editor;
  const edits = [...source.untable(struct), ...PARTS.flatMap((part) => special(struct, part) ?? []).map((part) => source.remove(part))];
  const mends = new Map<Field, Mend>();
  for (const match of found) {
    const { field, start: old, rest } = match.field;
    const start = await startFor(match, context.newScopes);
    if (isRefusal(start)) return new Map();
    const replaced = [...field.ops.slice(0, 1), ...old.slice(1 + layout["@value"].length)];
    edits.push(...replaceOps(source, replaced, [...start.ops, ...rest.filter((step) => layout["@value"].includes(step))]));
    // A table passes over a missing row, where a plain struct would fail.
    if (stepsOf(field).length === field.ops.length) edits.push(source.addLast(field, printOps([op("fallback", null)])));
    mends.set(field, { ...start, edits });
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
  const fields = outputs.flatMap(({ field, path }) => oldField(field, path, context, rowSteps(field, layout)) ?? []);
  const diagnoses = await diagnose(fields);
  const found = diagnoses.flatMap(({ match }) => (isRefusal(match) ? [] : match));
  let mends = byLabels(layout, [], found, context);
  const readsRows = fields.some(({ valueIn }) => context.newScopes.some(valueIn));
  if (mends.size < found.length && !readsRows && !context.editor.importedFrom(struct)) {
    const isWhole = found.length === outputs.length;
    mends = (await byNewLayout(layout, found, context)) ?? (isWhole ? await asPlainStruct(struct, layout, found, context) : mends);
  }
  return diagnoses.map(({ field: { field, path }, match, ...ailment }) => {
    const refusal = isRefusal(match) ? match : "its value is no longer in a row of the table";
    return { ...ailment, path, at: field, mend: mends.get(field) ?? refusal };
  });
}
