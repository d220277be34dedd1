import { memo, memoByText } from "../dom/memo.ts";
import { attribute, classNames, type Element } from "../dom/tree.ts";
import { MARKUP, wordsOf } from "../lexicon/index.ts";

/** What a class name, an id or an attribute's value is made for. */
export type TokenKind = "word" | "layout" | "utility" | "state" | "generated" | "perPage";

const UTILITY_PREFIX =
  /^-?(?:[mp][trblxyse]?(?=-?\d|-(?:auto|px|x*[sl]|[slm][mgd]?|n\d)\b)|[wh](?=-?\d|-(?:auto|px|full|screen|fit|min|max)\b)|z|d(?=-(?:none|block|flex|inline|grid|table|print|[sl][mg]|md|x+l)\b)|u(?!-(?:url|photo|logo|email)$)|fs|fw|lh|gap|space|(?:min|max)-[wh]|leading|tracking|order|offset|opacity|overflow|z-index|basis|grow|shrink|self|inset|aspect|object|cursor|transition|duration|whitespace|break|line-clamp|ring|divide|items|bg|font|border|rounded|shadow|flex|justify|align|float|grid-cols|col-span|col-(?:xs|sm|md|lg|xl))(?:-|\d|$)/;

const GENERATED_PREFIX =
  /^(?:css|sc|jsx|jss|svelte|emotion|astro|ng-tns|ember|yui|data-v|makeStyles)[-_]?[\w-]*[\dA-Z]|^(?:sc|css)-[a-z]{5,8}$|^:r\w+:$/;

/** Classes that a content system derives from one entry's own categories, tags or status. */
const TAXONOMY =
  /^(?:category|tag|term|status|format|postid|page-id|lang|locale)-(?!(?:list|link|links|name|title|label|item|items|cloud|badge|text)$)./;

/** Whether a run of letters and digits is a hash rather than a word or a numbered word. */
function looksRandom(part: string): boolean {
  if (!/^[a-z\d]{4,}$/i.test(part) || /^\d+$/.test(part)) return false;
  const switches = part.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  if (switches >= 2 || (switches === 1 && /^\d+[a-z]{3,}$|^[a-f]{1,3}\d{3,}$/i.test(part))) return true;
  const humps = part.match(/[A-Z]+[a-z]*|[a-z]+/g) ?? [];
  if (humps.length >= 3 && part.length / humps.length < 2.7) return true;
  return (
    humps.some((hump) => /^[^aeiouy]{5,}$/i.test(hump) || /^[A-Z]{3,}[a-z]$/.test(hump)) || (humps.length > 1 && !/[aeiouy]/i.test(part))
  );
}

/** The hash that CSS modules append, `Card_title__x7Yz1`, unlike a BEM element, `card__title`. */
const MODULE_HASH =
  /(?<=^[A-Z][A-Za-z\d]*_[a-zA-Z\d-]+)__[\w-]{5}$|_{2,3}(?=[\w-]{5,6}$)(?![a-z_-]+\d?$|[A-Z]?[a-z]{2,}(?:[A-Z][a-z]+)?$)[\w-]+$/;

function isGenerated(token: string): boolean {
  return (
    GENERATED_PREFIX.test(token) ||
    MODULE_HASH.test(token) ||
    token.split(/[-_:.]+/).some(looksRandom) ||
    /^_?[a-z]?[-_]?[a-z]?[A-Z\d]?$|^[a-z]_[a-zA-Z\d]{1,2}$/.test(token)
  );
}

function isUtility(token: string, words: readonly string[]): boolean {
  if (/[:[/!]/.test(token) || UTILITY_PREFIX.test(token) || /^(?:text|fill|stroke|from|via|to)-[a-z]+-\d{2,3}$/.test(token)) return true;
  const looks = (word: string): boolean => MARKUP.style.has(word) || /^\d+$/.test(word);
  const isFiller = (word: string): boolean => MARKUP.layout.has(word) || /^(?:text|table|list|span|.)$/.test(word);
  return words.some(looks) && words.every((word) => looks(word) || isFiller(word));
}

function classify(token: string): TokenKind {
  const words = wordsOf(token);
  if (/^\d+$/.test(token)) return "perPage";
  if (isGenerated(token) && !/[[:]/.test(token.slice(1, -1))) return "generated";
  if (isUtility(token, words)) return "utility";
  if (/\d{3}|[-_]\d+$/.test(token) || TAXONOMY.test(token)) return "perPage";
  const isNumberedState = MARKUP.state.has(words.at(-2) ?? "") && /\d$|row$/i.test(token);
  if (/^(?:is|has|no|not)[-_A-Z]/.test(token) || MARKUP.state.has(words.at(-1) ?? "") || isNumberedState) return "state";
  return words.every((word) => MARKUP.layout.has(word)) ? "layout" : "word";
}

export const tokenKind: (token: string) => TokenKind = memoByText((token) => (token.length > 100 ? "generated" : classify(token)));

/** The readable start of a generated or numbered name: `Card_title__` of `Card_title__x7Yz1`, `post-` of `post-812`. */
export function stemOf(token: string): string | undefined {
  const hash = MODULE_HASH.exec(token);
  const cut = hash ? hash.index + 2 : [...token.matchAll(/[^-_]+/g)].find(([part]) => looksRandom(part) || /^\d+$/.test(part))?.index;
  const stem = cut === undefined ? token.replace(/\d{2,}.*$/, "") : token.slice(0, cut);
  const bare = stem.replace(/(?:[-_]+(?:sc|css))?[-_]*$/, "");
  const isName = tokenKind(bare) === "word" || (hash !== null && tokenKind(bare) === "layout");
  return stem !== token && bare.length >= 4 && isName ? stem : undefined;
}

/** The part of a name that says what the element is, or nothing for a name about looks, state or one page. */
export function lastingName(token: string): string | undefined {
  const kind = tokenKind(token);
  if (kind === "word" || kind === "layout") return token;
  return kind === "generated" || kind === "perPage" ? stemOf(token) : undefined;
}

/** styled-components pairs its own `sc-` class with six random letters, which may happen to look like words. */
export function isStyledHash(token: string, element: Element): boolean {
  const names = classNames(element);
  const followsOwn = /(?:^|[_-])sc-/.test(names[names.indexOf(token) - 1] ?? "");
  return followsOwn && /^(?:[a-z]{6}|(?=.+[A-Z])[a-zA-Z]{5,7})$/.test(token);
}

/** The test id, classes and id that say something about an element's role. */
export const roleNames: (element: Element) => readonly string[] = memo((element) => {
  if (element.attrs.length === 0) return [];
  const testId = attribute(element, "data-testid") ?? attribute(element, "data-test") ?? attribute(element, "data-qa");
  const classes = classNames(element).filter((name) => name.length > 7 || !isStyledHash(name, element));
  return [testId, ...classes, attribute(element, "id")].flatMap((name) => (name ? (lastingName(name) ?? []) : []));
});

export const roleWords: (element: Element) => readonly string[] = memo((element) => roleNames(element).flatMap(wordsOf));

/** Whether one of the words in an element's names is among the given ones. */
export function hasRole(element: Element, words: ReadonlySet<string>): boolean {
  return roleWords(element).some((word) => words.has(word));
}
