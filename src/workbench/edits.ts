import { SelbyError } from "../diagnostics/diagnostic.ts";
import { contains, type Page } from "../dom/tree.ts";
import { holderOf, readingOf, withLikePart, withPart } from "./reading.ts";
import { checkNewName, lookUp, withField, withGroup, type Edit, type Spot, type ValueType, type Work } from "./work.ts";

export function open(pages: readonly Page[]): Edit {
  return (work) => ({ ...work, pages: [...work.pages, ...pages] });
}

export function rename(name: string, to: string): Edit {
  return (work) => {
    const { group, field } = lookUp(work, name);
    checkNewName(work, to);
    const list = group.list && { ...group.list, ...(!field && { name: to }), ...(group.list.lead === name && { lead: to }) };
    return withGroup(work, group, { list, fields: group.fields.map((member) => (member === field ? { ...member, name: to } : member)) });
  };
}

export function retype(name: string, type: ValueType): Edit {
  return (work) => withField(work, name, () => ({ type }));
}

/** Reads an attribute of the marked elements, or without one their text. */
export function take(name: string, attribute?: string): Edit {
  const onHolder = ({ element, record }: Spot): Spot => ({ element: holderOf(element, attribute) ?? element, record });
  return (work) =>
    withField(work, name, ({ spots }) => ({
      attribute,
      type: attribute === undefined ? "text" : readingOf(spots[0]!.element, attribute).type,
      spots: spots.map(onHolder),
      chosen: undefined,
    }));
}

/** Takes only a part of the last mark's text, and the like part of the others. */
export function narrow(name: string, part: string): Edit {
  return (work) =>
    withField(work, name, ({ spots, attribute }) => {
      const model = withPart(spots.at(-1)!, attribute, part);
      return { spots: [...spots.slice(0, -1).map((spot) => withLikePart(spot, attribute, model)), model], chosen: undefined };
    });
}

/** Moves each of a field's marks to its parent. */
export function widen(name: string): Edit {
  return (work) =>
    withField(work, name, ({ spots }) => {
      const parents = spots.map(({ element, record }): Spot => ({ element: element.parent!, record }));
      const merges = ({ element }: Spot, place: number): boolean =>
        spots.some((other, at) => at !== place && other.element.page === element.page && contains(element, other.element));
      if (parents.some(({ element }) => !element.parent) || parents.some(merges)) {
        throw new SelbyError("node-missing", `the marks of ${name} have no separate parents`);
      }
      return { spots: parents, chosen: undefined };
    });
}

/** Takes another of the candidates for a field, or for the records of a list. */
export function pick(name: string, chosen: string): Edit {
  return (work) => {
    const { group, field } = lookUp(work, name);
    return field ? withField(work, name, () => ({ chosen })) : withGroup(work, group, { ...group, list: { ...group.list!, chosen } });
  };
}

function moved<T>(items: readonly T[], item: T, by: number): T[] {
  const place = items.indexOf(item);
  return items.toSpliced(place, 1).toSpliced(Math.max(0, place + by), 0, item);
}

/** Moves a field among those of its record, or a key among those of the output. */
export function move(name: string, by: number): Edit {
  return (work) => {
    const { group, field } = lookUp(work, name);
    if (field && group.fields.length > 1) return withGroup(work, group, { ...group, fields: moved(group.fields, field, by) });
    return { ...work, groups: moved(work.groups, group, by) };
  };
}

export function dropField(work: Work, name: string): Work {
  const { group, field } = lookUp(work, name);
  const fields = field ? group.fields.filter((member) => member !== field) : [];
  if (!group.list || !fields[0]) return withGroup(work, group);
  return withGroup(work, group, { fields, list: { ...group.list, lead: group.list.lead === name ? fields[0].name : group.list.lead } });
}

/** Deletes a field, or a list with all its fields. */
export function drop(name: string): Edit {
  return (work) => dropField(work, name);
}
