import { groupBy } from "../../common/collections.ts";
import { columnsOf } from "../../discover/columns.ts";
import { detailsOf } from "../../discover/details.ts";
import { nameFields } from "../../discover/naming.ts";
import { memo } from "../../dom/memo.ts";
import type { Element } from "../../dom/tree.ts";
import { pageValue, type PageValue } from "../page-value.ts";

const onPage = memo((document: Element): PageValue[] =>
  [...detailsOf(document.page, [], [])].flatMap(([role, { kind, first, marks }]) =>
    pageValue(document, kind === "list" ? marks.get(0) : first, { role }),
  ),
);

function inRecords(records: readonly Element[]): PageValue[] {
  return [...nameFields(columnsOf(records), records)].flatMap(([role, { kind, marks }]) =>
    records.flatMap((record, at) => pageValue(record, kind === "list" ? marks.get(at) : marks.get(at)?.[0], { role })),
  );
}

/** By scope, what discovery finds there, under the names that it gives: a page's fields, or the columns of records. */
export const discoveredIn: (scopes: readonly Element[]) => ReadonlyMap<Element, readonly PageValue[]> = memo((scopes) => {
  const values = [...groupBy(scopes, ({ page }) => page).values()].flatMap((own) =>
    own[0]?.parent ? inRecords(own) : own.flatMap(onPage),
  );
  return groupBy(values, ({ scope }) => scope);
});
