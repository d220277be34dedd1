import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import { programOf, type Program } from "../runtime/program.ts";
import type { Json } from "../schema/tree.ts";
import { byMethod, familySelectors, type Method } from "./families.ts";
import { cellOf, columnsOf, scoreOf, valuesOf, type Cell, type Column, type Score } from "./score.ts";
import { matchesOn, targetsOf, type Target } from "./targets.ts";

export interface LabelledPage {
  readonly page: Page;
  readonly data: Json;
}

export interface Case {
  readonly name: string;
  /** What is shown for learning. */
  readonly examples: readonly LabelledPage[];
  /** The whole truth, for the pages that are scored. */
  readonly expected: readonly LabelledPage[];
}

export interface LearntCase {
  readonly program: Program | undefined;
  /** Every labelled field, learnt or not. */
  readonly columns: ReadonlyMap<string, Column>;
  readonly targets: readonly Target[];
  readonly diagnostics: readonly Diagnostic[];
}

export async function learnCase({ examples, expected }: Case, signal?: AbortSignal): Promise<LearntCase> {
  const { schema, diagnostics } = await induce(examples, { signal });
  const program = schema && programOf(schema).program;
  const columns = columnsOf([...examples, ...expected].map(({ data }) => data));
  const pages = examples.map(({ page }) => page);
  const targets = program ? targetsOf(program, pages).filter(({ field }) => columns.has(field)) : [];
  return { program, columns, targets, diagnostics };
}

/** A selector knows nothing of records, so it has only to give the column's values in order: it is not blamed for where the nulls stand. */
export function selectorCells(css: string, target: Target, column: Column, expected: readonly LabelledPage[]): Cell[] {
  return expected.map(({ page, data }) => cellOf(valuesOf(column(data)), target.read(matchesOn(page, css, target.isList))));
}

/** By field. An inferred schema has a fallback in every field, so a page fails only when nothing was learnt. */
export function schemaCells({ program, columns }: LearntCase, expected: readonly LabelledPage[]): Map<string, Cell[]> {
  const outputs = expected.map(({ page }) => program?.run(page).value);
  const cells = (column: Column): Cell[] => expected.map(({ data }, at) => cellOf(column(data), program && column(outputs[at]!)));
  return new Map([...columns].map(([field, column]) => [field, cells(column)]));
}

export interface CaseCells {
  readonly name: string;
  /** The schema's, in every field. */
  readonly all: readonly Cell[];
  /** By field, for the fields that all the methods can read. */
  readonly compared: ReadonlyMap<string, Readonly<Record<Method, readonly Cell[]>>>;
}

export async function scoreCase({ name, expected }: Case, learnt: LearntCase, signal?: AbortSignal): Promise<CaseCells> {
  const own = schemaCells(learnt, expected);
  const compared = new Map<string, Record<Method, Cell[]>>();
  for (const target of learnt.targets) {
    const { field, goals } = target;
    const css = await familySelectors(goals, signal);
    if (!css) continue;
    const cellsOf = (method: Method): Cell[] =>
      method === "schema" ? own.get(field)! : selectorCells(css[method], target, learnt.columns.get(field)!, expected);
    compared.set(field, byMethod(cellsOf));
  }
  return { name, all: [...own.values()].flat(), compared };
}

export interface Scores {
  /** The schema, in every field. */
  readonly all: Score | undefined;
  /** Each method, in the fields that all of them can read. */
  readonly figures: Readonly<Record<Method, Score | undefined>>;
}

export function summariseCases(cases: readonly CaseCells[]): Scores {
  return {
    all: scoreOf(cases.map(({ all }) => all)),
    figures: byMethod((method) => scoreOf(cases.map(({ compared }) => [...compared.values()].flatMap((cells) => cells[method])))),
  };
}
