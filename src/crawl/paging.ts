import { nextPageAddress } from "../discover/discover.ts";
import { isPageAfter } from "../discover/page-numbers.ts";
import type { Page } from "../dom/tree.ts";
import type { Json } from "../schema/tree.ts";
import { CRAWL_DEFAULTS } from "./options.ts";
import { fieldMeant, valuesAt } from "./paths.ts";
import { fieldsOf, type Crawl, type CrawlSchema } from "./stage.ts";

/** The path of the field that holds the next page's address, if there is one. */
export function nextField(schema: CrawlSchema, { options: { next } }: Crawl): string | undefined {
  const fields = fieldsOf(schema);
  if (next !== undefined) return fieldMeant(next, fields, "--next", schema.isDiscovered === true);
  return fields.find((path) => path.replace(/\[\]$/, "") === CRAWL_DEFAULTS.next);
}

/** A field that holds a list, such as all the links of a pager, gives several. */
export function nextLinks(data: Json, next: string | undefined, base: string, { source }: Crawl): string[] {
  return next === undefined ? [] : valuesAt(data, next).flatMap((value) => source.addressIn(value, base) ?? []);
}

/** Whether the paging is selby's to get right: it has discovered a list of records, and the user has named no field. */
export function isPagingDiscovered(schema: CrawlSchema, { options }: Crawl): boolean {
  return schema.isDiscovered === true && options.next === undefined && fieldsOf(schema).some((path) => path.includes("[]."));
}

/**
 * The next page after one of a discovered list. No selector fits every pager, such as a moving window of bare numbers, so discovery
 * looks at each page again. Its link stands in where the schema has none, and beats the schema's if it has the next page number.
 */
export function checkedNext(learnt: string | undefined, page: Page, { source }: Crawl): string | undefined {
  if (isPageAfter(learnt, page.url)) return learnt;
  const found = source.addressIn(nextPageAddress(page), page.url ?? page.name);
  return isPageAfter(found, page.url) ? found : (learnt ?? found);
}
