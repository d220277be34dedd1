import { ranked } from "../common/collections.ts";
import { isList, isRecord, member, type Json, type JsonObject } from "../common/json.ts";
import { parseJson } from "../dom/embedded/json.ts";
import { jsonOfPage } from "../dom/formats/json.ts";
import type { Page } from "../dom/tree.ts";
import type { Example } from "../induce/types.ts";
import { freeName, snakeCase } from "./names.ts";

type Path = readonly string[];

interface List {
  readonly path: Path;
  readonly records: readonly JsonObject[];
}

const MAX_DEPTH = 6;
const MAX_FIELDS = 40;
/** Enough for the optional keys to turn up, and for two keys with equal values to differ somewhere. */
const MAX_RECORDS = 20;

/** Every value that is not an object, with the keys that lead to it. */
function leavesOf(value: Json, path: Path = []): [Path, Json][] {
  if (!isRecord(value)) return [[path, value]];
  return path.length === MAX_DEPTH ? [] : Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

function isScalar(value: Json): boolean {
  return typeof value !== "object" && value !== "";
}

/** A cell's worth of data: one value, or a list of them. */
function fitsCell(value: Json): boolean {
  return isList(value) ? value.length > 0 && value.every(isScalar) : isScalar(value);
}

/** The paths to the cells of some objects, by field name. Keys that all paths start with, such as `data` or `node`, name nothing. */
function fieldsOf(objects: readonly Json[], taken: readonly string[] = []): Map<string, Path> {
  const cells = objects.flatMap((object) => leavesOf(object)).filter(([path, value]) => fitsCell(value) && !path.at(-1)?.startsWith("__"));
  const paths = [...new Map(cells.map(([path]) => [JSON.stringify(path), path])).values()].slice(0, MAX_FIELDS);
  const [first = []] = paths;
  const shared = first.findIndex((key, depth) => paths.some((path) => path[depth] !== key || path.length === depth + 1));
  const fields = new Map<string, Path>();
  for (const path of paths) {
    const words = path.slice(shared).flatMap((key) => snakeCase(key) ?? []);
    if (words.length > 0) fields.set(freeName(words.join("_"), new Set([...taken, ...fields.keys()])), path);
  }
  return fields;
}

function dataOf(object: Json, fields: ReadonlyMap<string, Path>): JsonObject {
  const cellAt = (path: Path): Json => path.reduce<Json | undefined>(member, object) ?? null;
  // An empty text or list shows nothing, and is not an absence either.
  return Object.fromEntries(
    [...fields].map(([name, path]) => [name, cellAt(path)] as const).filter(([, cell]) => cell === null || fitsCell(cell)),
  );
}

function largestList(root: Json): List | undefined {
  const lists = leavesOf(root).flatMap(([path, value]) =>
    isList(value) && value.length > 0 && value.every(isRecord) ? { path, records: value } : [],
  );
  return ranked(lists, ({ records }) => records.reduce((sum, record) => sum + leavesOf(record).length, 0))[0];
}

/** A page that is JSON already says what its fields are: its own values, and the records of its largest list. Others give nothing. */
export function jsonPageExample(page: Page): Example | undefined {
  const json = jsonOfPage(page);
  const root = json === undefined ? undefined : parseJson(json);
  if (root === undefined) return undefined;
  const list = largestList(root);
  const name = snakeCase(list?.path.at(-1) ?? "") ?? "items";
  const records = list?.records.slice(0, MAX_RECORDS) ?? [];
  const columns = fieldsOf(records);
  const data = {
    ...dataOf(root, fieldsOf([root], [name])),
    ...(columns.size > 0 && { [name]: records.map((record) => dataOf(record, columns)) }),
  };
  return Object.keys(data).length > 0 ? { page, data } : undefined;
}
