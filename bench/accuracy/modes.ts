import { parsePage } from "../../src/dom/parse.ts";
import type { Page } from "../../src/dom/tree.ts";
import type { Example } from "../../src/induce/types.ts";
import { inferOn, inferrer, type Inference } from "../../src/library/inference.ts";
import type { Question } from "../../src/library/questions.ts";
import { repairSchema } from "../../src/repair/repair.ts";
import type { Case, LabelledPage } from "../../src/robustness/cases.ts";
import { compileSchema } from "../../src/runtime/program.ts";
import { answerTo } from "./answers.ts";
import { middleExamples } from "./middle.ts";

/** What selby is given for a case. The first six are the modes of the corpus's scorer. */
export const MODES = ["examples", "samples", "ask", "portable", "repair", "discover", "middle", "middle-one"] as const;
export type Mode = (typeof MODES)[number];

export interface Attempt {
  readonly schema: string | undefined;
  readonly messages: readonly string[];
  /** In the mode `ask`: the schema before any answer, the questions that were answered, and what is still doubted. */
  readonly asked?: { readonly first: string | undefined; readonly questions: readonly Question[]; readonly doubts: Inference["doubts"] };
}

const MAX_ANSWERS = 3;

export function distinctPages(labelled: readonly LabelledPage[]): Page[] {
  return [...new Map(labelled.map(({ page }) => [page.name, page])).values()];
}

/** The scorer hands `infer` its samples as files, without their addresses. */
export function samplesOf(labelled: readonly LabelledPage[]): Page[] {
  return distinctPages(labelled).map(({ source, name }) => parsePage(source, { name }));
}

function messagesOf({ diagnostics }: Pick<Inference, "diagnostics">): string[] {
  return diagnostics.map(({ code, message }) => `${code}: ${message}`);
}

async function answering({ examples, expected }: Case): Promise<Attempt> {
  const entries: Example[] = [...examples];
  const samples = samplesOf(expected);
  const infer = inferrer(samples, { partial: true });
  let inference = await infer(entries);
  const first = inference.schema;
  const questions: Question[] = [];
  while (questions.length < MAX_ANSWERS) {
    const [question] = inference.questions;
    const answer = question && answerTo(question, expected);
    if (!answer) break;
    questions.push(question);
    entries.push(answer);
    inference = await infer(entries);
  }
  const told = questions.map(({ page, field, reason, options }) => `asked ${page} ${field} (${options.length} options): ${reason}`);
  return { schema: inference.schema, messages: [...told, ...messagesOf(inference)], asked: { first, questions, doubts: inference.doubts } };
}

export async function attempt(labelled: Case, mode: Mode): Promise<Attempt> {
  if (mode === "ask") return answering(labelled);
  const { expected } = labelled;
  const examples = mode.startsWith("middle") ? middleExamples(labelled, mode === "middle" ? 2 : 1) : labelled.examples;
  const pages = distinctPages(expected);
  const inference =
    mode === "discover"
      ? await inferOn([], distinctPages([...examples, ...expected]), {})
      : await inferOn(examples, mode === "samples" ? samplesOf(expected) : [], {
          partial: true,
          portable: mode === "portable",
          review: false,
        });
  const { schema } = inference;
  if (mode !== "repair" || schema === undefined) return { schema, messages: messagesOf(inference) };
  const repaired = await repairSchema({ source: schema }, examples, pages);
  return { schema: repaired.schema, messages: [...messagesOf(inference), ...messagesOf(repaired)] };
}

/** What a schema gives on each page. */
export async function outputOf(schema: string | undefined, expected: readonly LabelledPage[]): Promise<LabelledPage[]> {
  const program = schema === undefined ? undefined : (await compileSchema(schema)).program;
  return program ? expected.map(({ page }) => ({ page, data: program.run(page).value })) : [];
}
