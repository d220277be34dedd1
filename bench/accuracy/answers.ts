import { isDeepStrictEqual } from "node:util";
import { ranked, sum } from "../../src/common/collections.ts";
import type { Example } from "../../src/induce/types.ts";
import type { Question } from "../../src/library/questions.ts";
import type { LabelledPage } from "../../src/robustness/cases.ts";
import { cellOf, columnsOf } from "../../src/robustness/score.ts";
import { isRecord, type Json } from "../../src/schema/tree.ts";

/** What a user who knows the labels answers: the closest option, or a single value that they type. Nobody types a list. */
export function answerTo({ page, options }: Question, expected: readonly LabelledPage[]): Example | undefined {
  const truth = expected.find((labelled) => labelled.page.name === page);
  const [current] = options;
  if (!truth || current === undefined) return undefined;
  const [key] = isRecord(current) ? Object.keys(current) : [];
  const wanted = key !== undefined && isRecord(truth.data) ? { [key]: truth.data[key] ?? null } : truth.data;
  const columns = [...columnsOf([wanted, ...options])];
  const fit = (data: Json): number =>
    sum(columns, ([, column]) => cellOf(column(wanted), column(data)).f1 + Number(isDeepStrictEqual(column(wanted), column(data))));
  const [closest = current] = ranked(options, fit);
  const isTyped = columns.every(([path]) => path === key) && fit(closest) < 2 * columns.length;
  return { page: truth.page, data: isTyped ? wanted : closest, complete: true };
}
