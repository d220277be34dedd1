import { isAbsoluteLink, spellings, squash, typedNumber } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { childElements, contains, elementsWithin, type Element } from "../../dom/tree.ts";
import { squashedText, textLength } from "../../page/text-index.ts";
import { tokensIn } from "../../schema/values/amounts.ts";
import { figuresText, withRaisedCents } from "../../schema/values/clean-text.ts";
import { countIcons } from "../../schema/values/icons.ts";
import { feature } from "../../weights/features.ts";
import { Mark } from "../mark.ts";
import { momentFormatOf } from "../readers/dates.ts";
import { isIconRow } from "../readers/icons.ts";
import { measureIn } from "../readers/numbers.ts";
import { withChoices } from "./forms.ts";
import { openedOccurrences, respeltOccurrences } from "./long-texts.ts";
import { scan } from "./scan.ts";
import { figuresSpelling, linkSpelling, MAX_RATING, momentSpelling, numberSpelling, textSpelling } from "./spellings.ts";
import { brokenOccurrences, withSameText, type Occurrence } from "./text.ts";

export type ExampleValue = string | number | Mark;

export function valueOf(wanted: ExampleValue): string | number {
  return wanted instanceof Mark ? wanted.value : wanted;
}

/** A shorter text is never taken for the opening of a longer one. */
const MIN_OPENING_LENGTH = 24;
const MAX_UNIT_LENGTH = 12;

function stringOccurrences(scope: Element, value: string, site: string | undefined): Occurrence[] {
  if (isAbsoluteLink(value)) return scan(scope, linkSpelling(value, scope.page, site));
  const wanted = squash(value);
  if (wanted === "") return [];
  const found = scan(scope, textSpelling(value, scope));
  const inText = found.filter(({ source }) => source !== "attribute");
  if (inText.length === 0) return [...brokenOccurrences(scope, wanted), ...respeltOccurrences(scope, value), ...found];
  const mayOpen = wanted.length >= MIN_OPENING_LENGTH && !inText.some(({ whole }) => whole);
  return mayOpen ? [...found, ...openedOccurrences(scope, value)] : found;
}

/** A number whose unit or cents stand in a neighbouring element is read with them, so that others are noticed. */
function withNeighbours(occurrence: Occurrence, scope: Element): Occurrence[] {
  const { element, source, whole } = occurrence;
  const outer = source === "text" && whole ? withSameText(element, scope).at(-1)?.parent : undefined;
  if (!outer?.parent || !contains(scope, outer) || textLength(outer) > textLength(element) + MAX_UNIT_LENGTH) return [occurrence];
  if (/[^\d.,']/.test(squashedText(element))) return [occurrence];
  const text = figuresText(outer);
  const digitsIn = (holder: Element): number => squashedText(holder).replace(/\D/g, "").length;
  const hasCents = digitsIn(outer) > digitsIn(element) && /\d(?:[.,]0|⁰)/.test(text);
  if (tokensIn(text).length !== 1 || (measureIn(text) === undefined && !hasCents)) return [occurrence];
  const boxes = withSameText(outer, scope).map((box): Occurrence => ({ element: box, source, whole }));
  return [{ ...occurrence, features: [feature("anyUnit")] }, ...boxes];
}

/** With `inFigures`, only the places that spell the number's digits. */
function numberOccurrences(scope: Element, value: number, inFigures: boolean): Occurrence[] {
  const spelling = inFigures ? figuresSpelling(value) : numberSpelling(value, scope.page);
  const isRating = !inFigures && value >= 0 && value <= MAX_RATING && Number.isInteger(2 * value);
  const showsIcons = (row: Element): boolean => isIconRow(row) && (countIcons(row) === value || childElements(row).length >= value);
  const rows = isRating ? elementsWithin(scope).filter(showsIcons) : [];
  return [
    ...scan(scope, spelling).flatMap((occurrence) => withNeighbours(occurrence, scope)),
    ...rows.map((element): Occurrence => ({ element, source: "icons", whole: false })),
  ];
}

/** Any child of an element that holds a date may be the label that the date follows. */
function momentOccurrences(scope: Element, value: string): Occurrence[] {
  const found = scan(scope, momentSpelling(value, scope.page));
  const labels = found.flatMap(({ element, source }) => (source === "text" ? childElements(element) : []));
  return [...found, ...labels.map((element): Occurrence => ({ element, source: "after", whole: false }))];
}

function valueOccurrences(scope: Element, value: string | number, site: string | undefined): Occurrence[] {
  if (typeof value === "number") return numberOccurrences(scope, value, false);
  const spelt = spellings(value).flatMap((spelling) => stringOccurrences(scope, spelling, site));
  if (momentFormatOf(value) !== undefined) return [...spelt, ...momentOccurrences(scope, value)];
  // A spreadsheet saves $8.00 as 8, and so does selby's own CSV.
  const number = typedNumber(value);
  const isSpelt = spelt.some(({ source, whole }) => source === "text" && whole);
  return number === undefined || isSpelt ? spelt : [...numberOccurrences(scope, number, spelt.length > 0), ...spelt];
}

/** A mark's value stands at its element, or at a wrapper or child with the same text. */
function markOccurrences({ element, attribute, value }: Mark, scope: Element, site: string | undefined): Occurrence[] {
  if (element.page !== scope.page || !contains(scope, element)) return [];
  if (attribute !== undefined) return [{ element, source: "attribute", attribute, whole: true }];
  if (value === withRaisedCents(element)) return [{ element, source: "text", whole: true }];
  const occurrences = locate(value, element, site);
  const inText = occurrences.filter(({ source }) => source !== "attribute");
  const own = occurrences.filter((occurrence) => occurrence.element === element);
  if (inText.length === 0) return own;
  const outer = own.some(({ source }) => source === "text") ? withSameText(element, scope).slice(1) : [];
  const whole = own[0]?.whole ?? false;
  return [...inText, ...outer.map((wrapper): Occurrence => ({ element: wrapper, source: "text", whole }))];
}

/** Of those for one element and source, the last says most. */
function distinct(occurrences: readonly Occurrence[]): Occurrence[] {
  const keyOf = ({ element, source, attribute }: Occurrence): string => `${element.index} ${element.tag} ${source} ${attribute}`;
  return [...new Map(occurrences.map((occurrence) => [keyOf(occurrence), occurrence])).values()];
}

/** Several stages look for the same value, and so does each round of questions. */
const locatedIn = memo((_: Element) => new Map<string, readonly Occurrence[]>());

/** Every place in a scope, the scope itself included, where a value may stand. `site` resolves links that start with `/`. */
export function locate(wanted: ExampleValue, scope: Element, site?: string): Occurrence[] {
  if (wanted instanceof Mark) return markOccurrences(wanted, scope, site);
  const key = JSON.stringify([wanted, site]);
  const found = locatedIn(scope).get(key) ?? distinct(withChoices(valueOccurrences(scope, wanted, site), scope, wanted));
  locatedIn(scope).set(key, found);
  return [...found];
}
