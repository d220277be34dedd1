import { memo } from "../../dom/memo.ts";
import { ancestors, childElements, classNames, contains, type Element } from "../../dom/tree.ts";
import { classAtom, type Atom } from "../../search/atom.ts";
import { exclusionAtoms, wordingAtoms } from "../../search/narrowing.ts";
import { Mark } from "../../locate/mark.ts";
import { isMarked, leavesOf } from "../data.ts";
import { rejectedBy } from "../features/unlabelled.ts";
import { advertClasses } from "../../page/similarity.ts";
import type { InductionContext, ListTask } from "../rule.ts";
import type { ExampleData } from "../types.ts";

const MAX_RIVALS = 8;
const MAX_ADVERT_CLASSES = 4;
const MAX_HEADER_ROWS = 3;

/** The elements that hold a mark of a list. */
const holdersOf = memo((data: readonly ExampleData[]): ReadonlySet<Element> => {
  const holders = new Set<Element>();
  for (const { element } of leavesOf(data).filter((leaf) => leaf instanceof Mark)) {
    for (let above: Element | undefined = element; above && !holders.has(above); above = above.parent) holders.add(above);
  }
  return holders;
});

function skippingHeader({ tag, previous, position }: Element): Atom[] {
  if (previous?.tag !== tag || position > MAX_HEADER_ROWS + 1) return [];
  return [{ css: position === 2 ? ":not(:first-child)" : `:nth-child(n+${position})`, kind: "position" }];
}

/** One kind of advert needs no atom of its own: it is a rival like any other. */
function skippingAdverts(goal: Element, siblings: readonly Element[]): Atom[] {
  const names = [...new Set(siblings.flatMap(advertClasses))].filter((name) => !classNames(goal).includes(name));
  const css = names.slice(0, MAX_ADVERT_CLASSES).map((name) => `:not(${classAtom(name).css})`);
  return css.length > 1 ? [{ css: css.join(""), kind: "not" }] : [];
}

/** Atoms that leave out what stands before or between the `shown` items, or what the user rejected. */
export function passingAtoms(goal: Element, shown: readonly Element[], task: ListTask, context: InductionContext): Atom[] {
  const { data } = task.examples[0]!;
  const siblings = childElements(goal.parent!);
  const isPassed = (sibling: Element): boolean =>
    isMarked(data)
      ? context.complete && !holdersOf(data).has(sibling)
      : sibling.index < shown.at(-1)!.index && !shown.some((item) => contains(sibling, item));
  const rejected = rejectedBy(task, context).map(
    (element) => [element, ...ancestors(element)].find(({ tag }) => tag === goal.tag) ?? element,
  );
  const rivals = [...rejected, ...siblings.filter((sibling) => sibling.tag === goal.tag && isPassed(sibling))].slice(0, MAX_RIVALS);
  const vocabulary = context.vocabulary(task.name);
  return [
    ...skippingHeader(goal),
    ...skippingAdverts(goal, siblings),
    ...exclusionAtoms(goal, rivals, vocabulary),
    ...wordingAtoms(goal, rivals, vocabulary),
  ];
}
