import { isStruck } from "../../../dom/struck.ts";
import { classNames, descendants, type Element } from "../../../dom/tree.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { tokenKind } from "../../../page/names.ts";
import { wordsOf } from "../../../lexicon/index.ts";
import { patternDistanceTo } from "../../../page/value-pattern.ts";
import { applyOps } from "../../../schema/apply.ts";
import { classAtom } from "../../../search/atom.ts";
import { atomsOf, compound, pathOf } from "../../../search/path.ts";
import { selectFirst } from "../../../selector/query.ts";
import { costOf, feature } from "../../../weights/features.ts";
import { isAbsent, leavesOf } from "../../data.ts";
import { resultOf } from "../../results.ts";
import type { Candidate } from "../../candidate.ts";
import { inRecords, scopesOf, type InductionContext, type Task } from "../../task.ts";
import { locatorOfFirst } from "../locator.ts";

const MAX_VARIANTS = 2;

/** `date--new` is the class `date` in another state. */
function withoutModifier(name: string): string {
  return name.replace(/(?<=.)--[a-z]+$/, "");
}

/**
 * Some records spell a field's class another way: `price-sale` where the examples have `price-regular`.
 * A class stands in for the candidate's own if it differs only by a modifier or both hold the word that names the field, and no record has both.
 */
export function classVariants(candidate: Candidate, task: Task, context: InductionContext): Candidate[] {
  const vocabulary = context.vocabulary(task.name);
  const own = candidate.paths.flatMap(atomsOf).findLast(({ kind }) => kind === "wordClass")?.token;
  const [example] = task.examples;
  const values = task.examples.flatMap(({ data }) => leavesOf(data).map(valueOf));
  if (
    !example ||
    !inRecords(task) ||
    own === undefined ||
    candidate.findOps.length > 1 ||
    values.length < task.examples.length ||
    isStruck(candidate.goal)
  ) {
    return [];
  }
  const named = vocabulary.named(own);
  const isVariant = (name: string): boolean =>
    name !== own &&
    (withoutModifier(name) === withoutModifier(own) ||
      (tokenKind(name) === "word" && named.length > 0 && named.every((word) => wordsOf(name).includes(word))));

  const scopes = scopesOf(task);
  const lacking = new Set(scopes.filter((scope) => isAbsent(resultOf(candidate, scope, context))));
  const distance = patternDistanceTo(values);
  const fits = (element: Element | undefined): boolean => {
    if (!element) return false;
    const value = applyOps(candidate.readOps, element, context);
    return !isAbsent(value) && distance(value) < 0.5 && !isStruck(element) && !descendants(element).some(isStruck);
  };
  const names = new Set(
    [...lacking].flatMap(descendants).flatMap((element) => classNames(element).filter((name) => isVariant(name) && fits(element))),
  );
  const candidates: Candidate[] = [];
  for (const name of names) {
    const atom = classAtom(name);
    const holders = scopes.filter((scope) => selectFirst(scope, atom.css));
    if (candidates.length >= MAX_VARIANTS || !holders.every((scope) => lacking.has(scope) && fits(selectFirst(scope, atom.css)))) {
      continue;
    }
    for (const scope of holders) lacking.delete(scope);
    const path = pathOf(compound(atom));
    const features = [feature(atom.kind, 1, atom.css)];
    candidates.push({
      ...candidate,
      ...locatorOfFirst(path, example.scope, context),
      paths: [path],
      features,
      cost: costOf(features),
    });
  }
  return candidates;
}
