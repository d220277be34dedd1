import type { Page } from "../dom/tree.ts";
import type { Example } from "../induce/types.ts";
import type { Inference } from "../library/inference.ts";
import { renderDiagnostic } from "../output/terminal.ts";
import { AnswerFile, type Sources } from "./answers.ts";
import { ask } from "./asking.ts";
import type { Context } from "./command.ts";

/** Asks, keeps the answer and learns again, until no question is left or the user stops. */
export async function withAnswers(
  learn: (examples: readonly Example[]) => Promise<Inference>,
  given: readonly Example[],
  samples: readonly Page[],
  options: Sources & { readonly ask?: boolean },
  { prompt, json, stderr }: Context,
): Promise<{ inference: Inference; note: string }> {
  let inference = await learn(given);
  if (!prompt || json || options.ask === false) return { inference, note: "" };
  const file = new AnswerFile(options, given);
  const examples = [...given];
  const skipped = new Set<string>();
  for (;;) {
    const question = inference.questions.find(({ field }) => !skipped.has(field));
    const page = [...given.map((example) => example.page), ...samples].find(({ name }) => name === question?.page);
    const reply = question && page ? await ask(question, examples, stderr, prompt) : "stop";
    if (!question || !page || reply === "stop") break;
    if (reply === "skip") {
      skipped.add(question.field);
      continue;
    }
    const answer = { page, data: reply.data, complete: true };
    const learnt = await learn([...examples, answer]);
    // An answer that cannot be learnt, such as one with a typing slip, is not kept.
    const fault = learnt.diagnostics.find(
      ({ code, level, file: name }) => level === "error" || (code === "answer-not-learnt" && name === page.name),
    );
    if (fault) {
      await prompt(`${renderDiagnostic(stderr, fault)}Press Enter to go on. `);
      continue;
    }
    file.add(answer);
    examples.push(answer);
    inference = learnt;
  }
  const usage = file.isNew ? ` Next time, give --examples ${file.path}.` : "";
  return { inference, note: examples.length > given.length ? `The answers are kept in ${file.path}.${usage}\n` : "" };
}
