import { attribute, type Element } from "../dom/tree.ts";

const COMPARED_ELEMENTS = 80;

function markupKey({ page, index, end }: Element): string {
  const opening = page.elements.slice(Math.max(0, index), Math.min(end, index + COMPARED_ELEMENTS));
  return opening.map((element) => `${element.tag}.${attribute(element, "class")?.replace(/\d+/g, "") ?? ""}`).join();
}

/** A few items that stand for many: the first, one of each structure, then an even spread. Their order is kept. */
export function representatives<T>(items: readonly T[], most: number, scopeOf: (item: T) => Element): readonly T[] {
  if (items.length <= most) return items;
  const places = new Set([0]);
  const evenly = (from: readonly number[], count: number): void => {
    for (let step = 0; step < count; step++) places.add(from[Math.round((step * (from.length - 1)) / Math.max(1, count - 1))] ?? 0);
  };
  const oneOfEach = new Map(items.map((item, at) => [markupKey(scopeOf(item)), at]));
  evenly([...oneOfEach.values()], Math.min(oneOfEach.size, most >> 1));
  evenly([...items.keys()], most - places.size);
  return items.filter((_, at) => places.has(at));
}
