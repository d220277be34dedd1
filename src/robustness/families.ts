import type { Element } from "../dom/tree.ts";
import { searchSelectors, type Family } from "../search/select.ts";

export const FAMILIES: readonly Family[] = ["relative", "id-anchored", "absolute"];

/** A way to get a field: the schema, or one family's selector for the nodes that the schema reads. */
export type Method = "schema" | Family;
export const METHODS: readonly Method[] = ["schema", ...FAMILIES];

export function byMethod<T>(value: (method: Method) => T): Record<Method, T> {
  return Object.fromEntries(METHODS.map((method) => [method, value(method)])) as Record<Method, T>;
}

/** Each family's best selector. There is one for all or for none, so that the families are always judged on the same fields. */
export async function familySelectors(goals: readonly Element[], signal?: AbortSignal): Promise<Record<Family, string> | undefined> {
  const candidates = await searchSelectors({ goals, signal });
  const best = (wanted: Family): string | undefined => candidates.find(({ family }) => family === wanted)?.css;
  const [relative, absolute] = [best("relative"), best("absolute")];
  // With no id on the way down, the id-anchored path is the absolute one.
  return relative && absolute ? { relative, "id-anchored": best("id-anchored") ?? absolute, absolute } : undefined;
}
