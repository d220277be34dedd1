import { groupBy } from "../../common/collections.ts";
import { nameColumns } from "../../discover/column-names.ts";
import { columnsOf } from "../../discover/columns.ts";
import { detailsOf } from "../../discover/details.ts";
import { memo } from "../../dom/memo.ts";
import type { Element } from "../../dom/tree.ts";
import { pageValue, type PageValue } from "../page-value.ts";

const onPage = memo((document: Element): PageValue[] =>
  [...detailsOf(document.page, [], [])].flatMap(([role, { value, spelt = value }]) => pageValue(document, spelt, { role })),
);

function inRecords(records: readonly Element[]): PageValue[] {
  return nameColumns(columnsOf(records), records).flatMap(({ name: role, reads, marks }) =>
    records.flatMap((record, at) => pageValue(record, reads === "list" ? marks.get(at) : marks.get(at)?.[0], { role })),
  );
}

/** By scope, what discovery finds there, under the names that it gives: a page's fields, or the columns of records. */
export const discoveredIn: (scopes: readonly Element[]) => ReadonlyMap<Element, readonly PageValue[]> = memo((scopes) => {
  const values = [...groupBy(scopes, ({ page }) => page).values()].flatMap((own) =>
    own[0]?.parent ? inRecords(own) : own.flatMap(onPage),
  );
  return groupBy(values, ({ scope }) => scope);
});
