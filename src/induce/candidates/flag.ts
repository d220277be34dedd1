import { withProperties } from "../../locate/reader.ts";
import { wordsOf } from "../../page/lexicon/index.ts";
import { tokenKind } from "../../page/names.ts";
import { textLength } from "../../page/text-index.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import { classNames, contains, type Element } from "../../dom/tree.ts";
import { escapeRegex } from "../../schema/regex.ts";
import { block, op } from "../../schema/tree.ts";
import { answerIn } from "../../schema/values/flags.ts";
import { classAtom, isAnchor } from "../../search/atom.ts";
import { compoundMatches } from "../../search/match.ts";
import { nameAtoms } from "../../search/names.ts";
import { compound } from "../../search/path.ts";
import { searchPaths, type Matches, type Verdict } from "../../search/search.ts";
import { costOf, feature } from "../../weights/features.ts";
import { admits, admitsPath } from "../portable.ts";
import { failure, hasFeature, withFeatures, type Candidate, type InductionContext, type Labelled, type Rule, type Task } from "../rule.ts";
import { answerCandidates } from "./flag-answers.ts";
import { locatorOfFirst } from "./locator.ts";

const MAX_SEEDS = 20;
/** With more elements than this that could be the sign, one with no likeness to the name would be a guess. */
const MAX_UNNAMED = 1;

/** A record may carry the sign as a class of its own, which no selector inside it can see. */
function ownClassCandidates(scope: Element, set: readonly Labelled[], unset: readonly Labelled[], vocabulary: Vocabulary): Candidate[] {
  const isSign = (name: string): boolean => {
    const has = (example: Labelled): boolean => classNames(example.scope).includes(name);
    return tokenKind(name) !== "perPage" && set.every(has) && !unset.some(has);
  };
  const signs = unset.length > 0 ? classNames(scope).filter(isSign) : [];
  return signs.map((name): Candidate => {
    const features = [
      feature(tokenKind(name) === "word" || /^(?:is|has)[-_A-Z]/.test(name) ? "wordClass" : "stateClass", 1, `.${name}`),
      feature("unnamed", 1 - (vocabulary.coverage([name]) ?? 1)),
    ];
    const readOps = [op("attr", "class"), block("assert", op("re", `(?:^| )${escapeRegex(name)}(?: |$)`)), op("to-bool")];
    return { selector: `:scope${classAtom(name).css}`, findOps: [], readOps, features, cost: costOf(features), paths: [], goal: scope };
  });
}

/** The candidates for a flag that is true where some element is present. */
async function presenceCandidates(task: Task, vocabulary: Vocabulary, context: InductionContext): Promise<Candidate[]> {
  const [set, unset] = [task.examples.filter(({ data }) => data === true), task.examples.filter(({ data }) => data !== true)];
  const scope = set[0]?.scope;
  const signsOf = (element: Element): string[] =>
    nameAtoms(element, vocabulary)
      .filter(
        (atom) =>
          (isAnchor(atom) || atom.kind === "stateClass") &&
          unset.every((example) => compoundMatches(compound(atom), example.scope).length === 0),
      )
      .flatMap(({ token }) => token ?? []);
  const signs = scope ? scope.page.elements.slice(scope.index + 1, scope.end).filter((element) => signsOf(element).length > 0) : [];
  const named = signs.filter((element) => (vocabulary.coverage(signsOf(element)) ?? 0) > 0);
  const isPlain = named.length === 0 && unset.length > 0 && signs.length <= MAX_UNNAMED;
  const marked = context.signs?.get(task.path)?.filter((element) => element.page === scope?.page && contains(scope, element)) ?? [];
  const goals = [marked, isPlain ? signs : named].find(({ length }) => length > 0) ?? [];
  const judge = (matches: Matches): Verdict<undefined> => {
    if (matches.slice(0, set.length).some(({ length }) => length === 0)) return "too-narrow";
    return matches.slice(set.length).some(({ length }) => length > 0) ? "too-wide" : { features: [], result: undefined };
  };
  const found = await searchPaths({
    seeds: goals.slice(0, MAX_SEEDS).map((goal) => ({ goal, scope: scope!, features: [] })),
    scopes: [...set, ...unset].map((example) => example.scope),
    vocabulary,
    labels: false,
    judge,
    allows: (path) => admitsPath(path, context),
    slack: 4,
    effort: context.effort,
    signal: context.signal,
  });
  const candidates = found.slice(0, 5).map(({ seed, path, features, cost }): Candidate => {
    return { ...locatorOfFirst(path, seed.scope, context), readOps: [op("to-bool")], features, cost, paths: [path], goal: seed.goal };
  });
  const checked = unset.length > 0 ? candidates : candidates.map((candidate) => withoutFalseExample(candidate, vocabulary, context));
  return [...checked, ...(scope ? ownClassCandidates(scope, set, unset, vocabulary) : [])];
}

/** With only true shown, an element that states an answer is likely to be there for the other answer too. */
function withoutFalseExample(candidate: Candidate, vocabulary: Vocabulary, context: InductionContext): Candidate {
  const { goal } = candidate;
  if (answerIn(goal) !== undefined) return withFeatures(candidate, [feature("flagAlwaysThere")]);
  const unlessDenied = [withProperties(op("to-flag"), { otherwise: true })];
  const isAboutStock = vocabulary.named("stock").length > 0 && textLength(goal) > 0;
  return isAboutStock && admits(unlessDenied, context) ? { ...candidate, readOps: unlessDenied } : candidate;
}

/** Learns a field that is true or false: by the presence of an element, or by what one says. */
export async function learnFlag(task: Task, context: InductionContext): Promise<Rule> {
  // The small words of `is_new` and `in_stock` stand in many class names.
  const words = wordsOf(task.name ?? "").filter((word) => !/^(?:is|has|in|on|can)$/.test(word));
  const vocabulary = context.vocabulary(words.length > 0 ? words.join("_") : task.name);
  const present = await presenceCandidates(task, vocabulary, context);
  const isSettled =
    present.some((candidate) => !hasFeature(candidate, "flagAlwaysThere")) && task.examples.some(({ data }) => data !== true);
  const candidates = [...present, ...(isSettled ? [] : await answerCandidates(task, vocabulary, context))].sort((a, b) => a.cost - b.cost);
  if (candidates[0]) return { kind: "flag", task, candidates, alternatives: candidates.slice(0, 1), cost: candidates[0].cost };
  return failure(
    task,
    "selector-not-found",
    "no element, text or icon separates the true examples from the false ones",
    "Show one example where it is true and one where it is false, or ask for the text that says so.",
  );
}
