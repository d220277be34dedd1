import { SelbyError } from "../diagnostics/diagnostic.ts";
import { contains, type Page } from "../dom/tree.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";
import { withMarks } from "./spots.ts";
import { holderOf, readingOf, withLikePart, withPart } from "./reading.ts";
import type { Edit } from "./result.ts";
import {
  allFields,
  checkName,
  labelOf,
  requireField,
  requireKey,
  withKey,
  type Field,
  type Key,
  type Spot,
  type ValueType,
  type Work,
} from "./work.ts";

export function open(pages: readonly Page[]): Edit {
  return ({ work }) => ({ ...work, pages: [...work.pages, ...pages] });
}

/** The work in which the answers about a field's list know the field by another name, or not at all. */
function withAnswersRenamed(work: Work, id: number, to?: string): Work {
  const { key, list } = requireKey(work, id);
  if (!list?.answers) return work;
  const renamed = (record: Json): Json => {
    if (!isRecord(record) || !Object.hasOwn(record, key.name)) return record;
    const { [key.name]: value = null, ...rest } = record;
    return to === undefined ? rest : { ...rest, [to]: value };
  };
  const answers = list.answers.map(({ page, value }) => ({ page, value: isList(value) ? value.map(renamed) : value }));
  return withKey(work, list.id, { ...list, answers });
}

export function rename(id: number, name: string): Edit {
  return ({ work }) => {
    const { key, list } = requireKey(work, id);
    if (key.name === "") throw new SelbyError("field-name-invalid", "this is the schema's whole output, so it has no name to change");
    checkName(name, list?.fields ?? work.keys);
    return withKey(withAnswersRenamed(work, id, name), id, { ...key, name });
  };
}

/** Changes how a field reads its marks. The answers about it were given for the old reading. */
function reread(id: number, change: (field: Field, last: Spot) => Partial<Field>): Edit {
  return (moment) => {
    const work = withAnswersRenamed(withMarks(moment, id), id);
    const { key } = requireField(work, id);
    const last = key.marks.at(-1);
    if (!last) {
      const hint = "Mark one of its values first.";
      throw new SelbyError("mark-empty", `${JSON.stringify(labelOf(key))} has no value on the open pages to learn from`, { hint });
    }
    return withKey(work, id, { ...key, answers: undefined, ...change(key, last) });
  };
}

export function retype(id: number, type: ValueType): Edit {
  return reread(id, ({ many, marks }) => ({
    type,
    many: many && type !== "flag",
    marks: marks.map((spot) => ({ ...spot, value: undefined })),
  }));
}

/** Reads an attribute of the marked elements, or without one their text. */
export function take(id: number, attribute?: string): Edit {
  const onHolder = ({ element, record, implied }: Spot): Spot => ({ element: holderOf(element, attribute) ?? element, record, implied });
  return reread(id, ({ marks }, { element }) => ({
    attribute,
    type: attribute === undefined ? "text" : readingOf({ element, attribute }).type,
    marks: marks.map(onHolder),
    chosen: undefined,
  }));
}

/** Takes only a part of the last mark's text, and the like part of the others. */
export function narrow(id: number, part: string): Edit {
  return reread(id, ({ marks, attribute }, last) => {
    const model = withPart(last, attribute, part);
    return { marks: [...marks.slice(0, -1).map((spot) => withLikePart(spot, attribute, model)), model], chosen: undefined };
  });
}

/** Moves each of a field's marks to its parent. */
export function widen(id: number): Edit {
  return reread(id, ({ marks, name }) => {
    const parents = marks.map((spot): Spot => {
      const { parent, page } = spot.element;
      const holdsOther = (other: Spot): boolean =>
        other !== spot && other.element.page === page && !!parent && contains(parent, other.element);
      if (!parent?.parent || marks.some(holdsOther)) throw new SelbyError("node-missing", `the marks of ${name} have no separate parents`);
      return { element: parent, record: spot.record, implied: spot.implied };
    });
    return { marks: parents, chosen: undefined };
  });
}

/** Takes another of the candidates for a field, or for the records of a list. */
export function pick(id: number, chosen: string): Edit {
  return (moment) => {
    const work = withMarks(moment, id);
    return withKey(work, id, { ...requireKey(work, id).key, chosen });
  };
}

/** Makes a field the one that a crawl follows, in place of any other. */
export function follow(id: number): Edit {
  return ({ work }) =>
    allFields(work).reduce((next, { key }) => withKey(next, key.id, { ...key, followed: key.id === id || undefined }), work);
}

function moved<K extends Key>(keys: readonly K[], id: number, by: number): K[] {
  const place = keys.findIndex((key) => key.id === id);
  return keys.toSpliced(place, 1).toSpliced(Math.max(0, place + by), 0, ...keys.slice(place, place + 1));
}

/** Moves a field among those of its record, or a key among those of the output. */
export function move(id: number, by: number): Edit {
  return ({ work }) => {
    const { list } = requireKey(work, id);
    return list ? withKey(work, list.id, { ...list, fields: moved(list.fields, id, by) }) : { ...work, keys: moved(work.keys, id, by) };
  };
}

/** Deletes a field, or a list with all its fields. */
export function drop(id: number): Edit {
  return ({ work }) => withKey(withAnswersRenamed(work, id), id);
}

/** Says what a top-level key's whole value is on a page. */
export function answer(id: number, page: Page, value: Json): Edit {
  return (moment) => {
    const { work } = moment;
    const { key } = requireKey(work, id);
    return withKey(work, id, { ...key, answers: [...(key.answers ?? []).filter((other) => other.page !== page), { page, value }] });
  };
}
