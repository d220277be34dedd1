import { groupBy, ranked } from "../common/collections.ts";
import { discover } from "../discover/discover.ts";
import { freeName, nameOf } from "../discover/names.ts";
import { contains, type Element, type Page } from "../dom/tree.ts";
import { isExampleList, isExampleRecord } from "../induce/data.ts";
import type { ExampleData } from "../induce/types.ts";
import { Mark } from "../locate/mark.ts";
import { kindOf } from "../page/similarity.ts";
import { typeOf } from "../page/value-types.ts";
import { listAround, recordsOf, withSpots } from "./spots.ts";
import { startField } from "./starting.ts";
import { isSameNode } from "./places.ts";
import { readingOf, spotReading, valueAt, wholeText, type Pointing, type Reading } from "./reading.ts";
import { cellsOf, type Edit, type Moment } from "./result.ts";
import { allFields, fieldsOf, requireField, requireKey, withKey, type Field, type Key, type Spot, type Work } from "./work.ts";

/** A field that discovery found, with every value that it has on the page. */
export interface Suggestion {
  /** Differs from that of every other suggestion on the page. */
  readonly name: string;
  /** The name of its list, if it is a field of records. */
  readonly list?: string;
  /** Whether it is a list of values, on the page or in each record. */
  readonly many: boolean;
  readonly values: readonly { readonly mark: Mark; readonly record?: number }[];
}

/** A few records stand for all, so that a wrong match among the rest can still be rejected. */
const MAX_MARKED = 5;

function marksIn(data: ExampleData | undefined): Mark[] {
  return [data].flat().filter((item) => item instanceof Mark);
}

function suggestionsIn(data: ExampleData): Suggestion[] {
  return Object.entries(isExampleRecord(data) ? data : {}).flatMap(([key, value]): Suggestion[] => {
    if (isExampleRecord(value)) return suggestionsIn(value);
    const records = isExampleList(value) ? value.filter(isExampleRecord) : [];
    if (records.length === 0) return [{ name: key, many: isExampleList(value), values: marksIn(value).map((mark) => ({ mark })) }];
    return [...new Set(records.flatMap(Object.keys))].map((name) => ({
      name,
      list: key,
      many: records.some((record) => isExampleList(record[name])),
      values: records.flatMap((fields, record) => marksIn(fields[name]).map((mark) => ({ mark, record }))),
    }));
  });
}

/** What discovery finds on a page. */
export async function suggestionsFor(page: Page, pages: readonly Page[], signal?: AbortSignal): Promise<Suggestion[]> {
  // The other pages show what varies, but of several lists discovery describes only the best.
  const exampleAmong = async (given: readonly Page[]): Promise<ExampleData | undefined> =>
    (await discover(given, signal)).find((example) => example.page === page)?.data;
  const data = (await exampleAmong([page, ...pages.filter((other) => other !== page)])) ?? (await exampleAmong([page])) ?? null;
  const found = suggestionsIn(data).filter(({ values }) => values.length > 0);
  // Of two with one name, a field of records keeps it.
  const ownerOf = (name: string): Suggestion | undefined =>
    ranked(found, ({ list }) => Number(list !== undefined)).find((each) => each.name === name);
  const clashes = (suggestion: Suggestion): boolean => ownerOf(suggestion.name) !== suggestion;
  return found.map((suggestion) =>
    clashes(suggestion) ? { ...suggestion, name: `${suggestion.list ?? "page"}_${suggestion.name}` } : suggestion,
  );
}

/** The suggestion that reads what the user points at. */
export function suggestionAt(pointing: Pointing, suggestions: readonly Suggestion[]): Suggestion | undefined {
  const { element, value = pointing.part } = pointing;
  const { attribute } = readingOf(pointing);
  const isHere = ({ mark }: Suggestion["values"][number]): boolean =>
    mark.attribute === attribute && isSameNode(mark.element, element) && (value === undefined || String(mark.value) === value);
  return suggestions.find(({ values }) => values.some(isHere));
}

function ownName({ element, attribute, part, value }: Pointing): string {
  if (attribute === "href") return "url";
  if (element.tag === "img") return "image";
  const piece = value ?? part;
  return piece === undefined ? nameOf(element) : (typeOf(piece) ?? "value");
}

/** A name for a new field beside its `siblings`: discovery's for that place, else one from its markup or its value. */
export function nameFor(siblings: readonly Key[], pointing: Pointing, suggestions: readonly Suggestion[]): string {
  return freeName(suggestionAt(pointing, suggestions)?.name ?? ownName(pointing), new Set(siblings.map(({ name }) => name)));
}

/** The suggestions that no field reads yet. Values of embedded data share their element, so the value must agree too. */
export function untaken({ work, result }: Moment, suggestions: readonly Suggestion[]): Suggestion[] {
  const isRead = ({ element, attribute, value }: Mark): boolean =>
    allFields(work).some(
      ({ key, list }) =>
        key.marks.some((spot) => spot.element === element && valueAt(key, spot) === value) ||
        cellsOf(result, key, list, element.page).some(
          (cell) =>
            cell.elements.some((own) => contains(own, element) || contains(element, own)) &&
            ([cell.value].flat().includes(value) || (key.attribute === attribute && key.type !== "text" && wholeText(element) !== "")),
        ),
    );
  return suggestions.filter(({ values }) => !values.slice(0, MAX_MARKED).some(({ mark }) => isRead(mark)));
}

function readingFor({ values: [first] }: Suggestion): Reading {
  if (!first) return { type: "text" };
  const { element, attribute, value } = first.mark;
  if (typeof value === "number") return { type: "number", attribute };
  return attribute === undefined ? { type: "text" } : readingOf({ element, attribute });
}

/** The first two values, the first of each other kind of markup, and the last. In records, each with the rest of its record. */
function spotsFor(suggestion: Suggestion): Spot[] {
  const reading = readingFor(suggestion);
  const values = suggestion.values.filter(({ mark }) => mark.attribute === reading.attribute);
  const markup = (element: Element): string => [element, element.parent ?? element].map(kindOf).join(" ");
  const variants = [...groupBy(values, ({ mark }) => markup(mark.element)).values()].flatMap((alike) => alike.slice(0, 1));
  const picked = [...new Set([...values.slice(0, 2), ...values.slice(-1), ...variants])].slice(0, MAX_MARKED);
  const kept = values.filter((value) => picked.some((own) => own === value || (own.record !== undefined && own.record === value.record)));
  return kept.map(({ mark, record }) => ({ ...spotReading(reading, mark.element, mark.value), record, implied: true }));
}

function namesIn(keys: readonly Key[]): Set<string> {
  return new Set(keys.map(({ name }) => name));
}

function fieldFor(suggestion: Suggestion, id: number, siblings: readonly Key[]): Field {
  const name = freeName(suggestion.name, namesIn(siblings));
  return { kind: "field", id, name, ...readingFor(suggestion), many: suggestion.many, marks: spotsFor(suggestion), rejected: [] };
}

function withPageField(work: Work, suggestion: Suggestion): Work {
  return { ...work, keys: [...work.keys, fieldFor(suggestion, work.lastId + 1, work.keys)], lastId: work.lastId + 1 };
}

function withColumn(moment: Moment, suggestion: Suggestion, inside: number): Work {
  const { key, list = key } = requireKey(moment.work, inside);
  const { name, type, attribute, many, marks } = fieldFor(suggestion, 0, fieldsOf(list));
  const seated = marks.filter(({ element }) => [list, key].some((own) => recordsOf(moment, own, element.page).around(element)));
  const [first] = seated;
  if (!first) return moment.work;
  // The field is started as a click would start it, and then gets discovery's own marks.
  const started = startField({ element: first.element, attribute, name, many, inside })(moment);
  const { key: field } = requireField(started, moment.work.lastId + 1);
  const work = withKey(started, field.id, { ...field, type, attribute, marks: [] });
  return withSpots(
    { ...moment, work },
    field.id,
    seated.map((spot) => ({ ...spot, record: undefined })),
  );
}

/** The fields of one suggested list join a list that has these records already, or else make a new one. */
function withRecords(moment: Moment, work: Work, name: string, suggestions: readonly Suggestion[]): Work {
  const [home] = suggestions.flatMap(({ values }) => values).flatMap(({ mark }) => listAround(moment, mark.element) ?? []);
  if (home) return suggestions.reduce((next, one) => withColumn({ ...moment, work: next }, one, home.id), work);
  const fields = suggestions.map((one, at) => fieldFor(one, work.lastId + 1 + at, []));
  const id = work.lastId + fields.length + 1;
  return {
    ...work,
    keys: [...work.keys, { kind: "list", id, name: freeName(name, namesIn(work.keys)), fields, rejected: [] }],
    lastId: id,
  };
}

/** Takes suggestions as if the user had marked them. Those that a field reads already are passed over. */
export function accept(suggestions: readonly Suggestion[]): Edit {
  return (moment) => {
    const parts = groupBy(untaken(moment, suggestions), (suggestion) => suggestion.list ?? suggestion);
    return [...parts].reduce(
      (work, [part, members]) => (typeof part === "string" ? withRecords(moment, work, part, members) : withPageField(work, part)),
      moment.work,
    );
  };
}
