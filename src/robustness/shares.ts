import { sum } from "../common/collections.ts";

/** `missing`: empty where a value is expected. `wrong`: anything else that is not right. */
export type Verdict = "right" | "missing" | "wrong";

/** Percentages, to one decimal. */
export type Shares = Readonly<Record<Verdict, number>> & { readonly cells: number };

export function verdictOf(isRight: boolean, isEmpty: boolean): Verdict {
  if (isRight) return "right";
  return isEmpty ? "missing" : "wrong";
}

function mean<T>(items: readonly T[], value: (item: T) => number): number {
  return sum(items, value) / items.length;
}

/** The mean of each group's mean, as a percentage: a site with many pages weighs no more than one with few. */
export function percentOf<T>(groups: readonly (readonly T[])[], value: (item: T) => number): number {
  const filled = groups.filter(({ length }) => length > 0);
  return Math.round(1000 * mean(filled, (group) => mean(group, value))) / 10;
}

/** Nothing, when no group has a cell. */
export function sharesOf(groups: readonly (readonly { readonly verdict: Verdict }[])[]): Shares | undefined {
  const cells = sum(groups, ({ length }) => length);
  const share = (wanted: Verdict): number => percentOf(groups, ({ verdict }) => Number(verdict === wanted));
  return cells > 0 ? { right: share("right"), missing: share("missing"), wrong: share("wrong"), cells } : undefined;
}
