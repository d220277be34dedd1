import { SelbyError } from "../diagnostics/diagnostic.ts";
import { answer } from "../workbench/edits.ts";
import type { Edit } from "../workbench/result.ts";
import { reviewOf, type Question } from "../workbench/review.ts";
import type { Review } from "./protocol.ts";
import { nodesOf } from "./state.ts";
import type { Asked } from "./steps.ts";
import type { Studio } from "./studio.ts";

/** It names the options too, so that an answer is never taken for that to a later question. */
function idOf(studio: Studio, { key, page, options }: Question): string {
  return JSON.stringify([key.id, studio.idOf(page), ...options.map(({ text }) => text)]);
}

export async function reviewView({ studio, desk, signal }: Asked): Promise<Review> {
  const { questions, doubts } = await reviewOf(desk.bench, signal);
  return {
    questions: questions.map((question) => ({
      id: idOf(studio, question),
      page: studio.idOf(question.page),
      key: question.about.id,
      reason: question.reason,
      options: question.options.map(({ text, elements }) => ({ text, nodes: nodesOf(elements) })),
    })),
    doubts: doubts.map(({ page, key, reason }) => ({ page: studio.idOf(page), key: key?.id, reason })),
  };
}

export async function answerOf({ studio, desk, signal }: Asked, id: string, option: number): Promise<Edit> {
  const question = (await reviewOf(desk.bench, signal)).questions.find((open) => idOf(studio, open) === id);
  const chosen = question?.options[option];
  if (!question || !chosen) throw new SelbyError("work-stale", "that question is no longer open, because the fields have changed");
  return answer(question.key.id, question.page, chosen.value);
}
