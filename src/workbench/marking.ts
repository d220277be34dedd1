import { overlaps, type Element, type Page } from "../dom/tree.ts";
import { withLikePart, type Pointing } from "./reading.ts";
import { rowsOf, type Edit } from "./result.ts";
import { marksIn, newRecordNumber, recordsOf, spotAt, withMarks, withSpots } from "./spots.ts";
import { gathered } from "./starting.ts";
import { requireField, requireKey, withKey, type Field, type Spot, type Work } from "./work.ts";

/** An answer holds a page's whole value, so whatever the user then says about that page replaces it. */
function unanswered(work: Work, id: number, page: Page): Work {
  const { key, list = key } = requireKey(work, id);
  return list.answers ? withKey(work, list.id, { ...list, answers: list.answers.filter((answer) => answer.page !== page) }) : work;
}

/** What a mark says beside the value that its field has in that record or on that page: it is right `instead`, right `too`, or in `another` record. */
export type Relation = "instead" | "too" | "another";

/** Adds a mark to a field. */
export function addMark(id: number, pointing: Pointing, relation: Relation): Edit {
  return (moment) => {
    const { page } = pointing.element;
    const { key: old, list } = requireField(moment.work, id);
    const records = list && recordsOf(moment, list, page);
    const row = records ? records.around(pointing.element) : rowsOf(moment.result, old, page)[0];
    const cell = relation === "another" ? undefined : row?.cells.get(id);
    const isHere = ({ element }: Spot): boolean =>
      element.page === page && relation !== "another" && (!records || (row !== undefined && records.around(element) === row));
    const replaces = relation === "instead" && !old.many;
    // A written field that is being corrected may be wrong everywhere, so none of its values is taken for right.
    const adopting = replaces && cell && cell.elements.length > 0 ? moment.work : withMarks(moment, id);
    const { key } = requireField(adopting, id);
    const spot = spotAt(pointing, key.attribute, key.marks.at(-1));
    const isSame = (other: Spot): boolean =>
      overlaps(other.element, spot.element) &&
      (replaces || other.part === spot.part || other.part === undefined || spot.part === undefined);
    const kept = key.marks.filter((other) => !isSame(other) && !(replaces && isHere(other)));
    const becomesList = relation === "too" && !key.many;
    const present = becomesList && cell && !kept.some(isHere) ? marksIn(key, cell).filter((other) => !isSame(other)) : [];
    const field: Field = {
      ...key,
      type: key.type === "other" ? "text" : key.type,
      many: key.many || becomesList,
      // A part that the user drags shows what was meant in the earlier marks too.
      marks: kept.map((other) =>
        other.part === undefined && pointing.part !== undefined ? withLikePart(other, key.attribute, spot) : other,
      ),
      rejected: key.rejected.filter((other) => !overlaps(other.element, spot.element)),
      chosen: becomesList ? undefined : key.chosen,
    };
    const record = list && relation === "another" ? newRecordNumber(list) : undefined;
    const changed = unanswered(withKey(adopting, id, field), id, page);
    const work = withSpots({ ...moment, work: list ? takenBack(changed, list.id, spot.element) : changed }, id, [
      ...present,
      { ...spot, record },
    ]);
    return becomesList && !list ? gathered(work, id, page) : work;
  };
}

/** Forgets some of a field's marks, and then makes an edit. */
export function forgetting(id: number, isForgotten: (spot: Spot) => boolean, edit: Edit): Edit {
  return (moment) => {
    const { key } = requireField(moment.work, id);
    const work = edit(moment);
    const { key: now } = requireField(work, id);
    const isKept = (spot: Spot): boolean =>
      !isForgotten(spot) || (!spot.implied && !key.marks.some(({ element }) => element === spot.element));
    const rejected = now.rejected.filter((spot) => !isForgotten(spot));
    return withKey(work, id, { ...now, marks: now.marks.filter(isKept), rejected, chosen: undefined });
  };
}

/** An edit of a field, and the same without the marks that selby implied, in case those contradict it. */
export function overruling(id: number, edit: Edit): [Edit, Edit] {
  return [edit, forgetting(id, ({ implied }) => implied === true, edit)];
}

/** Says that a field must not read an element. Unless something else is marked there, that record or page has no value. */
export function rejectValue(id: number, element: Element, implied?: boolean): Edit {
  return (moment) => {
    const { key } = requireField(moment.work, id);
    const marks = key.marks.filter((spot) => !overlaps(spot.element, element));
    const unmarked = withKey(moment.work, id, { ...key, marks, chosen: undefined });
    const work = unanswered(withMarks({ ...moment, work: unmarked }, id, element), id, element.page);
    return withSpots({ ...moment, work }, id, [{ element, implied }], "rejected");
  };
}

/** Leaves out the record that an element stands in, and forgets what was marked in it. */
export function rejectRecord(id: number, element: Element): Edit {
  return (moment) => {
    const { key: list } = requireKey(moment.work, id);
    const records = recordsOf(moment, list, element.page);
    const row = records.around(element);
    const root = row?.elements[0] ?? element;
    if (list.kind === "field") return rejectValue(id, root)(moment);
    const isElsewhere = (spot: Spot): boolean => !row || records.around(spot.element) !== row;
    const fields = list.fields.map((field) => {
      // A field whose only marks were there keeps its selector, and its other values stand for it.
      return { ...field, marks: field.marks.filter(isElsewhere), rejected: field.rejected.filter(isElsewhere) };
    });
    const rejected = [...list.rejected, { element: root }];
    const work = unanswered(withKey(moment.work, id, { ...list, fields, rejected, chosen: undefined }), id, element.page);
    return fields.reduce(
      (next, field, at) => (list.fields[at]?.marks.length ? withMarks({ ...moment, work: next }, field.id, root) : next),
      work,
    );
  };
}

function takenBack(work: Work, id: number, element: Element): Work {
  const { key } = requireKey(work, id);
  const rejected = key.rejected.filter((spot) => !overlaps(spot.element, element));
  return rejected.length < key.rejected.length ? withKey(work, id, { ...key, rejected }) : work;
}

/** Takes back the rejection of a value or a record. */
export function unreject(id: number, element: Element): Edit {
  return ({ work }) => takenBack(work, id, element);
}

/** Takes a mark back. A field that loses its last mark goes, and a list of values with one mark on each page is single again. */
export function unmark(id: number, element: Element): Edit {
  return ({ work }) => {
    const { key, list } = requireField(work, id);
    const marks = key.marks.filter((spot) => !overlaps(spot.element, element));
    if (marks.length === 0) return withKey(work, id);
    const hasCompany = (spot: Spot): boolean =>
      marks.some((other) => other !== spot && other.element.page === spot.element.page && (!list || other.record === spot.record));
    const many = key.many && marks.some(hasCompany);
    return withKey(work, id, { ...key, marks, many, chosen: many === key.many ? key.chosen : undefined });
  };
}
