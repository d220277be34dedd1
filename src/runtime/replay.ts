import { decodeHTML } from "entities/decode";
import { member } from "../common/json.ts";
import { joinPath } from "../schema/outline.ts";
import { isList, type Json, type Literal } from "../schema/tree.ts";

/** A value that an example asks for, beside the one that the schema gives in its place. */
export interface Replayed {
  readonly path: string;
  readonly wanted: Literal;
  readonly got: Json;
  readonly agrees: boolean;
}

/** People do not type a page's white space, entities, curly quotes and dashes. */
function asTyped(text: string): string {
  return decodeHTML(text)
    .normalize("NFKC")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/[\s\p{Cf}]/gu, "");
}

function agrees(wanted: Literal, got: Json): boolean {
  if (wanted === null) return got === null || (typeof got === "object" && Object.values(got).every((inner) => agrees(null, inner)));
  if (typeof got === "object") return false;
  // A spreadsheet of examples has only strings.
  return typeof got === "number" && wanted !== "" ? Number(wanted) === got : asTyped(String(wanted)) === asTyped(String(got));
}

/** Each value of an example. A list shows its first items, and a key that is left out says nothing. */
export function replay(wanted: Json, got: Json, path = ""): Replayed[] {
  if (wanted === null || typeof wanted !== "object") return [{ path, wanted, got, agrees: agrees(wanted, got) }];
  if (isList(wanted) && wanted.length === 0) return replay(null, got, `${path}[]`);
  return Object.entries(wanted).flatMap(([key, inner]) =>
    replay(inner, member(got, key) ?? null, isList(wanted) ? `${path}[]` : joinPath(path, key)),
  );
}
