import { memo } from "../dom/memo.ts";
import { normalizeSpace, textOf } from "../dom/text.ts";
import { classNames, type Element, type Page } from "../dom/tree.ts";
import { isStyledHash, stemOf, tokenKind, type TokenKind } from "../page/names.ts";
import { wordsOf } from "../lexicon/index.ts";
import type { Vocabulary } from "../page/vocabulary.ts";
import { cssAttribute, cssName } from "../selector/print.ts";
import { riskOfKind } from "../weights/features.ts";
import { CLASS_KINDS, classAtom, isAnchor, type Atom, type AtomKind } from "./atom.ts";

const MAX_CLASSES = 24;
const MAX_ATTRIBUTES = 40;
const MIN_SHELL_SIZE = 200;

const TEST_ID = /^data-(?:test|qa|cy|e2e|automation|auto)(?:-?id)?$/;
/** Attributes whose value may say what an element is. */
const DESCRIBING = /^(?:data-.*|role|name|type|for|headers|aria-label|title|slot|lang)$/;
/** Attributes that say something by being there at all. */
const TELLING = /^(?:data-[a-z-]+|href|datetime|itemscope|colspan|id)$/;
const SHORT_PHRASE = /^(?=.{2,41}$)\p{L}[\p{L}\p{M}_:./-]*(?: [\p{L}\p{M}_:./-]+){0,4}$/u;

function attributeAtom(name: string, operator: Parameters<typeof cssAttribute>[1], value: string, kind: AtomKind): Atom {
  return { css: cssAttribute(name, operator, value), kind, key: `[${name}`, token: name.startsWith("data-") ? `${name} ${value}` : value };
}

/** The first words of the page's own heading: a name that repeats them belongs to this page. */
const headingSlug: (page: Page) => string = memo((page) => {
  const heading = page.elements.find(({ tag }) => tag === "h1");
  return wordsOf(heading ? normalizeSpace(textOf(heading)).slice(0, 200) : "")
    .slice(0, 3)
    .join(" ");
});

function tokenKindOn(token: string, element: Element, vocabulary: Vocabulary): TokenKind {
  const heading = headingSlug(element.page);
  if (vocabulary.quotes(token) || (heading.includes(" ") && wordsOf(token).join(" ").includes(heading))) return "perPage";
  if (isStyledHash(token, element)) return "generated";
  // A short or common word is a real name where the user chose it too.
  return vocabulary.isOwnWord(token) ? "word" : tokenKind(token);
}

/** The words of a class that name the field. A short synonym, such as `lead`, is inside too many other words, unless it names a box. */
function namingWords(name: string, element: Element, vocabulary: Vocabulary): string[] {
  const isDistinct = (word: string): boolean => word.length > 6 || vocabulary.isOwnWord(word) || element.end - element.index > 8;
  return vocabulary.named(name).filter((word) => word.length > 3 && name.includes(word) && isDistinct(word));
}

function classAtoms(name: string, element: Element, vocabulary: Vocabulary): Atom[] {
  const kind = tokenKindOn(name, element, vocabulary);
  const stem = kind === "generated" || kind === "perPage" ? stemOf(name) : undefined;
  const words = kind === "word" || stem ? namingWords(name, element, vocabulary) : [];
  return [
    classAtom(name, CLASS_KINDS[kind]),
    ...(stem && !vocabulary.quotes(stem) ? [attributeAtom("class", "*=", stem, "stem")] : []),
    ...words.map((word) => attributeAtom("class", "*=", word.replace(/(?<=.{8})s$/, ""), "word")),
    ...(kind === "word" && words[0] ? [attributeAtom("class", "*=", name.slice(name.indexOf(words[0])), "ending")] : []),
  ];
}

const ID_KINDS: Readonly<Record<TokenKind, AtomKind>> = { ...CLASS_KINDS, word: "wordId", utility: "layoutClass" };

function idAtoms(id: string, kind: TokenKind): Atom[] {
  const own: Atom = { css: `#${cssName(id)}`, kind: ID_KINDS[kind], key: `#${id}`, token: id };
  const stem = kind === "generated" || kind === "perPage" ? stemOf(id) : undefined;
  return stem ? [own, attributeAtom("id", "^=", stem, "stem")] : [own];
}

/** The parts of an address that many pages share: a folder, a scheme, a kind of file, an icon's name. */
function linkAtoms(link: string, vocabulary: Vocabulary): Atom[] {
  if (/^#[\w-]+$/.test(link)) return tokenKind(link.slice(1)) === "word" ? [attributeAtom("href", "=", link, "linkPath")] : [];
  const segments = link.replace(/^(?:[a-z]+:)?\/\/[^/]*|[?#].*/gis, "").split("/");
  // A folder of three words or more is one entry's slug.
  const folders = segments
    .slice(1, -1)
    .slice(0, 2)
    .filter((folder) => /^[a-z]+(?:[_-][a-z]+)?$/i.test(folder) && !vocabulary.quotes(folder));
  const scheme = /^(?:mailto|tel):/.exec(link)?.[0];
  const ending = /\.(?:pdf|docx?|xlsx?|csv|zip|mp[34])$/.exec(link)?.[0];
  return [
    ...folders.map((folder) => attributeAtom("href", "*=", `/${folder}/`, vocabulary.named(folder).length > 0 ? "linkPath" : "attribute")),
    ...(scheme ? [attributeAtom("href", "^=", scheme, "linkPath")] : []),
    ...(ending ? [attributeAtom("href", "$=", ending, "attribute")] : []),
  ];
}

/** What an attribute's whole value is worth as an anchor; nothing if it is data. */
function valueKind(element: Element, name: string, value: string, vocabulary: Vocabulary): AtomKind | undefined {
  if (value === "" || value.length >= 80) return undefined;
  if (element.tag === "meta" && (name === "property" || name === "name")) {
    // A numbered name is a slot, which holds whatever the page has at that place.
    if (/\d$/.test(value)) return "attribute";
    return value.startsWith("og:") ? "openGraph" : "metadata";
  }
  if (name === "itemprop" && (value === "name" || value === "url")) return "commonProperty";
  if (name === "itemprop" || name === "itemtype" || name === "property") return "microdata";
  if (name === "rel") return /nofollow|noopener|noreferrer/.test(value) ? undefined : "relation";
  if (!DESCRIBING.test(name) || !SHORT_PHRASE.test(value) || /^(?:true|false)$/.test(value)) return undefined;
  if (tokenKindOn(value, element, vocabulary) === "perPage") return undefined;
  if (TEST_ID.test(name)) return "testId";
  if (/^[A-Z]| /.test(value) && textOf(element).includes(value)) return undefined;
  return /^(?:data-|headers$|name$)/.test(name) && tokenKind(value.replace(/[ :/]/g, "-")) === "word" ? "dataAttribute" : "attribute";
}

function attributeAtoms(element: Element, name: string, value: string, vocabulary: Vocabulary): Atom[] {
  if (name === "class" || !/^[a-z][\w:-]*$/.test(name)) return [];
  const atoms: Atom[] = [];
  if (name === "id" && value) atoms.push(...idAtoms(value, tokenKindOn(value, element, vocabulary)));
  if (name === "href") atoms.push(...linkAtoms(value, vocabulary));
  const kind = valueKind(element, name, value, vocabulary);
  const stem = TEST_ID.test(name) && !kind ? stemOf(value) : undefined;
  if (kind) atoms.push(attributeAtom(name, "=", value, kind));
  if (stem) atoms.push(attributeAtom(name, "^=", stem, "stem"));
  if (TELLING.test(name) && tokenKind(name) !== "generated") {
    const isNamed = name !== "href" && vocabulary.named(name).length > 0;
    atoms.push({ css: `[${cssName(name)}]`, kind: isNamed ? "dataAttribute" : "attribute", key: `[${name}`, token: name });
  }
  return atoms;
}

function findNameAtoms(element: Element, vocabulary: Vocabulary): Atom[] {
  const atoms = [
    ...classNames(element)
      .slice(0, MAX_CLASSES)
      .flatMap((name) => classAtoms(name, element, vocabulary)),
    ...element.attrs.slice(0, MAX_ATTRIBUTES).flatMap(({ name, value }) => attributeAtoms(element, name, value, vocabulary)),
  ];
  // A name on a box that holds nearly the whole page says nothing about a place in it.
  const isShell = element.end - element.index > Math.max(MIN_SHELL_SIZE, 0.8 * element.page.elements.length);
  const priced = isShell ? atoms.map((atom): Atom => (isAnchor(atom) ? { ...atom, kind: "layoutClass" } : atom)) : atoms;
  return [...new Map(priced.map((atom) => [atom.css, atom])).values()].sort((a, b) => riskOfKind(a.kind) - riskOfKind(b.kind));
}

const known = memo((vocabulary: Vocabulary) => memo((element: Element) => findNameAtoms(element, vocabulary)));

/** The names that an element carries, in its classes, id and other attributes. Least risky first. */
export function nameAtoms(element: Element, vocabulary: Vocabulary): readonly Atom[] {
  return known(vocabulary)(element);
}
