import { share, sum } from "../../src/common/collections.ts";
import type { Attempt } from "./modes.ts";
import type { Cell } from "./scorer.ts";

/** One case's cells before and after its questions were answered. */
export type Asked = NonNullable<Attempt["asked"]> & {
  readonly before: readonly Cell[];
  readonly after: readonly Cell[];
};

function topKey(field: string): string {
  return field.replace(/[.[].*/, "");
}

/** Whether a question or a doubt is about a cell. One about a list is about all of its columns. */
function isAbout({ page, field }: { page: string; field: string }, cell: Cell): boolean {
  return page === cell.page && topKey(field) === topKey(cell.field);
}

/** What the questions were worth. The pages that were not asked about are those of the fields that were. */
export function askingFigures(cases: readonly Asked[]): Record<string, number | string> {
  const isMiss = ({ verdict }: Cell): boolean => verdict !== "right";
  const useful = cases.flatMap(({ questions, before }) =>
    questions.map((question) => before.some((cell) => isMiss(cell) && isAbout(question, cell))),
  );
  const silent = cases.flatMap(({ questions, doubts, after }) =>
    after.filter(({ verdict }) => verdict === "wrong").map((cell) => ![...questions, ...doubts].some((warned) => isAbout(warned, cell))),
  );
  const unaskedMisses = (when: "before" | "after"): number =>
    sum(cases, (one) => {
      const isUnasked = (cell: Cell): boolean =>
        one.questions.some(({ field }) => topKey(field) === topKey(cell.field)) &&
        !one.questions.some((question) => isAbout(question, cell));
      return one[when].filter((cell) => isMiss(cell) && isUnasked(cell)).length;
    });
  return {
    questions: Number((useful.length / cases.length).toFixed(2)),
    "useful %": Math.round(100 * share(useful, Boolean)),
    "silent wrong": `${silent.filter(Boolean).length} of ${silent.length}`,
    "unasked misses": `${unaskedMisses("before")} to ${unaskedMisses("after")}`,
  };
}
