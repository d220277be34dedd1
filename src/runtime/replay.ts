import { member } from "../common/json.ts";
import { isSameValue } from "../dom/fold.ts";
import { joinPath } from "../schema/outline.ts";
import { isList, type Json, type Literal } from "../schema/tree.ts";

/** A value that an example asks for, beside the one that the schema gives in its place. */
export interface Replayed {
  readonly path: string;
  readonly wanted: Literal;
  readonly got: Json;
  readonly agrees: boolean;
}

function agrees(wanted: Literal, got: Json): boolean {
  if (wanted === null) return got === null || (typeof got === "object" && Object.values(got).every((inner) => agrees(null, inner)));
  return isSameValue(got, wanted);
}

/**
 * An example shows some items of its list, in order. This pairs each with the closest of the output's items that it could be,
 * and gives what `compare` says of each pair. `faultsIn` counts the differences in that.
 */
export function alignItems<Item, Result>(
  wanted: readonly Item[],
  got: readonly unknown[],
  compare: (item: Item, output: unknown) => Result[],
  faultsIn: (results: readonly Result[]) => number,
): Result[] {
  let next = 0;
  return wanted.flatMap((item, at) => {
    let closest = compare(item, got[next++]);
    const last = got.length - (wanted.length - at);
    for (let place = next; place <= last && faultsIn(closest) > 0; place++) {
      const results = compare(item, got[place]);
      if (faultsIn(results) < faultsIn(closest)) [closest, next] = [results, place + 1];
    }
    return closest;
  });
}

/** Each value of an example. A list shows some of its items, and a key that is left out says nothing. */
export function replay(wanted: Json, got: Json, path = ""): Replayed[] {
  if (wanted === null || typeof wanted !== "object") return [{ path, wanted, got, agrees: agrees(wanted, got) }];
  if (isList(wanted) && wanted.length === 0) return replay(null, got, `${path}[]`);
  if (!isList(wanted)) {
    return Object.entries(wanted).flatMap(([key, inner]) => replay(inner, member(got, key) ?? null, joinPath(path, key)));
  }
  const compare = (item: Json, output: unknown): Replayed[] => replay(item, (output ?? null) as Json, `${path}[]`);
  return alignItems(wanted, isList(got) ? got : [], compare, (results) => results.filter((result) => !result.agrees).length);
}
