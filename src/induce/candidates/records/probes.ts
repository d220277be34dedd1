import { memo } from "../../../dom/memo.ts";
import { columnHeadings, isRow } from "../../../dom/table.ts";
import { childElements, classNames, contains, type Element } from "../../../dom/tree.ts";
import { valueOf } from "../../../locate/occurrences/occurrences.ts";
import { readersOf } from "../../../locate/readers/readers.ts";
import { counterparts } from "../../../page/alignment.ts";
import { childrenWithText } from "../../../page/content.ts";
import { tokenKind } from "../../../page/names.ts";
import { kindOf } from "../../../page/similarity.ts";
import { patternDistanceTo } from "../../../page/value-pattern.ts";
import { applyOps } from "../../../schema/apply.ts";
import { classAtom, tagAtom, type Atom } from "../../../search/atom.ts";
import { lineage } from "../../../search/full-path.ts";
import type { InductionContext } from "../../task.ts";
import type { LocatedRecord } from "./extents.ts";

/** What an example record holds, as a quick test for other records before their fields are learnt. */
export interface Probes {
  /** The share of the example's values for which an element has something of the same kind in the same place. */
  readonly fill: ((element: Element) => number) | undefined;
  /** `:has()` atoms that say the same in CSS. */
  readonly atoms: readonly Atom[];
}

const NAMED_ONLY = 0.7;
const UNDER_SAME_HEADINGS = 0.9;

function holdingAtoms(root: Element, target: Element): Atom[] {
  const line = lineage(target, root);
  const [child] = target === root ? [] : line;
  if (!child) return [];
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
    `> ${tagAtom(child).css}`,
    ...(target.tag === "td" || child.tag === "td" ? ["> td + td"] : []),
  ];
  return inner.map((css) => ({ css: `:has(${css})`, kind: "has" }));
}

/** Whether a row has most of the model's cells, stands under the same headings, and fills more than one of them. */
function isDataRow(row: Element, model: Element): boolean {
  const isHeadedAlike = columnHeadings(row).length > 0 && columnHeadings(row) === columnHeadings(model);
  return isHeadedAlike && childElements(row).length > childElements(model).length / 2 && childrenWithText(row).length > 1;
}

export function probesOf(root: Element, values: LocatedRecord, context: InductionContext): Probes {
  const probes = values.flatMap(({ key, wanted, occurrences }) => {
    const within = occurrences.filter(({ element }) => contains(root, element));
    const [best] = within
      .toSorted((a, b) => Number(b.whole) - Number(a.whole) || b.element.index - a.element.index)
      .slice(0, 4)
      .flatMap((occurrence) =>
        readersOf(occurrence, valueOf(wanted), { site: context.site, vocabulary: context.vocabulary(key) })
          .slice(0, 1)
          .map(({ ops }) => ({ isText: occurrence.source !== "attribute", target: occurrence.element, ops, whole: occurrence.whole })),
      );
    return best ? { ...best, distance: patternDistanceTo([valueOf(wanted)]) } : [];
  });
  const fill = memo((record: Element): number => {
    const scores = probes.map(({ target, ops, distance, whole }) =>
      Math.max(
        0,
        ...counterparts(target, root, record).map((element) => {
          const value = applyOps(ops, element, context);
          if (value === undefined) return whole ? 0 : 0.3;
          if (value === "") return 0;
          return distance(value) >= 0.8 ? 0.25 : 1;
        }),
      ),
    );
    const share = scores.reduce((sum, score) => sum + score, 0) / scores.length;
    // A banner among the records has a picture and a link as they do, but none of their texts.
    const texts = scores.filter((_, at) => probes[at]?.isText);
    if (texts.length > 0 && texts.every((score) => score < 1) && kindOf(record) !== kindOf(root)) return share / 2;
    // A card may lack everything but its name. A row with one cell filled is more likely a title.
    const isNamed = scores[0] === 1 || scores.filter((score) => score === 1).length > 1;
    if (!isNamed) return share;
    return Math.max(share, isRow(record) ? Number(isDataRow(record, root)) * UNDER_SAME_HEADINGS : NAMED_ONLY);
  });
  const atoms = probes.flatMap(({ target }) => holdingAtoms(root, target));
  return { fill: probes.length > 0 ? fill : undefined, atoms: [...new Map(atoms.map((atom) => [atom.css, atom])).values()].slice(0, 8) };
}
