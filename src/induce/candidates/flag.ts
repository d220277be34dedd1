import { classNames, contains, type Element } from "../../dom/tree.ts";
import { escapeRegex } from "../../schema/regex.ts";
import { block, op } from "../../schema/tree.ts";
import { classAtom, isAnchor } from "../../search/atom.ts";
import { searchPaths, type Matches, type Verdict } from "../../search/search.ts";
import { compoundMatches } from "../../search/match.ts";
import { nameAtoms } from "../../search/names.ts";
import { compound } from "../../search/path.ts";
import { tokenKind } from "../../page/names.ts";
import { locatorOfFirst, isPortablePath } from "./locator.ts";
import { failure, type InductionContext, type Rule, type Labelled, type Task, type Candidate } from "../rule.ts";
import { costOf, feature } from "../../weights/features.ts";

const MAX_SEEDS = 20;
/** With more elements than this that could be the sign, one with no likeness to the name would be a guess. */
const MAX_UNNAMED = 1;

/** A record may carry the sign as a class of its own, which no selector inside it can see. */
function ownClassCandidates(scope: Element, set: readonly Labelled[], unset: readonly Labelled[]): Candidate[] {
  const isSign = (name: string): boolean => {
    const has = (example: Labelled): boolean => classNames(example.scope).includes(name);
    return tokenKind(name) !== "perPage" && set.every(has) && !unset.some(has);
  };
  const signs = unset.length > 0 ? classNames(scope).filter(isSign) : [];
  return signs.map((name): Candidate => {
    const features = [feature(tokenKind(name) === "word" || /^(?:is|has)[-_A-Z]/.test(name) ? "wordClass" : "stateClass", 1, `.${name}`)];
    const readOps = [op("attr", "class"), block("assert", op("re", `(?:^| )${escapeRegex(name)}(?: |$)`)), op("to-bool")];
    return { selector: `:scope${classAtom(name).css}`, findOps: [], readOps, features, cost: costOf(features), paths: [], goal: scope };
  });
}

/** Learns a field that is true where some element is present. */
export async function learnFlag(task: Task, context: InductionContext): Promise<Rule> {
  const vocabulary = context.vocabulary(task.name);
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
    allows: context.portable ? isPortablePath : undefined,
    slack: 4,
    signal: context.signal,
  });
  const candidates = found.slice(0, 5).map(({ seed, path, features, cost }): Candidate => {
    return { ...locatorOfFirst(path, seed.scope, context), readOps: [op("to-bool")], features, cost, paths: [path], goal: seed.goal };
  });
  candidates.push(...(scope ? ownClassCandidates(scope, set, unset) : []));
  candidates.sort((a, b) => a.cost - b.cost);
  if (candidates[0]) return { kind: "flag", task, candidates, alternatives: candidates.slice(0, 1), cost: candidates[0].cost };
  return failure(
    task,
    "selector-not-found",
    "no element is there exactly where this is true",
    "Show one example where it is true and one where it is false, or ask for the text that says so.",
  );
}
