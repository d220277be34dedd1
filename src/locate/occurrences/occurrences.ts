import { resolveLink } from "../../dom/address.ts";
import { isAbsoluteLink, isInsideWord, isSameValue, spellings, squash, typedNumber } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { contains, type Element } from "../../dom/tree.ts";
import { withRaisedCents } from "../../schema/values/clean-text.ts";
import { carriedAddresses } from "../../schema/values/redirects.ts";
import { attributeOccurrences, mayBeInAttribute } from "./attributes.ts";
import { momentFormatOf } from "../readers/dates.ts";
import { withChoices } from "./forms.ts";
import { openedOccurrences, respeltOccurrences } from "./long-texts.ts";
import { Mark } from "../mark.ts";
import { figureOccurrences, momentOccurrences, numberOccurrences } from "./numbers.ts";
import { brokenOccurrences, textOccurrences, withSameText, type Occurrence } from "./text.ts";

export type ExampleValue = string | number | Mark;

export function valueOf(wanted: ExampleValue): string | number {
  return wanted instanceof Mark ? wanted.value : wanted;
}

/** Fewer words than this are never taken for the opening of a longer text. */
const MIN_OPENING_LENGTH = 24;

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
  const fit = (squashed: string, raw: string, name: string): "whole" | "part" | undefined => {
    if (squashed === wanted) return "whole";
    if (address && carriedAddresses(raw.trim()).some((carried) => isSameValue(carried.address, value))) return "whole";
    if (lastWord !== undefined && squashed.includes(lastWord)) {
      if (raw !== "" && resolveLink(raw, scope.page, site) === address?.href && (name === "href" || /[/.]/.test(raw))) return "whole";
      if (/srcset$|^style$|^onclick$/.test(name) && lastWord !== "") return "part";
    }
    const isPart = squashed.includes(wanted) && (wanted.length > 3 || hasWord(squashed, wanted) || hasWord(raw.toLowerCase(), wanted));
    return isPart ? "part" : undefined;
  };
  const inAttributes = address || mayBeInAttribute(scope, wanted) ? attributeOccurrences(scope, fit) : [];
  const inText = textOccurrences(scope, wanted);
  if (inText.length === 0) {
    return [...(address ? [] : [...brokenOccurrences(scope, wanted), ...respeltOccurrences(scope, value)]), ...inAttributes];
  }
  const mayOpen = wanted.length >= MIN_OPENING_LENGTH && !inText.some(({ whole }) => whole);
  return [...inText, ...(mayOpen ? openedOccurrences(scope, value) : []), ...inAttributes];
}

/** A mark's value stands at its element, or at a wrapper or child with the same text. */
function markOccurrences(mark: Mark, scope: Element, site: string | undefined): Occurrence[] {
  const { element, attribute, value } = mark;
  if (!contains(scope, element)) return [];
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

function typedOccurrences(scope: Element, value: string, site: string | undefined): Occurrence[] {
  const spelt = spellings(value).flatMap((spelling) => stringOccurrences(scope, spelling, site));
  if (momentFormatOf(value) !== undefined) return [...spelt, ...momentOccurrences(scope, value)];
  // A spreadsheet saves $8.00 as 8, and so does selby's own CSV.
  const number = typedNumber(value);
  const isSpelt = spelt.some(({ source, whole }) => source === "text" && whole);
  return number === undefined || isSpelt
    ? spelt
    : [...(spelt.length === 0 ? numberOccurrences : figureOccurrences)(scope, number), ...spelt];
}

function valueOccurrences(scope: Element, wanted: string | number, site: string | undefined): Occurrence[] {
  const found = typeof wanted === "number" ? numberOccurrences(scope, wanted) : typedOccurrences(scope, wanted, site);
  const keyOf = ({ element, source, attribute }: Occurrence): string => `${element.index} ${element.tag} ${source} ${attribute}`;
  return [...new Map(withChoices(found, scope, wanted).map((occurrence) => [keyOf(occurrence), occurrence])).values()];
}

/** Several stages look for the same value, and so does each round of questions. */
const locatedIn = memo((_: Element) => new Map<string, readonly Occurrence[]>());

/** Every place in a scope, the scope itself included, where a value may stand. `site` resolves links that start with `/`. */
export function locate(wanted: ExampleValue, scope: Element, site?: string): Occurrence[] {
  if (wanted instanceof Mark) return wanted.element.page === scope.page ? markOccurrences(wanted, scope, site) : [];
  const located = locatedIn(scope);
  const key = JSON.stringify([wanted, site]);
  const found = located.get(key) ?? valueOccurrences(scope, wanted, site);
  located.set(key, found);
  return [...found];
}
