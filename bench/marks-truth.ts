/** Where the expected values of a list stand on its page, as a person who looks at it would know. */
import { commonest, groupBy, ranked } from "../src/common/collections.ts";
import { normalizeSpace } from "../src/dom/text.ts";
import { ancestors, commonAncestor, type Element, type Page } from "../src/dom/tree.ts";
import { locate } from "../src/locate/occurrences/occurrences.ts";
import { regionOf } from "../src/page/boilerplate.ts";
import { innermost } from "../src/page/content.ts";
import { kindOf } from "../src/page/similarity.ts";
import { isList, isRecord, type Json } from "../src/schema/tree.ts";
import { valueAt, wholeText, type Pointing } from "../src/workbench/reading.ts";
import type { ValueType } from "../src/workbench/work.ts";

/** A value that can be seen on the page, and the type as which it has to be read. */
export interface Sight extends Pointing {
  readonly type: ValueType;
}

export interface Column {
  readonly name: string;
  /** By row. */
  readonly values: readonly Json[];
  /** By row, where each item of the value stands. */
  readonly sights: readonly (readonly Sight[])[];
}

/** A column is visible if so many of its values are. */
const MOSTLY = 0.9;
const MAX_WORDS = 6;

function itemsOf(value: Json): readonly Json[] {
  return (isList(value) ? value : [value]).filter((item) => item !== null && item !== "");
}

/** The way to get a value from an element with a click or a drag, if there is one. */
function sightOf(element: Element, attribute: string | undefined, value: string | number): Sight | undefined {
  const text = wholeText(element, attribute);
  const words = attribute === undefined ? text.split(" ") : [];
  const runs = words.flatMap((_, start) => Array.from({ length: MAX_WORDS }, (_, more) => words.slice(start, start + more + 1).join(" ")));
  const parts = [undefined, ...(attribute === undefined && text.includes(String(value)) ? [String(value)] : []), ...runs];
  const types: ValueType[] = typeof value === "number" ? ["number"] : ["url", "text", "date"];
  for (const part of parts) {
    const type = types.find((each) => (each !== "url" || attribute) && valueAt({ type: each, attribute }, { element, part }) === value);
    if (type) return { element, attribute, part, type };
  }
  return undefined;
}

function sightsOf(page: Page, given: Json): Sight[] {
  if (typeof given !== "string" && typeof given !== "number") return [];
  const value = typeof given === "string" ? normalizeSpace(given) : given;
  const seen = locate(value, page.document).filter(({ element, source, attribute = "" }) => {
    const isAddress = source === "attribute" && /^(a href|img (data-)?src)$/.test(`${element.tag} ${attribute}`);
    return (source === "text" || isAddress) && ["content", "boilerplate"].includes(regionOf(element));
  });
  const sights = seen.flatMap(({ element, attribute }) => sightOf(attribute ? element : innermost(element), attribute, value) ?? []);
  return sights.sort((a, b) => a.element.index - b.element.index);
}

function tagPath({ element }: Sight): string {
  return [element, ...ancestors(element)].map(({ tag }) => tag).join();
}

/** One sight for each row, in page order, and where possible at the place that most rows have one. */
function inOrder(options: readonly (readonly Sight[])[]): Sight[] | undefined {
  const whole = options.map((own) => (own.some(({ part }) => !part) ? own.filter(({ part }) => !part) : own));
  const usual = commonest(whole.flatMap((own) => [...new Set(own.map(tagPath))]));
  const chosen: Sight[] = [];
  for (const own of whole) {
    const later = own.filter(({ element }) => element.index >= (chosen.at(-1)?.element.end ?? 0));
    const next = later.find((sight) => tagPath(sight) === usual) ?? later[0];
    if (!next) return undefined;
    chosen.push(next);
  }
  return chosen;
}

/** The sights that lie in the record of one anchor: nearer to it in the tree than to the anchors beside it, or else after it. */
function inRecord(options: readonly Sight[], anchors: readonly Element[], row: number): Sight[] {
  const depthTo = (element: Element, at: number): number => (anchors[at] ? ancestors(commonAncestor([element, anchors[at]])).length : -1);
  const distanceTo = (element: Element, at: number): number => Math.abs(element.index - (anchors[at]?.index ?? Infinity));
  const own = options.filter(({ element }) => depthTo(element, row) > Math.max(depthTo(element, row - 1), depthTo(element, row + 1)));
  const near = options.filter(
    ({ element }) => element.index > (anchors[row - 1]?.index ?? 0) && element.index < (anchors[row + 1]?.index ?? Infinity),
  );
  return (
    [own, near].map((found) => ranked(found, ({ element }) => -distanceTo(element, row))).find(({ length }) => length > 0) ??
    options.slice(0, 1)
  );
}

/** For each row and item, the sight at the column's usual place. A value that stands by itself beats a part of another text. */
function seated(options: readonly (readonly (readonly Sight[])[])[], anchors: readonly Element[]): Sight[][] {
  const own = options.map((items, row) => items.map((sights) => inRecord(sights, anchors, row)));
  const placeOf = (sight: Sight): string =>
    `${tagPath(sight)} ${kindOf(sight.element)} ${sight.element.position} ${sight.element.parent?.position}`;
  const counts = groupBy(own.flat(2), placeOf);
  const merit = (sight: Sight): number => (counts.get(placeOf(sight))?.length ?? 0) + (sight.part === undefined ? options.length : 0);
  return own.map((items) => items.flatMap((sights) => ranked(sights, merit).slice(0, 1)));
}

/** The visible columns of a page's list of three or more records. The first has a value of its own in every row. */
export function columnsOf(page: Page, data: Json): Column[] {
  const list = (isRecord(data) ? Object.values(data) : [data]).find((value) => isList(value) && value.length > 2 && isRecord(value[0]));
  const records = isList(list) ? list.filter(isRecord) : [];
  const all = [...new Set(records.flatMap(Object.keys))].map((name) => {
    const values = records.map((record) => record[name] ?? null);
    return { name, values, options: values.map((value) => itemsOf(value).map((item) => sightsOf(page, item))) };
  });
  const visible = all.filter(
    ({ options }) => options.flat().filter(({ length }) => length > 0).length >= Math.max(1, MOSTLY * options.flat().length),
  );
  const leads = visible.filter(({ values }) => !values.some(isList));
  // A person starts with a name or a title.
  const appeal = ({ values, options }: (typeof all)[number]): number => {
    const [first] = options.flat(2);
    const isWords = first !== undefined && first.attribute === undefined && /\p{L}{3}/u.test(wholeText(first.element));
    return new Set(values).size / values.length + Number(isWords) / 4;
  };
  for (const lead of ranked(leads, appeal)) {
    const sights = inOrder(lead.options.map(([own = []]) => own));
    if (!sights) continue;
    const anchors = sights.map(({ element }) => element);
    const others = visible
      .filter((column) => column !== lead)
      .map(({ name, values, options }) => ({ name, values, sights: seated(options, anchors) }));
    return [{ name: lead.name, values: lead.values, sights: sights.map((sight) => [sight]) }, ...others];
  }
  return [];
}
