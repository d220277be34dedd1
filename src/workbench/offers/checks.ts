import { contains, overlaps, type Element } from "../../dom/tree.ts";
import { recordsAround } from "../../page/repeats.ts";
import { addMark, rejectValue, type Relation } from "../marking.ts";
import { recordsOf } from "../spots.ts";
import { counterpartsIn, isTwin } from "../places.ts";
import { valueAt, type Pointing } from "../reading.ts";
import { matchesOf, type Edit, type Moment } from "../result.ts";
import { allFields, type Field, type Located } from "../work.ts";

/** How a new field departs from what its offer lit. `mend` is the one more mark or rejection that would set that right, if there is one. */
export interface Departure {
  readonly mend?: Edit;
}

/** An offer lights the elements that it would take, but the inducer sees only a few marks, and may generalise in another way. */
export type Check = (moment: Moment) => Departure | undefined;

function newestField({ work }: Moment): Located<Field> | undefined {
  return allFields(work).sort((a, b) => b.key.id - a.key.id)[0];
}

function touches(element: Element, others: readonly Element[]): boolean {
  return others.some((other) => overlaps(other, element));
}

/** The first lit element that has the clicked one's markup and a value, and that the field does not read. */
function firstMissed(field: Field, { element, part }: Pointing, lit: readonly Element[], read: readonly Element[]): Element | undefined {
  const isSure = (item: Element): boolean => isTwin(item, element) && valueAt(field, { element: item }) !== undefined;
  return part === undefined ? lit.find((item) => isSure(item) && !touches(item, read)) : undefined;
}

function marking({ id, attribute }: Field, element: Element, relation: Relation): Departure {
  return { mend: addMark(id, { element, attribute, implied: true }, relation) };
}

/** A list should take each lit item, and nothing else from the records that those stand in. */
export function listCheck(pointing: Pointing, lit: readonly Element[]): Check {
  return (moment) => {
    const field = newestField(moment);
    if (!field) return undefined;
    const { key, list } = field;
    const read = matchesOf(moment.result, field, pointing.element.page);
    const records = recordsAround(lit);
    const extra = read.find((match) => !touches(match, lit) && records.some((record) => contains(record, match)));
    if (extra) return list ? {} : { mend: rejectValue(key.id, extra, true) };
    const missed = firstMissed(key, pointing, lit, read);
    if (!missed || !list) return missed && marking(key, missed, "too");
    const found = recordsOf(moment, list, missed.page);
    const isShared = lit.some((item) => item !== missed && found.holding(item) === found.holding(missed));
    return marking(key, missed, isShared ? "another" : "instead");
  };
}

/** A field of records should take each lit value. Where a record has none, it should not take one that the clicked record has too. */
export function columnCheck(pointing: Pointing, lit: readonly Element[]): Check {
  return (moment) => {
    const [field, { element }] = [newestField(moment), pointing];
    if (!field?.list) return undefined;
    const read = matchesOf(moment.result, field, element.page);
    const records = recordsOf(moment, field.list, element.page);
    const seated = lit.filter((item) => records.around(item));
    const missed = firstMissed(field.key, pointing, seated, read);
    if (missed) return marking(field.key, missed, "instead");
    const filled = new Set(seated.map((item) => records.around(item)));
    const isNeighbour = (other: Element): boolean => records.around(other) === records.around(element) && !overlaps(other, element);
    const stray = read.find((match) => !filled.has(records.around(match)) && counterpartsIn(records.extents, match).some(isNeighbour));
    return stray && { mend: rejectValue(field.key.id, stray, true) };
  };
}

/** A flag should be true in no record but those with a lit element. */
export function flagCheck({ element: { page } }: Pointing, lit: readonly Element[]): Check {
  return (moment) => {
    const field = newestField(moment);
    const stray = field && matchesOf(moment.result, field, page).find((match) => !touches(match, lit));
    return field && stray && { mend: rejectValue(field.key.id, stray, true) };
  };
}
