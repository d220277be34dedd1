import { resolveLink } from "../dom/address.ts";
import { memo } from "../dom/memo.ts";
import { normalizeSpace, textOf } from "../dom/text.ts";
import { childElements, contains, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { readDate } from "../schema/dates.ts";
import { isAbsoluteLink, isInsideWord, spellings, squash } from "../dom/fold.ts";
import { Mark } from "./mark.ts";
import { numberPattern, unitOf } from "./numbers.ts";
import { textLength } from "../page/text-index.ts";
import { brokenOccurrences, MAX_PARTS, textOccurrences, withWrappers, type Occurrence } from "./text-occurrences.ts";

export type ExampleValue = string | number | Mark;

export function valueOf(wanted: ExampleValue): string | number {
  return wanted instanceof Mark ? wanted.value : wanted;
}

export const DATE_ORDERS = [undefined, "dmy", "mdy", "ymd"] as const;

export function isIsoDate(value: string | number): value is string {
  return typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value);
}

const MAX_ATTRIBUTE_LENGTH = 4000;
const MAX_UNIT_LENGTH = 12;
const MAX_DATE_LENGTH = 160;

function elementsOf(scope: Element): readonly Element[] {
  return scope.page.elements.slice(scope.index + Number(isStandIn(scope)), scope.end);
}

const squashedAttributes = memo((page: Page) =>
  page.elements.map(({ attrs }) => attrs.map(({ value }) => (value.length > MAX_ATTRIBUTE_LENGTH ? "" : squash(value)))),
);

function attributeOccurrences(
  scope: Element,
  test: (squashed: string, raw: string, name: string) => "whole" | "part" | undefined,
): Occurrence[] {
  const squashed = squashedAttributes(scope.page);
  const occurrences: Occurrence[] = [];
  let parts = 0;
  for (const element of elementsOf(scope)) {
    element.attrs.forEach(({ name, value }, at) => {
      const fit = test(squashed[element.index]![at]!, value, name);
      if (fit === "whole" || (fit && parts++ < MAX_PARTS)) {
        occurrences.push({ element, source: "attribute", attribute: name.toLowerCase(), whole: fit === "whole" });
      }
    });
  }
  return occurrences;
}

function hasWord(text: string, word: string): boolean {
  const at = text.indexOf(word);
  return at >= 0 && !isInsideWord(text, at) && !isInsideWord(text, at + word.length);
}

function stringOccurrences(scope: Element, value: string, site: string | undefined): Occurrence[] {
  const wanted = squash(value);
  if (wanted === "") return [];
  const address = isAbsoluteLink(value) ? new URL(value) : undefined;
  // Resolving every attribute would be slow; a link that leads there holds the address's last word.
  const lastWord =
    address &&
    (/[\w-]+(?=[^\w-]*$)/.exec((address.pathname + address.search + address.hash).replace(/%../g, " "))?.[0].toLowerCase() ?? "");
  const inAttributes = attributeOccurrences(scope, (squashed, raw, name) => {
    if (squashed === wanted) return "whole";
    if (lastWord !== undefined && squashed.includes(lastWord)) {
      if (raw !== "" && resolveLink(raw, scope.page, site) === address!.href && (name === "href" || /[/.]/.test(raw))) return "whole";
      if (/srcset$|^style$|^onclick$/.test(name) && lastWord !== "") return "part";
    }
    const isPart = squashed.includes(wanted) && (wanted.length > 3 || hasWord(squashed, wanted) || hasWord(raw.toLowerCase(), wanted));
    return isPart ? "part" : undefined;
  });
  const inText = textOccurrences(scope, wanted);
  return [...inText, ...(inText.length === 0 && !address ? brokenOccurrences(scope, wanted) : []), ...inAttributes];
}

/** A number whose unit stands in a neighbouring element is read with it, so that another unit is noticed. */
function withUnit(occurrence: Occurrence, scope: Element): Occurrence[] {
  const { element, source, whole } = occurrence;
  const outer = source === "text" && whole ? withWrappers(element, scope).at(-1)!.parent : undefined;
  if (!outer?.parent || !contains(scope, outer) || textLength(outer) > textLength(element) + MAX_UNIT_LENGTH) return [occurrence];
  const text = normalizeSpace(textOf(outer));
  const isMeasure = unitOf(text) !== undefined && text.match(/\d[\d.,]*/g)!.length === 1;
  return isMeasure
    ? [{ ...occurrence, bare: true }, ...withWrappers(outer, scope).map((box): Occurrence => ({ element: box, source, whole }))]
    : [occurrence];
}

function numberOccurrences(scope: Element, value: number): Occurrence[] {
  const pattern = numberPattern(value);
  const alone = new RegExp(`(?<![\\d.,])${pattern}(?!\\d)`);
  const inAttributes = attributeOccurrences(scope, (squashed, raw, name) => {
    if (squashed !== "" && Number(squashed) === value) return "whole";
    return /^(?:class|content|title|alt|aria-.*|data-.*|href|style)$/.test(name) && alone.test(raw) ? "part" : undefined;
  });
  return [...textOccurrences(scope, new RegExp(pattern, "g")).flatMap((occurrence) => withUnit(occurrence, scope)), ...inAttributes];
}

function dateOccurrences(scope: Element, iso: string): Occurrence[] {
  const day = String(Number(iso.slice(8)));
  const isDate = (text: string): boolean =>
    text.length <= MAX_DATE_LENGTH &&
    text.includes(day) &&
    text.includes(iso.slice(2, 4)) &&
    DATE_ORDERS.some((order) => readDate(text, { order }) === iso);
  const holders = elementsOf(scope).filter(
    (element) => textLength(element) >= 6 && textLength(element) <= MAX_DATE_LENGTH && isDate(normalizeSpace(textOf(element))),
  );
  const innermost = holders.filter((element, at) => !holders[at + 1] || !contains(element, holders[at + 1]!));
  const inText = innermost
    .flatMap((holder) => withWrappers(holder, scope))
    .map((element): Occurrence => ({ element, source: "text", whole: true }));
  const afterLabels = innermost.flatMap(childElements).map((element): Occurrence => ({ element, source: "after", whole: false }));
  return [...inText, ...afterLabels, ...attributeOccurrences(scope, (_, raw) => (isDate(raw) ? "whole" : undefined))];
}

/** A mark's value stands at its element, or at a wrapper or child with the same text. */
function markOccurrences(mark: Mark, scope: Element, site: string | undefined): Occurrence[] {
  const { element, attribute, value } = mark;
  if (!contains(scope, element)) return [];
  if (attribute !== undefined) return [{ element, source: "attribute", attribute, whole: true }];
  const occurrences = locate(value, element, site);
  const inText = occurrences.filter(({ source }) => source !== "attribute");
  const own = occurrences.filter((occurrence) => occurrence.element === element);
  const outer = own.some(({ source }) => source === "text") ? withWrappers(element, scope).slice(1) : [];
  return inText.length === 0
    ? own
    : [...inText, ...outer.map((wrapper): Occurrence => ({ element: wrapper, source: "text", whole: own[0]!.whole }))];
}

/** Every place in a scope, the scope itself included, where a value may stand. `site` resolves links that start with `/`. */
export function locate(wanted: ExampleValue, scope: Element, site?: string): Occurrence[] {
  if (wanted instanceof Mark) return wanted.element.page === scope.page ? markOccurrences(wanted, scope, site) : [];
  const occurrences =
    typeof wanted === "number"
      ? numberOccurrences(scope, wanted)
      : spellings(wanted).flatMap((spelling) => stringOccurrences(scope, spelling, site));
  const all = isIsoDate(wanted) ? [...occurrences, ...dateOccurrences(scope, wanted)] : occurrences;
  return [
    ...new Map(
      all.map((occurrence) => [
        `${occurrence.element.index} ${occurrence.element.tag} ${occurrence.source} ${occurrence.attribute}`,
        occurrence,
      ]),
    ).values(),
  ];
}
