import { SelbyError } from "../diagnostics/diagnostic.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";

interface Cut {
  readonly path: string;
  readonly shown: number;
  readonly total: number;
}

interface Room {
  readonly items: number;
  readonly characters: number;
}

/** Of a result as JSON. */
const MAX_LENGTH = 24_000;
/** Tried in turn, until the result fits. */
const ROOMS: readonly Room[] = [
  { items: 200, characters: 8000 },
  { items: 200, characters: 1000 },
  { items: 50, characters: 500 },
  { items: 20, characters: 300 },
  { items: 10, characters: 200 },
  { items: 5, characters: 200 },
  { items: 2, characters: 120 },
  { items: 1, characters: 80 },
];
/** More than any object of a result's own has, so that only extracted data loses keys. */
const FEWEST_KEYS = 30;
const MAX_CUTS = 30;
const DATA = /^(entries|preview)\b/;
/** A part of a schema or a selector would mean something else, so these are given whole or left out. */
const CODE = /^(kdl|alike\.(css|xpath)|(candidates|fields|hits|otherHits)\[\d+\]\.(css|xpath|selector))$/;
const MAX_KDL = MAX_LENGTH / 2;

function shrink(result: Json, { items, characters }: Room, dataItems: number): Json {
  const cuts: Cut[] = [];
  const keep = (path: string, total: number, most: number): number => {
    if (total > most) cuts.push({ path, shown: most, total });
    return most;
  };
  const text = (value: string, path: string): string | undefined => {
    if (value.length <= (path === "kdl" ? MAX_KDL : characters)) return value;
    const shown = keep(path, value.length, CODE.test(path) ? 0 : characters);
    return shown === 0 ? undefined : `${value.slice(0, shown).replace(/[\ud800-\udbff]$/, "")}…`;
  };
  const visit = (value: Json, path: string): Json | undefined => {
    if (typeof value === "string") return text(value, path);
    if (isList(value)) {
      const most = DATA.test(path) ? Math.min(items, dataItems) : items;
      return value.slice(0, keep(path, value.length, most)).map((item, at) => visit(item, `${path}[${at}]`) ?? null);
    }
    if (!isRecord(value)) return value;
    const fields = Object.entries(value);
    return Object.fromEntries(
      fields.slice(0, keep(path, fields.length, Math.max(items, FEWEST_KEYS))).flatMap(([key, inner]) => {
        const kept = visit(inner, path === "" ? key : `${path}.${key}`);
        return kept === undefined ? [] : [[key, kept]];
      }),
    );
  };
  const shrunk = visit(result, "") as Record<string, Json>;
  if (cuts.length === 0) return shrunk;
  const listed = cuts.length > MAX_CUTS ? [...cuts.slice(0, MAX_CUTS), { path: "cut", shown: MAX_CUTS, total: cuts.length }] : cuts;
  return { ...shrunk, cut: listed.map((cut) => ({ ...cut })) };
}

/** A result that is short enough for an agent to read, with a `cut` that says what it lost. Lists of extracted data keep at most `dataItems`. */
export function fit(result: object, dataItems: number): Record<string, Json> {
  for (const room of ROOMS) {
    const shrunk = shrink(result as Json, room, dataItems);
    if (JSON.stringify(shrunk).length <= MAX_LENGTH) return shrunk as Record<string, Json>;
  }
  throw new SelbyError("limit-result-size", "the result is too large to show, even when it is cut", {
    hint: "Look for a field that gives very long keys.",
  });
}
