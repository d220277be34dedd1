import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { memo } from "../dom/memo.ts";
import type { Page } from "../dom/tree.ts";
import { programOf, type Program } from "../runtime/program.ts";
import { assemble, structName } from "./emit/assemble.ts";
import { mismatches } from "./data.ts";
import { guardOf } from "./emit/guard.ts";
import { learn } from "./decide/learn.ts";
import { contextOf } from "./context.ts";
import { filledPaths, reportOf } from "./emit/report.ts";
import { failure, rulesIn, type Failure, type InductionContext, type Rule } from "./rule.ts";
import { representatives } from "../page/representatives.ts";
import type { Example, FieldReport, InduceOptions, Induction } from "./types.ts";

/** More samples than this are only counted in the report; an even spread of them takes part in the search. */
const MAX_SEARCHED_SAMPLES = 16;

/** The rule without its failures and the given paths; nothing if nothing is left. */
function pruned(rule: Rule, dropped: ReadonlySet<string>): Rule | undefined {
  if (rule.kind === "failure" || (rule.kind !== "object" && dropped.has(rule.task.path))) return undefined;
  if (rule.kind === "records") {
    const item = pruned(rule.item, dropped);
    return item && { ...rule, item };
  }
  if (rule.kind !== "object") return rule;
  const members = new Map(
    [...rule.members].flatMap(([key, member]) => [pruned(member, dropped) ?? []].flat().map((kept) => [key, kept] as const)),
  );
  return members.size > 0 ? { ...rule, members } : undefined;
}

/** A failure for each field of the schema that does not give an example back. */
function unreproduced(program: Program, rule: Rule, examples: readonly Example[]): Failure[] {
  const rules = new Map(
    rulesIn(rule)
      .filter(({ kind }) => kind !== "object")
      .map((inner) => [inner.task.path, inner]),
  );
  const failures = examples.flatMap(({ page, data }) =>
    mismatches(data, program.run(page).value).flatMap(({ path, wanted, got }) => {
      const message = `the schema gives ${JSON.stringify(got)} and not ${JSON.stringify(wanted)} on ${page.name}`;
      const hint = "Check this example against the others: they may show different things under one name.";
      return rules.has(path) ? failure(rules.get(path)!.task, "example-not-reproduced", message, hint, page.document) : [];
    }),
  );
  return [...new Map(failures.toReversed().map((found) => [found.task.path, found])).values()].reverse();
}

function compiled(rule: Rule, examples: readonly Example[], context: InductionContext, name: string, tables: boolean): Program {
  const pages = examples.map(({ page }) => page);
  const guard = guardOf(rule, pages, context);
  const { program, diagnostics } = programOf(assemble(rule, context, { name, guard, tables }));
  if (!program) throw new Error(`an inferred schema does not pass the checker: ${diagnostics[0]?.message}`);
  return program;
}

function reportsOf(rule: Rule, program: Program, samples: readonly Page[], context: InductionContext): FieldReport[] {
  const filled = memo((page: Page) => filledPaths(program.run(page).value));
  const isFilled = (path: string, page: Page): boolean => filled(page).has(path);
  return rulesIn(rule).flatMap((inner) =>
    inner.kind === "object" || inner.kind === "failure" ? [] : reportOf(inner, samples, isFilled, context),
  );
}

function disagreementWarning({ path, disagreement }: FieldReport): Diagnostic[] {
  if (!disagreement) return [];
  const brief = (value: unknown): string => JSON.stringify(value).replace(/^(.{100}).+/s, "$1…");
  const readings = disagreement.readings.map(({ selector, value }) => `${selector} gives ${brief(value)}`).join(", but ");
  const hint = "The first is in the schema. If it is wrong, add that value as an example.";
  return [warning("candidates-disagree", `${path}: on ${disagreement.page}, ${readings}`, { hint, field: path, file: disagreement.page })];
}

/** Learns a schema that gives the examples back. Fields that cannot be learnt are left out of it, each with an error. */
export async function induce(examples: readonly Example[], options: InduceOptions = {}): Promise<Induction> {
  const context = contextOf(examples, options);
  const samples = (options.samples ?? []).filter((sample) => !examples.some(({ page }) => page.source === sample.source));
  const shown = examples.map(({ page, data }) => ({ scope: page.document, data }));
  const others = representatives(samples, MAX_SEARCHED_SAMPLES, ({ document }) => document).map(({ document }) => document);
  const learnt = await learn({ path: "", name: undefined, examples: shown, unlabelled: others }, context);
  const failures = rulesIn(learnt).filter((rule) => rule.kind === "failure");
  const name = options.name === undefined ? "Page" : structName(options.name);

  let tables = true;
  for (let rule = pruned(learnt, new Set()); rule;) {
    const program = compiled(rule, examples, context, name, tables);
    const missed = unreproduced(program, rule, examples);
    if (missed.length === 0) {
      const fields = reportsOf(rule, program, options.samples ?? [], context);
      const diagnostics = [...failures.map(({ diagnostic }) => diagnostic), ...fields.flatMap(disagreementWarning)];
      return { schema: program.schema, fields, diagnostics };
    }
    // A table struct is a rewriting of what was learnt, so it is the first suspect.
    if (!tables) {
      failures.push(...missed);
      rule = pruned(rule, new Set(missed.map(({ task }) => task.path)));
    }
    tables = false;
  }
  return { fields: [], diagnostics: failures.map(({ diagnostic }) => diagnostic) };
}
