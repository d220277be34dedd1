import { commonest } from "../common/collections.ts";
import { ancestors, attribute, classNames, type Element } from "../dom/tree.ts";
import { isHeading, lineOf, withWrappers } from "../page/content.ts";
import { fieldNamedBy, MARKUP, singular, wordsOf } from "../lexicon/index.ts";
import { roleNames, roleWords, tokenKind } from "../page/names.ts";
import { typeOf } from "../page/value-types.ts";
import { LENGTH } from "../weights/discovery.ts";

const MAX_WORDS = 4;
const SYMBOLS: Readonly<Record<string, string>> = { "#": "number", "№": "number", "%": "percent" };
/** What a text is called when nothing says what it is, in the order in which they are given out. A crawl needs the name `details`. */
const PLAIN_NAMES = { long: ["description", "summary", "text", "note"], short: ["text", "note", "info", "extra"] };

/** A label as a key. Accents come off Latin letters, and other scripts stay as they are. */
export function snakeCase(label: string): string | undefined {
  const spelt = label.replace(/[#№%]/g, (symbol) => ` ${SYMBOLS[symbol]} `).replace(/\((?:s|\d+)\)|['’\u00ad]/g, "");
  const plain = spelt.normalize("NFKD").replace(/(?<=[a-z])\p{M}+/giu, "");
  const name = wordsOf(plain.normalize("NFC")).slice(0, MAX_WORDS).join("_");
  return /\p{L}/u.test(name) ? name.replace(/^\d/, "n$&") : undefined;
}

/** Whether a word is one that fields are often called by. */
export function isRoleWord(word: string): boolean {
  return MARKUP.role.has(word) || (!MARKUP.vague.has(word) && !MARKUP.layout.has(word) && fieldNamedBy(word) !== undefined);
}

function isTelling(word: string): boolean {
  const isFiller = [MARKUP.vague, MARKUP.layout, MARKUP.style, MARKUP.state].some((words) => words.has(word));
  return word.length > 2 && !/\d/.test(word) && !isFiller;
}

/** The names that some elements' classes offer, best first. Words of the `context` are left out, as `shop` is from `shop-price`. */
export function classWords(elements: readonly Element[], context: readonly string[] = []): string[] {
  const names = elements.flatMap(roleNames).flatMap((name) => {
    // The last part of `card__price--sale` or of `Card_price__` names the element, and the rest its block and its state.
    const part = name.replace(/--(?!.*--).*|_+$/, "").split(/__|--|(?<=^[A-Z][a-zA-Z]+)_/);
    const words = wordsOf(part.at(-1) ?? "").filter((word) => isTelling(word) && (isRoleWord(word) || !context.includes(word)));
    return words.length > 0 ? [words.slice(-2)] : [];
  });
  const known = names.filter((words) => words.some(isRoleWord));
  // Among many utility classes, an unknown word is most likely one more of them.
  const isStyled = elements.some((element) => classNames(element).filter((name) => tokenKind(name) === "utility").length > 2);
  return [...new Set([...known, ...(isStyled ? [] : names)].map((words) => words.join("_")))];
}

/** An element's microdata or RDFa property. The `name` of an author or a brand goes by its owner's. */
export function microdataName(element: Element): string | undefined {
  const propertyOf = (holder: Element): string | undefined =>
    snakeCase((attribute(holder, "itemprop") ?? attribute(holder, "property"))?.trim().replace(/\s.*|^\w+:/gs, "") ?? "");
  const own = attribute(element, "itemscope") === undefined ? propertyOf(element) : undefined;
  const owner = own === "name" ? ancestors(element).map(propertyOf).find(Boolean) : undefined;
  return owner && !owner.startsWith("item") && owner !== "main_entity" ? owner : own;
}

/** The word that follows the figure in most of some texts, such as `beds`. */
function unitOf(texts: readonly string[]): string | undefined {
  const unit = commonest(texts.map((text) => /^\(?\d[\d.,]*\+?[kK]? ?(?:m² )?(\p{L}{4,})\)?$/u.exec(text)?.[1]));
  return unit && snakeCase(unit);
}

/** What a person might call the texts at an element's place, best first. `root` is its record. */
export function namesFor(element: Element, texts: readonly string[] = [lineOf(element)], root?: Element): string[] {
  const wrappers = withWrappers(element, root);
  const type = wrappers.some(({ tag }) => tag === "time") ? "date" : commonest(texts.map(typeOf));
  const worded = element === root ? [] : classWords(wrappers, root && roleWords(root));
  const isKind = type !== undefined && type !== "number" && type !== "count";
  const isLong = texts.some((text) => text.length > LENGTH.phrase);
  const names = [
    ...wrappers.map(microdataName),
    // The tags of a feed or another XML document name its values.
    element.page.elements[0]?.tag === "html" ? undefined : snakeCase(element.tag.replace(/^link$/, "url")),
    ...(isKind ? [type, ...worded.filter((name) => name.includes(type)), ...worded.map((name) => `${name}_${type}`), `other_${type}`] : []),
    unitOf(texts),
    ...worded.filter((name) => name.split("_").some(isRoleWord)),
    ...(wrappers.some(isHeading) ? ["title", "subtitle"] : []),
    ...worded,
    wrappers.some(({ tag }) => tag === "cite") ? "source" : type,
    ...(texts.some((text) => /\d ?(?:m²|sq)/.test(text)) ? ["area"] : []),
    ...PLAIN_NAMES[isLong ? "long" : "short"],
  ];
  return names.filter((name) => name !== undefined);
}

export function nameOf(element: Element): string {
  return namesFor(element)[0] ?? "text";
}

/** The word, in the classes of some elements, that is among the given ones, as a plural. */
export function pluralAmong(elements: readonly Element[], words: ReadonlySet<string>): string | undefined {
  const word = elements.flatMap((element) => roleWords(element).toReversed()).find((candidate) => words.has(singular(candidate)));
  return word && plural(word);
}

export function plural(name: string): string {
  return /[^a-rt-z]$/.test(name) ? name : `${name.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=x|ch|sh)$/, "e")}s`;
}

/** The first of some names that is not taken or, if all are, the first with a number. */
export function freeName(wanted: string | readonly string[], taken: { has(name: string): boolean }): string {
  const names = [wanted].flat();
  let free = names.find((name) => !taken.has(name));
  for (let number = 2; free === undefined || taken.has(free); number++) free = `${names[0]}_${number}`;
  return free;
}
