import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { addressOf } from "../dom/address.ts";
import { memo } from "../dom/memo.ts";
import type { Page } from "../dom/tree.ts";
import { programOf, type Program } from "../runtime/program.ts";
import { vocabularyOf, type Vocabulary } from "../search/vocabulary.ts";
import { isAbsoluteLink } from "../values/fold.ts";
import { valueOf } from "../values/spots.ts";
import { assemble, structName } from "./assemble.ts";
import { leavesOf, mismatches } from "./data.ts";
import { guardOf } from "./guard.ts";
import { learn } from "./learn.ts";
import { filledPaths, reportOf } from "./report.ts";
import { failure, rulesIn, type Failure, type Lesson, type Rule } from "./rule.ts";
import { spread } from "./spread.ts";
import type { Example, FieldReport, InduceOptions, Induction } from "./types.ts";

/** More samples than this are only counted in the report; an even spread of them takes part in the search. */
const MAX_SEARCHED_SAMPLES = 16;
const MAX_QUOTABLE = 80;

/** An example's address. Failing that, a typed link shows where the page's links that start with `/` lead. */
function siteOf(examples: readonly Example[], values: readonly string[]): string | undefined {
  const isRooted = ({ pathname }: URL): boolean =>
    pathname.length > 1 &&
    examples.some(({ page }) => page.elements.some(({ attrs }) => attrs.some(({ value }) => value.startsWith(pathname))));
  const address = examples.map(({ page }) => addressOf(page)).find((url) => url !== undefined && isAbsoluteLink(url));
  const typed = (): URL | undefined =>
    values
      .filter(isAbsoluteLink)
      .slice(0, 10)
      .map((link) => new URL(link))
      .find(isRooted);
  const site = address === undefined ? typed() : new URL(address);
  // A query or a password may be a secret, and a schema is made to be shared.
  return site && site.origin + (address === undefined ? "/" : site.pathname);
}

export function lessonOf(examples: readonly Example[], { portable = false, rejected, chosen, signal }: InduceOptions): Lesson {
  const values = examples
    .flatMap(({ data }) => leavesOf(data).slice(0, MAX_QUOTABLE))
    .slice(0, 4 * MAX_QUOTABLE)
    .map((leaf) => String(valueOf(leaf)));
  const vocabularies = new Map<string | undefined, Vocabulary>();
  const vocabulary = (name: string | undefined): Vocabulary =>
    vocabularies.get(name) ?? vocabularies.set(name, vocabularyOf(name, values)).get(name)!;
  return {
    site: siteOf(examples, values),
    complete: examples.every(({ complete }) => complete),
    portable,
    rejected,
    chosen,
    signal,
    vocabulary,
  };
}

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

function compiled(rule: Rule, examples: readonly Example[], lesson: Lesson, name: string, tables: boolean): Program {
  const guard = guardOf(
    rule,
    examples.map(({ page }) => page),
    lesson,
  );
  const { program, diagnostics } = programOf(assemble(rule, lesson, { name, guard, tables }));
  if (!program) throw new Error(`an inferred schema does not pass the checker: ${diagnostics[0]?.message}`);
  return program;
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
  const lesson = lessonOf(examples, options);
  const samples = (options.samples ?? []).filter((sample) => !examples.some(({ page }) => page.source === sample.source));
  const shown = examples.map(({ page, data }) => ({ scope: page.document, data }));
  const others = spread(
    samples.map(({ document }) => document),
    MAX_SEARCHED_SAMPLES,
    (scope) => scope,
  );
  const learnt = await learn({ path: "", name: undefined, shown, others }, lesson);
  const failures = rulesIn(learnt).filter((rule) => rule.kind === "failure");
  const name = options.name === undefined ? "Page" : structName(options.name);

  let tables = true;
  for (let rule = pruned(learnt, new Set()); rule;) {
    const program = compiled(rule, examples, lesson, name, tables);
    const missed = unreproduced(program, rule, examples);
    if (missed.length === 0) {
      const filled = memo((page: Page) => filledPaths(program.run(page).value));
      const fields = rulesIn(rule).flatMap((inner) =>
        inner.kind === "object" || inner.kind === "failure"
          ? []
          : reportOf(inner, options.samples ?? [], (path, page) => filled(page).has(path), lesson),
      );
      return {
        schema: program.schema,
        fields,
        diagnostics: [...failures.map(({ diagnostic }) => diagnostic), ...fields.flatMap(disagreementWarning)],
      };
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
