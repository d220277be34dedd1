import { ancestors, contains } from "../dom/tree.ts";
import { op } from "../schema/tree.ts";
import { isAnchor, type Atom } from "../search/atom.ts";
import { atomsOf, isAnchored, isPositional } from "../search/path.ts";
import { isAbsent } from "./data.ts";
import { resultKey } from "./ranking.ts";
import { inRecords, pays, readAlike, type Lesson, type Task, type Way } from "./rule.ts";
import { WEIGHTS } from "../weights/features.ts";
import type { AtomKind } from "../search/atom.ts";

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

function atoms({ paths }: Way): Atom[] {
  return paths.flatMap(atomsOf);
}

/** A way is as frail as its frailest anchor. One with no selector reads embedded JSON. */
function sortOf(way: Way): Sort | "json" {
  const sorts = atoms(way)
    .filter(isAnchor)
    .map(({ kind }) => SORTS[kind] ?? "theme");
  if (way.paths.length === 0) return "json";
  return sorts.includes("theme") ? "theme" : (sorts[0] ?? "theme");
}

function isOneSelector({ finding }: Way): boolean {
  return finding.length === 1 && finding[0]!.name.startsWith("css");
}

/** A link only runs where those before it match nothing, so it must fail there rather than match something else. */
function failsSafely(way: Way): boolean {
  const isList = way.finding[0]?.name === "css-all" && isOneSelector(way) && way.paths.length > 0;
  const isWeak = ({ kind }: Atom): boolean =>
    WEIGHTS[kind].weight >= WEIGHTS.looseLabel.weight ||
    kind === "not" ||
    kind === "notHas" ||
    (!isList && (kind === "word" || kind === "commonProperty"));
  const isCrowded = (pays(way, "crowded") || pays(way, "crowdedElsewhere")) && way.selector !== "h1";
  // A new design nearly always puts teasers and notes among an article's paragraphs.
  const isProse = isList && way.paths.at(-1)!.steps.at(-1)!.compound.css === "p" && !ancestors(way.goal).some(({ tag }) => tag === "li");
  return (
    !isProse &&
    way.paths.every(isAnchored) &&
    !atoms(way).some(isWeak) &&
    !way.paths.some(isPositional) &&
    !isCrowded &&
    way.goal.tag !== "title"
  );
}

/** Another element may hold the same value by chance, unless it is named for the field. */
function readsSameThing(way: Way, best: Way, task: Task): boolean {
  if (contains(best.goal, way.goal)) return true;
  // A box round one value is still there, with something else in it, when the value is gone.
  if (contains(way.goal, best.goal)) return best.finding[0]!.name === "css-all" || sortOf(way) === "heading" || sortOf(way) === "microdata";
  return !pays(way, "unnamed") && !task.claimed?.length && (best.selector !== "h1" || sortOf(way) !== "theme");
}

/** Whether `later` can match where `earlier` does not, and is not just another spelling of it. */
function addsTo(later: Way, earlier: Way): boolean {
  const shared = atoms(earlier).filter((anchor) => isAnchor(anchor) && atoms(later).some(({ css }) => css === anchor.css));
  if (sortOf(later) === sortOf(earlier)) return sortOf(later) === "theme" && shared.length === 0;
  return shared.length === 0 || shared.length < atoms(earlier).filter(isAnchor).length;
}

/** Open Graph is meant to use `property`, and a site that writes `name` tends to mend that one day. */
function standardSpelling(way: Way): Way[] {
  const selector = way.selector.replace(/^meta\[name="(?=(?:og|article):)/, 'meta[property="');
  return selector === way.selector || !isOneSelector(way) ? [] : [{ ...way, selector, finding: [op(way.finding[0]!.name, selector)] }];
}

/** The best way, then a few that give the same here and may survive a redesign that it does not. */
export function chainOf(ways: readonly Way[], task: Task, lesson: Lesson): Way[] {
  const [best, ...rest] = ways as [Way, ...Way[]];
  const chain = [best];
  // Where absence is a right answer, a looser link would fill it with something else. A label's absence is one too.
  if (inRecords(task) || task.shown.some(({ data }) => isAbsent(data)) || !isOneSelector(best)) return chain;
  const scopes = [...task.shown.map(({ scope }) => scope), ...task.others];
  const agrees = (way: Way): boolean =>
    scopes.every((scope, at) => {
      const [own, given] = [resultKey(way, scope, lesson), chain.map((link) => resultKey(link, scope, lesson)).find(Boolean)];
      return own === (given ?? own) || (at >= task.shown.length && own === "");
    });
  // Where a reading can refuse a value, as a number's does, another one must not take it after all.
  const mayRefuse = best.reading.some(({ name }) => name === "re" || name === "assert" || name === "to-date");
  const canJoin = (way: Way): boolean => (!lesson.portable && !mayRefuse) || readAlike(way, best);
  // Other pages may open with a logo's `h1`, so the heading's own name goes before the bare tag.
  const namesHeading = (way: Way): boolean =>
    best.selector === "h1" && !lesson.chosen?.has(task.path) && way !== best && way.goal === best.goal && !pays(way, "unnamed");
  const rank = (way: Way): number =>
    way.cost +
    (sortOf(way) === "theme" && !namesHeading(way) ? SECOND_NAME : 0) +
    (way.finding[0]!.name === "css-all" && atoms(way).some(({ kind }) => kind === "ending") ? NARROWER : 0);
  const safe = rest.filter(
    (way) => way.cost <= best.cost + MAX_SURCHARGE && canJoin(way) && failsSafely(way) && readsSameThing(way, best, task),
  );
  for (const way of safe.sort((a, b) => rank(a) - rank(b))) {
    if (chain.length < MAX_LINKS && chain.every((link) => addsTo(way, link)) && agrees(way)) chain.push(way);
  }
  return chain
    .sort((a, b) => Number(namesHeading(b)) - Number(namesHeading(a)) || ways.indexOf(a) - ways.indexOf(b))
    .flatMap((way) => [way, ...standardSpelling(way)]);
}
