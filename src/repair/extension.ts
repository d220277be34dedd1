import { spread } from "../common/collections.ts";
import { error, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Element } from "../dom/tree.ts";
import { isAbsent, isList, isRecord, leavesOf, memberPath, mismatches } from "../induce/data.ts";
import { learn } from "../induce/learn.ts";
import { pipelineOf } from "../induce/pipeline.ts";
import { rulesIn, type Lesson, type Rule, type Task } from "../induce/rule.ts";
import type { ExampleData } from "../induce/types.ts";
import { keyOf } from "../schema/keys.ts";
import { printField } from "../schema/print.ts";
import { block, isSpecial, op, special, type Field, type Op, type Struct } from "../schema/tree.ts";
import { locate } from "../values/spots.ts";
import { Additions, freelyNamed } from "./additions.ts";
import { layoutOf, rowsOf } from "./layout.ts";
import { replaceOps } from "./rewrite.ts";
import { elementsOf, isNothing, stepsOf, type Run } from "./run.ts";
import type { Edit } from "./source.ts";
import type { Workpiece } from "./workpiece.ts";

export const MAX_OTHERS = 24;

/** The task for one key of the records that a task shows. */
function memberTask({ path, shown, others }: Task, key: string): Task {
  const own = shown.flatMap(({ scope, data }) => (isRecord(data) && Object.hasOwn(data, key) ? { scope, data: data[key]! } : []));
  return {
    path: memberPath(path, key),
    name: key,
    shown: own,
    others: [...shown.map(({ scope }) => scope).filter((scope) => !own.some((example) => example.scope === scope)), ...others],
  };
}

/** The task in the scopes that some operations lead to, if the examples' values are there. A list's items go with its first records. */
function moved(task: Task, steps: readonly Op[], toRecords: boolean, run: Run, { site }: Lesson): Task | undefined {
  const read = (scope: Element): Element[] => elementsOf(steps, scope, run);
  const itemsOf = (data: ExampleData): readonly ExampleData[] => (toRecords ? (isList(data) ? data : []) : [data]);
  const shown = task.shown.flatMap(({ scope, data }) => itemsOf(data).map((item, at) => ({ scope: read(scope)[at]!, data: item })));
  if (!shown.every(({ scope, data }) => scope && (isAbsent(data) || leavesOf(data).some((leaf) => locate(leaf, scope, site).length > 0))))
    return undefined;
  const others = [...task.shown.flatMap(({ scope, data }) => read(scope).slice(itemsOf(data).length)), ...task.others.flatMap(read)];
  return { ...task, path: toRecords ? `${task.path}[]` : task.path, shown, others: spread(others, MAX_OTHERS) };
}

/** Learns the examples' fields within the structs of a schema, and gathers the edits. */
export class Extension {
  readonly rules: Rule[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly #edits: Edit[] = [];
  readonly #additions: Additions;
  readonly #work: Workpiece;
  readonly #lesson: Lesson;

  constructor(work: Workpiece, lesson: Lesson) {
    this.#work = work;
    this.#lesson = lesson;
    this.#additions = new Additions(work);
  }

  get edits(): Edit[] {
    return [...this.#additions.edits, ...this.#edits];
  }

  /** Whether a struct gives the form of output that the examples show. */
  fits(struct: Struct, { shown }: Task): boolean {
    const values = shown.map(({ data }) => data).filter((data) => !isAbsent(data));
    return struct.kind === "list"
      ? values.every((data) => isList(data) && data.every(isRecord))
      : /^(?:item|table)$/.test(struct.kind) && values.every(isRecord);
  }

  async struct(struct: Struct, given: Task): Promise<void> {
    const run = this.#work.runner(struct, [...given.shown.map(({ scope }) => scope), ...given.others]);
    const task = struct.kind === "list" ? await this.#records(struct, given, run) : given;
    const added: Field[] = [];
    for (const key of new Set(task?.shown.flatMap(({ data }) => (isRecord(data) ? Object.keys(data) : [])))) {
      const old = struct.fields.find((field) => !isSpecial(field) && keyOf(field) === key);
      const field = await this.#field(struct, old, memberTask(task!, key), run);
      if (field && old) this.#edits.push(replaceOps(this.#work.source, old.ops, field.ops));
      else if (field) added.push(freelyNamed(field, [...struct.fields, ...added]));
    }
    if (added.length > 0) this.#edits.push(this.#work.source.addLast(struct, added.map((field) => printField(field, "")).join("\n")));
  }

  /** The task of one record. The list's own records serve, if they hold the examples' values. */
  async #records(struct: Struct, task: Task, run: Run): Promise<Task | undefined> {
    const split = special(struct, "@split-doc")!;
    const kept = moved(task, stepsOf(split), true, run, this.#lesson);
    const rule = kept ? undefined : await this.#learn(struct, task, ({ kind }) => kind === "records");
    if (rule?.kind !== "records") return kept;
    this.#edits.push(replaceOps(this.#work.source, split.ops, pipelineOf(rule, this.#lesson)));
    return rule.item.task;
  }

  /** A rule, or nothing after saying why. `isOwn` picks the parts of it that go into the schema. */
  async #learn(struct: Struct, task: Task, isOwn: (rule: Rule) => boolean = () => true): Promise<Rule | undefined> {
    const file = this.#work.importedFrom(struct);
    if (file !== undefined) {
      this.diagnostics.push(
        error("struct-imported", `${task.path}: ${struct.name} is written in ${file}`, {
          ...struct.span,
          field: task.path,
          hint: "Edit that file.",
        }),
      );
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
    const inner = nested && this.fits(nested, task) ? moved(task, stepsOf(old).slice(0, -1), false, run, this.#lesson) : undefined;
    // A list that has lost its records is still the place for new ones.
    const scoped = inner ?? (nested && stepsOf(old).length === 1 && this.fits(nested, task) ? task : undefined);
    if (scoped) await this.struct(nested!, scoped);
    if (scoped || (old && !nested && struct.kind !== "table" && serves(old, task, run))) return undefined;
    const rule = await this.#learn(struct, task);
    const field = rule && this.#additions.field(task.name!, rule, struct, this.#lesson);
    return field && struct.kind === "table" ? this.#asRow(field, struct, task, run) : field;
  }

  /** In a table, a field takes the row that holds its value, and keeps only what the learnt pipeline does to the text. */
  #asRow(field: Field, struct: Struct, task: Task, run: Run): Field | undefined {
    const layout = layoutOf(struct.fields);
    const rule = this.rules.at(-1)!;
    const textRead = (ops: readonly Op[]): number => ops.findIndex(({ name }) => name === "normalize-space") + 1;
    const reading = rule.kind === "value" ? rule.chain[0]!.reading : [];
    const gives = (scope: Element, row: Element): unknown =>
      run([...layout["@value"], ...reading.slice(textRead(reading))], scope, row).value;
    const labels = task.shown
      .filter(({ data }) => !isAbsent(data))
      .map(({ scope, data }) => {
        const rows = rowsOf(layout, scope, run).filter(({ row }) => mismatches(data, gives(scope, row)).length === 0);
        return (rows.find(({ label }) => this.#lesson.vocabulary(task.name).coverage([label])) ?? rows[0])?.label;
      });
    if (rule.kind === "value" && labels.every((label) => label !== undefined)) {
      return { ...field, ops: [block("match", op("eq", ...new Set(labels))), ...reading.slice(textRead(reading)), op("fallback", null)] };
    }
    const hint = "A table struct can only read its rows. Put the table in a field of a plain struct, and add this one there.";
    this.diagnostics.push(
      error("into-misfit", `${task.path}: the value is not in a row of the table ${struct.name}`, {
        ...struct.span,
        field: task.path,
        hint,
      }),
    );
    return undefined;
  }
}

/** Whether a field already gives the examples, and a value on each sample page. */
function serves({ ops }: Field, { shown, others }: Task, run: Run): boolean {
  const fits = shown.every(({ scope, data }) => mismatches(data, run(ops, scope).value).length === 0);
  return fits && others.every((scope) => scope.parent !== undefined || !isNothing(run(ops, scope).value));
}
