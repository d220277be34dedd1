import { memo } from "../dom/memo.ts";
import { normalizeSpace, textOf } from "../dom/text.ts";
import { attribute, classNames, type Element, type Page } from "../dom/tree.ts";
import { cssAttribute, cssName } from "../selector/print.ts";
import { positionOfType } from "../selector/query.ts";
import { COSTS, type CostKind } from "./costs.ts";
import type { Label } from "./labels.ts";
import { stemOf, tokenKind, wordsOf, type TokenKind } from "./tokens.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** One thing that can be said about an element: its tag, a class, an attribute, its place. */
export interface Atom {
  readonly css: string;
  readonly kind: CostKind;
  /** The entry of the page's index that lists every element that can match. Without one, the atom only narrows another. */
  readonly key?: string;
  /** The site's own words in it. */
  readonly token?: string;
  readonly label?: Label;
}

const CLASS_KINDS: Readonly<Record<TokenKind, CostKind>> = {
  word: "wordClass",
  layout: "layoutClass",
  utility: "utilityClass",
  state: "stateClass",
  generated: "generated",
  perPage: "perPage",
};

/** Kinds that say what an element is, and so stop matching when it is gone. */
const ANCHORS: ReadonlySet<CostKind> = new Set([
  "heading",
  "openGraph",
  "metadata",
  "microdata",
  "commonProperty",
  "testId",
  "label",
  "wordClass",
  "relation",
  "linkPath",
  "dataAttribute",
  "wordId",
  "stem",
  "ending",
  "word",
  "icon",
]);

export function isAnchor({ kind }: Atom): boolean {
  return ANCHORS.has(kind);
}

export function isBareTag({ key, css }: Atom): boolean {
  return key !== undefined && !/^[.#[]/.test(css);
}

const LANDMARKS = new Set("main article time address figure figcaption blockquote q cite ins del s table dl head".split(" "));
const ITEM_TAGS = new Set("li p tr td dd dt a img meta option h2 h3 h4 h5 h6".split(" "));

/** What a tag's name says, for comparing with a field's name. */
const TAG_MEANINGS: Readonly<Record<string, string>> = {
  h1: "title",
  h2: "title",
  h3: "title",
  h4: "title",
  a: "link",
  p: "paragraph",
  ol: "step",
};

/** The parser adds a `tbody` that the source lacks, and other tools do not. */
const impliesTbody: (page: Page) => boolean = memo(
  (page) => (page.source.match(/<tbody/gi)?.length ?? 0) < page.elements.filter(({ tag }) => tag === "tbody").length,
);

export function mayBeImplied(element: Element): boolean {
  return element.tag === "tbody" && impliesTbody(element.page);
}

export function tagAtom({ tag, parent }: Element): Atom {
  const kind =
    tag === "h1"
      ? "heading"
      : tag === "title" && parent?.tag === "head"
        ? "relation"
        : LANDMARKS.has(tag)
          ? "landmark"
          : ITEM_TAGS.has(tag)
            ? "itemTag"
            : "tag";
  return { css: cssName(tag), kind, key: tag.toLowerCase(), token: Object.hasOwn(TAG_MEANINGS, tag) ? TAG_MEANINGS[tag] : tag };
}

/** As an anchor, a tag says less than a name: other kinds of page have it too. */
export function anchorTagAtom(element: Element): Atom {
  const atom = tagAtom(element);
  return atom.kind === "itemTag" || atom.kind === "landmark" ? { ...atom, kind: "tag" } : atom;
}

export function classAtom(name: string, kind: CostKind = CLASS_KINDS[tokenKind(name)]): Atom {
  return { css: `.${cssName(name)}`, kind, key: `.${name.toLowerCase()}`, token: name };
}

function attributeAtom(name: string, operator: Parameters<typeof cssAttribute>[1], value: string, kind: CostKind): Atom {
  return { css: cssAttribute(name, operator, value), kind, key: `[${name}`, token: name.startsWith("data-") ? `${name} ${value}` : value };
}

/** The words of the page's own heading: a name that repeats them belongs to this page. */
const headingSlug: (page: Page) => string = memo((page) => {
  const heading = page.elements.find(({ tag }) => tag === "h1");
  return wordsOf(heading ? normalizeSpace(textOf(heading)).slice(0, 200) : "")
    .slice(0, 3)
    .join(" ");
});

function kindOf(token: string, element: Element, vocabulary: Vocabulary): TokenKind {
  const heading = headingSlug(element.page);
  const repeatsHeading = heading.includes(" ") && wordsOf(token).join(" ").includes(heading);
  if (repeatsHeading || vocabulary.quotes(token)) return "perPage";
  // styled-components pairs its own `sc-` class with six random letters, which may happen to look like words.
  if (/^[a-z]{5,7}$/i.test(token) && /^[a-z].*[A-Z]/.test(token) && /(?:^|[\s_-])sc-/.test(attribute(element, "class") ?? ""))
    return "generated";
  // A short or common word is a real name where the user chose it too.
  return vocabulary.isOwnWord(token) ? "word" : tokenKind(token);
}

const MIN_SHELL_SIZE = 200;
const MAX_CLASSES = 24;

function classAtoms(element: Element, vocabulary: Vocabulary): Atom[] {
  return classNames(element)
    .slice(0, MAX_CLASSES)
    .flatMap((name) => {
      const kind = kindOf(name, element, vocabulary);
      const atoms = [classAtom(name, CLASS_KINDS[kind])];
      const stem = kind === "generated" || kind === "perPage" ? stemOf(name) : undefined;
      if (stem && !vocabulary.quotes(stem)) atoms.push(attributeAtom("class", "*=", stem, "stem"));
      const words =
        kind === "word" || stem
          ? vocabulary
              .named(name)
              .filter(
                (word) =>
                  word.length > 3 &&
                  name.includes(word) &&
                  (word.length > 6 || vocabulary.isOwnWord(word) || element.end - element.index > 8),
              )
          : [];
      const ending = kind === "word" && words[0] ? [attributeAtom("class", "*=", name.slice(name.indexOf(words[0])), "ending")] : [];
      return [...atoms, ...words.map((word) => attributeAtom("class", "*=", word.replace(/(?<=.{8})s$/, ""), "word")), ...ending];
    });
}

function idAtoms(id: string, kind: TokenKind): Atom[] {
  const own: Atom = {
    css: `#${cssName(id)}`,
    kind: kind === "word" ? "wordId" : kind === "utility" ? "layoutClass" : CLASS_KINDS[kind],
    key: `#${id.toLowerCase()}`,
    token: id,
  };
  const stem = kind === "generated" || kind === "perPage" ? stemOf(id) : undefined;
  return stem ? [own, attributeAtom("id", "^=", stem, "stem")] : [own];
}

/** The parts of an address that many pages share: a folder, a scheme, a kind of file, an icon's name. */
function linkAtoms(name: string, link: string, vocabulary: Vocabulary): Atom[] {
  if (/^#[\w-]+$/.test(link)) return tokenKind(link.slice(1)) === "word" ? [attributeAtom(name, "=", link, "linkPath")] : [];
  const path = link.replace(/^(?:[a-z]+:)?\/\/[^/]*/i, "").replace(/[?#].*/s, "");
  const folders = path
    .split("/")
    .slice(1, -1)
    .slice(0, 2)
    .filter((folder) => /^[a-z][a-z_-]*$/i.test(folder) && !vocabulary.quotes(folder));
  const atoms = folders.map((folder) =>
    attributeAtom(name, "*=", `/${folder}/`, vocabulary.named(folder).length > 0 ? "linkPath" : "attribute"),
  );
  const scheme = /^(?:mailto|tel):/.exec(link)?.[0];
  const ending = /\.(?:pdf|docx?|xlsx?|csv|zip|mp[34])$/.exec(link)?.[0];
  if (scheme) atoms.push(attributeAtom(name, "^=", scheme, "linkPath"));
  if (ending) atoms.push(attributeAtom(name, "$=", ending, "attribute"));
  return atoms;
}

const TEST_ID = /^data-(?:test|qa|cy|e2e|automation|auto)(?:-?id)?$/;
const DESCRIBING = /^(?:data-.*|role|name|type|for|headers|aria-label|title|slot|lang)$/;
const PRESENT = /^(?:data-[a-z-]+|href|datetime|itemscope|colspan|id)$/;

function valueKind(element: Element, name: string, value: string): CostKind | undefined {
  if (element.tag === "meta" && (name === "property" || name === "name")) return value.startsWith("og:") ? "openGraph" : "metadata";
  if (name === "itemprop" && (value === "name" || value === "url")) return "commonProperty";
  if (name === "itemprop" || name === "itemtype" || name === "property") return "microdata";
  if (name === "rel") return /nofollow|noopener|noreferrer/.test(value) ? undefined : "relation";
  if (!DESCRIBING.test(name) || !/^[\p{L}][\p{L}\p{M} _:./-]{1,40}$/u.test(value) || /^(?:true|false)$/.test(value)) return undefined;
  if (TEST_ID.test(name)) return "testId";
  const aboutData =
    (name.startsWith("data-") || name === "headers" || name === "name") && tokenKind(value.replace(/[ :/]/g, "-")) === "word";
  return aboutData ? "dataAttribute" : "attribute";
}

function attributeAtoms(element: Element, name: string, value: string, vocabulary: Vocabulary): Atom[] {
  if (name === "class" || !/^[a-z][\w:-]*$/.test(name)) return [];
  const atoms =
    name === "id" && value ? idAtoms(value, kindOf(value, element, vocabulary)) : name === "href" ? linkAtoms(name, value, vocabulary) : [];
  const kind = value && value.length < 80 ? valueKind(element, name, value) : undefined;
  // An attribute that repeats the element's text is data, as much as one that repeats an example.
  const isData = (): boolean =>
    kindOf(value, element, vocabulary) === "perPage" || (/^[A-Z]| /.test(value) && textOf(element).includes(value));
  if (kind && ((kind !== "dataAttribute" && kind !== "attribute") || !isData())) atoms.push(attributeAtom(name, "=", value, kind));
  const stem = TEST_ID.test(name) && !kind ? stemOf(value) : undefined;
  if (stem) atoms.push(attributeAtom(name, "^=", stem, "stem"));
  if (PRESENT.test(name) && tokenKind(name) !== "generated") {
    atoms.push({
      css: `[${cssName(name)}]`,
      kind: vocabulary.named(name).length > 0 && name !== "href" ? "dataAttribute" : "attribute",
      key: `[${name}`,
      token: name,
    });
  }
  return atoms;
}

/** The names that an element carries, cheapest first. */
export function nameAtoms(element: Element, vocabulary: Vocabulary): Atom[] {
  const atoms = [
    ...classAtoms(element, vocabulary),
    ...element.attrs.slice(0, 40).flatMap(({ name, value }) => attributeAtoms(element, name, value, vocabulary)),
  ];
  // A name on a box that holds nearly the whole page says nothing about a place in it.
  const isShell = element.end - element.index > Math.max(MIN_SHELL_SIZE, 0.8 * element.page.elements.length);
  const priced = isShell ? atoms.map((atom): Atom => (isAnchor(atom) ? { ...atom, kind: "layoutClass" } : atom)) : atoms;
  return [...new Map(priced.map((atom) => [atom.css, atom])).values()].sort((a, b) => COSTS[a.kind].cost - COSTS[b.kind].cost);
}

/** Its place among siblings. These only narrow a tag. */
export function positionAtoms(element: Element): Atom[] {
  const place = positionOfType(element);
  const sameAsChild = place === element.position;
  const places = [place === 1 ? (sameAsChild ? ":first-child" : ":first-of-type") : `:nth-${sameAsChild ? "child" : "of-type"}(${place})`];
  if (sameAsChild && element.tag !== "td") places.push(place === 1 ? ":first-of-type" : `:nth-of-type(${place})`);
  if (!element.next && element.previous) places.push(":last-child");
  return places.map((css) => ({ css, kind: "position" }));
}
