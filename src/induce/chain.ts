import { contains } from "../dom/tree.ts";
import { op } from "../schema/tree.ts";
import { isAnchor, type Atom } from "../search/atoms.ts";
import { COSTS, type CostKind } from "../search/costs.ts";
import { atomsOf, isAnchored } from "../search/path.ts";
import { isAbsent } from "./data.ts";
import { inRecords } from "./evidence.ts";
import { resultKey } from "./ranking.ts";
import type { Lesson, Task, Way } from "./rule.ts";

const MAX_LINKS = 3;
/** A fallback this much dearer than the best is more often wrong than useful. */
const MAX_SURCHARGE = 12;

/** Anchors that a new theme takes away together. */
const THEME: ReadonlySet<CostKind> = new Set(["wordClass", "layoutClass", "wordId", "stem", "dataAttribute", "testId"]);

function atoms({ paths }: Way): Atom[] {
  return paths.flatMap(atomsOf);
}

function pays({ charges }: Way, kind: CostKind): boolean {
  return charges.some(({ reason }) => reason === COSTS[kind].because);
}

function isOneSelector({ finding }: Way): boolean {
  return finding.length === 1 && finding[0]!.name.startsWith("css");
}

/** A link only runs where those before it match nothing, so it must fail there rather than match something else. */
function isSafeLink(way: Way, best: Way, task: Task): boolean {
  const isList = way.finding[0]!.name === "css-all" && way.paths.length > 0;
  const isWeak = ({ kind }: Atom): boolean => COSTS[kind].cost >= COSTS.looseLabel.cost || (!isList && (kind === "word" || kind === "commonProperty"));
  // Another element may hold the same value by chance, unless its name says that it is the same thing.
  const isSameThing = contains(way.goal, best.goal) || contains(best.goal, way.goal) || (!pays(way, "unnamed") && !task.claimed?.length);
  const isLoose = pays(way, "crowded") && way.goal.tag !== "h1";
  return isSameThing && !isLoose && way.goal.tag !== "title" && way.cost <= best.cost + MAX_SURCHARGE && way.paths.every(isAnchored) && !atoms(way).some(isWeak);
}

/** Whether `later` can match where `earlier` does not. */
function outlives(later: Way, earlier: Way): boolean {
  const anchors = atoms(earlier).filter(isAnchor);
  return anchors.length === 0 || anchors.some(({ css }) => !atoms(later).some((atom) => atom.css === css));
}

function leansOnTheme(way: Way): boolean {
  return atoms(way).some(({ kind }) => THEME.has(kind));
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
  // Where absence is a right answer, a looser link would fill it with something else.
  if (inRecords(task) || task.shown.some(({ data }) => isAbsent(data)) || (lesson.portable && !isOneSelector(best))) return chain;
  const scopes = [...task.shown.map(({ scope }) => scope), ...task.others];
  const agrees = (way: Way): boolean =>
    scopes.every((scope, at) => {
      const [own, given] = [resultKey(way, scope, lesson), chain.map((link) => resultKey(link, scope, lesson)).find(Boolean)];
      return own === (given ?? own) || (at >= task.shown.length && own === "");
    });
  const fitsBlock = (way: Way): boolean => !lesson.portable || JSON.stringify(way.reading) === JSON.stringify(best.reading);
  const safe = rest.filter((way) => isOneSelector(way) && fitsBlock(way) && isSafeLink(way, best, task));
  // Names of one theme go together, so a link of another sort is worth more than a second name.
  const rank = (way: Way): number => way.cost + (leansOnTheme(way) && !(best.selector === "h1" && way.goal === best.goal) ? 6 : 0);
  for (const way of safe.sort((a, b) => rank(a) - rank(b))) {
    if (chain.length < MAX_LINKS && chain.every((link) => outlives(way, link)) && agrees(way)) chain.push(way);
  }
  // Other pages may open with a logo's `h1`, so the heading's own name goes before the bare tag.
  const named = chain.find((way) => best.selector === "h1" && way.goal === best.goal && way !== best);
  const ordered = chain.toSorted((a, b) => Number(b === named) - Number(a === named) || ways.indexOf(a) - ways.indexOf(b));
  return [...ordered, ...ordered.flatMap(standardSpelling).slice(0, 1)];
}
