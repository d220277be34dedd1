import { regionOf } from "../../page/boilerplate.ts";
import { ancestors, attribute, contains, descendants, type Element, type Page } from "../../dom/tree.ts";
import { op, type Field } from "../../schema/tree.ts";
import { isAnchor, type Atom } from "../../search/atom.ts";
import { nameAtoms } from "../../search/names.ts";
import { atomsOf, pathCss } from "../../search/path.ts";
import { cssAttribute, cssName } from "../../selector/print.ts";
import { selectAll, selectFirst } from "../../selector/query.ts";
import type { InductionContext, Rule, Candidate } from "../rule.ts";

const MAX_CONTENT = 6;

/** Kinds of atom that every page of a site has, whatever its kind. */
const EVERYWHERE: ReadonlySet<Atom["kind"]> = new Set(["heading", "openGraph", "metadata"]);

function isSpecific({ paths, goal }: Candidate): boolean {
  return (
    regionOf(goal) === "content" &&
    paths.length > 0 &&
    paths.every((path) => atomsOf(path).some((atom) => isAnchor(atom) && !EVERYWHERE.has(atom.kind)))
  );
}

/** The candidates that start from the page itself. */
function pageCandidates(rule: Rule): Candidate[] {
  if (rule.kind === "object") return [...rule.members.values()].flatMap(pageCandidates);
  return rule.kind === "failure" ? [] : [...rule.alternatives];
}

/** Names from the outermost parts of the site's frame. A redesign changes at least one of them. */
function frameNames(content: Element, context: InductionContext): string[] {
  const { page } = content;
  const nameOf = (element: Element): string[] =>
    nameAtoms(element, context.vocabulary(undefined))
      .filter(({ css, kind }) => /^[.#]/.test(css) && kind !== "perPage" && kind !== "stateClass")
      .filter(({ css }) => selectAll(page.document, css).every((other) => other === element || regionOf(other) !== "content"))
      .slice(0, 1)
      .map(({ css }) => css);
  const edges = page.elements.filter((element) => regionOf(element) === "frame" && regionOf(element.parent!) === "content");
  // An error page often has no sidebar.
  const outer = edges.filter((edge) => edge.tag !== "aside" && !/side|related|crumb|comment/i.test(nameOf(edge).join()));
  const namesOf = (edge: Element): string[] => [edge, ...descendants(edge).slice(0, 4)].flatMap(nameOf).slice(0, 2);
  // A footer often outlives a redesign, so it proves nothing without the top of the page.
  const hasTop = outer.some((edge) => edge.index < content.index && namesOf(edge).length > 0);
  const names = [...new Set(outer.flatMap(namesOf))];
  if (names.length > 0) return hasTop ? names : [];
  // A frame without names is known by the boxes round the content.
  const shell = ancestors(content).filter((box) => box.tag === "main" || edges.some((edge) => contains(box, edge)));
  return shell.flatMap((box) => (box.tag.includes("-") ? cssName(box.tag) : nameOf(box)));
}

/** The nearest named box round an element, unless it also holds the frame, as a page's outer wrappers do. */
function boxName(element: Element, context: InductionContext): string[] {
  const holdsFrame = (box: Element): boolean =>
    box.page.elements.slice(box.index, box.end).some((inner) => inner.tag === "nav" || inner.tag === "main");
  // A theme tends to give the main heading of every kind of page the same name.
  const boxes = [...(element.tag === "h1" ? [] : [element]), ...ancestors(element)]
    .filter((box) => box.tag !== "body" && box.tag !== "html")
    .slice(0, 4);
  const [first, second] =
    boxes
      .filter((box) => !holdsFrame(box))
      .map((box) => nameAtoms(box, context.vocabulary(undefined)).filter(isAnchor))
      .find(({ length }) => length > 0) ?? [];
  // Of `card recipe`, the first may be on every kind of page.
  return first ? [first.css + (second?.kind === "wordClass" ? second.css : "")] : [];
}

/** What the page says of its own kind, which a restyling keeps. */
function declaredKind(page: Page): string[] {
  const type = selectFirst(page.document, 'meta[property="og:type"]');
  const name = ["content", "value"].find((candidate) => type && attribute(type, candidate));
  return name && attribute(type!, name) !== "website"
    ? [`meta[property="og:type"]${cssAttribute(name, "=", attribute(type!, name)!)}`]
    : [];
}

/**
 * An error page has an `h1` too. Where a field leans on something that every page has, a guard tells a page of
 * another kind, whose frame is the same and whose content is not, from a restyled one, whose frame changed too.
 */
export function guardOf(rule: Rule, pages: readonly Page[], context: InductionContext): Field | undefined {
  const candidates = pageCandidates(rule);
  if (context.portable || rule.kind !== "object" || candidates.every(isSpecific)) return undefined;
  const matches = (css: string, page: Page): boolean => selectFirst(page.document, css) !== undefined;
  const visible = candidates.find(({ goal }) => regionOf(goal) === "content")?.goal;
  const shared = (visible ? frameNames(visible, context) : []).slice(0, 200).filter((css) => pages.every((page) => matches(css, page)));
  const frame = [...new Set([shared[0], shared[shared.length >> 1], shared.at(-1)])].flatMap((css) => css ?? []);
  const boxes = candidates
    .filter((candidate) => !isSpecific(candidate) && regionOf(candidate.goal) === "content")
    .flatMap(({ goal }) => boxName(goal, context));
  const isLoose = ({ paths }: Candidate): boolean => paths.flatMap(atomsOf).some(({ kind }) => kind === "word" || kind === "ending");
  const specific = candidates.filter((candidate) => isSpecific(candidate) && !isLoose(candidate));
  const beyondHeading = specific.filter(({ goal }) => goal.tag !== "h1");
  const own = (beyondHeading.length > 1 ? beyondHeading : specific).flatMap(({ paths }) => paths.map(pathCss));
  const content = [...new Set([...boxes.slice(0, 2), ...own])].slice(0, MAX_CONTENT - 1);
  if (frame.length === 0 || !pages.every((page) => content.some((css) => matches(css, page)))) return undefined;
  return { name: "@guard", ops: [op("frame", ...frame), op("content", ...content, ...declaredKind(pages[0]!))] };
}
