import { sum } from "../../common/collections.ts";
import { ancestors, classNames, contains, type Element } from "../../dom/tree.ts";
import { tokenKind } from "../../page/names.ts";
import { isAnchor } from "../../search/atom.ts";
import { compoundMatches } from "../../search/match.ts";
import { atomsOf, type Path } from "../../search/path.ts";
import { feature, type Feature } from "../../weights/features.ts";

/** A plain tag under a far anchor also takes in whatever the next page adds to that wide box. */
function anchorWidth(path: Path, members: readonly Element[]): Feature[] {
  const [anchor, target] = path.steps.slice(-2);
  const [first] = members;
  if (!first || !anchor || !target || anchor.combinator !== " " || target.compound.atoms.some(isAnchor)) return [];
  const boxes = new Set(compoundMatches(anchor.compound, first.page.document));
  const box = ancestors(first).findLast((above) => boxes.has(above));
  if (!box) return [];
  const held = 1 + sum(members, (member) => (contains(box, member) ? member.end - member.index : 0));
  const doublings = Math.log2((box.end - box.index) / held);
  return [feature("wideAnchor", Math.min(1, Math.max(0, doublings - 1) / 4))];
}

function ignoresName({ steps }: Path, goal: Element): boolean {
  return !steps.at(-1)?.compound.atoms.some(isAnchor) && classNames(goal).some((name) => tokenKind(name) === "word");
}

/** What a selector's form says about its use for a list, whose `members` it selects on the first example. */
export function listSelectorFeatures(path: Path, goal: Element, members: readonly Element[]): Feature[] {
  return [
    ...anchorWidth(path, members),
    ...(atomsOf(path).some(({ label }) => label) ? [feature("underHeading")] : []),
    ...(ignoresName(path, goal) ? [feature("ignoresName")] : []),
  ];
}
