import { memo } from "../dom/memo.ts";
import { blockText, normalizeSpace, textOf } from "../dom/text.ts";
import { attribute, childElements, classNames, contains, descendants, type Element } from "../dom/tree.ts";
import { stemOf, tokenKind } from "../page/names.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import { cssAttribute, cssString } from "../selector/print.ts";
import { positionOfType } from "../selector/query.ts";
import { isAtLeast } from "../weights/features.ts";
import { classAtom, isAnchor, isExact, type Atom } from "./atom.ts";
import { nameAtoms } from "./names.ts";

/** A hidden copy, or a header row with a colour of its own, differs by an attribute that is no name. */
const MARKING = /^(?:hidden|aria-hidden|style|bgcolor)$/;
const MAX_ICON_SIZE = 6;
const MAX_ICON_WORDING = 24;
const MAX_LINE_SIZE = 24;
/** An element with more descendants than this is not described by what it holds. */
const MAX_HOLDER_SIZE = 200;

/** An element's place among its siblings. */
export function positionAtoms(element: Element): Atom[] {
  const place = positionOfType(element);
  const ofType = place === 1 ? ":first-of-type" : `:nth-of-type(${place})`;
  const asChild = place === 1 ? ":first-child" : `:nth-child(${place})`;
  const both = element.tag === "td" ? [asChild] : [asChild, ofType];
  const places = place === element.position ? both : [ofType];
  if (!element.next && element.previous) places.push(":last-child");
  return places.map((css) => ({ css, kind: "position" }));
}

function innerElements(element: Element): Element[] {
  return element.end - element.index > MAX_HOLDER_SIZE ? [] : descendants(element);
}

function lastingSelector(name: string): string[] {
  if (tokenKind(name) === "word") return [classAtom(name).css];
  const stem = tokenKind(name) === "generated" ? stemOf(name) : undefined;
  return stem ? [cssAttribute("class", "*=", stem)] : [];
}

const namesWithin = memo(
  (element: Element): ReadonlySet<string> => new Set([...new Set(innerElements(element).flatMap(classNames))].flatMap(lastingSelector)),
);

function markingSelector({ name, value }: Element["attrs"][number]): string[] {
  if (name !== "style") return [`[${name}]`];
  return /display\s*:\s*none/.test(value) ? ['[style*="none"]'] : [];
}

function negated(selectors: readonly string[], most: number, kind: Atom["kind"]): Atom[] {
  return [...new Set(selectors)].slice(0, most).map((css) => ({ css: `:not(${css})`, kind }));
}

/** `:not()` atoms for what an element's rivals carry or hold and it does not. */
export function exclusionAtoms(element: Element, rivals: readonly Element[], vocabulary: Vocabulary): Atom[] {
  if (rivals.length === 0) return [];
  const own = new Set(nameAtoms(element, vocabulary).map(({ css }) => css));
  const isTelling = (atom: Atom): boolean =>
    !own.has(atom.css) && isExact(atom) && (atom.kind === "utilityClass" || atom.kind === "attribute" || !isAtLeast(atom.kind, "high"));
  const marks = rivals.flatMap(({ attrs }) => attrs).filter(({ name }) => MARKING.test(name) && attribute(element, name) === undefined);
  const carried = rivals.flatMap((rival) => nameAtoms(rival, vocabulary)).filter(isTelling);
  const held = rivals
    .flatMap((rival) => [...namesWithin(rival)])
    .filter((name) => !namesWithin(element).has(name))
    .map((css) => `:has(${css})`);
  return [
    ...negated(marks.flatMap(markingSelector), 2, "not"),
    ...negated(
      carried.filter(({ kind }) => kind !== "utilityClass").map(({ css }) => css),
      4,
      "not",
    ),
    ...negated(
      carried.filter(({ kind }) => kind === "utilityClass").map(({ css }) => css),
      2,
      "utilityClass",
    ),
    ...negated(held, 3, "notHas"),
  ];
}

/** Where nothing has a name, a look-alike that the examples pass over may still say what it is, as an advert must. */
export function wordingAtoms(element: Element, rivals: readonly Element[], vocabulary: Vocabulary): Atom[] {
  const leaves = rivals.flatMap(innerElements).filter(({ index, end }) => end - index === 1);
  const isBadge = (text: string): boolean =>
    /^\p{L}{5,20}$/u.test(text) &&
    !vocabulary.quotes(text) &&
    !textOf(element).includes(text) &&
    rivals.every((rival) => textOf(rival).includes(text));
  const badges = leaves.map((leaf) => normalizeSpace(textOf(leaf))).filter(isBadge);
  return negated(
    badges.map((text) => `:contains(${cssString(text)})`),
    2,
    "looseLabel",
  );
}

/** `:has()` atoms for the icon that opens the line in which `goal` stands. */
export function iconAtoms(line: Element, goal: Element, vocabulary: Vocabulary): Atom[] {
  const [icon] = line.end - line.index > MAX_LINE_SIZE ? [] : childElements(line);
  if (!icon || contains(icon, goal) || icon.end - icon.index > MAX_ICON_SIZE) return [];
  if (icon.tag !== "svg" && blockText(icon).trim() !== "") return [];
  const names = [icon, ...descendants(icon)].flatMap((part) => nameAtoms(part, vocabulary).filter(isAnchor));
  const wordings = ["alt", "title", "aria-label"].flatMap((name) => {
    const text = attribute(icon, name) ?? "";
    return text.length < MAX_ICON_WORDING && vocabulary.named(text).length > 0 && !vocabulary.repeatsValue(text)
      ? { css: cssAttribute(name, "=", text), token: text }
      : [];
  });
  return [...wordings, ...names].slice(0, 3).map(({ css, token }) => ({ css: `:has(${css})`, kind: "icon", token }));
}
