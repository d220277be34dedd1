import { error, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Element } from "../dom/tree.ts";
import { isAbsent, isRecord, mismatches } from "../induce/data.ts";
import { learn } from "../induce/decide/learn.ts";
import { pipelineOf } from "../induce/emit/pipeline.ts";
import { rulesIn, type InductionContext, type Rule, type Task } from "../induce/rule.ts";
import { keyOf } from "../schema/keys.ts";
import { printField } from "../schema/print.ts";
import { block, isSpecial, op, special, type Field, type Op, type Struct } from "../schema/tree.ts";
import { Additions, freelyNamed } from "./additions.ts";
import { layoutOf, rowsOf, type Layout } from "./layout.ts";
import { replaceOps } from "./rewrite.ts";
import { stepsOf, type Run } from "./run.ts";
import type { Edit } from "./source.ts";
import { fits, innerTask, memberTask, recordTask, serves } from "./tasks.ts";
import type { Workpiece } from "./workpiece.ts";

/** Learns the examples' fields within the structs of a schema, and gathers the edits. */
export class Extension {
  readonly rules: Rule[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly #edits: Edit[] = [];
  readonly #additions: Additions;
  readonly #work: Workpiece;
  readonly #lesson: InductionContext;
  readonly #relearn: ReadonlySet<string>;

  /** `relearn` holds the paths to learn again even if they give the examples already. */
  constructor(work: Workpiece, lesson: InductionContext, relearn: ReadonlySet<string> = new Set()) {
    this.#relearn = relearn;
    this.#work = work;
    this.#lesson = lesson;
    this.#additions = new Additions(work);
  }

  get edits(): Edit[] {
    return [...this.#additions.edits, ...this.#edits];
  }

  async struct(struct: Struct, given: Task): Promise<void> {
    const run = this.#work.runner(struct, [...given.examples.map(({ scope }) => scope), ...given.unlabelled]);
    const task = struct.kind === "list" ? await this.#records(struct, given, run) : given;
    const added: Field[] = [];
    for (const key of new Set(task?.examples.flatMap(({ data }) => (isRecord(data) ? Object.keys(data) : [])))) {
      const old = struct.fields.find((field) => !isSpecial(field) && keyOf(field) === key);
      const field = await this.#field(struct, old, memberTask(task!, key), run);
      if (field && old) this.#edits.push(...this.#replacing(old, field));
      else if (field) added.push(freelyNamed(field, [...struct.fields, ...added]));
    }
    if (added.length > 0) this.#edits.push(this.#work.source.addLast(struct, added.map((field) => printField(field, "")).join("\n")));
  }

  /** The old field's `shape` told of the old values, so it follows the new ones. */
  #replacing(old: Field, { ops, props }: Field): Edit[] {
    const { source } = this.#work;
    const { shape, ...kept } = old.props ?? {};
    const head = { name: old.name, props: { ...kept, ...(props?.shape !== undefined && { shape: props.shape }) } };
    return [replaceOps(source, old.ops, ops), ...(shape === undefined || shape === props?.shape ? [] : [source.replaceHead(old, head)])];
  }

  #isAsked({ path }: Task): boolean {
    return this.#relearn.has(path) || this.#relearn.has(`${path}[]`);
  }

  /** The task of one record. The list's own records serve, if they hold the examples' values. */
  async #records(struct: Struct, task: Task, run: Run): Promise<Task | undefined> {
    const split = special(struct, "@split-doc")!;
    const kept = this.#isAsked(task) ? undefined : recordTask(task, struct, run, this.#lesson);
    const rule = kept ? undefined : await this.#learn(struct, task, ({ kind }) => kind === "records");
    if (rule?.kind !== "records") return kept;
    this.#edits.push(replaceOps(this.#work.source, split.ops, pipelineOf(rule, this.#lesson)));
    return rule.item.task;
  }

  /** A rule, or nothing after saying why. `isOwn` picks the parts of it that go into the schema. */
  async #learn(struct: Struct, task: Task, isOwn: (rule: Rule) => boolean = () => true): Promise<Rule | undefined> {
    const file = this.#work.importedFrom(struct);
    if (file !== undefined) {
      const details = { ...struct.span, field: task.path, hint: "Edit that file." };
      this.diagnostics.push(error("struct-imported", `${task.path}: ${struct.name} is written in ${file}`, details));
      return undefined;
    }
    const rule = await learn(task, this.#lesson);
    const failures = rulesIn(rule).flatMap((inner) =>
      inner.kind === "failure" && (inner === rule || isOwn(inner)) ? inner.diagnostic : [],
    );
    this.diagnostics.push(...failures);
    if (failures.length > 0) return undefined;
    this.rules.push(...rulesIn(rule).filter(isOwn));
    return rule;
  }

  /** A field to add, or to put in place of the old one; nothing if there is no need or no way. */
  async #field(struct: Struct, old: Field | undefined, task: Task, run: Run): Promise<Field | undefined> {
    const nested = old && this.#work.nested(old);
    if (nested && fits(nested, task)) {
      const steps = stepsOf(old).slice(0, -1);
      const inner = steps.length === 0 ? task : innerTask(task, steps, run, this.#lesson);
      if (inner) {
        await this.struct(nested, inner);
        return undefined;
      }
    }
    if (old && struct.kind !== "table" && !this.#isAsked(task) && serves(old, task, run)) return undefined;
    const rule = await this.#learn(struct, task);
    if (!rule) return undefined;
    return struct.kind === "table" ? this.#row(rule, struct, run) : this.#additions.field(task.name!, rule, struct, this.#lesson);
  }

  /** In a table, a field takes the row that holds its value, and keeps only what the learnt pipeline does to the text. */
  #row(rule: Rule, struct: Struct, run: Run): Field | undefined {
    const { task } = rule;
    if (rule.kind === "value") {
      const way = rule.alternatives[0]!;
      const labels = rowLabels(task, layoutOf(struct.fields), afterText(way.readOps), run, this.#lesson);
      if (labels) {
        const field = this.#additions.field(task.name!, { ...rule, alternatives: [way] }, struct, this.#lesson);
        return { ...field, ops: [block("match", op("eq", ...labels)), ...afterText(field.ops.slice(way.findOps.length))] };
      }
    }
    const hint = "A table struct can only read its rows. Put the table in a field of a plain struct, and add this one there.";
    const message = `${task.path}: the value is not in a row of the table ${struct.name}`;
    this.diagnostics.push(error("into-misfit", message, { ...struct.span, field: task.path, hint }));
    return undefined;
  }
}

/** What operations do once they have an element's text. */
function afterText(ops: readonly Op[]): readonly Op[] {
  return ops.slice(ops.findIndex(({ name }) => name === "normalize-space") + 1);
}

/** The labels of the rows that give a task's values, unless one of those is in no row. */
function rowLabels(task: Task, layout: Layout, refinement: readonly Op[], run: Run, lesson: InductionContext): Set<string> | undefined {
  const labels = new Set<string>();
  for (const { scope, data } of task.examples.filter((example) => !isAbsent(example.data))) {
    const gives = (row: Element): unknown => run([...layout["@value"], ...refinement], scope, row).value;
    const rows = rowsOf(layout, scope, run).filter(({ row }) => mismatches(data, gives(row)).length === 0);
    const best = rows.find(({ label }) => lesson.vocabulary(task.name).coverage([label])) ?? rows[0];
    if (!best) return undefined;
    labels.add(best.label);
  }
  return labels;
}
