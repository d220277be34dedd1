import { contains, type Element } from "../dom/tree.ts";
import { learn } from "../induce/learn.ts";
import { asTable } from "../induce/table.ts";
import { isElement, isList } from "../schema/operations/rule.ts";
import { printOps } from "../schema/print.ts";
import { block, op, special, type Field, type Op, type Struct } from "../schema/tree.ts";
import type { Finding, Mend, Stage } from "./finding.ts";
import { evidenceOf } from "./relocate.ts";
import { printTexts, replaceOps, restart } from "./rewrite.ts";
import type { Edit } from "./source.ts";
import { isNothing } from "./subject.ts";
import {
  diagnose,
  findingOf,
  markedRecord,
  startFrom,
  valueField,
  waysTo,
  type Diagnosis,
  type Relocation,
  type ValueField,
} from "./values.ts";
import { stepsOf, type Run } from "./workpiece.ts";

const PARTS = ["@table", "@rows", "@match", "@value"] as const;

/** The pipelines that read a table's rows. */
type Layout = Readonly<Record<(typeof PARTS)[number], readonly Op[]>>;

export function layoutOf(fields: readonly Field[]): Layout {
  return Object.fromEntries(PARTS.map((part) => [part, stepsOf(fields.find(({ name }) => name === part)!)])) as Layout;
}

export function rowsOf(layout: Layout, scope: Element, run: Run): { row: Element; label: string }[] {
  const { value } = run([...layout["@table"], ...layout["@rows"]], scope);
  return (isList(value) ? (value as Element[]).filter(isElement) : []).flatMap((row) => {
    const label = run(layout["@match"], scope, row).value;
    return typeof label === "string" ? { row, label } : [];
  });
}

/** Stands for a table's search for a field's row, so that the field can be studied as a pipeline of its own. */
const ROW = "row of";

function withRows(layout: Layout, run: Run): Run {
  return (ops, scope, input) => {
    if (ops[0]?.name !== ROW) return run(ops, scope, input);
    const test = [block("assert", ...ops[0].children!)];
    const found = rowsOf(layout, scope, run).find(({ label }) => run(test, scope, label).value !== undefined);
    if (!found) return { value: undefined, elements: [] };
    const { value, elements } = run(ops.slice(1), scope, found.row);
    return { value, elements: elements[0] === scope ? [found.row] : elements };
  };
}

type Found = Diagnosis & { readonly found: Relocation };

/** The labels of the rows that hold a field's new nodes. */
function labelsOf({ found }: Found, layout: Layout, run: Run): string[] {
  return [
    ...new Set(
      found.lead.sightings.flatMap(
        ({ scope, elements }) =>
          rowsOf(layout, scope, run).find(
            ({ row }) =>
              run(layout["@value"], scope, row).elements.some((cell) => contains(cell, elements[0]!)) || contains(row, elements[0]!),
          )?.label ?? [],
      ),
    ),
  ];
}

/** Makes a field's `match` take these labels too. */
function relabel({ ops: [match] }: Field, labels: readonly string[], { work, run, fresh }: Stage): Edit[] {
  const source = work.sourceOf(match!);
  const tests = match!.children!;
  const missed = labels.filter((label) => run([block("assert", ...tests)], fresh[0]!, label).value === undefined);
  if (missed.length === 0) return [];
  if (tests.length === 1 && tests[0]!.name === "eq") return [source.addEntries(tests[0]!, printTexts(missed))];
  return [source.wrap(tests[0]!, tests.at(-1)!, `or { ${printOps([op("eq", ...missed)])}; and { `, " } }", 0)];
}

async function newLayout(found: readonly Found[], { path, lesson, fresh }: Stage): Promise<Layout | undefined> {
  const leads = new Map(found.map((each) => [each.field, each.found.lead]));
  const shown = fresh.map((scope) => ({ scope, data: markedRecord(leads, scope) })).filter(({ data }) => Object.keys(data).length > 0);
  const rule = await learn({ path, name: undefined, shown, others: [] }, lesson);
  const table = rule.kind === "object" ? asTable(rule, lesson) : undefined;
  return table && layoutOf(table.specials);
}

/** The edits from one layout to the next. What a person added to `@match` and `@value` after reading the text stays. */
function relaid(old: Layout, fresh: Layout, stage: Stage): { edits: Edit[]; layout: Layout } {
  const edits: Edit[] = [];
  const entries = PARTS.map((part) => {
    const cut = (ops: readonly Op[]): number => ops.findIndex(({ name }) => /^(?:text|attr|raw)$/.test(name)) + 1 || ops.length;
    const [start, rest] = [old[part].slice(0, cut(old[part])), old[part].slice(cut(old[part]))];
    const given = fresh[part].slice(0, cut(fresh[part]));
    // Only the table's own selector can be kept as a later choice: the other parts would then have to fit both designs.
    if (printOps(start) !== printOps(given)) edits.push(restart(stage.work.sourceOf(start[0]!), start, given, "dropped"));
    return [part, [...given, ...rest]];
  });
  return { edits, layout: Object.fromEntries(entries) as Layout };
}

function mendsBy(layout: Layout, found: readonly Found[], stage: Stage): Map<Diagnosis, Mend> {
  return new Map(
    found.flatMap((each) => {
      const labels = labelsOf(each, layout, stage.run);
      const mend = {
        edits: relabel(each.field.field, labels, stage),
        selector: `the row ${printTexts(labels)}`,
        evidence: evidenceOf(each.found.lead),
      };
      return labels.length > 0 ? [[each, mend] as const] : [];
    }),
  );
}

/** Labelled values that are no longer the rows of one table: the struct becomes a plain one, and each field finds its own. */
async function dissolved(
  struct: Struct,
  layout: Layout,
  found: readonly Found[],
  stage: Stage,
): Promise<{ edits: Edit[]; mends: Map<Diagnosis, Mend> }> {
  const source = stage.work.sourceOf(struct);
  const edits = [...source.untable(struct), ...PARTS.map((part) => source.remove(special(struct, part)!))];
  const mends = new Map<Diagnosis, Mend>();
  for (const each of found) {
    const {
      field: { field },
      found: { subject, lead },
    } = each;
    const [way] = await waysTo(lead, each.field, stage.fresh, stage);
    if (!way) continue;
    const inherited = subject.rest.filter((step) => layout["@value"].includes(step));
    edits.push(
      replaceOps(source, [field.ops[0]!, ...subject.start.slice(1 + layout["@value"].length)], [...startFrom(way, subject), ...inherited]),
    );
    // A table passes over a missing row, where a plain struct would fail.
    if (stepsOf(field).length === field.ops.length) edits.push(source.addLast(field, printOps([op("fallback", null)])));
    mends.set(each, { edits: [], selector: way.selector, evidence: evidenceOf(lead) });
  }
  return { edits, mends };
}

/** Mends a table struct: by new labels, else by a new layout of rows, else by making it a plain struct. */
export async function mendTable(struct: Struct, outputs: readonly { field: Field; path: string }[], given: Stage): Promise<Finding[]> {
  const layout = layoutOf(struct.fields);
  const stage = { ...given, run: withRows(layout, given.run) };
  const stepsFor = (field: Field): Op[] => [block(ROW, ...field.ops[0]!.children!), ...layout["@value"], ...stepsOf(field).slice(1)];
  const fields: ValueField[] = outputs.map(({ field, path }) => valueField(field, path, stage, stepsFor(field)));
  const diagnoses = await diagnose(fields, stage);
  const found = diagnoses.filter((each): each is Found => typeof each.found !== "string");
  const report = (mends: ReadonlyMap<Diagnosis, Mend>, shared: readonly Edit[] = []): Finding[] =>
    diagnoses.map((each) => {
      const mend = mends.get(each);
      return findingOf(
        each,
        mend
          ? { ...mend, edits: [...shared, ...mend.edits] }
          : typeof each.found === "string"
            ? each.found
            : "its value is no longer in a row of the table",
      );
    });
  const isAlive = outputs.some(({ field }) => stage.fresh.some((scope) => !isNothing(stage.run(stepsFor(field), scope).value)));
  const relabelled = mendsBy(layout, found, stage);
  if (isAlive || relabelled.size === found.length) return report(relabelled);

  const learnt = await newLayout(found, stage);
  const next = learnt && relaid(layout, learnt, stage);
  if (next) return report(mendsBy(next.layout, found, stage), next.edits);
  const { edits, mends } = await dissolved(struct, layout, found, stage);
  return mends.size === outputs.length ? report(mends, edits) : report(new Map());
}
