import { groupBy, ranked } from "../common/collections.ts";
import { sizeOf } from "../discover/content.ts";
import { commonAncestor } from "../dom/tree.ts";
import { learn } from "../induce/decide/learn.ts";
import { asTable } from "../induce/emit/table.ts";
import { printOps } from "../schema/print.ts";
import { op, special, type Field, type Op, type Struct } from "../schema/tree.ts";
import { searchSelectors } from "../search/select.ts";
import { diagnose, type Diagnosis } from "./diagnose.ts";
import type { Finding, Mend, Stage } from "./finding.ts";
import { restarted } from "./keeping.ts";
import { layoutOf, PARTS, rowsOf, rowSteps, runOnRow, takesLabel, withRows, type Layout } from "./layout.ts";
import { evidenceOf } from "./leads.ts";
import { overlaps } from "./nodes.ts";
import { studied, valueField, type Relocation, type ValueField } from "./relocate.ts";
import { printTexts, replaceOps, restart } from "./rewrite.ts";
import { isNothing, stepsOf, type Run } from "./run.ts";
import type { Edit } from "./source.ts";
import { findingOf } from "./symptoms.ts";
import { markedRecord, startFrom, wayTo } from "./values.ts";

type Found = Diagnosis & { readonly found: Relocation };

/** The labels of the rows that hold a field's new nodes. */
function labelsOf({ found }: Found, layout: Layout, run: Run): string[] {
  const labels = found.lead.sightings.flatMap(({ scope, elements }) => {
    const holding = rowsOf(layout, scope, run).flatMap(({ row, label }) => {
      const cell = runOnRow(layout["@value"], row, scope, run).elements.find((each) => overlaps(each, elements[0]!));
      return cell ? { cell, label } : [];
    });
    // Where rows nest, the value's own is the one with the smallest cell.
    return ranked(holding, ({ cell }) => -sizeOf(cell))[0]?.label ?? [];
  });
  return [...new Set(labels)];
}

/** Makes a field's `match` take these labels too. */
function relabel({ ops: [match] }: Field, labels: readonly string[], { work, run, fresh }: Stage): Edit[] {
  const source = work.sourceOf(match!);
  const tests = match!.children!;
  const missed = labels.filter((label) => !takesLabel(match!, label, fresh[0]!, run));
  if (missed.length === 0) return [];
  if (tests.length === 1 && tests[0]!.name === "eq") return [source.addEntries(tests[0]!, printTexts(missed))];
  return [source.wrap(tests[0]!, tests.at(-1)!, `or { ${printOps([op("eq", ...missed)])}; and { `, " } }", 0)];
}

async function newLayout(found: readonly Found[], { path, lesson, fresh }: Stage): Promise<Layout | undefined> {
  const leads = new Map(found.map((each) => [each.field, each.found.lead]));
  const shown = fresh.map((scope) => ({ scope, data: markedRecord(leads, scope) })).filter(({ data }) => Object.keys(data).length > 0);
  const rule = await learn({ path, name: undefined, examples: shown, unlabelled: [] }, lesson);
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
    // No old part is kept as a later choice, since the others would then have to fit both designs.
    if (printOps(start) !== printOps(given)) edits.push(restart(stage.work.sourceOf(start[0]!), start, given, "dropped"));
    return [part, [...given, ...rest]];
  });
  return { edits, layout: Object.fromEntries(entries) as Layout };
}

/** A way to mend a table: the edits that its fields share, and each field's own mend. */
interface Plan {
  readonly edits: readonly Edit[];
  readonly mends: ReadonlyMap<Diagnosis, Mend>;
}

function mendsBy(layout: Layout, found: readonly Found[], stage: Stage): Map<Diagnosis, Mend> {
  const mends = new Map<Diagnosis, Mend>();
  for (const each of found) {
    const labels = labelsOf(each, layout, stage.run);
    if (labels.length === 0) continue;
    const edits = relabel(each.field.field, labels, stage);
    mends.set(each, { edits, selector: `the row ${printTexts(labels)}`, evidence: evidenceOf(each.found.lead) });
  }
  return mends;
}

/** The old rows in a new box, which is the smallest element round the found values. */
async function reboxed(layout: Layout, found: readonly Found[], stage: Stage): Promise<Plan | undefined> {
  const sightings = found.flatMap((each) => each.found.lead.sightings);
  const byScope = groupBy(sightings, ({ scope }) => scope);
  const cells = ranked([...byScope.values()], ({ length }) => length)[0]!.map(({ elements }) => elements[0]!);
  const holder = commonAncestor(cells.map(({ parent }) => parent!));
  const box = holder.tag === "tbody" ? holder.parent! : holder;
  if (cells.length < 2 || !box.parent || stage.fresh[0]!.parent) return undefined;
  const samples = studied(stage.fresh).flatMap(({ page }) => (page === box.page ? [] : page));
  const [best] = await searchSelectors({ goals: [box], samples, signal: stage.lesson.signal });
  if (!best) return undefined;
  const start = [op("css", best.css)];
  const mends = mendsBy({ ...layout, "@table": start }, found, stage);
  const keepsLabels = mends.size === found.length && [...mends.values()].every(({ edits }) => edits.length === 0);
  return keepsLabels ? { edits: [restarted(layout["@table"], start, stage.fresh, stage)], mends } : undefined;
}

/** Labelled values that are no longer the rows of one table: the struct becomes a plain one, and each field finds its own. */
async function dissolved(struct: Struct, layout: Layout, found: readonly Found[], stage: Stage): Promise<Plan> {
  const source = stage.work.sourceOf(struct);
  const edits = [...source.untable(struct), ...PARTS.map((part) => source.remove(special(struct, part)!))];
  const mends = new Map<Diagnosis, Mend>();
  for (const each of found) {
    const { field } = each.field;
    const { subject, lead } = each.found;
    const way = await wayTo(each.field, each.found, stage.fresh, stage);
    if (typeof way === "string") continue;
    const replaced = [field.ops[0]!, ...subject.start.slice(1 + layout["@value"].length)];
    const inherited = subject.rest.filter((step) => layout["@value"].includes(step));
    edits.push(replaceOps(source, replaced, [...startFrom(way, subject), ...inherited]));
    // A table passes over a missing row, where a plain struct would fail.
    if (stepsOf(field).length === field.ops.length) edits.push(source.addLast(field, printOps([op("fallback", null)])));
    mends.set(each, { edits: [], selector: way.selector, evidence: evidenceOf(lead) });
  }
  return { edits, mends };
}

/** By new labels, else by a new box, else by a new layout of rows, else by making the struct a plain one. */
async function planFor(struct: Struct, fields: readonly ValueField[], found: readonly Found[], stage: Stage): Promise<Plan> {
  const layout = layoutOf(struct.fields);
  const isAlive = fields.some(({ field }) => stage.fresh.some((scope) => !isNothing(stage.run(rowSteps(field, layout), scope).value)));
  const relabelled = mendsBy(layout, found, stage);
  if (isAlive || relabelled.size === found.length) return { edits: [], mends: relabelled };
  const boxed = await reboxed(layout, found, stage);
  if (boxed) return boxed;
  const learnt = await newLayout(found, stage);
  if (learnt) {
    const next = relaid(layout, learnt, stage);
    return { edits: next.edits, mends: mendsBy(next.layout, found, stage) };
  }
  const plain = await dissolved(struct, layout, found, stage);
  return plain.mends.size === fields.length ? plain : { edits: [], mends: new Map() };
}

export async function mendTable(struct: Struct, outputs: readonly { field: Field; path: string }[], given: Stage): Promise<Finding[]> {
  const layout = layoutOf(struct.fields);
  const stage = { ...given, run: withRows(layout, given.run) };
  const fields = outputs.map(({ field, path }) => valueField(field, path, stage, rowSteps(field, layout)));
  const diagnoses = await diagnose(fields, stage);
  const found = diagnoses.filter((each): each is Found => typeof each.found !== "string");
  const { edits, mends } = await planFor(struct, fields, found, stage);
  return diagnoses.map((each) => {
    const mend = mends.get(each);
    const why = typeof each.found === "string" ? each.found : "its value is no longer in a row of the table";
    return findingOf(each.field.path, each.field.field, each.suspicion, mend ? { ...mend, edits: [...edits, ...mend.edits] } : why);
  });
}
