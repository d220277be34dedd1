import { groupBy } from "../common/collections.ts";
import { discover } from "../discover/discover.ts";
import { isHeading } from "../discover/markup.ts";
import { classWord, microdataName } from "../discover/names.ts";
import { typeOf } from "../discover/values.ts";
import type { Element, Page } from "../dom/tree.ts";
import type { ExampleData } from "../induce/types.ts";
import { Mark } from "../locate/mark.ts";
import { joinList } from "./marking.ts";
import { readingOf, wholeText } from "./reading.ts";
import { freeName, repeatsInRecord, type Edit, type Field, type List, type Matches, type Spot, type Work } from "./work.ts";

/** A field that discovery found, with every value that it has on the page. */
export interface Suggestion {
  readonly name: string;
  /** The name of its list, if it is in one. */
  readonly list?: string;
  readonly values: readonly { readonly mark: Mark; readonly record?: number }[];
}

function marksIn(data: ExampleData | undefined): Mark[] {
  return [data].flat().filter((item) => item instanceof Mark);
}

function entriesOf(data: ExampleData): [string, ExampleData][] {
  return data === null || typeof data !== "object" || data instanceof Mark || Array.isArray(data) ? [] : Object.entries(data);
}

function suggestionsIn(data: ExampleData): Suggestion[] {
  return entriesOf(data).flatMap(([key, value]): Suggestion[] => {
    if (value instanceof Mark) return [{ name: key, values: [{ mark: value }] }];
    if (!Array.isArray(value)) return suggestionsIn(value);
    const records = value.map((item: ExampleData) => new Map(item instanceof Mark ? [[key, item]] : entriesOf(item)));
    const names = new Set(records.flatMap((record) => [...record.keys()]));
    return [...names].map((name) => ({
      name,
      list: key,
      values: records.flatMap((fields, record) => marksIn(fields.get(name)).map((mark) => ({ mark, record }))),
    }));
  });
}

/** What discovery finds on a page, under names that differ from each other. */
export async function suggestionsFor(page: Page, pages: readonly Page[], signal?: AbortSignal): Promise<Suggestion[]> {
  // The other pages show what varies, but of several lists discovery describes only the best.
  const exampleAmong = async (given: readonly Page[]): Promise<ExampleData | undefined> =>
    (await discover(given, signal)).find((example) => example.page === page)?.data;
  const data = (await exampleAmong([page, ...pages.filter((other) => other !== page)])) ?? (await exampleAmong([page])) ?? null;
  const found = suggestionsIn(data).filter(({ values }) => values.length > 0);
  const clashes = (suggestion: Suggestion): boolean => found.some((other) => other !== suggestion && other.name === suggestion.name);
  return found.map((suggestion) =>
    clashes(suggestion) ? { ...suggestion, name: `${suggestion.list ?? "page"}_${suggestion.name}` } : suggestion,
  );
}

/** A name for a new field: discovery's for the element, else one from its markup or its value. */
export function nameFor(work: Work, element: Element, attribute: string | undefined, suggestions: readonly Suggestion[]): string {
  const source = readingOf(element, attribute).attribute;
  const isHere = ({ mark }: Suggestion["values"][number]): boolean =>
    mark.attribute === source && (mark.element === element || (mark.element === element.parent && mark.value === wholeText(element)));
  const suggested = suggestions.find(({ values }) => values.some(isHere))?.name;
  const heading = isHeading(element) ? "title" : undefined;
  return freeName(work, suggested ?? microdataName(element) ?? typeOf(wholeText(element)) ?? heading ?? classWord([element]) ?? "field");
}

/** The first two records and the last stand for all, so that a wrong match among the rest can still be rejected. */
function fieldOf(work: Work, { name, values }: Suggestion): Field {
  const numbers = [...new Set(values.map(({ record }) => record))];
  const kept = values.filter(({ record }) => [numbers[0], numbers[1], numbers.at(-1)].includes(record));
  const { element, attribute, value } = values[0]!.mark;
  const spots = kept.map(({ mark, record }): Spot => {
    const [whole, text] = [wholeText(mark.element, attribute), String(mark.value)];
    return { element: mark.element, record, part: text !== whole && whole.includes(text) ? text : undefined };
  });
  const textType = attribute === undefined ? "text" : readingOf(element, attribute).type;
  const type = typeof value === "number" ? "number" : textType;
  return { name: freeName(work, name), type, attribute, spots, rejected: [] };
}

function withList(work: Work, name: string, suggestions: readonly Suggestion[]): Work {
  const withFields = (fields: readonly Field[], list?: List): Work => ({ ...work, groups: [...work.groups, { fields, list }] });
  const fields: Field[] = [];
  for (const suggestion of suggestions) fields.push(fieldOf(withFields(fields), suggestion));
  const lead = fields.find((field) => !repeatsInRecord(field)) ?? fields[0]!;
  return withFields(fields, { name: freeName(withFields(fields), name), lead: lead.name });
}

function withSuggested(work: Work, matches: Matches, suggestions: readonly Suggestion[]): Work {
  const { list } = suggestions[0]!;
  if (list === undefined) {
    return suggestions.reduce((next, one) => ({ ...next, groups: [...next.groups, { fields: [fieldOf(next, one)] }] }), work);
  }
  const joined = suggestions.reduce<Work | undefined>((next, one) => next && joinList(next, matches, fieldOf(next, one)), work);
  return joined ?? withList(work, list, suggestions);
}

/** Takes suggestions as if the user had marked them. Those of a list join one that is already there. */
export function accept(suggestions: readonly Suggestion[]): Edit {
  const byList = [...groupBy(suggestions, ({ list }) => list).values()];
  return (work, matches) => byList.reduce((next, ofList) => withSuggested(next, matches, ofList), work);
}
