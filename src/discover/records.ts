import { ranked, sum } from "../common/collections.ts";
import type { Element, Page } from "../dom/tree.ts";
import type { Column } from "./column.ts";
import { sizeOf, withinAny } from "./content.ts";
import { firstOf, repeatedGroups } from "./groups.ts";
import { genuine, wellFilled, withNested } from "./members.ts";
import { bulk, isContent, quality } from "./quality.ts";
import { usefulColumns } from "./useful-columns.ts";

export interface Records {
  readonly roots: readonly Element[];
  readonly columns: readonly Column[];
  /** The records with the adverts, headers and totals among them. */
  readonly extent: readonly Element[];
  readonly score: number;
}

interface Rated {
  readonly all: readonly Element[];
  readonly group: readonly Element[];
  readonly quality: number;
}

/** So many groups get a close look. */
const FINALISTS = 14;

/** A row of a grid has several columns too, but its cards are the records. */
function wraps(outer: Rated, inner: Rated): boolean {
  if (inner.group.length < 1.5 * outer.group.length || inner.quality < 0.45 * Math.min(outer.quality, 8)) return false;
  const isWithin = withinAny(outer.group[0]!.page, outer.group);
  const held = inner.group.filter((member) => isWithin(firstOf(member)));
  return sum(held, sizeOf) > 0.8 * sum(outer.group, sizeOf);
}

/** The page's main list of records, if it has one. */
export function mainRecords(page: Page): Records | undefined {
  const promise = (group: readonly Element[]): number =>
    bulk(group) * Math.min(4, sum(group, ({ index, end }) => end - index) / group.length);
  const rated = ranked(repeatedGroups(page).filter(isContent), promise)
    .slice(0, FINALISTS)
    .flatMap((all): Rated[] => {
      const group = withNested(genuine(all));
      return group.length > 1 ? [{ all, group, quality: quality(group) }] : [];
    })
    .filter((candidate) => candidate.quality > 0);
  const scoreOf = (candidate: Rated): number => bulk(candidate.group) * candidate.quality;
  const innermost = rated.filter((outer) => !rated.some((inner) => wraps(outer, inner)));
  const [best] = ranked(innermost, scoreOf);
  if (!best) return undefined;
  const found = usefulColumns(best.group);
  const roots = wellFilled(best.group, found);
  const columns = roots.length === best.group.length ? found : usefulColumns(roots);
  return roots.length > 1 && columns.length > 0 ? { roots, columns, extent: best.all, score: scoreOf(best) } : undefined;
}
