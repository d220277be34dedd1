import { memo } from "../../dom/memo.ts";
import { isCell, isRow, rowCells } from "../../dom/table.ts";
import { childElements, classNames, contains, descendants, type Element } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import { classAtom, tagAtom, type Atom } from "../../search/atom.ts";
import { lineage } from "../../search/full-path.ts";
import { tokenKind } from "../../page/names.ts";
import { patternDistanceTo } from "../../page/value-pattern.ts";
import { readersOf } from "../../locate/readers.ts";
import { valueOf } from "../../locate/occurrences.ts";
import { isOtherPart, signatureOf } from "../../page/similarity.ts";
import type { InductionContext } from "../rule.ts";
import type { Leaf } from "./segmentation.ts";

/** What an example record holds, as a quick test for other records before their fields are learnt. */
export interface Probes {
  /** The share of the example's values for which an element has something of the same kind in the same place. */
  readonly fill: ((element: Element) => number) | undefined;
  /** `:has()` atoms that say the same in CSS. */
  readonly atoms: readonly Atom[];
}

const NAMED_ONLY = 0.7;
const MAX_PROBED = 20;
const MAX_SEARCHED = 400;

/** The cell of a row in the model's column. One that spans more columns than the model is a heading or a note. */
function cellsLike(model: Element, row: Element): Element[] {
  const [cells, models] = [rowCells(row), rowCells(model.parent!)];
  const column = models.indexOf(model);
  const cell = cells[column];
  const isWider = cells[column - 1] === cell || (cells[column + 1] === cell && models[column + 1] !== model);
  return cell?.tag === model.tag && !isWider ? [cell] : [];
}

function childrenLike(model: Element, parent: Element): Element[] {
  return childElements(parent).filter((child) => child.tag === model.tag && !isOtherPart(child, model));
}

/** The elements of another record that stand where `target` does in the example's. */
function counterparts(record: Element, root: Element, target: Element): Element[] {
  let found = [record];
  for (const step of lineage(target, root)) {
    const next = found.flatMap((parent) => (isCell(step) ? cellsLike(step, parent) : childrenLike(step, parent))).slice(0, MAX_PROBED);
    // Inline markup round a value comes and goes.
    if (next.length > 0 || !/^(?:b|i|em|strong|font|span|u|p)$/.test(step.tag) || signatureOf(step).length > 0) found = next;
  }
  const name = signatureOf(target).find((look) => tokenKind(look) === "word");
  if (found.length > 0 || name === undefined || record.end - record.index > MAX_SEARCHED) return found;
  return descendants(record).filter((element) => signatureOf(element).includes(name));
}

function holdingAtoms(root: Element, target: Element): Atom[] {
  if (target === root) return [];
  const line = lineage(target, root);
  const [child] = line;
  const names = line
    .flatMap((step) =>
      classNames(step)
        .filter((name) => tokenKind(name) === "word")
        .slice(0, 1),
    )
    .slice(-1)
    .map((name) => classAtom(name).css);
  const inner = [
    ...names,
    tagAtom(target).css,
    `> ${tagAtom(child!).css}`,
    ...(target.tag === "td" || child!.tag === "td" ? ["> td + td"] : []),
  ];
  return inner.map((css) => ({ css: `:has(${css})`, kind: "has" }));
}

export function probesOf(root: Element, leaves: readonly Leaf[], context: InductionContext): Probes {
  const probes = leaves.flatMap((leaf) => {
    const within = leaf.occurrences.filter(({ element }) => contains(root, element));
    const [best] = within
      .toSorted((a, b) => Number(b.whole) - Number(a.whole) || b.element.index - a.element.index)
      .slice(0, 4)
      .flatMap((occurrence) =>
        readersOf(occurrence, valueOf(leaf.wanted), { site: context.site, vocabulary: context.vocabulary(leaf.key) })
          .slice(0, 1)
          .map(({ ops }) => ({ target: occurrence.element, ops, whole: occurrence.whole })),
      );
    return best ? { ...best, distance: patternDistanceTo([valueOf(leaf.wanted)]) } : [];
  });
  const fill = memo((record: Element): number => {
    const scores = probes.map(({ target, ops, distance, whole }) =>
      Math.max(
        0,
        ...counterparts(record, root, target).map((element) => {
          const value = applyOps(ops, element, context);
          if (value === undefined) return whole ? 0 : 0.3;
          if (value === "") return 0;
          return distance(value) >= 0.8 ? 0.25 : 1;
        }),
      ),
    );
    const share = scores.reduce((sum, score) => sum + score, 0) / scores.length;
    // A card may lack everything but its name. A row with one cell filled is more likely a title.
    return scores[0] === 1 && !isRow(record) ? Math.max(share, NAMED_ONLY) : share;
  });
  const atoms = probes.flatMap(({ target }) => holdingAtoms(root, target));
  return { fill: probes.length > 0 ? fill : undefined, atoms: [...new Map(atoms.map((atom) => [atom.css, atom])).values()].slice(0, 8) };
}
