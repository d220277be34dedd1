import { isDeepStrictEqual } from "node:util";
import { member } from "../common/json.ts";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import type { FieldReport } from "../induce/types.ts";
import { extendSchema } from "../repair/into/into.ts";
import { printSchema } from "../schema/print.ts";
import { isList } from "../schema/tree.ts";
import { lessonOf, type Lesson, type Revision } from "./examples.ts";
import { rowsOf, type Moment, type Result } from "./result.ts";
import { SchemaText } from "./schema-text.ts";
import {
  allKeys,
  fieldsOf,
  isRepeated,
  keyWithId,
  labelOf,
  pathOf,
  type Answer,
  type Key,
  type Located,
  type Spot,
  type Work,
} from "./work.ts";

/** More samples than this seldom change the choice, and would slow down every step. */
const MAX_SAMPLES = 12;

/** The open pages that hold none of the given elements or examples. */
export function samplesOf({ pages }: Work, marked: readonly { readonly page: Page }[], most: number = MAX_SAMPLES): Page[] {
  return pages.filter((open) => !marked.some(({ page }) => page === open)).slice(0, most);
}

export interface Learnt {
  readonly kdl: string;
  readonly reports: readonly FieldReport[];
  /** Why fields could not be learnt. The schema has those as they were before, or not at all. */
  readonly failures: readonly Diagnostic[];
}

/** Learns one key into a schema, or into a new one. */
export async function learn(kdl: string, work: Work, { examples, ...options }: Lesson, signal?: AbortSignal): Promise<Learnt> {
  const samples = samplesOf(work, examples);
  const errorsIn = (diagnostics: readonly Diagnostic[]): Diagnostic[] => diagnostics.filter(({ level }) => level === "error");
  if (kdl === "") {
    const { schema, fields, diagnostics } = await induce(examples, { ...options, samples, signal });
    return { kdl: schema ? printSchema(schema) : "", reports: fields, failures: errorsIn(diagnostics) };
  }
  try {
    const { schema, fields, diagnostics } = await extendSchema({ ...work.origin, ...options, source: kdl, signal }, examples, samples);
    return { kdl: schema, reports: fields, failures: errorsIn(diagnostics) };
  } catch (thrown) {
    if (thrown instanceof SelbyError) return { kdl, reports: [], failures: [thrown.diagnostic] };
    throw thrown;
  }
}

/** Records are learnt where the page model sees them. If no selector gives those, the inducer may look for others. */
async function relearnt(kdl: string, work: Work, revision: Revision, signal: AbortSignal | undefined): Promise<Learnt> {
  const lesson = lessonOf({ ...revision, isGuided: true });
  const learnt = await learn(kdl, work, lesson, signal);
  const hasNewRecords = revision.key.kind === "list" && lesson.relearn.has(pathOf(revision));
  return learnt.failures.length > 0 && hasNewRecords ? learn(kdl, work, lessonOf(revision), signal) : learnt;
}

function isSameSpots(ours: readonly Spot[], theirs: readonly Spot[]): boolean {
  return (
    ours.length === theirs.length && ours.every(({ element, part }, at) => element === theirs[at]?.element && part === theirs[at].part)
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
function changesIn(key: Key, { work: before, result }: Moment): Set<number> | undefined {
  const oldOf = ({ id }: Key): Key | undefined => keyWithId(before, id)?.key;
  const fresh = key.answers?.filter(({ page }) => !oldOf(key)?.answers?.some((old) => old.page === page)) ?? [];
  const edited = [key, ...fieldsOf(key)].filter((each) => !isUnchanged(each, oldOf(each)));
  const changed = [...edited, ...fresh.flatMap((answer) => contradictedBy(answer, key, result))];
  const hasNewForm = fieldsOf(key).some((field) => isRepeated(oldOf(field) ?? field) !== field.many);
  return changed.length > 0 || hasNewForm ? new Set(changed.map(({ id }) => id)) : undefined;
}

/** Takes out what has gone or moved into a list, and renames the rest. A list's fields come first, while it still has its old name. */
async function rearranged(start: SchemaText, before: Work, after: Work): Promise<SchemaText> {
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
async function ordered(start: SchemaText, before: Work, after: Work): Promise<SchemaText> {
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

/** Says in the user's words why a step was not taken. The inducer's own messages speak of typed examples. */
function refusalOf({ code, message, hint }: Diagnostic, key: Key, isNew: boolean): SelbyError {
  if (code === "into-misfit" || code === "struct-imported") return new SelbyError(code, message, { hint });
  const name = JSON.stringify(labelOf(key));
  if (isNew) {
    return new SelbyError("mark-refused", `no selector was found for ${name}, so it was not added`, {
      hint: "Try the element round it, or the same value in another record.",
    });
  }
  if (key.kind === "list") {
    return new SelbyError("mark-refused", `no selector gives just the wanted records of ${name}, so the list stays as it was`, {
      hint: "The markup may not tell them from the others. Add a field that does, and filter the data by it.",
    });
  }
  return new SelbyError("mark-refused", `no selector fits both this and the earlier marks of ${name}, so it stays as it was`, {
    hint: "Make a new field for it. If an earlier mark was a mistake, start the field again from here.",
  });
}

/** The key to name when learning fails: the field that failed, a new field, a changed list, or else the first changed field. */
function culpritOf(key: Key, changed: ReadonlySet<number>, before: Work, { field: path }: Diagnostic): Key {
  const fields = fieldsOf(key).filter(({ id }) => changed.has(id));
  const fresh = fields.filter(({ id }) => !keyWithId(before, id));
  const failed = fresh.find((field) => key.kind === "list" && pathOf({ key: field, list: key }) === path);
  return failed ?? fresh[0] ?? (changed.has(key.id) ? key : (fields[0] ?? key));
}

export interface Revised {
  readonly kdl: string;
  /** One for each key that could not be learnt as the user asked. */
  readonly refusals: readonly SelbyError[];
}

/** Brings a schema from one state of the work to the next. Only what differs between the two is touched. */
export async function revised({ work: before, result }: Moment, after: Work, signal?: AbortSignal): Promise<Revised> {
  const start = new SchemaText(result.kdl, after.origin);
  let { kdl } = await rearranged(start, before, after);
  const refusals: SelbyError[] = [];
  for (const key of after.keys) {
    const changed = changesIn(key, { work: before, result });
    if (!changed) continue;
    const learnt = await relearnt(kdl, after, { key, changed, pages: after.pages, earlier: result }, signal);
    const [failure] = learnt.failures;
    const culprit = failure && culpritOf(key, changed, before, failure);
    if (failure && culprit) refusals.push(refusalOf(failure, culprit, !keyWithId(before, culprit.id)));
    kdl = learnt.kdl;
  }
  if (kdl === result.kdl && after.keys === before.keys) return { kdl, refusals };
  const text = await ordered(new SchemaText(kdl, after.origin), before, after);
  return { kdl: (await text.tidied(start)).kdl, refusals };
}
