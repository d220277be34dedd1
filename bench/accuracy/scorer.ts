// The corpus brings its own scorer, which defines the figures. It is loaded from there so that both give the same ones.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Verdict } from "../../src/robustness/shares.ts";
import type { LabelledPage } from "../../src/robustness/cases.ts";
import type { Json } from "../../src/schema/tree.ts";

/** One field on one page. */
export interface Cell {
  readonly page: string;
  /** As selby writes paths: `teas[].name`. */
  readonly field: string;
  readonly verdict: Verdict;
  readonly f1: number;
  readonly wanted: Json;
  readonly got: Json;
}

interface Entry {
  readonly page: string;
  readonly url: string | undefined;
  readonly data: Json;
}

/** With `anyName`, a field is read from the output's best-fitting column. */
export type Scorer = (
  examples: readonly LabelledPage[],
  expected: readonly LabelledPage[],
  output: readonly LabelledPage[],
  anyName?: boolean,
) => Cell[];

export async function loadScorer(shared: string): Promise<Scorer> {
  const { scoreCase } = (await import(pathToFileURL(join(resolve(shared), "tools/score.mjs")).href)) as {
    scoreCase: (examples: Entry[], expected: Entry[], output: Entry[], anyName: boolean) => Cell[];
  };
  const entries = (pages: readonly LabelledPage[]): Entry[] => pages.map(({ page, data }) => ({ page: page.name, url: page.url, data }));
  return (examples, expected, output, anyName = false) =>
    scoreCase(entries(examples), entries(expected), entries(output), anyName).map((cell) => ({
      ...cell,
      field: cell.field.replaceAll(".[]", "[]"),
    }));
}
