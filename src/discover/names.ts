import { attribute, type Element } from "../dom/tree.ts";
import { wordsOf } from "../page/names.ts";
import { roleNames } from "./markup.ts";

const MAX_WORDS = 4;

function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

/** Words that say how something is laid out, not what it is. */
const FILLER = wordSet(
  `wrap wrapper container inner outer box block row col column cell item items element field fields views view content contents value text
   link links list main primary secondary left right top bottom center small large big has the component module info data detail details
   meta entry single card tile grid inline hidden visible header footer body section group line bold italic muted clearfix font icon button
   btn mobile desktop narrow wide fluid custom default extra heading headings style styles div span table odd even only page layout node root label`,
);

/** Words for what pages of any subject tend to say about it. They are trusted above other class words. */
export const ROLES = wordSet(
  `title name subtitle author byline user username summary description snippet intro excerpt standfirst lead price date time published
   rating score votes reviews comments brand vendor seller company sku stock availability category tag tags badge location address status`,
);

const SYMBOLS: Readonly<Record<string, string>> = { "#": "number", "№": "number", "%": "percent" };

/** A label as a key. Accents come off Latin letters; other scripts stay as they are. */
export function snakeCase(label: string): string | undefined {
  const spelt = label.replace(/[#№%]/g, (symbol) => ` ${SYMBOLS[symbol]} `).replace(/\((s|\d+)\)|['’]/g, "");
  const plain = spelt
    .normalize("NFKD")
    .replace(/(?<=[a-z])\p{M}+/giu, "")
    .normalize("NFC");
  const name = wordsOf(plain).slice(0, MAX_WORDS).join("_");
  return /\p{L}/u.test(name) ? name.replace(/^\d/, "n$&") : undefined;
}

/** `price` of `card__price--sale` or of `Card_price__`. */
function partName(name: string): string {
  return name
    .replace(/--.*|_+$/, "")
    .split(/__|(?<=^[A-Z][a-zA-Z]+)_/)
    .at(-1)!;
}

/** The telling words in the classes of some elements, without those that only repeat their `context`, as `product` in `product-price`. */
export function classWord(elements: readonly Element[], context: readonly string[] = []): string | undefined {
  const isTelling = (word: string): boolean => word.length > 2 && !/\d/.test(word) && !FILLER.has(word) && !context.includes(word);
  const names = elements.flatMap(roleNames).map((name) => wordsOf(partName(name)).filter(isTelling).slice(-2));
  return (names.find((words) => words.some((word) => ROLES.has(word))) ?? names.find(({ length }) => length > 0))?.join("_");
}

export function microdataName(element: Element): string | undefined {
  return snakeCase(attribute(element, "itemprop")?.trim().split(/\s/)[0] ?? "");
}

export function plural(name: string): string {
  return /[^a-rt-z]$/.test(name) ? name : `${name.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=x|ch|sh)$/, "e")}s`;
}

/** Gives a name that is taken the next free number. */
export function freeName(name: string, taken: { has(name: string): boolean }): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}_${number}`;
  return free;
}
