import { ancestors, childElements, classNames, type Element } from "../../../dom/tree.ts";
import { advertClasses } from "../../../page/boilerplate.ts";
import { representatives } from "../../../page/representatives.ts";
import { classAtom, type Atom } from "../../../search/atom.ts";
import { exclusionAtoms, wordingAtoms } from "../../../search/narrowing.ts";
import { isMarked } from "../../data.ts";
import { rejectedBy } from "../../features/unlabelled.ts";
import type { InductionContext, Labelled, ListTask } from "../../task.ts";
import type { ExampleData } from "../../types.ts";

const MAX_RIVALS = 8;
const MAX_ADVERT_CLASSES = 4;
const MAX_HEADER_ROWS = 3;

/** Leaves out the first few siblings, as for the header rows of a table. */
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

/** The siblings of an example's items that it shows not to belong: all others if its list is whole, else those before its last item. */
export function passedOver(
  { data, complete }: Labelled<readonly ExampleData[]>,
  holders: readonly ReadonlySet<Element>[],
  tag: string,
): Element[] {
  if (isMarked(data) && !complete) return [];
  const items = new Set(holders.flatMap((holder) => [...holder].filter((element) => element.tag === tag)));
  const end = complete ? Infinity : ([...(holders.at(-1) ?? [])].find((element) => items.has(element))?.index ?? 0);
  const parents = new Set([...items].flatMap(({ parent }) => parent ?? []));
  return [...parents].flatMap(childElements).filter((sibling) => sibling.tag === tag && sibling.index < end && !items.has(sibling));
}

/** Atoms that leave out what the examples pass over, or what the user rejected. */
export function excludingAtoms(
  goal: Element,
  holders: readonly (readonly ReadonlySet<Element>[])[],
  task: ListTask,
  context: InductionContext,
): Atom[] {
  const rejected = rejectedBy(task, context).map(
    (element) => [element, ...ancestors(element)].find(({ tag }) => tag === goal.tag) ?? element,
  );
  const passed = task.examples.flatMap((example, at) => passedOver(example, holders[at] ?? [], goal.tag));
  const rivals = [...rejected, ...representatives(passed, MAX_RIVALS, (element) => element)].slice(0, MAX_RIVALS);
  const vocabulary = context.vocabulary(task.name);
  return [
    ...skippingHeader(goal),
    ...skippingAdverts(goal, goal.parent ? childElements(goal.parent) : []),
    ...exclusionAtoms(goal, rivals, vocabulary),
    ...wordingAtoms(goal, rivals, vocabulary),
  ];
}
