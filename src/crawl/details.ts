import { error } from "../diagnostics/diagnostic.ts";
import type { PageResult } from "../extract/extract-page.ts";
import { joinPath } from "../schema/outline.ts";
import { isList, type Json } from "../schema/tree.ts";
import { inOrder } from "../system/in-order.ts";
import { DETAIL_SAMPLES, discoverDetails, keptSchema } from "./discovery.ts";
import { LIST } from "./frontier.ts";
import { CRAWL_DEFAULTS } from "./options.ts";
import { atField, fieldMeant, holderOf, valuesAt } from "./paths.ts";
import { fieldsOf, readWith, type Crawl, type CrawlSchema, type Listed } from "./stage.ts";

/** At most so many entries wait while links are gathered to discover a schema from. */
const MOST_WAITING = 10;

/** A `--follow`, checked against the fields that come before it. */
export interface Join {
  readonly path: string;
  /** Where the detail page's data goes. Its error goes under `KEY_error`. */
  readonly key: string;
  readonly schema: CrawlSchema | undefined;
}

function freeKey(wanted: string, isTaken: (key: string) => boolean): string {
  let key = wanted;
  for (let number = 2; isTaken(key); number++) key = `${wanted}_${number}`;
  return key;
}

/** Whether a field is at a place, or inside what is there. */
function covers(place: string, field: string): boolean {
  return field === place || field.startsWith(`${place}.`) || field.startsWith(`${place}[]`);
}

/** Throws `usage` for a path that no field has. A later path may lead into the data that an earlier one has joined. */
export async function planJoins(list: CrawlSchema, crawl: Crawl): Promise<Join[]> {
  const fields = fieldsOf(list);
  const joins: Join[] = [];
  /** The places of data whose fields will only be known once they are discovered. */
  const unknown: string[] = [];
  for (const follow of crawl.options.follow ?? []) {
    const isUnknown = unknown.some((place) => follow.path.startsWith(place));
    const path = isUnknown ? follow.path : fieldMeant(follow.path, fields, "--follow", list.isDiscovered === true);
    const placeOf = (key: string): string => joinPath(holderOf(path), key);
    const isField = (key: string): boolean => [...fields, ...unknown].some((field) => covers(placeOf(key), field));
    // A discovered schema is saved under its key, so no two of them share one.
    const isFile = (key: string): boolean => !follow.schema && (key === LIST || joins.some((join) => join.key === key));
    const key = freeKey(follow.as ?? CRAWL_DEFAULTS.details, (tried) => isField(tried) || isField(`${tried}_error`) || isFile(tried));
    const schema = follow.schema ?? (await keptSchema(key, crawl));
    const place = placeOf(path.endsWith("[]") ? `${key}[]` : key);
    if (schema) fields.push(...fieldsOf(schema).map((field) => joinPath(place, field)));
    else unknown.push(place);
    joins.push({ path, key, schema });
  }
  return joins;
}

function linksIn({ entry, url }: Listed, path: string, { source }: Crawl): string[] {
  return "data" in entry ? [...new Set(valuesAt(entry.data, path).flatMap((value) => source.addressIn(value, url) ?? []))] : [];
}

/** Without a schema every page has failed already, and only its fault is wanted. */
async function detailAt(address: string, { key, schema }: Join, crawl: Crawl): Promise<PageResult> {
  if (schema) return (await readWith(schema, address, key, crawl)).result;
  const fetched = await crawl.source.get(address, key);
  return "fault" in fetched ? fetched : { fault: error("page-unsupported", `${address} cannot be read as a page`, { file: address }) };
}

/** The keys that a record gains for its link, or for its list of links. */
function additions(links: Json, key: string, resultOf: (link: Json) => PageResult | undefined): Record<string, Json> {
  const results = (isList(links) ? links : [links]).map(resultOf);
  const data = results.map((result) => (result && "json" in result ? (JSON.parse(result.json) as Json) : null));
  const errors = results.map((result) => (result && "fault" in result ? { code: result.fault.code, message: result.fault.message } : null));
  const shaped = (values: Json[]): Json => (isList(links) ? values : (values[0] ?? null));
  return { [key]: shaped(data), ...(errors.some(Boolean) && { [`${key}_error`]: shaped(errors) }) };
}

async function joined(listed: Listed, join: Join, crawl: Crawl): Promise<Listed> {
  const { entry, url } = listed;
  if ("error" in entry) return listed;
  const results = new Map<string | undefined, PageResult>();
  const warnings = [...(entry.warnings ?? [])];
  const read = async (address: string) => ({ address, result: await detailAt(address, join, crawl) });
  for await (const { address, result } of inOrder(linksIn(listed, join.path, crawl), () => crawl.width, read)) {
    results.set(address, result);
    if ("fault" in result) crawl.report({ file: address, ...result.fault });
    else warnings.push(...result.warnings.map((found) => ({ ...found, file: address })));
  }
  const resultOf = (link: Json): PageResult | undefined => results.get(crawl.source.addressIn(link, url));
  const data = atField(entry.data, join.path, (record, links) => ({ ...record, ...additions(links, join.key, resultOf) }));
  return { url, entry: { ...entry, data, ...(warnings.length > 0 && { warnings }) } };
}

/** Fetches the pages that one field links to, and puts each page's data beside its link. */
export async function* joinDetails(entries: AsyncIterable<Listed>, join: Join, crawl: Crawl): AsyncGenerator<Listed> {
  let { schema } = join;
  const waiting: Listed[] = [];
  const waitingLinks = (): string[] => [...new Set(waiting.flatMap((listed) => linksIn(listed, join.path, crawl)))];
  async function* release(): AsyncGenerator<Listed> {
    schema ??= await discoverDetails(waitingLinks(), join.key, crawl);
    for (const listed of waiting.splice(0)) yield await joined(listed, { ...join, schema }, crawl);
  }
  for await (const listed of entries) {
    waiting.push(listed);
    if (schema || waiting.length >= MOST_WAITING || waitingLinks().length >= DETAIL_SAMPLES) yield* release();
  }
  yield* release();
}
