/** `missing`: empty where a value is expected. `wrong`: anything else that is not right. */
export type Verdict = "right" | "missing" | "wrong";

/** Percentages, to one decimal. */
export type Shares = Readonly<Record<Verdict, number>> & { readonly cells: number };

export function verdictOf(isRight: boolean, isEmpty: boolean): Verdict {
  return isRight ? "right" : isEmpty ? "missing" : "wrong";
}

function mean(numbers: readonly number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
}

/** The mean of each group's mean, as a percentage: a site with many pages weighs no more than one with few. */
export function percentOf<T>(groups: readonly (readonly T[])[], value: (item: T) => number): number {
  return Math.round(1000 * mean(groups.filter(({ length }) => length > 0).map((group) => mean(group.map(value))))) / 10;
}

/** Nothing, when no group has a cell. */
export function sharesOf(groups: readonly (readonly { readonly verdict: Verdict }[])[]): Shares | undefined {
  const cells = groups.reduce((sum, { length }) => sum + length, 0);
  const share = (wanted: Verdict): number => percentOf(groups, ({ verdict }) => Number(verdict === wanted));
  return cells > 0 ? { right: share("right"), missing: share("missing"), wrong: share("wrong"), cells } : undefined;
}
