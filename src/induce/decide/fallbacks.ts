import { ancestors, contains } from "../../dom/tree.ts";
import { means } from "../../lexicon/index.ts";
import { isAnchor, type Atom, type AtomKind } from "../../search/atom.ts";
import { atomsOf, isAnchored, isPositional } from "../../search/path.ts";
import { FALLBACK_WEIGHTS } from "../../weights/decisions.ts";
import { isAtLeast, riskOf } from "../../weights/features.ts";
import { isAbsent } from "../data.ts";
import { admitsFirstOf } from "../portable.ts";
import { resultKey } from "../results.ts";
import { hasFeature, isOneSelector, readAlike, type Candidate } from "../candidate.ts";
import { inRecords, scopesOf, type InductionContext, type Task } from "../task.ts";

const MAX_ALTERNATIVES = 3;
/** A fallback with this much more risk than the best candidate is more often wrong than useful. */
const MAX_EXTRA_RISK = 12;

/** What a selector relies on. Selectors with one basis tend to survive a redesign, or not, together. */
type Basis = "heading" | "metadata" | "microdata" | "label" | "link" | "word" | "theme" | "json";

const BASES: Partial<Record<AtomKind, Basis>> = {
  heading: "heading",
  openGraph: "metadata",
  metadata: "metadata",
  microdata: "microdata",
  label: "label",
  relation: "link",
  linkPath: "link",
  word: "word",
  ending: "word",
};

function atomsIn({ paths }: Candidate): Atom[] {
  return paths.flatMap(atomsOf);
}

/** One name of the theme is enough to make a selector go with the theme. */
function basisOf(candidate: Candidate): Basis {
  if (candidate.paths.length === 0) return "json";
  const bases = atomsIn(candidate)
    .filter(isAnchor)
    .map(({ kind }) => BASES[kind] ?? "theme");
  return bases.includes("theme") ? "theme" : (bases[0] ?? "theme");
}

function readsList({ findOps }: Candidate): boolean {
  return findOps.length === 1 && findOps[0]?.name === "css-all";
}

/** A fallback runs where the selectors before it match nothing, so it must fail there rather than match something else. */
function failsSafely(candidate: Candidate): boolean {
  const { paths, goal, selector } = candidate;
  const isList = readsList(candidate);
  // A list may take all that one word names, but a single value would be the first of many, as with the `name` in every teaser.
  // Teasers link to the same folders.
  const isCommon = ({ kind, css }: Atom): boolean =>
    kind === "commonProperty" || kind === "word" || (kind === "ending" && means(/="(.*)"/.exec(css)?.[1] ?? "", "title"));
  const isLoose = (atom: Atom): boolean =>
    isAtLeast(atom.kind, "high") || atom.kind === "not" || atom.kind === "notHas" || (isList ? atom.kind === "linkPath" : isCommon(atom));
  // An attribute that repeats a value, such as `alt`, is on many elements that hold something else.
  const isChancy = hasFeature(candidate, "lastMatch") || hasFeature(candidate, "copyAttribute");
  const isCrowded = (hasFeature(candidate, "crowded") || hasFeature(candidate, "crowdedElsewhere")) && selector !== "h1";
  // A new design puts teasers and notes among an article's paragraphs, and splits an item's text over several spans.
  const lastStep = paths.at(-1)?.steps.at(-1)?.compound.css;
  const takesTooMuch = isList && (lastStep === "span" || (lastStep === "p" && !ancestors(goal).some(({ tag }) => tag === "li")));
  return (
    paths.every(isAnchored) &&
    !paths.some(isPositional) &&
    !atomsIn(candidate).some(isLoose) &&
    !isCrowded &&
    !isChancy &&
    !takesTooMuch &&
    goal.tag !== "title"
  );
}

/** Another element may hold the same value by chance, unless it is named for the field. */
function readsSameThing(candidate: Candidate, best: Candidate, task: Task): boolean {
  const basis = basisOf(candidate);
  if (contains(best.goal, candidate.goal)) return true;
  // A box round one value is still there, with something else in it, when the value is gone.
  if (contains(candidate.goal, best.goal)) return best.findOps[0]?.name === "css-all" || basis === "heading" || basis === "microdata";
  return !hasFeature(candidate, "unnamed") && !task.claimed?.length && (best.selector !== "h1" || basis !== "theme");
}

/** Whether `later` can match where `earlier` does not, and is not just another spelling of it. */
function addsTo(later: Candidate, earlier: Candidate): boolean {
  const anchors = atomsIn(earlier).filter(isAnchor);
  const shared = anchors.filter((anchor) => atomsIn(later).some(({ css }) => css === anchor.css));
  if (basisOf(later) === basisOf(earlier)) return basisOf(later) === "theme" && shared.length === 0;
  return shared.length === 0 || shared.length < anchors.length;
}

/** Whether a candidate gives what the earlier ones do wherever they give something. On an unlabelled page it may also give nothing. */
function agrees(candidate: Candidate, earlier: readonly Candidate[], task: Task, context: InductionContext): boolean {
  return scopesOf(task).every((scope, at) => {
    const own = resultKey(candidate, scope, context);
    const given = earlier.map((other) => resultKey(other, scope, context)).find(Boolean);
    return own === (given ?? own) || (at >= task.examples.length && own === "");
  });
}

/** The best candidate, and a few that give the same here and may survive a redesign that it does not. */
export function withFallbacks(candidates: readonly Candidate[], task: Task, context: InductionContext): Candidate[] {
  const [best, ...rest] = candidates;
  if (!best) return [];
  // Where absence is a right answer, a looser selector would fill it with something else. A label's absence is one too.
  if (inRecords(task) || task.examples.some(({ data }) => isAbsent(data)) || !isOneSelector(best)) return [best];
  // Where a reader can refuse a value, as a number's does, another one must not take it after all.
  const mayRefuse = best.readOps.some(({ name }) => /^(?:re|assert|reject-placeholder|to-.*)$/.test(name));
  // A cut that fits one longer text, as "all but the last word" may fit a heading, would misread the next.
  const canJoin = (candidate: Candidate): boolean =>
    readAlike(candidate, best) || (admitsFirstOf(context) && !mayRefuse && !hasFeature(candidate, "cut"));
  // Other pages may open with a logo's `h1`, so the heading's own name goes before the bare tag.
  const namesHeading = (candidate: Candidate): boolean =>
    best.selector === "h1" &&
    !context.chosen?.has(task.path) &&
    candidate !== best &&
    candidate.goal === best.goal &&
    !hasFeature(candidate, "unnamed");
  const fallbackCost = (candidate: Candidate): number =>
    candidate.cost +
    FALLBACK_WEIGHTS.sameTheme.weight * Number(basisOf(candidate) === "theme" && !namesHeading(candidate)) +
    FALLBACK_WEIGHTS.partOfWord.weight * Number(readsList(candidate) && atomsIn(candidate).some(({ kind }) => kind === "ending"));
  const safe = rest
    .filter((candidate) => riskOf(candidate.features) <= riskOf(best.features) + MAX_EXTRA_RISK)
    .filter((candidate) => canJoin(candidate) && failsSafely(candidate) && readsSameThing(candidate, best, task));
  const chosen = [best];
  for (const candidate of safe.sort((a, b) => fallbackCost(a) - fallbackCost(b))) {
    if (chosen.length === MAX_ALTERNATIVES) break;
    if (chosen.every((earlier) => addsTo(candidate, earlier)) && agrees(candidate, chosen, task, context)) chosen.push(candidate);
  }
  return chosen.sort((a, b) => Number(namesHeading(b)) - Number(namesHeading(a)) || candidates.indexOf(a) - candidates.indexOf(b));
}
