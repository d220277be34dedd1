import { NAME_WORDS, wordsOf } from "../../lexicon/index.ts";
import { embeddedCandidates } from "../candidates/embedded/embedded.ts";
import { answerCandidates } from "../candidates/value/flag-answers.ts";
import { presenceCandidates } from "../candidates/value/flag.ts";
import { hasFeature } from "../candidate.ts";
import { failure, ruleOfFirst, type Rule } from "../rule.ts";
import type { InductionContext, Task } from "../task.ts";

/** Learns a field that is true or false: by the presence of an element, or by what one says. */
export async function learnFlag(task: Task, context: InductionContext): Promise<Rule> {
  // The small words of `is_new` and `in_stock` stand in many class names.
  const words = wordsOf(task.name ?? "").filter((word) => !NAME_WORDS.flagFillers.includes(word));
  const vocabulary = context.vocabulary(words.length > 0 ? words.join("_") : task.name);
  const present = await presenceCandidates(task, vocabulary, context);
  const isSettled =
    present.some((candidate) => !hasFeature(candidate, "flagAlwaysThere")) && task.examples.some(({ data }) => data !== true);
  const answers = isSettled ? [] : await answerCandidates(task, vocabulary, context);
  const candidates = [...present, ...answers, ...embeddedCandidates(task, context)].sort((a, b) => a.cost - b.cost);
  const rule = ruleOfFirst("flag", task, candidates);
  if (rule) return rule;
  const showsBoth = new Set(task.examples.map(({ data }) => data === true)).size > 1;
  return failure(
    task,
    "selector-not-found",
    showsBoth ? "no element, text or icon separates the true examples from the false ones" : "no class, text or icon resembles this name",
    "Show one example where it is true and one where it is false, or ask for the text that says so.",
  );
}
