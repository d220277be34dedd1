import { Program, programOf } from "../../runtime/program.ts";
import { mismatches } from "../data.ts";
import { failure, failuresIn, rulesIn, type Failure, type Rule } from "../rule.ts";
import type { InductionContext } from "../task.ts";
import type { Example } from "../types.ts";
import { assemble } from "./assemble.ts";
import { guardOf } from "./guard.ts";
import { misreadAsHtml, unportable } from "./portable.ts";

/** A rule as a schema that has been run on every example, and gives them back. */
export interface Emitted {
  /** Missing if no field was learnt. */
  readonly learnt?: { readonly rule: Rule; readonly program: Program };
  /** The fields that are left out. */
  readonly failures: readonly Failure[];
}

/** The rule without some fields; nothing if nothing is left. */
function pruned(rule: Rule, failures: readonly Failure[]): Rule | undefined {
  if (rule.kind === "failure" || (rule.kind !== "object" && failures.some(({ task }) => task.path === rule.task.path))) return undefined;
  if (rule.kind === "records") {
    const item = pruned(rule.item, failures);
    return item && { ...rule, item };
  }
  if (rule.kind !== "object") return rule;
  const members = new Map<string, Rule>();
  for (const [key, member] of rule.members) {
    const kept = pruned(member, failures);
    if (kept) members.set(key, kept);
  }
  return members.size > 0 ? { ...rule, members } : undefined;
}

/** A failure for each field of the schema that does not give an example back. */
function unreproduced(program: Program, root: Rule, examples: readonly Example[]): Failure[] {
  const tasks = new Map(rulesIn(root).flatMap(({ kind, task }) => (kind === "object" ? [] : [[task.path, task] as const])));
  const failures = new Map<string, Failure>();
  for (const { page, data, complete } of examples) {
    for (const { path, wanted, got } of mismatches(data, program.run(page).value, "", complete)) {
      const task = tasks.get(path);
      if (!task || failures.has(path)) continue;
      const message = `the schema gives ${JSON.stringify(got)} and not ${JSON.stringify(wanted)} on ${page.name}`;
      const hint = "Check this example against the others: they may show different things under one name.";
      failures.set(path, failure(task, "example-not-reproduced", message, hint, page.document));
    }
  }
  return [...failures.values()];
}

function compiled(rule: Rule, examples: readonly Example[], context: InductionContext, name: string, tables: boolean): Program {
  const guard = guardOf(
    rule,
    examples.map(({ page }) => page),
    context,
  );
  const { program, diagnostics } = programOf(assemble(rule, context, { name, guard, tables }));
  if (!program) throw new Error(`an inferred schema does not pass the checker: ${diagnostics[0]?.message}`);
  return program;
}

/** Writes a rule as a schema whose main struct has a name, and leaves out each field that does not give the examples back. */
export function emit(root: Rule, examples: readonly Example[], name: string, context: InductionContext): Emitted {
  const failures = [...failuresIn(root), ...(context.portable ? unportable(root, context) : [])];
  let tables = !context.portable;
  for (let rule = pruned(root, failures); rule; rule = pruned(root, failures)) {
    const program = compiled(rule, examples, context, name, tables);
    const wrong = unreproduced(program, rule, examples);
    const missed = wrong.length === 0 && context.portable ? misreadAsHtml(program, rule, examples) : wrong;
    if (missed.length === 0) return { learnt: { rule, program }, failures };
    // A table struct is a rewriting of what was learnt, so it is the first suspect.
    if (!tables) failures.push(...missed);
    tables = false;
  }
  return { failures };
}
