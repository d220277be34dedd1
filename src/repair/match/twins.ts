import { groupBy, ranked, sum } from "../../common/collections.ts";
import { squash } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { elementsWithin, type Element } from "../../dom/tree.ts";
import { lineOf, ownSize, sizeOf } from "../../page/content.ts";
import { earlierValues, type OldField } from "../diagnose/old-field.ts";
import type { PageValue } from "../page-value.ts";
import { recordHeadline } from "./traits.ts";

/** Shorter values agree by chance, as a width and a height do. */
export const LEAST_TELLING = 5;

/** What a record is known by in any design: its headline, or else its longest text. */
const nameOf = memo((record: Element): string =>
  squash(lineOf(recordHeadline(record) ?? ranked(elementsWithin(record), ownSize)[0] ?? record)),
);

const byName = memo((records: readonly Element[]) => groupBy(records, nameOf));

/** The old record that a new one shows again. A name that several records of an old page had tells none. */
export function twinOf(record: Element, oldRecords: readonly Element[]): Element | undefined {
  const [first, second] = byName(oldRecords).get(nameOf(record)) ?? [];
  return first?.page === second?.page ? undefined : first;
}

/** The value that a field had in the same record, or on the same page, before the change. */
function valueBefore(scope: Element, field: OldField): PageValue | undefined {
  const twin = scope.parent ? twinOf(scope, field.context.oldScopes) : earlierValues(field, scope)[0]?.scope;
  return twin && field.valueIn(twin);
}

/** Whether a value in a record gives the number that the same record gave before, however it is worded now. */
export function givesOldNumber(value: PageValue, field: OldField): boolean {
  const old = value.scope.parent && valueBefore(value.scope, field);
  return old !== undefined && typeof field.output(old) === "number" && field.output(old) === field.output(value);
}

/** The attributes that hold an old value, unless it was a text and still is one. */
function attributesWith({ texts: [text = ""], attribute }: PageValue, scope: Element): string[] {
  const elements = elementsWithin(scope);
  if (attribute === undefined && elements.some((element) => sizeOf(element) <= text.length && lineOf(element) === text)) return [];
  return [...new Set(elements.flatMap(({ attrs }) => attrs.flatMap(({ name, value }) => (value.trim() === text ? name : []))))];
}

/** The attributes that a field's values have moved to: in most of the scopes that were there before, they hold that scope's old value. */
export const movedAttributes: (field: OldField) => (scopes: readonly Element[]) => readonly string[] = memo((field) =>
  memo((scopes: readonly Element[]) => {
    const known = scopes.flatMap((scope) => [valueBefore(scope, field) ?? []].flat().map((old) => ({ scope, old })));
    const hits = known.flatMap(({ scope, old }) => attributesWith(old, scope).map((name) => ({ name, texts: old.texts })));
    return [...groupBy(hits, ({ name }) => name)].flatMap(([name, own]) => {
      const isTelling = sum([...new Set(own.flatMap(({ texts }) => texts))], ({ length }) => length) >= LEAST_TELLING;
      return isTelling && own.length > known.length / 2 ? name : [];
    });
  }),
);
