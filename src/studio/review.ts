import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Edit } from "../workbench/result.ts";
import { allKeys, pathOf } from "../workbench/work.ts";
import type { Desk } from "./desk.ts";
import type { Doubt, Review } from "./protocol.ts";
import type { Asked } from "./steps.ts";

/** What selby is unsure of. */
export async function reviewOf({ studio, desk: { bench } }: Asked): Promise<Review> {
  const ids = new Map(allKeys(bench.work).map((located) => [pathOf(located), located.key.id]));
  const doubts = [...bench.result.extractions.values()].flatMap(({ page, diagnostics }) =>
    diagnostics.map(({ field, message }): Doubt => ({ page: studio.idOf(page), key: ids.get(field ?? ""), reason: message })),
  );
  return { questions: [], doubts };
}

export async function answerOf(_desk: Desk, _question: string, _option: number): Promise<Edit> {
  throw new SelbyError("work-stale", "that question is no longer open");
}
