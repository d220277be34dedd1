import { ancestors, contains } from "../../dom/tree.ts";
import { op } from "../../schema/tree.ts";
import { isAnchor, type Atom, type AtomKind } from "../../search/atom.ts";
import { atomsOf, isAnchored, isPositional } from "../../search/path.ts";
import { WEIGHTS } from "../../weights/features.ts";
import { isAbsent } from "../data.ts";
import { resultKey } from "../results.ts";
import { hasFeature, inRecords, readAlike, type Candidate, type InductionContext, type Task } from "../rule.ts";

const MAX_LINKS = 3;
/** A fallback this much dearer than the best is more often wrong than useful. */
const MAX_SURCHARGE = 12;
/** A new theme takes its names away together, so a link of another sort is worth more than a second name. */
const SECOND_NAME = 6;

/** A whole word outlives the end of a name, where both are safe. */
const NARROWER = 4;

type Sort = "heading" | "metadata" | "microdata" | "label" | "link" | "word" | "theme";

/** Anchors of one sort tend to survive a redesign, or not, together. */
const SORTS: Partial<Record<AtomKind, Sort>> = {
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

function atoms({ paths }: Candidate): Atom[] {
  return paths.flatMap(atomsOf);
}

/** A candidate is as frail as its frailest anchor. One with no selector reads embedded JSON. */
function sortOf(candidate: Candidate): Sort | "json" {
  const sorts = atoms(candidate)
    .filter(isAnchor)
    .map(({ kind }) => SORTS[kind] ?? "theme");
  if (candidate.paths.length === 0) return "json";
  return sorts.includes("theme") ? "theme" : (sorts[0] ?? "theme");
}

function isOneSelector({ findOps }: Candidate): boolean {
  return findOps.length === 1 && findOps[0]!.name.startsWith("css");
}

/** A link only runs where those before it match nothing, so it must fail there rather than match something else. */
function failsSafely(candidate: Candidate): boolean {
  const isList = candidate.findOps[0]?.name === "css-all" && isOneSelector(candidate) && candidate.paths.length > 0;
  const isWeak = ({ kind }: Atom): boolean =>
    WEIGHTS[kind].weight >= WEIGHTS.looseLabel.weight ||
    kind === "not" ||
    kind === "notHas" ||
    (!isList && (kind === "word" || kind === "commonProperty"));
  const isCrowded = (hasFeature(candidate, "crowded") || hasFeature(candidate, "crowdedElsewhere")) && candidate.selector !== "h1";
  // A new design nearly always puts teasers and notes among an article's paragraphs.
  const isProse =
    isList && candidate.paths.at(-1)!.steps.at(-1)!.compound.css === "p" && !ancestors(candidate.goal).some(({ tag }) => tag === "li");
  return (
    !isProse &&
    candidate.paths.every(isAnchored) &&
    !atoms(candidate).some(isWeak) &&
    !candidate.paths.some(isPositional) &&
    !isCrowded &&
    !hasFeature(candidate, "lastMatch") &&
    candidate.goal.tag !== "title"
  );
}

/** Another element may hold the same value by chance, unless it is named for the field. */
function readsSameThing(candidate: Candidate, best: Candidate, task: Task): boolean {
  if (contains(best.goal, candidate.goal)) return true;
  // A box round one value is still there, with something else in it, when the value is gone.
  if (contains(candidate.goal, best.goal)) {
    return best.findOps[0]!.name === "css-all" || sortOf(candidate) === "heading" || sortOf(candidate) === "microdata";
  }
  return !hasFeature(candidate, "unnamed") && !task.claimed?.length && (best.selector !== "h1" || sortOf(candidate) !== "theme");
}

/** Whether `later` can match where `earlier` does not, and is not just another spelling of it. */
function addsTo(later: Candidate, earlier: Candidate): boolean {
  const shared = atoms(earlier).filter((anchor) => isAnchor(anchor) && atoms(later).some(({ css }) => css === anchor.css));
  if (sortOf(later) === sortOf(earlier)) return sortOf(later) === "theme" && shared.length === 0;
  return shared.length === 0 || shared.length < atoms(earlier).filter(isAnchor).length;
}

/** Open Graph is meant to use `property`, and a site that writes `name` tends to mend that one day. */
function standardSpelling(candidate: Candidate): Candidate[] {
  const selector = candidate.selector.replace(/^meta\[name="(?=(?:og|article):)/, 'meta[property="');
  return selector === candidate.selector || !isOneSelector(candidate)
    ? []
    : [{ ...candidate, selector, findOps: [op(candidate.findOps[0]!.name, selector)] }];
}

/** The best candidate, then a few that give the same here and may survive a redesign that it does not. */
export function withFallbacks(candidates: readonly Candidate[], task: Task, context: InductionContext): Candidate[] {
  const [best, ...rest] = candidates as [Candidate, ...Candidate[]];
  const alternatives = [best];
  // Where absence is a right answer, a looser link would fill it with something else. A label's absence is one too.
  if (inRecords(task) || task.examples.some(({ data }) => isAbsent(data)) || !isOneSelector(best)) return alternatives;
  const scopes = [...task.examples.map(({ scope }) => scope), ...task.unlabelled];
  const agrees = (candidate: Candidate): boolean =>
    scopes.every((scope, at) => {
      const [own, given] = [
        resultKey(candidate, scope, context),
        alternatives.map((link) => resultKey(link, scope, context)).find(Boolean),
      ];
      return own === (given ?? own) || (at >= task.examples.length && own === "");
    });
  // Where a reading can refuse a value, as a number's does, another one must not take it after all.
  const mayRefuse = best.readOps.some(({ name }) => /^(?:re|assert|reject-placeholder|to-(?:date|number|duration))$/.test(name));
  const canJoin = (candidate: Candidate): boolean => (!context.portable && !mayRefuse) || readAlike(candidate, best);
  // Other pages may open with a logo's `h1`, so the heading's own name goes before the bare tag.
  const namesHeading = (candidate: Candidate): boolean =>
    best.selector === "h1" &&
    !context.chosen?.has(task.path) &&
    candidate !== best &&
    candidate.goal === best.goal &&
    !hasFeature(candidate, "unnamed");
  const rank = (candidate: Candidate): number =>
    candidate.cost +
    (sortOf(candidate) === "theme" && !namesHeading(candidate) ? SECOND_NAME : 0) +
    (candidate.findOps[0]!.name === "css-all" && atoms(candidate).some(({ kind }) => kind === "ending") ? NARROWER : 0);
  const safe = rest.filter(
    (candidate) =>
      candidate.cost <= best.cost + MAX_SURCHARGE && canJoin(candidate) && failsSafely(candidate) && readsSameThing(candidate, best, task),
  );
  for (const candidate of safe.sort((a, b) => rank(a) - rank(b))) {
    if (alternatives.length < MAX_LINKS && alternatives.every((link) => addsTo(candidate, link)) && agrees(candidate)) {
      alternatives.push(candidate);
    }
  }
  return alternatives
    .sort((a, b) => Number(namesHeading(b)) - Number(namesHeading(a)) || candidates.indexOf(a) - candidates.indexOf(b))
    .flatMap((candidate) => [candidate, ...standardSpelling(candidate)]);
}
