import { memo } from "../../dom/memo.ts";
import { isStruck } from "../../dom/struck.ts";
import { ancestors, attribute, contains, descendants, type Element, type Page } from "../../dom/tree.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { containsAny, MARKUP } from "../../lexicon/index.ts";
import { kindOf, overlap } from "../../page/similarity.ts";
import { op, type Field } from "../../schema/tree.ts";
import { isAnchor, type Atom } from "../../search/atom.ts";
import { nameAtoms } from "../../search/names.ts";
import { atomsOf, pathCss } from "../../search/path.ts";
import { cssAttribute, cssName } from "../../selector/print.ts";
import { selectAll, selectFirst } from "../../selector/query.ts";
import type { Candidate } from "../candidate.ts";
import type { Rule } from "../rule.ts";
import type { InductionContext } from "../task.ts";

/** Pages whose content shares this much of its kinds of element come from one template. */
const SAME_TEMPLATE = 0.7;

const contentKinds = memo(
  (page: Page): ReadonlySet<string> => new Set(page.elements.filter((element) => regionOf(element) === "content").map(kindOf)),
);

const MAX_CONTENT = 5;
const MAX_BOILERPLATE_NAMES = 200;
/** A box this many levels above a value still belongs to it. */
const MAX_LEVELS = 4;
const PAGE_TYPE = 'meta[property="og:type"]';

/** Kinds of atom that every page of a site has, whatever its kind. */
const ON_EVERY_PAGE: ReadonlySet<Atom["kind"]> = new Set(["heading", "openGraph", "metadata"]);

function matches(css: string, { document }: Page): boolean {
  return selectFirst(document, css) !== undefined;
}

/** Whether a candidate matches on pages of the examples' kind only. */
function isSpecific({ paths, goal }: Candidate): boolean {
  const isTelling = (atom: Atom): boolean => isAnchor(atom) && !ON_EVERY_PAGE.has(atom.kind);
  return regionOf(goal) === "content" && paths.length > 0 && paths.every((path) => atomsOf(path).some(isTelling));
}

/** The candidates that start from the page itself. */
function pageCandidates(rule: Rule): Candidate[] {
  if (rule.kind === "object") return [...rule.members.values()].flatMap(pageCandidates);
  return rule.kind === "failure" ? [] : [...rule.alternatives];
}

/** The class or id of an element, if nothing in the content has it too. */
function boilerplateName(element: Element, context: InductionContext): string[] {
  const isOutsideContent = (css: string): boolean =>
    selectAll(element.page.document, css).every((other) => other === element || regionOf(other) !== "content");
  const atom = nameAtoms(element, context.vocabulary(undefined)).find(
    ({ css, kind }) => /^[.#]/.test(css) && kind !== "perPage" && kind !== "stateClass" && isOutsideContent(css),
  );
  return atom ? [atom.css] : [];
}

/** The names of what stands above and below a page's content. */
function boilerplateNames(content: Element, context: InductionContext): string[] {
  const parts = content.page.elements.filter(
    (element) => regionOf(element) === "boilerplate" && element.parent !== undefined && regionOf(element.parent) === "content",
  );
  // An error page often has no sidebar, breadcrumbs or comments.
  const lasting = parts.filter((part) => part.tag !== "aside" && !containsAny(boilerplateName(part, context).join(), MARKUP.contentOnly));
  const namesOf = (part: Element): string[] =>
    [part, ...descendants(part).slice(0, 4)].flatMap((element) => boilerplateName(element, context)).slice(0, 2);
  const names = [...new Set(lasting.flatMap(namesOf))];
  // A footer often outlives a redesign, so it proves nothing without the top of the page.
  if (names.length > 0) return lasting.some((part) => part.index < content.index && namesOf(part).length > 0) ? names : [];
  const wrappers = ancestors(content).filter((box) => box.tag === "main" || parts.some((part) => contains(box, part)));
  return wrappers.flatMap((box) => (box.tag.includes("-") ? cssName(box.tag) : boilerplateName(box, context)));
}

/** Selectors for the top, the middle and the end of the boilerplate that all the pages have. A redesign changes at least one. */
export function boilerplateSelectors(content: Element, pages: readonly Page[], context: InductionContext): string[] {
  const names = boilerplateNames(content, context).slice(0, MAX_BOILERPLATE_NAMES);
  const shared = names.filter((css) => pages.every((page) => matches(css, page)));
  return [...new Set([shared[0], shared[shared.length >> 1], shared.at(-1)])].flatMap((css) => css ?? []);
}

/** A selector for the nearest named box round an element, unless that is one of the page's outer wrappers. */
export function boxSelectors(element: Element, context: InductionContext): string[] {
  const isWrapper = (box: Element): boolean => [box, ...descendants(box)].some(({ tag }) => /^(?:body|nav|main)$/.test(tag));
  // A theme tends to give the main heading of every kind of page the same name.
  const boxes = [...(element.tag === "h1" ? [] : [element]), ...ancestors(element)].slice(0, MAX_LEVELS).filter((box) => !isWrapper(box));
  const [first, second] =
    boxes.map((box) => nameAtoms(box, context.vocabulary(undefined)).filter(isAnchor)).find(({ length }) => length > 0) ?? [];
  // Of `card recipe`, the first may be on every kind of page.
  return first ? [first.css + (second?.kind === "wordClass" ? second.css : "")] : [];
}

/** What a page says of its own kind, which a restyling keeps. */
function declaredKind({ document }: Page): string[] {
  const meta = selectFirst(document, PAGE_TYPE);
  const kind = meta && attribute(meta, "content");
  return kind && kind !== "website" ? [PAGE_TYPE + cssAttribute("content", "=", kind)] : [];
}

/** The boxes of the fields that any page could fill, then the selectors of those that only this kind of page has. */
function contentSelectors(candidates: readonly Candidate[], context: InductionContext): string[] {
  const general = candidates.filter((candidate) => !isSpecific(candidate) && regionOf(candidate.goal) === "content");
  const isLoose = ({ paths }: Candidate): boolean => paths.flatMap(atomsOf).some(({ kind }) => kind === "word" || kind === "ending");
  // Most pages of the right kind have no struck price.
  const specific = candidates.filter((candidate) => isSpecific(candidate) && !isLoose(candidate) && !isStruck(candidate.goal));
  const beyondHeading = specific.filter(({ goal }) => goal.tag !== "h1");
  const own = (beyondHeading.length > 1 ? beyondHeading : specific).flatMap(({ paths }) => paths.map(pathCss));
  return [...new Set([...general.flatMap(({ goal }) => boxSelectors(goal, context)).slice(0, 2), ...own])].slice(0, MAX_CONTENT);
}

/**
 * An error page has an `h1` too. Where a field relies on something that every page has, a guard tells a page of another kind, which
 * has the same boilerplate and other content, from a restyled one, whose boilerplate has changed too.
 */
export function guardOf(rule: Rule, pages: readonly Page[], context: InductionContext): Field | undefined {
  const candidates = pageCandidates(rule);
  const visible = candidates.find(({ goal }) => regionOf(goal) === "content")?.goal;
  if (context.portable || rule.kind !== "object" || !visible || candidates.every(isSpecific)) return undefined;
  const frame = boilerplateSelectors(visible, pages, context);
  const content = contentSelectors(candidates, context);
  const passes = (page: Page): boolean => content.some((css) => matches(css, page));
  if (frame.length === 0 || !pages.every(passes)) return undefined;
  // A sample may be an error page. If samples that are built like the example fail, the selectors name something optional.
  const isBuiltAlike = (sample: Page): boolean => pages.some((page) => overlap(contentKinds(page), contentKinds(sample)) >= SAME_TEMPLATE);
  if (rule.task.unlabelled.some(({ page }) => !passes(page) && isBuiltAlike(page))) return undefined;
  return { name: "@guard", ops: [op("frame", ...frame), op("content", ...content, ...declaredKind(visible.page))] };
}
