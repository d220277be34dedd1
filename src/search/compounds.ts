import { memo } from "../dom/memo.ts";
import { regionOf } from "../page/boilerplate.ts";
import { contains, type Element } from "../dom/tree.ts";
import { isExact, mayBeImplied, tagAtom, type Atom } from "./atom.ts";
import { openingLabel, slotLabel, wholeLabel } from "./labels.ts";
import { nameAtoms } from "./names.ts";
import { exclusionAtoms, iconAtoms, positionAtoms } from "./narrowing.ts";
import { compound, stepRisk, type Compound, type Step } from "./path.ts";
import type { Vocabulary } from "../page/vocabulary.ts";

const MAX_NAMES = 8;
const MAX_RIVALS = 6;
const MAX_HEADING_GAP = 8;
/** Ancestors further up than this only help by their names. */
const NEAR = 6;
/** How far up an ancestor's earlier sibling may still be the value's label. */
const LABELLED_DEPTH = 3;

/** An anchor to the left of an element, and the element that the anchor describes. */
export interface PathExtension {
  readonly steps: readonly Step[];
  readonly from: Element;
  readonly risk: number;
}

function extension(from: Element, ...steps: Step[]): PathExtension {
  return { steps, from, risk: steps.reduce((sum, step) => sum + stepRisk(step), 0) };
}

/** A few siblings with the same tag, on both sides: what a selector may have to tell the element from. */
function siblingRivals(element: Element): Element[] {
  const rivals: Element[] = [];
  for (const side of ["previous", "next"] as const) {
    let other = element[side];
    for (let seen = 0; other && seen < MAX_RIVALS; other = other[side], seen++) if (other.tag === element.tag) rivals.push(other);
  }
  return rivals;
}

function headingBefore(element: Element): Element | undefined {
  let other = element.previous;
  for (let gap = 0; other && gap <= MAX_HEADING_GAP; other = other.previous, gap++) if (/^h[2-6]$/.test(other.tag)) return other;
  return undefined;
}

/** A tag that is only there to be read, beside an atom that does the work. */
function freeTag(element: Element): Atom {
  return { ...tagAtom(element), kind: "free" };
}

/** As an anchor, a tag says less than a name: other kinds of page have it too. */
function anchorTag(element: Element): Compound {
  const atom = tagAtom(element);
  return compound(atom.kind === "heading" ? atom : { ...atom, kind: "tag" });
}

/** Makes the compounds that describe an element, and the steps that lead to it, each once. */
export class Compounds {
  readonly #vocabulary: Vocabulary;
  readonly #labels: boolean;

  /** `labels` says whether a selector may rely on the page's text. */
  constructor(vocabulary: Vocabulary, labels: boolean) {
    this.#vocabulary = vocabulary;
    this.#labels = labels;
  }

  /** The ways to describe the element that is to be selected. `narrowing` are further atoms to try on it. */
  targets(goal: Element, narrowing: readonly Atom[]): Compound[] {
    if (mayBeImplied(goal)) return [];
    const holding = narrowing.filter(({ kind }) => kind === "has");
    const excluding = this.#narrowed(goal, narrowing.filter(({ kind }) => kind !== "has").slice(0, 4));
    return [
      compound(tagAtom(goal)),
      ...this.#described(goal),
      ...this.#narrowed(goal, [...narrowing, ...iconAtoms(goal, goal, this.#vocabulary)]),
      ...excluding.flatMap(({ atoms }) => holding.map((atom) => compound(...atoms, atom))),
      ...this.#asLabel(goal),
    ];
  }

  /** The ways to lead to an element from its ancestors inside `scope`, and from their earlier siblings. Least risky first. */
  extensions(element: Element, scope: Element): readonly PathExtension[] {
    return this.#extensions(element)(scope);
  }

  readonly #extensions = memo((element: Element) =>
    memo((scope: Element): PathExtension[] => {
      const found = [...this.#fromSiblings(element)];
      for (
        let [above, depth] = [element.parent, 0];
        above && above.index > scope.index && above.tag !== "html";
        above = above.parent, depth++
      ) {
        if (!mayBeImplied(above)) found.push(...this.#fromAncestor(above, depth, element));
      }
      return found.filter(({ from }) => from !== scope && contains(scope, from)).sort((a, b) => a.risk - b.risk);
    }),
  );

  #fromAncestor(above: Element, depth: number, element: Element): PathExtension[] {
    const icons = depth < NEAR ? this.#narrowed(above, iconAtoms(above, element, this.#vocabulary)) : [];
    const anchors = [anchorTag(above), ...(depth < NEAR ? this.#described(above) : this.#named(above)), ...icons];
    const combinators = depth === 0 ? ([" ", ">"] as const) : ([" "] as const);
    const bridge: Step = { compound: compound(freeTag(above)), combinator: " " };
    return [
      ...anchors.flatMap((anchor) => combinators.map((combinator) => extension(above, { compound: anchor, combinator }))),
      ...(depth > LABELLED_DEPTH ? [] : this.#fromSiblings(above)).map(({ from, steps }) => extension(from, ...steps, bridge)),
    ];
  }

  /** Steps that end in a sibling combinator and lead to the element. */
  readonly #fromSiblings = memo((element: Element): PathExtension[] => {
    const { previous } = element;
    if (!previous) return [];
    if (regionOf(previous) === "head") {
      return slotLabel(element, this.#vocabulary).map((atom) =>
        extension(previous, { compound: compound(freeTag(previous), atom), combinator: "+" }),
      );
    }
    const adjacent = [...this.#asLabel(previous), compound({ ...tagAtom(previous), kind: "tag" }), ...this.#named(previous)];
    const heading = headingBefore(element);
    return [
      ...adjacent.map((anchor) => extension(previous, { compound: anchor, combinator: "+" })),
      ...(heading ? this.#asLabel(heading).map((anchor) => extension(heading, { compound: anchor, combinator: "~" })) : []),
    ];
  });

  #names(element: Element): Atom[] {
    return nameAtoms(element, this.#vocabulary).slice(0, MAX_NAMES);
  }

  readonly #named = memo((element: Element): Compound[] => this.#names(element).map((atom) => compound(atom)));

  /** Everything but the bare tag. */
  readonly #described = memo((element: Element): Compound[] => {
    const names = this.#names(element);
    // A bare `[name=…]` does not tell a reader that it is metadata.
    if (element.tag === "meta") return names.map((atom) => compound(freeTag(element), atom));
    const best = names.slice(0, 4).filter(isExact);
    const opening = this.#labels ? openingLabel(element, this.#vocabulary) : [];
    return [
      ...this.#named(element),
      ...names.map((atom) => compound(tagAtom(element), atom)),
      ...best.flatMap((atom, at) => best.slice(at + 1).map((other) => compound(atom, other))),
      ...this.#narrowed(element, [
        ...positionAtoms(element),
        ...exclusionAtoms(element, siblingRivals(element), this.#vocabulary),
        ...opening,
      ]),
    ];
  });

  #narrowed(element: Element, atoms: readonly Atom[]): Compound[] {
    const bases = [tagAtom(element), ...this.#names(element).slice(0, 2).filter(isExact)];
    // Only a tag makes `:nth-of-type` mean the same to every engine.
    const needsTag = ({ css, label }: Atom): boolean => css.includes("of-type") || label !== undefined;
    return atoms.flatMap((atom) => (needsTag(atom) ? bases.slice(0, 1) : bases).map((base) => compound(base, atom)));
  }

  #asLabel(element: Element): Compound[] {
    return this.#labels ? wholeLabel(element, this.#vocabulary).map((atom) => compound(freeTag(element), atom)) : [];
  }
}
