import { ancestors, childElements, classNames, type Element } from "../../../dom/tree.ts";
import { advertClasses } from "../../../page/boilerplate.ts";
import { representatives } from "../../../page/representatives.ts";
import { classAtom, type Atom } from "../../../search/atom.ts";
import { exclusionAtoms, wordingAtoms } from "../../../search/narrowing.ts";
import { isMarked } from "../../data.ts";
import { siblingsBefore } from "../../features/passed-over.ts";
import { rejectedBy } from "../../features/unlabelled.ts";
import type { InductionContext, ListTask } from "../../task.ts";
import type { MemberSeed } from "./members.ts";

const MAX_RIVALS = 8;
const MAX_ADVERT_CLASSES = 4;
const MAX_HEADER_ROWS = 3;

/** Leaves out the first few siblings, as for the header rows of a table. */
function skippingHeader({ tag, previous, position }: Element): Atom[] {
  if (previous?.tag !== tag || position > MAX_HEADER_ROWS + 1) return [];
  return [{ css: position === 2 ? ":not(:first-child)" : `:nth-child(n+${position})`, kind: "position" }];
}

/** One kind of advert needs no atom of its own: it is a rival like any other. */
function skippingAdverts(goal: Element): Atom[] {
  const siblings = goal.parent ? childElements(goal.parent) : [];
  const names = [...new Set(siblings.flatMap(advertClasses))].filter((name) => !classNames(goal).includes(name));
  const css = names.slice(0, MAX_ADVERT_CLASSES).map((name) => `:not(${classAtom(name).css})`);
  return css.length > 1 ? [{ css: css.join(""), kind: "not" }] : [];
}

/** The siblings of the examples' items that they do not show: all others where a list is whole, else those before its last item. */
export function unshownSiblings({ goal, holders }: Pick<MemberSeed, "goal" | "holders">, { examples }: ListTask): Element[] {
  return examples.flatMap(({ data, complete }, at) => {
    const byItem = (holders[at] ?? []).map((elements) => [...elements].filter(({ tag }) => tag === goal.tag));
    const last = isMarked(data) ? undefined : byItem.at(-1)?.[0];
    return siblingsBefore(byItem.flat(), complete ? Infinity : (last?.index ?? 0));
  });
}

/** Atoms that leave out what the user rejected, what the examples do not show, and siblings that surely are something else. */
export function excludingAtoms(seed: MemberSeed, task: ListTask, context: InductionContext): Atom[] {
  const { goal } = seed;
  const rejected = rejectedBy(task, context).map(
    (element) => [element, ...ancestors(element)].find(({ tag }) => tag === goal.tag) ?? element,
  );
  const unlike = siblingsBefore([goal], Infinity).filter((sibling) => seed.likeness(sibling, goal) === -1);
  const others = [unshownSiblings(seed, task), unlike].flatMap((some) => representatives(some, MAX_RIVALS, (element) => element));
  const rivals = [...new Set([...rejected, ...others])].slice(0, MAX_RIVALS);
  const vocabulary = context.vocabulary(task.name);
  return [
    ...skippingHeader(goal),
    ...skippingAdverts(goal),
    ...exclusionAtoms(goal, rivals, vocabulary),
    ...wordingAtoms(goal, rivals, vocabulary),
  ];
}
