import { isDeepStrictEqual } from "node:util";
import { member } from "../common/json.ts";
import { isList } from "../schema/tree.ts";
import { rowsOf, type Moment, type Result } from "./result.ts";
import { SchemaText } from "./schema-text.ts";
import { allKeys, fieldsOf, isRepeated, keyWithId, type Answer, type Key, type Located, type Spot, type Work } from "./work.ts";

function isSameSpots(ours: readonly Spot[], theirs: readonly Spot[]): boolean {
  return (
    ours.length === theirs.length &&
    ours.every(({ element, part, value }, at) => element === theirs[at]?.element && part === theirs[at].part && value === theirs[at].value)
  );
}

/** Whether the user has said nothing new about a key itself. Its name and its place are not learnt. */
function isUnchanged(key: Key, old: Key | undefined): boolean {
  if (!old || key.chosen !== old.chosen || !isSameSpots(key.rejected, old.rejected)) return false;
  if (key.kind === "list" || old.kind === "list") return key.kind === old.kind;
  return key.type === old.type && key.attribute === old.attribute && isSameSpots(key.marks, old.marks);
}

/** The keys to which an answer gives other values than the schema does: a list whose records differ, or else fields. */
function contradictedBy({ page, value }: Answer, key: Key, result: Result): readonly Key[] {
  const rows = rowsOf(result, key, page);
  const items = isRepeated(key) && isList(value) ? value : [value];
  if (items.length !== rows.length) return [key];
  return fieldsOf(key).filter((field) =>
    items.some((item, at) => {
      const wanted = key.kind === "list" ? member(item, field.name) : item;
      return wanted !== undefined && !isDeepStrictEqual(wanted, rows[at]?.cells.get(field.id)?.value);
    }),
  );
}

/** The ids within a top-level key that must be learnt again, or nothing if the schema can stay. */
export function changesIn(key: Key, { work: before, result }: Moment): Set<number> | undefined {
  const oldOf = ({ id }: Key): Key | undefined => keyWithId(before, id)?.key;
  const fresh = key.answers?.filter(({ page }) => !oldOf(key)?.answers?.some((old) => old.page === page)) ?? [];
  const edited = [key, ...fieldsOf(key)].filter((each) => !isUnchanged(each, oldOf(each)));
  const changed = [...edited, ...fresh.flatMap((answer) => contradictedBy(answer, key, result))];
  const hasNewForm = fieldsOf(key).some((field) => isRepeated(oldOf(field) ?? field) !== field.many);
  return changed.length > 0 || hasNewForm ? new Set(changed.map(({ id }) => id)) : undefined;
}

/** Takes out what has gone or moved into a list, and renames the rest. A list's fields come first, while it still has its old name. */
export async function rearranged(start: SchemaText, before: Work, after: Work): Promise<SchemaText> {
  let text = start;
  const pairs = allKeys(before).map((old) => ({ old, now: keyWithId(after, old.key.id) }));
  const stays = (old: Located, now: Located | undefined): now is Located => now !== undefined && now.list?.id === old.list?.id;
  for (const { old, now } of pairs.toReversed()) {
    if (!stays(old, now)) text = await text.without({ name: old.key.name, list: old.list?.name });
  }
  for (const { old, now } of pairs.toReversed()) {
    if (stays(old, now) && now.key.name !== old.key.name) {
      text = await text.renamed({ name: old.key.name, list: old.list?.name }, now.key.name);
    }
  }
  return text;
}

/** Orders the fields of each struct in which the user has added or moved one. */
export async function ordered(start: SchemaText, before: Work, after: Work): Promise<SchemaText> {
  let text = start;
  const idsOf = (keys: readonly Key[]): number[] => keys.map(({ id }) => id);
  const order = async (list: string | undefined, keys: readonly Key[], old: readonly Key[]): Promise<void> => {
    const names = keys.map(({ name }) => name);
    if (!isDeepStrictEqual(idsOf(keys), idsOf(old))) text = await text.arranged(list, names);
  };
  await order(undefined, after.keys, before.keys);
  for (const list of after.keys.filter((key) => key.kind === "list")) {
    const old = keyWithId(before, list.id)?.key;
    await order(list.name, list.fields, old ? fieldsOf(old) : []);
  }
  return text;
}
