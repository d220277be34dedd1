import { error, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { Element } from "../../dom/tree.ts";
import { isAbsent, isExampleRecord, mismatches } from "../../induce/data.ts";
import { fieldTask } from "../../induce/decide/fields.ts";
import { learnInJsonRecords } from "../../induce/decide/json-records.ts";
import { learn } from "../../induce/decide/learn.ts";
import { pipelineOf } from "../../induce/emit/pipeline.ts";
import { rulesIn, type FieldRule, type Rule } from "../../induce/rule.ts";
import type { InductionContext, Task } from "../../induce/task.ts";
import { isTidyText } from "../../locate/readers/sources.ts";
import { printField } from "../../schema/print.ts";
import { block, op, special, type Field, type Op, type Struct } from "../../schema/tree.ts";
import type { SchemaEditor } from "../edit/editor.ts";
import { replaceOps } from "../edit/operations.ts";
import { stepsOf, type Run } from "../edit/runner.ts";
import type { Edit } from "../edit/source.ts";
import { layoutOf, rowsOf, type TableLayout } from "../edit/table-layout.ts";
import { Additions, freelyNamed } from "./additions.ts";
import { fieldFor, fits, innerTask, jointTask, recordTask, serves, servesRecords } from "./tasks.ts";

/** Learns the examples' fields within the structs of a schema, and gathers the edits. */
export class Extension {
  readonly rules: FieldRule[] = [];
  /** The paths of the fields that the examples give values for. */
  readonly shown: string[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly edits: Edit[] = [];
  readonly #additions: Additions;
  readonly #editor: SchemaEditor;
  readonly #induction: InductionContext;
  readonly #relearn: ReadonlySet<string>;

  /** `relearn` holds the paths to learn again even if they give the examples already. */
  constructor(editor: SchemaEditor, induction: InductionContext, relearn: ReadonlySet<string> = new Set()) {
    this.#editor = editor;
    this.#induction = induction;
    this.#relearn = relearn;
    this.#additions = new Additions(editor, this.edits);
  }

  async extend(struct: Struct, given: Task): Promise<void> {
    const run = this.#editor.runner(struct, [...given.examples.map(({ scope }) => scope), ...given.unlabelled]);
    const split = struct.kind === "list" ? special(struct, "@split-doc") : undefined;
    if (split && (await this.#extendJson(struct, split, given, run))) return;
    const task = split ? await this.#records(struct, split, given, run) : given;
    if (!task) return;
    const keys: string[] = [];
    for (const key of new Set(task.examples.flatMap(({ data }) => (isExampleRecord(data) ? Object.keys(data) : [])))) {
      if (await this.#needsLearning(struct, fieldFor(key, struct), fieldTask(task, key), run)) keys.push(key);
    }
    if (keys.length === 0 || !this.#isEditable(struct, task)) return;
    // The fields are learnt together, as in a new schema, so that two with one value get an element each.
    const joint = await learn(jointTask(task, keys, struct, run), this.#induction);
    this.#write(struct, keys, joint, run);
  }

  /** Extends a list whose records are JSON. False, if they are not, or if the examples show other records. */
  async #extendJson(struct: Struct, split: Field, task: Task, run: Run): Promise<boolean> {
    const isJson =
      !this.#isAsked(task) && task.examples.some(({ scope }) => typeof [run(stepsOf(split), scope).value].flat()[0] === "string");
    const item = isJson ? await learnInJsonRecords(stepsOf(split), task, this.#induction, learn) : undefined;
    if (item?.kind !== "object") return false;
    const keys = [...item.members].flatMap(([key, rule]) => {
      const old = fieldFor(key, struct);
      if (old) this.shown.push(rule.task.path);
      return old && !this.#isAsked(rule.task) && servesRecords(old, key, split, task, run) ? [] : key;
    });
    if (keys.length > 0 && this.#isEditable(struct, task)) this.#write(struct, keys, item, run);
    return true;
  }

  /** Puts what was learnt for some keys into a struct. */
  #write(struct: Struct, keys: readonly string[], joint: Rule, run: Run): void {
    const added: Field[] = [];
    for (const key of keys) {
      const rule = (joint.kind === "object" && joint.members.get(key)) || joint;
      if (!this.#accept(rulesIn(rule))) continue;
      const field = struct.kind === "table" ? this.#row(key, rule, struct, run) : this.#additions.field(key, rule, struct, this.#induction);
      const old = fieldFor(key, struct);
      if (field && old) this.#replace(old, field);
      else if (field) added.push(freelyNamed(field, [...struct.fields, ...added]));
    }
    if (added.length > 0) this.edits.push(this.#editor.source.addLast(struct, added.map((field) => printField(field, "")).join("\n")));
  }

  /** The old field's `shape` told of the old values, so it follows the new ones. */
  #replace(old: Field, { ops, props }: Field): void {
    const { source } = this.#editor;
    const { shape, ...kept } = old.props ?? {};
    const head = { name: old.name, props: { ...kept, ...(props?.shape !== undefined && { shape: props.shape }) } };
    this.edits.push(...replaceOps(source, old.ops, ops));
    if (shape !== undefined && shape !== props?.shape) this.edits.push(source.replaceHead(old, head));
  }

  #isAsked({ path }: Task): boolean {
    return this.#relearn.has(path) || this.#relearn.has(`${path}[]`);
  }

  #isEditable(struct: Struct, { path }: Task): boolean {
    const file = this.#editor.importedFrom(struct);
    const details = { ...struct.span, field: path, hint: "Edit that file." };
    if (file !== undefined) this.diagnostics.push(error("struct-imported", `${path}: ${struct.name} is written in ${file}`, details));
    return file === undefined;
  }

  /** Keeps rules for the report, or says why they failed. */
  #accept(rules: readonly Rule[]): boolean {
    const failures = rules.flatMap((rule) => (rule.kind === "failure" ? rule.diagnostic : []));
    this.diagnostics.push(...failures);
    if (failures.length === 0) this.rules.push(...rules.filter((rule) => "candidates" in rule));
    return failures.length === 0;
  }

  /** The task of one record. The list's own records serve, if they hold the examples' values. */
  async #records(struct: Struct, split: Field, task: Task, run: Run): Promise<Task | undefined> {
    const kept = this.#isAsked(task) ? undefined : recordTask(task, struct, split, run, this.#induction);
    if (kept || !this.#isEditable(struct, task)) return kept;
    const rule = await learn(task, this.#induction);
    if (!this.#accept([rule]) || rule.kind !== "records") return undefined;
    this.edits.push(...replaceOps(this.#editor.source, split.ops, pipelineOf(rule, this.#induction)));
    return rule.item.task;
  }

  /** A field that leads to another struct is extended there, and one that gives the examples stays as it is. */
  async #needsLearning(struct: Struct, old: Field | undefined, task: Task, run: Run): Promise<boolean> {
    if (!old) return true;
    const nested = this.#editor.nested(old);
    if (nested && fits(nested, task)) {
      const steps = stepsOf(old).slice(0, -1);
      const inner = steps.length === 0 ? task : innerTask(task, steps, run, this.#induction);
      if (inner) {
        await this.extend(nested, inner);
        return false;
      }
    }
    this.shown.push(task.path, `${task.path}[]`);
    return struct.kind === "table" || this.#isAsked(task) || !serves(old, task, run);
  }

  /** In a table, a field takes the row that holds its value, and keeps only what the learnt pipeline does to the text. */
  #row(key: string, rule: Rule, struct: Struct, run: Run): Field | undefined {
    const { task } = rule;
    const [best] = rule.kind === "value" ? rule.alternatives : [];
    const labels = best && rowLabels(task, layoutOf(struct.fields), afterText(best.readOps), run, this.#induction);
    if (rule.kind === "value" && best && labels) {
      const field = this.#additions.field(key, { ...rule, alternatives: [best] }, struct, this.#induction);
      return field && { ...field, ops: [block("match", op("eq", ...labels)), ...afterText(field.ops.slice(best.findOps.length))] };
    }
    const hint = "A table struct can only read its rows. Put the table in a field of a plain struct, and add this one there.";
    const message = `${task.path}: the value is not in a row of the table ${struct.name}`;
    this.diagnostics.push(error("into-misfit", message, { ...struct.span, field: task.path, hint }));
    return undefined;
  }
}

/** What operations do once they have an element's text. */
function afterText(ops: readonly Op[]): readonly Op[] {
  return ops.slice(ops.findIndex((step) => step.name === "normalize-space" || isTidyText(step)) + 1);
}

/** The labels of the rows that give a task's values, unless one of those is in no row. */
function rowLabels(task: Task, layout: TableLayout, reader: readonly Op[], run: Run, induction: InductionContext): Set<string> | undefined {
  const labels = new Set<string>();
  for (const { scope, data } of task.examples.filter((example) => !isAbsent(example.data))) {
    const gives = (row: Element): unknown => run([...layout["@value"], ...reader], scope, row).value;
    const rows = rowsOf(layout, scope, run).filter(({ row }) => mismatches(data, gives(row)).length === 0);
    const best = rows.find(({ label }) => induction.vocabulary(task.name).coverage([label])) ?? rows[0];
    if (!best) return undefined;
    labels.add(best.label);
  }
  return labels;
}
