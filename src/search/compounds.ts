import { memo } from "../dom/memo.ts";
import { regionOf } from "../dom/prominence.ts";
import { blockText, normalizeSpace, textOf } from "../dom/text.ts";
import { attribute, childElements, classNames, contains, descendants, type Element } from "../dom/tree.ts";
import { cssAttribute, cssString } from "../selector/print.ts";
import { anchorTagAtom, classAtom, isAnchor, isBareTag, mayBeImplied, nameAtoms, positionAtoms, tagAtom, type Atom } from "./atoms.ts";
import { COSTS } from "./costs.ts";
import { openingLabel, wholeLabel } from "./labels.ts";
import { compound, type Compound, type Step } from "./path.ts";
import { stemOf, tokenKind } from "./tokens.ts";
import type { Vocabulary } from "./vocabulary.ts";

const MARKING = /^(?:hidden|aria-hidden|style|bgcolor)$/;
const MAX_NAMES = 8;
const MAX_LINE_SIZE = 24;
const MAX_RIVALS = 6;
/** An element with more descendants than this is not described by what it holds. */
const MAX_HOLDER_SIZE = 200;

/** A part of a name is there to match more than the name does, so nothing is added to narrow it again. */
function isExact({ kind }: Atom): boolean {
  return kind !== "word" && kind !== "ending";
}

/** A few siblings with the same tag, on both sides: what a selector may have to tell the element from. */
function rivalsOf(element: Element): Element[] {
  const rivals: Element[] = [];
  for (const side of ["previous", "next"] as const) {
    let other = element[side];
    for (let seen = 0; other && seen < MAX_RIVALS; other = other[side], seen++) if (other.tag === element.tag) rivals.push(other);
  }
  return rivals;
}

function partsOf(element: Element): Element[] {
  return element.end - element.index > MAX_HOLDER_SIZE ? [] : descendants(element);
}

/** Selectors for the named things inside an element. */
const namesWithin = memo((element: Element): ReadonlySet<string> => {
  const named = (name: string): string | undefined => {
    const stem = tokenKind(name) === "generated" ? stemOf(name) : undefined;
    return stem ? cssAttribute("class", "*=", stem) : tokenKind(name) === "word" ? classAtom(name).css : undefined;
  };
  return new Set(
    partsOf(element)
      .flatMap(classNames)
      .flatMap((name) => named(name) ?? []),
  );
});

/** Where nothing has a name, a look-alike that the examples pass over may still say what it is, as an advert must. */
export function wordingAtoms(element: Element, rivals: readonly Element[], vocabulary: Vocabulary): Atom[] {
  const own = textOf(element);
  const badges = rivals
    .flatMap(partsOf)
    .filter(({ index, end }) => end - index === 1)
    .map((leaf) => normalizeSpace(textOf(leaf)));
  const shared = badges.filter(
    (text) =>
      /^\p{L}{5,20}$/u.test(text) &&
      !own.includes(text) &&
      !vocabulary.quotes(text) &&
      rivals.every((rival) => textOf(rival).includes(text)),
  );
  return [...new Set(shared)].slice(0, 2).map((text) => ({ css: `:not(:contains(${cssString(text)}))`, kind: "looseLabel" }));
}

/** `:not()` atoms for what its rivals carry or hold and it does not. */
export function exclusionAtoms(element: Element, rivals: readonly Element[], vocabulary: Vocabulary): Atom[] {
  const own = new Set(nameAtoms(element, vocabulary).map(({ css }) => css));
  const held = namesWithin(element);
  const carried = rivals
    .flatMap((rival) => nameAtoms(rival, vocabulary))
    .filter(({ kind, css }) => !own.has(css) && isExact({ kind, css }) && COSTS[kind].cost < COSTS.position.cost);
  const inner = rivals.flatMap((rival) => [...namesWithin(rival)]).filter((name) => !held.has(name));
  // A hidden copy, or a header row with a colour of its own, differs by an attribute that is no name.
  const marks = rivals.flatMap(({ attrs }) => attrs).filter(({ name }) => MARKING.test(name) && attribute(element, name) === undefined);
  const marked = marks.flatMap(({ name, value }) =>
    name !== "style" ? `[${name}]` : /display\s*:\s*none/.test(value) ? '[style*="none"]' : [],
  );
  return [
    ...[...new Set(marked)].map((css): Atom => ({ css: `:not(${css})`, kind: "not" })),
    ...[...new Set(carried.map(({ css }) => css))].slice(0, 4).map((css): Atom => ({ css: `:not(${css})`, kind: "not" })),
    ...[...new Set(inner)].slice(0, 3).map((name): Atom => ({ css: `:not(:has(${name}))`, kind: "notHas" })),
  ];
}

/** `:has()` atoms for the icon that opens a line. */
function iconAtoms(element: Element, goal: Element, vocabulary: Vocabulary): Atom[] {
  const first = childElements(element)[0];
  if (!first || contains(first, goal) || first.end - first.index > 6 || element.end - element.index > MAX_LINE_SIZE) return [];
  if (first.tag !== "svg" && blockText(first).trim() !== "") return [];
  return [first, ...descendants(first)]
    .flatMap((part) => nameAtoms(part, vocabulary).filter(isAnchor))
    .slice(0, 3)
    .map(({ css, token }) => ({ css: `:has(${css})`, kind: "icon", token }));
}

/** An anchor to the left of an element, and the element that the anchor describes. */
export interface Extension {
  readonly steps: readonly Step[];
  readonly from: Element;
}

export interface CompoundSource {
  /** The ways to describe the element that is to be selected. `narrowing` are further atoms to try on it. */
  targets(goal: Element, narrowing: readonly Atom[]): Compound[];
  /** The ways to lead to an element from its ancestors inside `scope`, and from their earlier siblings. */
  extensions(element: Element, scope: Element): readonly Extension[];
}

/** `labels` says whether a selector may lean on the page's text. */
export function compoundSource(vocabulary: Vocabulary, labels: boolean): CompoundSource {
  const names = memo((element: Element) => nameAtoms(element, vocabulary).slice(0, MAX_NAMES));

  const plain = memo((element: Element): Compound[] => {
    if (mayBeImplied(element)) return [];
    const [tag, own] = [tagAtom(element), names(element)];
    const best = own.slice(0, 4).filter(isExact);
    return [
      compound(tag),
      // A bare `[name=…]` does not tell a reader that it is metadata.
      ...(element.tag === "meta" ? [] : own.map((atom) => compound(atom))),
      ...own.map((atom) => compound(element.tag === "meta" ? { ...tag, kind: "free" } : tag, atom)),
      ...best.flatMap((atom, at) => best.slice(at + 1).map((other) => compound(atom, other))),
    ];
  });

  const narrowed = (element: Element, atoms: readonly Atom[]): Compound[] => {
    if (mayBeImplied(element)) return [];
    const bases = [tagAtom(element), ...names(element).slice(0, 2).filter(isExact)];
    // Only a tag makes `:nth-of-type` mean the same to every engine.
    return atoms.flatMap((atom) =>
      bases.slice(0, atom.css.includes("of-type") || atom.label ? 1 : undefined).map((base) => compound(base, atom)),
    );
  };

  const described = memo((element: Element): Compound[] =>
    element.tag === "meta"
      ? plain(element)
      : [
          ...plain(element),
          ...narrowed(element, [
            ...positionAtoms(element),
            ...exclusionAtoms(element, rivalsOf(element), vocabulary),
            ...(labels ? openingLabel(element, vocabulary) : []),
          ]),
        ],
  );

  const asLabel = (element: Element): Compound[] => {
    if (!labels) return [];
    const atoms = wholeLabel(element, vocabulary);
    return atoms.map((atom) => compound({ ...tagAtom(element), kind: "free" }, atom));
  };

  /** Steps that end in a sibling combinator and lead to the element. */
  const fromSiblings = memo((element: Element): Extension[] => {
    const { previous } = element;
    if (!previous || regionOf(previous) === "head") return [];
    const adjacent = [
      ...asLabel(previous),
      compound({ ...tagAtom(previous), kind: "tag" }),
      ...names(previous).map((atom) => compound(atom)),
    ];
    const found = adjacent.map((anchor): Extension => ({ steps: [{ compound: anchor, combinator: "+" }], from: previous }));
    let heading: Element | undefined = previous;
    for (let gap = 0; heading && gap < 8 && !/^h[2-6]$/.test(heading.tag); gap++) heading = heading.previous;
    if (heading && /^h[2-6]$/.test(heading.tag)) {
      for (const anchor of asLabel(heading)) found.push({ steps: [{ compound: anchor, combinator: "~" }], from: heading });
    }
    return found;
  });

  const extensions = memo((element: Element) =>
    memo((scope: Element): Extension[] => {
      const within = ({ from }: Extension): boolean => from !== scope && contains(scope, from);
      const found = fromSiblings(element).filter(within);
      let depth = 0;
      for (let above = element.parent; above && above.index > scope.index && above.tag !== "html"; above = above.parent, depth++) {
        const from = above;
        // Far ancestors only help by their names.
        const anchors =
          depth < 6
            ? [...described(from), ...narrowed(from, iconAtoms(from, element, vocabulary))]
            : plain(from).filter(({ atoms }) => atoms.length === 1);
        for (const anchor of anchors.map((found) =>
          found.atoms.length === 1 && isBareTag(found.atoms[0]!) ? compound(anchorTagAtom(from)) : found,
        )) {
          found.push({ steps: [{ compound: anchor, combinator: " " }], from });
          if (depth === 0) found.push({ steps: [{ compound: anchor, combinator: ">" }], from });
        }
        if (depth > 3 || mayBeImplied(from)) continue;
        const bridge: Step = { compound: compound({ ...tagAtom(from), kind: "free" }), combinator: " " };
        for (const sibling of fromSiblings(from).filter(within)) found.push({ steps: [...sibling.steps, bridge], from: sibling.from });
      }
      return found;
    }),
  );

  return {
    targets(goal, narrowing) {
      const [holding, excluding] = [
        narrowing.filter(({ kind }) => kind === "has"),
        narrowing.filter(({ kind }) => kind !== "has").slice(0, 4),
      ];
      const both = narrowed(goal, excluding).flatMap(({ atoms }) => holding.map((atom) => compound(...atoms, atom)));
      return [...described(goal), ...narrowed(goal, [...narrowing, ...iconAtoms(goal, goal, vocabulary)]), ...both, ...asLabel(goal)];
    },
    extensions: (element, scope) => extensions(element)(scope),
  };
}
