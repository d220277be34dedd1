import { classNames, type Element } from "../dom/tree.ts";
import { escapeRegex } from "../schema/regex.ts";
import { block, op } from "../schema/tree.ts";
import { classAtom, isAnchor } from "../search/atom.ts";
import { explore, type Matches, type Verdict } from "../search/explore.ts";
import { compoundMatches } from "../search/match.ts";
import { nameAtoms } from "../search/names.ts";
import { compound } from "../search/path.ts";
import { tokenKind } from "../search/tokens.ts";
import { findingOne, isPortablePath } from "./finding.ts";
import { failure, type Lesson, type Rule, type Shown, type Task, type Way } from "./rule.ts";
import { costOf, feature } from "../weights/features.ts";

const MAX_SEEDS = 20;
/** With more elements than this that could be the sign, one with no likeness to the name would be a guess. */
const MAX_UNNAMED = 1;

/** A record may carry the sign as a class of its own, which no selector inside it can see. */
function ownClassWays(scope: Element, set: readonly Shown[], unset: readonly Shown[]): Way[] {
  const isSign = (name: string): boolean => {
    const has = (example: Shown): boolean => classNames(example.scope).includes(name);
    return tokenKind(name) !== "perPage" && set.every(has) && !unset.some(has);
  };
  const signs = unset.length > 0 ? classNames(scope).filter(isSign) : [];
  return signs.map((name): Way => {
    const features = [feature(tokenKind(name) === "word" || /^(?:is|has)[-_A-Z]/.test(name) ? "wordClass" : "stateClass", 1, `.${name}`)];
    const reading = [op("attr", "class"), block("assert", op("re", `(?:^| )${escapeRegex(name)}(?: |$)`)), op("to-bool")];
    return { selector: `:scope${classAtom(name).css}`, finding: [], reading, features, cost: costOf(features), paths: [], goal: scope };
  });
}

/** Learns a field that is true where some element is present. */
export async function learnFlag(task: Task, lesson: Lesson): Promise<Rule> {
  const vocabulary = lesson.vocabulary(task.name);
  const [set, unset] = [task.shown.filter(({ data }) => data === true), task.shown.filter(({ data }) => data !== true)];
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
  const goals = isPlain ? signs : named;
  const judge = (matches: Matches): Verdict<undefined> => {
    if (matches.slice(0, set.length).some(({ length }) => length === 0)) return "hopeless";
    return matches.slice(set.length).some(({ length }) => length > 0) ? "loose" : { features: [], result: undefined };
  };
  const found = await explore({
    seeds: goals.slice(0, MAX_SEEDS).map((goal) => ({ goal, scope: scope!, features: [] })),
    scopes: [...set, ...unset].map((example) => example.scope),
    vocabulary,
    labels: false,
    judge,
    allows: lesson.portable ? isPortablePath : undefined,
    slack: 4,
    signal: lesson.signal,
  });
  const ways = found.slice(0, 5).map(({ seed, path, features, cost }): Way => {
    return { ...findingOne(path, seed.scope, lesson), reading: [op("to-bool")], features, cost, paths: [path], goal: seed.goal };
  });
  ways.push(...(scope ? ownClassWays(scope, set, unset) : []));
  ways.sort((a, b) => a.cost - b.cost);
  if (ways[0]) return { kind: "flag", task, ways, chain: ways.slice(0, 1), cost: ways[0].cost };
  return failure(
    task,
    "selector-not-found",
    "no element is there exactly where this is true",
    "Show one example where it is true and one where it is false, or ask for the text that says so.",
  );
}
