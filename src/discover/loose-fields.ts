import { groupBy, ranked } from "../common/collections.ts";
import { regionOf } from "../page/boilerplate.ts";
import { ancestors, attribute, contains, descendants, type Element, type Page } from "../dom/tree.ts";
import { wordsOf } from "../page/names.ts";
import type { Mark } from "../locate/mark.ts";
import { lineOf, linkShare, ownLine, ownSize, sizeOf, withWrappers } from "./content.ts";
import { isFixed, MAX_TEXT, varies } from "./contrast.ts";
import { PLUMBING } from "./embedded.ts";
import { inlineFact } from "./facts.ts";
import { headlineOf, inFrame } from "./frame.ts";
import { hasRole, isHeading, signatureOf } from "./markup.ts";
import type { Field } from "./metadata.ts";
import { classWord, microdataName, ROLES, snakeCase } from "./names.ts";
import { isOldPrice } from "./prices.ts";
import { addressMark, attributeMark, imageMark, isPrice, ratingMark, textMark, typeOf } from "./values.ts";

const MAX_FIELDS = 9;
/** Texts of no known role are offered only while a page has fewer fields than this. */
const FEW_FIELDS = 6;
const NAMELESS = "text";

interface Candidate {
  readonly name: string;
  readonly mark: Mark;
  readonly isKnown: boolean;
  readonly score: number;
}

/** A price may be cut into parts, none of which is one. */
function holdsValue(element: Element): boolean {
  if (ownSize(element) > 0 || attribute(element, "itemprop") !== undefined || ratingMark(element)) return true;
  return isPrice(element) && !descendants(element).some(isPrice);
}

function markOf(element: Element): Mark | undefined {
  const property = attribute(element, "itemprop");
  if (property === undefined) return sizeOf(element) > 0 ? textMark(element) : ratingMark(element);
  const owner = ancestors(element)
    .map((above) => attribute(above, "itemtype"))
    .find(Boolean);
  if (PLUMBING.test(property) || /(Image|Video)Object|ListItem/.test(owner ?? "")) return undefined;
  if (element.tag === "img") return imageMark(element);
  return element.tag === "link" ? addressMark(element, "href") : (textMark(element) ?? attributeMark(element, "content"));
}

/** The `name` of an author or a brand goes by its owner's name. */
function propertyOf(element: Element): string | undefined {
  const property = attribute(element, "itemscope") === undefined ? microdataName(element) : undefined;
  return (property === "name" ? ancestors(element).map(microdataName).find(Boolean) : undefined) ?? property;
}

function isByline(element: Element, chain: readonly Element[]): boolean {
  const near = [...chain, chain.at(-1)!.parent!].filter((above) => sizeOf(above) < sizeOf(element) + 40);
  const links = chain.some((above) => /\bauthors?\b/.test(`${attribute(above, "rel")} ${attribute(above, "href")}`));
  return sizeOf(element) < 50 && (links || near.some((above) => hasRole(above, /^(author|autor|auteur|byline)$/)));
}

/** Every box on a page has a `title`; the subject's shares a word with the headline. */
function echoesHeadline(element: Element): boolean {
  const headline = headlineOf(element.page);
  return !headline || wordsOf(lineOf(element)).some((word) => word.length > 3 && wordsOf(lineOf(headline)).includes(word));
}

/** What the markup or the value says that an element is, and how sure that is. */
function identify(element: Element, mark: Mark): readonly [name: string, evidence: number] {
  const chain = withWrappers(element);
  const property = propertyOf(element);
  const valueType = chain.some(({ tag }) => tag === "time") ? "date" : typeOf(`${mark.value}`);
  const type = mark.attribute && !property ? "rating" : valueType;
  const worded = classWord(chain);
  if (type === "price" && isOldPrice(element)) return ["old_price", 3];
  if (property) return [property, 3];
  if (type) return [type, 3];
  if (isByline(element, chain)) return ["author", 3 + linkShare(element) / 2];
  const role = worded?.split("_").findLast((word) => ROLES.has(word));
  if (role && (!/^(title|name)$/.test(role) || echoesHeadline(element))) return [worded!, 2];
  // A box of labelled values is no one text.
  if (element.page.elements.slice(element.index + 1, element.end).some(inlineFact)) return [NAMELESS, -1];
  if (sizeOf(element) > 80) return ["summary", 0.6];
  return worded ? [worded, 0.5] : [NAMELESS, 0];
}

function candidateOf(element: Element, others: readonly Page[]): Candidate[] {
  // A price or a date may carry a label that teasers on the page repeat, so that it was not taken for a fact.
  const fact = inlineFact(element);
  const labelled = fact && typeOf(`${fact.mark.value}`) ? fact : undefined;
  const mark = labelled?.mark ?? markOf(element);
  const isInTeaser = ancestors(element).some((above) => above.tag === "a" && sizeOf(above) > sizeOf(element) + 20);
  // A price at the end of a phrase is an instalment, a saving or a threshold.
  const isInPhrase = isPrice(element) && ownLine(withWrappers(element).at(-1)!.parent!).split(" ").length > 2;
  if (!mark || isInTeaser || isInPhrase) return [];
  const [name, evidence] = labelled ? [snakeCase(labelled.label) ?? NAMELESS, 3] : identify(element, mark);
  const headline = headlineOf(element.page);
  const distance = Math.abs(element.index - (headline ?? element).index) * (headline && element.index < headline.index ? 4 : 1);
  const isCaption = isHeading(element) && evidence < 3 && !varies(element, others);
  // One author or one price may well be on every page.
  if ((evidence < 3 && isFixed(element, others)) || (isCaption && others.length > 0) || (evidence < 2 && linkShare(element) === 1)) {
    return [];
  }
  const contrast = others.length > 0 ? Number(varies(element, others)) : 0.7 * Number(!isCaption);
  const score = evidence + contrast - Math.log10(10 + distance) + 1 - Number(regionOf(element) === "hidden");
  return score > 0.3 ? [{ name, mark, isKnown: evidence > 0.5, score }] : [];
}

/** Single values that no label names: those with microdata, a telling class or type, or a text that differs between pages. */
export function looseFields(page: Page, others: readonly Page[], skips: (element: Element) => boolean, known: number): Field[] {
  const units = page.elements.filter(
    (element) => !skips(element) && !inFrame(element) && sizeOf(element) <= MAX_TEXT && holdsValue(element),
  );
  const kinds = groupBy(units, (element) => [...withWrappers(element), element.parent!].map(signatureOf).join(" "));
  const candidates = [...kinds.values()]
    .filter(({ length }) => length <= 3)
    .flat()
    .flatMap((element) => candidateOf(element, others));
  const kept: Candidate[] = [];
  for (const candidate of ranked(candidates, ({ score }) => score)) {
    const { name, mark } = candidate;
    const clashes = (other: Candidate): boolean =>
      (other.name === name && name !== NAMELESS) ||
      other.mark.value === mark.value ||
      contains(mark.element, other.mark.element) ||
      contains(other.mark.element, mark.element);
    if (kept.length < (candidate.isKnown ? MAX_FIELDS : FEW_FIELDS - known) && !kept.some(clashes)) kept.push(candidate);
  }
  return ranked(kept, ({ mark }) => -mark.element.index).map(({ name, mark }) => [name, mark]);
}
