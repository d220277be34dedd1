import type { Json } from "../schema/tree.ts";

/** Whether a value holds nothing but nulls, blank strings and flags that are off. */
export function isEmptyValue(value: Json | undefined): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).every(isEmptyValue);
  return typeof value === "string" ? value.trim() === "" : value !== true && typeof value !== "number";
}
