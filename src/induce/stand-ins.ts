import { isStruck } from "../dom/prominence.ts";
import { classNames, descendants, type Element } from "../dom/tree.ts";
import { applyOps } from "../schema/apply.ts";
import { classAtom } from "../search/atom.ts";
import { atomsOf, compound, type Path } from "../search/path.ts";
import { tokenKind, wordsOf } from "../search/tokens.ts";
import { selectFirst } from "../selector/query.ts";
import { oddnessTo } from "../locate/oddness.ts";
import { valueOf } from "../locate/spots.ts";
import { isAbsent, leavesOf } from "./data.ts";
import { findingOne } from "./finding.ts";
import { resultOf } from "./ranking.ts";
import { inRecords, type Lesson, type Task, type Way } from "./rule.ts";
import { costOf, feature } from "../weights/features.ts";

const MAX_STAND_INS = 2;

/**
 * Some records spell a field's class another way: `price-sale` where the examples have `price-regular`.
 * A class stands in for the way's own if both hold the word that names the field, and no record has both.
 */
export function standIns(way: Way, task: Task, lesson: Lesson): Way[] {
  const vocabulary = lesson.vocabulary(task.name);
  const own = way.paths.flatMap(atomsOf).findLast(({ kind }) => kind === "wordClass")?.token;
  const values = task.shown.flatMap(({ data }) => leavesOf(data).map(valueOf));
  if (!inRecords(task) || own === undefined || way.finding.length > 1 || values.length < task.shown.length || isStruck(way.goal)) return [];
  const named = vocabulary.named(own);
  const isVariant = (name: string): boolean =>
    name !== own && tokenKind(name) === "word" && named.length > 0 && named.every((word) => wordsOf(name).includes(word));

  const scopes = [...task.shown.map(({ scope }) => scope), ...task.others];
  const lacking = new Set(scopes.filter((scope) => isAbsent(resultOf(way, scope, lesson))));
  const oddness = oddnessTo(values);
  const fits = (element: Element): boolean => {
    const value = applyOps(way.reading, element, lesson);
    return !isAbsent(value) && oddness(value) < 0.5 && !isStruck(element) && !descendants(element).some(isStruck);
  };
  const names = new Set(
    [...lacking].flatMap(descendants).flatMap((element) => classNames(element).filter((name) => isVariant(name) && fits(element))),
  );
  const ways: Way[] = [];
  for (const name of names) {
    const atom = classAtom(name);
    const holders = scopes.filter((scope) => selectFirst(scope, atom.css));
    if (ways.length >= MAX_STAND_INS || !holders.every((scope) => lacking.has(scope) && fits(selectFirst(scope, atom.css)!))) continue;
    for (const scope of holders) lacking.delete(scope);
    const path: Path = { steps: [{ compound: compound(atom), combinator: " " }], rooted: false };
    const features = [feature(atom.kind, 1, atom.css)];
    ways.push({ ...way, ...findingOne(path, task.shown[0]!.scope, lesson), paths: [path], features, cost: costOf(features) });
  }
  return ways;
}
