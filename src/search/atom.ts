import { memo } from "../dom/memo.ts";
import type { Element, Page } from "../dom/tree.ts";
import { cssName } from "../selector/print.ts";
import { tokenKind, type TokenKind } from "../page/names.ts";
import type { SELECTOR_WEIGHTS } from "../weights/selectors.ts";

export type AtomKind = keyof typeof SELECTOR_WEIGHTS;

/** Words of the template that say what a value is. */
export interface Label {
  /** Without its closing colon. */
  readonly text: string;
  /** `whole`: the element holds the label alone. `start`: the label and a colon open its text. `lead`: the label does, with no colon. */
  readonly extent: "whole" | "start" | "lead";
}

/** One thing that can be said about an element: its tag, a class, an attribute, its place. */
export interface Atom {
  readonly css: string;
  readonly kind: AtomKind;
  /** The entry of the page's index that lists every element that can match. Without one, the atom only narrows another. */
  readonly key?: string;
  /** The site's own words in it. */
  readonly token?: string;
  readonly label?: Label;
}

export type LabelAtom = Atom & Required<Pick<Atom, "label" | "token">>;

/** Kinds that say what an element is, and so stop matching when it is gone. */
const ANCHORS: ReadonlySet<AtomKind> = new Set([
  ...(["heading", "openGraph", "metadata", "microdata", "commonProperty", "relation", "linkPath", "label", "icon"] as const),
  ...(["testId", "dataAttribute", "wordClass", "wordId", "stem", "ending", "word"] as const),
]);

export function isAnchor({ kind }: Atom): boolean {
  return ANCHORS.has(kind);
}

/** Whether an atom matches a whole name. One that matches a part is meant to be loose, so it is never narrowed by another atom. */
export function isExact({ kind }: Atom): boolean {
  return kind !== "word" && kind !== "ending";
}

export const CLASS_KINDS: Readonly<Record<TokenKind, AtomKind>> = {
  word: "wordClass",
  layout: "layoutClass",
  utility: "utilityClass",
  state: "stateClass",
  generated: "generated",
  perPage: "perPage",
};

export function classAtom(name: string, kind: AtomKind = CLASS_KINDS[tokenKind(name)]): Atom {
  return { css: `.${cssName(name)}`, kind, key: `.${name}`, token: name };
}

function tagsOf(kind: AtomKind, tags: string): [string, AtomKind][] {
  return tags.split(" ").map((tag) => [tag, kind]);
}

const TAG_KINDS: ReadonlyMap<string, AtomKind> = new Map([
  ...tagsOf("heading", "h1"),
  ...tagsOf("landmark", "main article time address figure figcaption blockquote q cite ins del s table dl head"),
  ...tagsOf("itemTag", "li p tr td dd dt a img meta option h2 h3 h4 h5 h6"),
]);

/** What a tag's name says, for comparing with a field's name. */
const TAG_MEANINGS: ReadonlyMap<string, string> = new Map(
  Object.entries({ h1: "title", h2: "title", h3: "title", h4: "title", a: "link", p: "paragraph", ol: "step" }),
);

export function tagAtom({ tag, parent }: Element): Atom {
  const kind = tag === "title" && parent?.tag === "head" ? "relation" : (TAG_KINDS.get(tag) ?? "tag");
  return { css: cssName(tag), kind, key: tag.toLowerCase(), token: TAG_MEANINGS.get(tag) ?? tag };
}

/** For items that do not share a tag. */
export const ANY_TAG: Atom = { css: "*", kind: "attribute", key: "*" };

/** The parser adds a `tbody` that the source lacks, and other tools do not. */
const impliesTbody: (page: Page) => boolean = memo(
  (page) => (page.source.match(/<tbody/gi)?.length ?? 0) < page.elements.filter(({ tag }) => tag === "tbody").length,
);

export function mayBeImplied(element: Element): boolean {
  return element.tag === "tbody" && impliesTbody(element.page);
}
