/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sum<T>(items: readonly T[], valueOf: (item: T) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** The part of the items that pass a test, from 0 to 1. */
export function share<T>(items: readonly T[], passes: (item: T) => boolean): number {
  return items.filter(passes).length / Math.max(1, items.length);
}

/** The value that occurs most often; of several, the first. */
export function commonest<T>(values: readonly T[]): T | undefined {
  return ranked([...groupBy(values, (value) => value).values()], ({ length }) => length)[0]?.[0];
}

/** Highest score first; equal scores keep their order. */
export function ranked<T>(items: readonly T[], scoreOf: (item: T) => number): T[] {
  return items
    .map((item) => ({ item, score: scoreOf(item) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** At most `count` items, evenly spread. */
export function spread<T>(items: readonly T[], count: number): readonly T[] {
  return items.length <= count ? items : Array.from({ length: count }, (_, at) => items[Math.floor((at * items.length) / count)]!);
}
