import { commonest, groupBy } from "../../common/collections.ts";
import { contains, overlaps, type Element } from "../../dom/tree.ts";
import { isAdvert } from "../../page/boilerplate.ts";
import { kindOf } from "../../page/similarity.ts";
import { drop } from "../edits.ts";
import { overruling, rejectRecord, rejectValue, unreject } from "../marking.ts";
import { isSameNode, type Records } from "../places.ts";
import { holderOf } from "../reading.ts";
import { matchesOf, type Edit, type Row } from "../result.ts";
import { allFields, allKeys, fieldsOf, labelOf, leadOf, spotsOn, type Field, type Located, type Spot } from "../work.ts";
import type { Home, Offer, Place } from "./place.ts";

/** More boxes than this are the rows of a grid. */
const MAX_SECTIONS = 4;

/** A field that reads the place, or a text round it. */
interface Reader extends Located<Field> {
  readonly match: Element;
  /** A click on a value that the user marked is more likely after its link than a change of mind. */
  readonly isDisputed: boolean;
}

/** The element that a field reads at a place, if it does. */
export function matchAt({ moment, pointing: { element, value } }: Place, field: Located<Field>): Element | undefined {
  if (value !== undefined) return undefined;
  const { attribute } = field.key;
  const holder = attribute === undefined ? undefined : holderOf(element, attribute);
  return matchesOf(moment.result, field, element.page).find((match) => isSameNode(match, element) || match === holder);
}

function readersAt(place: Place): Reader[] {
  const { moment, pointing } = place;
  return allFields(moment.work).flatMap((field) => {
    const exact = matchAt(place, field);
    const texts =
      field.key.attribute === undefined && pointing.value === undefined ? matchesOf(moment.result, field, pointing.element.page) : [];
    const match = exact ?? texts.find((text) => contains(text, pointing.element));
    if (!match) return [];
    const isMarked = field.key.marks.some(({ element, implied }) => !implied && isSameNode(element, match));
    // A link may be laid round a whole card, whose other values are not the link.
    const isOnIt = exact !== undefined && isSameNode(exact, pointing.element) && pointing.part === undefined;
    return { ...field, match, isDisputed: isOnIt && !isMarked };
  });
}

function valueRejection({ key, list, match, isDisputed }: Reader): Offer {
  const own = key.marks.filter(({ implied }) => !implied);
  // All that a field reads follows from its marks, so without the only one nothing is left of it.
  if (!key.many && own.length === 1 && own.every(({ element }) => overlaps(element, match))) {
    const [label, edits] = [`Delete the field ${labelOf(key)}`, (): [Edit] => [drop(key.id)]];
    return { id: `drop ${key.id}`, kind: "reject", rank: "lateObjection", label, key: key.id, elements: [match], edits };
  }
  return {
    id: `reject ${key.id}`,
    kind: "reject",
    rank: isDisputed ? "dispute" : "lateObjection",
    label: key.many ? `Leave this out of ${labelOf(key)}` : `Not this value for ${labelOf(key)}`,
    detail: key.many ? undefined : `This ${list ? "record" : "page"} has none`,
    key: key.id,
    elements: [match],
    edits: () => overruling(key.id, rejectValue(key.id, match)),
  };
}

/** Whether a record is an advert, or has other markup or another place than most. */
function isOdd({ elements: [root] }: Row, { rows }: Records): boolean {
  const lookOf = (element: Element): string => `${kindOf(element)} ${element.parent?.index}`;
  return (
    root !== undefined && (isAdvert(root) || lookOf(root) !== commonest(rows.flatMap(({ elements }) => elements.slice(0, 1)).map(lookOf)))
  );
}

/** A click on a record's own area, or on the value that stands for it, is likely about the record. */
function recordRejection({ pointing: { element, part } }: Place, { key, row, records }: Home, readers: readonly Reader[]): Offer {
  const lead = key.kind === "list" ? leadOf(key) : key;
  const isMarked = fieldsOf(key).some(({ marks }) => marks.some((mark) => !mark.implied && records.around(mark.element) === row));
  const lacksLead = row.cells.get(lead?.id ?? -1)?.elements.length === 0;
  const isOnRecord = readers.length === 0 && part === undefined && row.elements.every((own) => contains(element, own));
  const isUnusual = isOdd(row, records);
  const isOnLead = readers.some((reader) => reader.isDisputed && (reader.key === lead || lacksLead || isUnusual));
  const isDisputed = isOnRecord || (isOnLead && !isMarked);
  const rank = isOnRecord || isUnusual ? "objection" : "dispute";
  return {
    id: `leave ${key.id}`,
    kind: "reject",
    rank: isDisputed ? rank : "lateObjection",
    label: "Not this record",
    detail: `Leaves it out of ${labelOf(key)}`,
    key: key.id,
    elements: row.elements,
    edits: () => [rejectRecord(key.id, element)],
  };
}

function undoings({ moment, pointing }: Place): Offer[] {
  return allKeys(moment.work).flatMap(({ key }): Offer[] => {
    const { element } =
      spotsOn(pointing.element.page, key.rejected).find((spot) => !spot.implied && contains(spot.element, pointing.element)) ?? {};
    if (!element) return [];
    const label = key.kind === "list" ? "Bring this record back" : `Bring this back to ${labelOf(key)}`;
    return [
      {
        id: `unreject ${key.id}`,
        kind: "add",
        rank: "undoing",
        label,
        key: key.id,
        elements: [element],
        edits: () => [unreject(key.id, element)],
      },
    ];
  });
}

/** Records that stand together, apart from all that the user marked, are a section of their own, such as a carousel. */
function sectionRejection({ key, row, records }: Home, { rank }: Offer): Offer[] {
  const parentOf = ({ elements: [root] }: Row): Element | undefined => root?.parent;
  const sections = groupBy(records.rows, parentOf);
  const roots = (sections.get(parentOf(row)) ?? []).flatMap(({ elements }) => elements.slice(0, 1));
  const isInside = ({ element, implied }: Spot): boolean => !implied && roots.some((root) => overlaps(root, element));
  if (sections.size < 2 || sections.size > MAX_SECTIONS || roots.length < 2 || fieldsOf(key).some(({ marks }) => marks.some(isInside))) {
    return [];
  }
  const edit: Edit = (moment) => roots.reduce((work, root) => rejectRecord(key.id, root)({ ...moment, work }), moment.work);
  const [label, detail] = [`Not these ${roots.length} records`, `Leaves this whole section out of ${labelOf(key)}`];
  return [{ id: `leave section ${key.id}`, kind: "reject", rank, label, detail, key: key.id, elements: roots, edits: () => [edit] }];
}

/** The offers to say that a value or a record is wrong, and to take that back. */
export function rejectionsAt(place: Place): Offer[] {
  const [{ home }, readers] = [place, readersAt(place)];
  const values = readers.map(valueRejection);
  // An item of a list of values is its own record.
  const record = home && !readers.some(({ key }) => key === home.key) ? recordRejection(place, home, readers) : undefined;
  if (!home || !record) return [...undoings(place), ...values];
  const records = [...sectionRejection(home, record), record];
  return [...undoings(place), ...(record.rank !== "lateObjection" ? [...records, ...values] : [...values, ...records])];
}
