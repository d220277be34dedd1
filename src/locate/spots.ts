import { resolveLink } from "../dom/address.ts";
import { memo } from "../dom/memo.ts";
import { normalizeSpace, textOf } from "../dom/text.ts";
import { childElements, contains, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { readDate } from "../schema/dates.ts";
import { isAbsoluteLink, isInsideWord, spellings, squash } from "./fold.ts";
import { Mark } from "./mark.ts";
import { numberPattern, unitOf } from "./numbers.ts";
import { textLength } from "./text-index.ts";
import { brokenSpots, MAX_PARTS, textSpots, withWrappers, type Spot } from "./text-spots.ts";

export type Wanted = string | number | Mark;

export function valueOf(wanted: Wanted): string | number {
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

function attributeSpots(scope: Element, test: (squashed: string, raw: string, name: string) => "whole" | "part" | undefined): Spot[] {
  const squashed = squashedAttributes(scope.page);
  const spots: Spot[] = [];
  let parts = 0;
  for (const element of elementsOf(scope)) {
    element.attrs.forEach(({ name, value }, at) => {
      const fit = test(squashed[element.index]![at]!, value, name);
      if (fit === "whole" || (fit && parts++ < MAX_PARTS)) {
        spots.push({ element, source: "attribute", attribute: name.toLowerCase(), whole: fit === "whole" });
      }
    });
  }
  return spots;
}

function hasWord(text: string, word: string): boolean {
  const at = text.indexOf(word);
  return at >= 0 && !isInsideWord(text, at) && !isInsideWord(text, at + word.length);
}

function stringSpots(scope: Element, value: string, site: string | undefined): Spot[] {
  const wanted = squash(value);
  if (wanted === "") return [];
  const address = isAbsoluteLink(value) ? new URL(value) : undefined;
  // Resolving every attribute would be slow; a link that leads there holds the address's last word.
  const lastWord =
    address &&
    (/[\w-]+(?=[^\w-]*$)/.exec((address.pathname + address.search + address.hash).replace(/%../g, " "))?.[0].toLowerCase() ?? "");
  const inAttributes = attributeSpots(scope, (squashed, raw, name) => {
    if (squashed === wanted) return "whole";
    if (lastWord !== undefined && squashed.includes(lastWord)) {
      if (raw !== "" && resolveLink(raw, scope.page, site) === address!.href && (name === "href" || /[/.]/.test(raw))) return "whole";
      if (/srcset$|^style$|^onclick$/.test(name) && lastWord !== "") return "part";
    }
    const isPart = squashed.includes(wanted) && (wanted.length > 3 || hasWord(squashed, wanted) || hasWord(raw.toLowerCase(), wanted));
    return isPart ? "part" : undefined;
  });
  const inText = textSpots(scope, wanted);
  return [...inText, ...(inText.length === 0 && !address ? brokenSpots(scope, wanted) : []), ...inAttributes];
}

/** A number whose unit stands in a neighbouring element is read with it, so that another unit is noticed. */
function withUnit(spot: Spot, scope: Element): Spot[] {
  const { element, source, whole } = spot;
  const outer = source === "text" && whole ? withWrappers(element, scope).at(-1)!.parent : undefined;
  if (!outer?.parent || !contains(scope, outer) || textLength(outer) > textLength(element) + MAX_UNIT_LENGTH) return [spot];
  const text = normalizeSpace(textOf(outer));
  const isMeasure = unitOf(text) !== undefined && text.match(/\d[\d.,]*/g)!.length === 1;
  return isMeasure
    ? [{ ...spot, bare: true }, ...withWrappers(outer, scope).map((box): Spot => ({ element: box, source, whole }))]
    : [spot];
}

function numberSpots(scope: Element, value: number): Spot[] {
  const pattern = numberPattern(value);
  const alone = new RegExp(`(?<![\\d.,])${pattern}(?!\\d)`);
  const inAttributes = attributeSpots(scope, (squashed, raw, name) => {
    if (squashed !== "" && Number(squashed) === value) return "whole";
    return /^(?:class|content|title|alt|aria-.*|data-.*|href|style)$/.test(name) && alone.test(raw) ? "part" : undefined;
  });
  return [...textSpots(scope, new RegExp(pattern, "g")).flatMap((spot) => withUnit(spot, scope)), ...inAttributes];
}

function dateSpots(scope: Element, iso: string): Spot[] {
  const day = String(Number(iso.slice(8)));
  const isDate = (text: string): boolean =>
    text.length <= MAX_DATE_LENGTH &&
    text.includes(day) &&
    text.includes(iso.slice(2, 4)) &&
    DATE_ORDERS.some((order) => readDate(text, order) === iso);
  const holders = elementsOf(scope).filter(
    (element) => textLength(element) >= 6 && textLength(element) <= MAX_DATE_LENGTH && isDate(normalizeSpace(textOf(element))),
  );
  const innermost = holders.filter((element, at) => !holders[at + 1] || !contains(element, holders[at + 1]!));
  const inText = innermost
    .flatMap((holder) => withWrappers(holder, scope))
    .map((element): Spot => ({ element, source: "text", whole: true }));
  const afterLabels = innermost.flatMap(childElements).map((element): Spot => ({ element, source: "after", whole: false }));
  return [...inText, ...afterLabels, ...attributeSpots(scope, (_, raw) => (isDate(raw) ? "whole" : undefined))];
}

/** A mark's value stands at its element, or at a wrapper or child with the same text. */
function markSpots(mark: Mark, scope: Element, site: string | undefined): Spot[] {
  const { element, attribute, value } = mark;
  if (!contains(scope, element)) return [];
  if (attribute !== undefined) return [{ element, source: "attribute", attribute, whole: true }];
  const spots = locate(value, element, site);
  const inText = spots.filter(({ source }) => source !== "attribute");
  const own = spots.filter((spot) => spot.element === element);
  const outer = own.some(({ source }) => source === "text") ? withWrappers(element, scope).slice(1) : [];
  return inText.length === 0
    ? own
    : [...inText, ...outer.map((wrapper): Spot => ({ element: wrapper, source: "text", whole: own[0]!.whole }))];
}

/** Every place in a scope, the scope itself included, where a value may stand. `site` resolves links that start with `/`. */
export function locate(wanted: Wanted, scope: Element, site?: string): Spot[] {
  if (wanted instanceof Mark) return wanted.element.page === scope.page ? markSpots(wanted, scope, site) : [];
  const spots =
    typeof wanted === "number" ? numberSpots(scope, wanted) : spellings(wanted).flatMap((spelling) => stringSpots(scope, spelling, site));
  const all = isIsoDate(wanted) ? [...spots, ...dateSpots(scope, wanted)] : spots;
  return [...new Map(all.map((spot) => [`${spot.element.index} ${spot.element.tag} ${spot.source} ${spot.attribute}`, spot])).values()];
}
