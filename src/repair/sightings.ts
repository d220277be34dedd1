import { groupBy } from "../common/collections.ts";
import { lineOf, ownLine, ownSize, sizeOf } from "../discover/content.ts";
import { linkedDataFields } from "../discover/embedded.ts";
import { factsIn, inlineFacts } from "../discover/facts.ts";
import { isBare, signatureOf } from "../discover/markup.ts";
import { addressMark, attributeMark, imageMark, textMark } from "../discover/values.ts";
import { memo } from "../dom/memo.ts";
import { isStruck } from "../page/boilerplate.ts";
import { childElements, contains, isStandIn, type Element } from "../dom/tree.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import { Mark } from "../locate/mark.ts";

/** A value, or a list of values, at its place in a page or a record. */
export interface Sighting {
  readonly scope: Element;
  readonly isList: boolean;
  readonly elements: readonly Element[];
  /** As they stand on the page, before the field's own operations. */
  readonly texts: readonly string[];
  readonly attribute: string | undefined;
  /** Whether like elements under other parents go on with the list. */
  readonly isPart?: boolean;
  /** The label or the JSON key that comes with it. */
  readonly name?: string | undefined;
}

/** What sort of sighting could take an old one's place. */
export interface Wanted {
  readonly isList: boolean;
  readonly link: "absolute" | "relative" | undefined;
  readonly attribute: string | undefined;
  /** The words for the field. */
  readonly vocabulary: Vocabulary;
  /** The most characters that one value may have. */
  readonly longest: number;
  /** Whether the old items were read without the badges inside them. */
  readonly ownOnly: boolean;
  /** What may open a text and was no part of the old values, such as a bullet. */
  readonly leadIn: RegExp | undefined;
  /** Old values, which may now stand within a longer text. */
  readonly known: readonly string[];
}

/** How much other text may stand round an old value. */
const MAX_AROUND = 40;

export function marksOf({ elements, texts, attribute, isList }: Sighting): Mark | Mark[] {
  const marks = texts.map((text, at) => new Mark(elements[at] ?? elements[0]!, text, attribute));
  return isList ? marks : marks[0]!;
}

function sightingOf(scope: Element, found: Mark | readonly Mark[], name?: string): Sighting {
  const marks = [found].flat();
  return {
    scope,
    isList: !(found instanceof Mark),
    elements: marks.map(({ element }) => element),
    texts: marks.map(({ value }) => String(value)),
    attribute: marks[0]!.attribute,
    name,
  };
}

function elementsIn(scope: Element): readonly Element[] {
  return scope.page.elements.slice(scope.index + Number(isStandIn(scope)), scope.end);
}

/** The attributes that could hold a value. Of a page's own `data-` ones, which are mostly ids, only those named like the field. */
function attributeNames({ tag, attrs }: Element, { link, attribute, vocabulary }: Wanted): string[] {
  const old = attribute === undefined || (link && tag === "img") ? [] : [attribute];
  if (tag === "meta") return ["content", "value", ...old];
  if (link) return ["href", ...old];
  const named = attrs.map(({ name }) => name).filter((name) => name.startsWith("data-") && vocabulary.coverage([name.slice(5)]));
  return ["datetime", "content", ...old, ...named];
}

function attributeMarks(element: Element, wanted: Wanted): Mark[] {
  const { link } = wanted;
  const markOf = link === "absolute" && element.tag !== "meta" ? addressMark : attributeMark;
  const image = link && element.tag === "img" ? imageMark(element)?.attribute : undefined;
  const names = new Set([...attributeNames(element, wanted), ...(image ? [image] : [])]);
  return [...names].flatMap((name) => markOf(element, name) ?? []);
}

function valueIn(element: Element, { leadIn, ownOnly }: Wanted): string {
  const text = (ownOnly && ownLine(element)) || lineOf(element);
  return leadIn ? text.replace(leadIn, "") : text;
}

/** An element's text, the part that is its own where it holds other elements, and old values within it. */
function textMarks(element: Element, wanted: Wanted): Mark[] {
  const size = sizeOf(element);
  const children = childElements(element);
  if (size === 0 || size > wanted.longest || children.some((child) => sizeOf(child) === size)) return [];
  const own = ownSize(element) > 0 && ownSize(element) < size ? [ownLine(element)] : [];
  const whole = valueIn(element, wanted);
  const within = wanted.known.filter(
    (text) =>
      text !== whole &&
      text.length > whole.length - MAX_AROUND &&
      whole.includes(text) &&
      !children.some((child) => lineOf(child).includes(text)),
  );
  return [...(children.some(isStruck) ? [] : [whole]), ...own, ...within].flatMap((text) => textMark(element, text) ?? []);
}

const linkedData = memo(linkedDataFields);
const inlineFactsOf = memo(inlineFacts);

function valuesIn(scope: Element, wanted: Wanted): Sighting[] {
  const facts = wanted.link ? [] : [...factsIn(scope), ...inlineFactsOf(scope.page).filter(({ mark }) => contains(scope, mark.element))];
  const cut = facts.filter(({ mark }) => mark.value !== lineOf(mark.element));
  const labelled = new Set([...cut.map(({ mark }) => mark.element), ...facts.map(({ labelElement }) => labelElement)]);
  const marks = elementsIn(scope).flatMap((element) => [
    ...(wanted.link || labelled.has(element) ? [] : textMarks(element, wanted)),
    ...attributeMarks(element, wanted),
  ]);
  return [...marks.map((mark) => sightingOf(scope, mark)), ...cut.map(({ mark, label }) => sightingOf(scope, mark, label))];
}

function outermost(marks: readonly Mark[]): Mark[] {
  const kept: Mark[] = [];
  for (const mark of marks) if (kept.length === 0 || !contains(kept.at(-1)!.element, mark.element)) kept.push(mark);
  return kept;
}

/** The same for like elements under like parents. Bare tags say so little that the grandparent counts too. */
function lineOfDescent({ element, attribute }: Mark): string {
  const parent = element.parent!;
  const grandparent = isBare(element) && isBare(parent) && parent.parent ? [parent.parent] : [];
  return [attribute, ...[element, parent, ...grandparent].map(signatureOf)].join(" < ");
}

/** Like elements under like parents, those of one parent by themselves, and those of one class anywhere. */
function listsIn(scope: Element, wanted: Wanted): Sighting[] {
  const itemText = (element: Element): Mark | [] =>
    (sizeOf(element) > 0 && sizeOf(element) <= wanted.longest && textMark(element, valueIn(element, wanted))) || [];
  const marks = elementsIn(scope)
    .filter((element) => element !== scope)
    .flatMap((element) => (wanted.link ? attributeMarks(element, wanted) : itemText(element)));
  const kinds = groupBy(marks, ({ element, attribute }) => (isBare(element) ? element : `${attribute} ${signatureOf(element)}`));
  const lines = groupBy(marks, lineOfDescent);
  const sightings = [...lines.values()].map(outermost).flatMap((line) => {
    const families = [...groupBy(line, ({ element }) => element.parent).values()].filter(
      ({ length }) => length > 1 && length < line.length,
    );
    return [sightingOf(scope, line), ...families.map((items) => ({ ...sightingOf(scope, items), isPart: true }))];
  });
  const scattered = [...kinds.values()].filter((kind) => kind.length > lines.get(lineOfDescent(kind[0]!))!.length);
  return [...sightings, ...scattered.map((kind) => sightingOf(scope, outermost(kind)))];
}

/** Everything in a scope that is of the wanted sort. */
export function sightingsIn(scope: Element, wanted: Wanted): Sighting[] {
  const declared = scope.parent
    ? []
    : linkedData(scope.page).filter(([, found]) => found instanceof Mark !== wanted.isList && [found].flat().length > 0);
  return [
    ...(wanted.isList ? listsIn(scope, wanted) : valuesIn(scope, wanted)),
    ...declared.map(([name, found]) => sightingOf(scope, found, name)),
  ];
}
