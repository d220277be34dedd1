import { classNames, contains, descendants, type Element } from "../../../dom/tree.ts";
import { withProperties } from "../../../locate/readers/reader.ts";
import { tokenKind } from "../../../page/names.ts";
import { textLength } from "../../../page/text-index.ts";
import type { Vocabulary } from "../../../page/vocabulary.ts";
import { escapeRegex } from "../../../schema/regex.ts";
import { block, op } from "../../../schema/tree.ts";
import { answerIn } from "../../../schema/values/flags.ts";
import { classAtom, isAnchor } from "../../../search/atom.ts";
import { compoundMatches } from "../../../search/match.ts";
import { nameAtoms } from "../../../search/names.ts";
import { compound } from "../../../search/path.ts";
import { searchPaths, type Matches, type Verdict } from "../../../search/search.ts";
import { costOf, feature } from "../../../weights/features.ts";
import { admits, admitsPath } from "../../portable.ts";
import { withFeatures, type Candidate } from "../../candidate.ts";
import type { InductionContext, Labelled, Task } from "../../task.ts";
import { locatorOfFirst } from "../locator.ts";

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
export async function presenceCandidates(task: Task, vocabulary: Vocabulary, context: InductionContext): Promise<Candidate[]> {
  const [set, unset] = [task.examples.filter(({ data }) => data === true), task.examples.filter(({ data }) => data !== true)];
  const scope = set[0]?.scope;
  if (!scope) return [];
  const signsOf = (element: Element): string[] =>
    nameAtoms(element, vocabulary)
      .filter(
        (atom) =>
          (isAnchor(atom) || atom.kind === "stateClass") &&
          unset.every((example) => compoundMatches(compound(atom), example.scope).length === 0),
      )
      .flatMap(({ token }) => token ?? []);
  const signs = descendants(scope).filter((element) => signsOf(element).length > 0);
  const named = signs.filter((element) => (vocabulary.coverage(signsOf(element)) ?? 0) > 0);
  const isPlain = named.length === 0 && unset.length > 0 && signs.length <= MAX_UNNAMED;
  const marked = context.signs?.get(task.path)?.filter((element) => element.page === scope.page && contains(scope, element)) ?? [];
  const goals = [marked, isPlain ? signs : named].find(({ length }) => length > 0) ?? [];
  const judge = (matches: Matches): Verdict<undefined> => {
    if (matches.slice(0, set.length).some(({ length }) => length === 0)) return "too-narrow";
    return matches.slice(set.length).some(({ length }) => length > 0) ? "too-wide" : { features: [], result: undefined };
  };
  const found = await searchPaths({
    seeds: goals.slice(0, MAX_SEEDS).map((goal) => ({ goal, scope, features: [] })),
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
  return [...checked, ...ownClassCandidates(scope, set, unset, vocabulary)];
}

/** Where every example is true, an element that states an answer is likely to be there for the other answer too. */
function withoutFalseExample(candidate: Candidate, vocabulary: Vocabulary, context: InductionContext): Candidate {
  const { goal } = candidate;
  if (answerIn(goal) !== undefined) return withFeatures(candidate, [feature("flagAlwaysThere")]);
  const unlessDenied = [withProperties(op("to-flag"), { otherwise: true })];
  const isAboutStock = vocabulary.named("stock").length > 0 && textLength(goal) > 0;
  return isAboutStock && admits(unlessDenied, context) ? { ...candidate, readOps: unlessDenied } : candidate;
}
