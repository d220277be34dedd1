import type { FieldView, GroupView } from "../protocol.ts";
import type { PageFrame } from "./frame.ts";

/** What a click on an element would do. The cursor shows it beforehand, so no click comes as a surprise. */
export interface Intent {
  readonly do: "mark" | "reject";
  readonly element: Element;
  /** Absent for a new field. */
  readonly name?: string;
  readonly label: string;
}

export interface Pointing {
  readonly element: Element;
  /** The field that takes every click, if the user aimed one. */
  readonly aimed: string | undefined;
  readonly forceNew: boolean;
  /** Whether a part of the text is selected. */
  readonly partial: boolean;
}

/** The tags down to an element, its table column and its own first class: equal for the same value in two records. */
function placeOf(element: Element): string {
  let place = element.classList[0] ?? "";
  for (let at: Element | null = element; at; at = at.parentElement) {
    place += ` ${at.localName}${"cellIndex" in at ? String(at.cellIndex) : ""}`;
  }
  return place;
}

/** The lit element that is this one, or a wrapper or child with the same text, as a cell and its link are. */
function litAround(frame: PageFrame, element: Element, ids: readonly number[]): Element | undefined {
  const text = element.textContent?.trim();
  let outer = element;
  while (text && outer.parentElement?.textContent?.trim() === text) outer = outer.parentElement;
  const holds = (lit: Element | undefined): boolean =>
    lit === element || (!!text && !!lit && outer.contains(lit) && lit.textContent?.trim() === text);
  return ids.map((id) => frame.element(id)).find(holds);
}

function onLit(frame: PageFrame, field: FieldView, { element, partial }: Pointing): Intent | undefined {
  const { name } = field;
  const marked = litAround(frame, element, field.marks);
  const lit = marked ?? litAround(frame, element, field.matches);
  if (lit && partial) return { do: "mark", element: lit, name, label: `Take this part as ${name}` };
  if (lit) return { do: "reject", element: lit, name, label: marked ? `Unmark ${name}` : `Reject from ${name}` };
  const rejected = litAround(frame, element, field.rejected);
  return rejected && { do: "mark", element: rejected, name, label: `Mark as ${name} after all` };
}

export function intentOf(frame: PageFrame, groups: readonly GroupView[], pointing: Pointing): Intent {
  const { element, aimed, forceNew } = pointing;
  const fresh: Intent = { do: "mark", element, label: "New field" };
  if (forceNew) return fresh;
  const fields = groups.flatMap((group) => group.fields).filter(({ name }) => aimed === undefined || name === aimed);
  for (const field of fields.toReversed()) {
    const intent = onLit(frame, field, pointing);
    if (intent) return intent;
  }
  const record = element.closest("[data-selby-record]");
  const list = groups.find(({ records }) => records?.matches.includes(frame.id(element)))?.records;
  if (list && aimed === undefined && !element.querySelector("[data-selby-mark]")) {
    return { do: "reject", element, name: list.name, label: "Reject this record" };
  }
  const place = placeOf(element);
  const isTwin = (id: number): boolean => placeOf(frame.element(id) ?? frame.document.documentElement) === place;
  const lacks = ({ matches }: FieldView): boolean => !record || !matches.some((id) => record.contains(frame.element(id) ?? null));
  const name = aimed ?? fields.findLast((field) => field.marks.some(isTwin) && lacks(field))?.name;
  return name === undefined ? fresh : { do: "mark", element, name, label: `Add to ${name}` };
}
