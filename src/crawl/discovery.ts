import { existsSync } from "node:fs";
import { groupBy, ranked, spread } from "../common/collections.ts";
import { failureOf, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { loadPage } from "../input/pages.ts";
import { loadProgram } from "../input/schema-file.ts";
import { inferOn } from "../library/inference.ts";
import { writeWhole } from "../output/write.ts";
import { compileSchema } from "../runtime/program.ts";
import type { Json } from "../schema/tree.ts";
import { LIST, type Start } from "./frontier.ts";
import { CRAWL_DEFAULTS } from "./options.ts";
import { checkedNext, isPagingDiscovered, nextLinks } from "./paging.ts";
import { itemsIn } from "./paths.ts";
import { fieldsOf, type Crawl, type CrawlSchema } from "./stage.ts";

/** Three pages of a list show its pager at the start and in the middle, and what only some records have. */
export const LIST_SAMPLES = 3;
export const DETAIL_SAMPLES = 6;

interface Discovered extends CrawlSchema {
  readonly source: string;
  readonly diagnostics: readonly Diagnostic[];
}

interface Samples {
  readonly pages: Page[];
  readonly faults: Diagnostic[];
}

/** Reads addresses in turn until it has enough pages. The crawl needs them anyway, and does not fetch them again. */
async function samplesAt(addresses: readonly string[], count: number, kind: string, { source }: Crawl): Promise<Samples> {
  const samples: Samples = { pages: [], faults: [] };
  for (const address of addresses) {
    if (samples.pages.length === count) break;
    const fetched = await source.get(address, kind);
    try {
      if ("fault" in fetched) samples.faults.push(fetched.fault);
      else samples.pages.push(await loadPage({ kind: "bytes", name: address, ...fetched.page }));
    } catch (thrown) {
      if (!(thrown instanceof SelbyError)) throw thrown;
      samples.faults.push(thrown.diagnostic);
    }
  }
  return samples;
}

/** An even spread first, then the rest in case some of those fail. */
function spreadFirst(addresses: readonly string[]): string[] {
  return [...new Set([...spread(addresses, DETAIL_SAMPLES), ...addresses])];
}

async function discover(pages: readonly Page[], { options }: Crawl): Promise<Discovered> {
  const { schema: source, diagnostics } = await inferOn([], pages, { signal: options.signal, review: false });
  if (source === undefined) throw failureOf(diagnostics);
  const { program, diagnostics: faults } = await compileSchema(source);
  if (!program) throw failureOf(faults);
  return { program, isDiscovered: true, source, diagnostics };
}

/** The schema that an earlier crawl left in the folder, which the user may have edited since. */
export async function keptSchema(name: string, crawl: Crawl): Promise<CrawlSchema | undefined> {
  const file = crawl.source.folder?.schemaFile(name);
  if (file === undefined || !existsSync(file)) return undefined;
  const { program, source, diagnostics } = await loadProgram(file);
  for (const diagnostic of diagnostics) crawl.report(diagnostic);
  crawl.options.onSchema?.({ name, source, fields: fieldsOf({ program }), file, isNew: false });
  return { program, isDiscovered: true };
}

function announced(name: string, schema: Discovered, crawl: Crawl): CrawlSchema {
  const file = crawl.source.folder?.schemaFile(name);
  if (file !== undefined) writeWhole(file, schema.source);
  crawl.options.onSchema?.({ name, source: schema.source, fields: fieldsOf(schema), file, isNew: true });
  // The next-page link is checked on each page, so a doubt about its selector is nothing that the user need act on.
  for (const diagnostic of schema.diagnostics) if (diagnostic.field !== CRAWL_DEFAULTS.next) crawl.report(diagnostic);
  return schema;
}

/** How many items a schema finds on a page, and which page it takes for the next. */
function trial(schema: CrawlSchema, page: Page, crawl: Crawl): { items: number; next?: string } {
  let data: Json = null;
  try {
    data = schema.program.run(page).value;
  } catch (thrown) {
    if (!(thrown instanceof SelbyError)) throw thrown;
  }
  const [learnt] = nextLinks(data, CRAWL_DEFAULTS.next, page.url ?? page.name, crawl);
  return { items: itemsIn(data), next: isPagingDiscovered(schema, crawl) ? checkedNext(learnt, page, crawl) : learnt };
}

/** Discovers again with the pages that follow the first. The result must do as well on the first page, or it is dropped. */
async function widened(first: Page, given: readonly Page[], narrow: Discovered, crawl: Crawl): Promise<Discovered> {
  const pages = [...given];
  let last: Page | undefined = first;
  while (last && pages.length < Math.min(LIST_SAMPLES, crawl.options.maxPages ?? Infinity)) {
    const next: string | undefined = trial(narrow, last, crawl).next;
    [last] = next === undefined ? [] : (await samplesAt([next], 1, LIST, crawl)).pages;
    if (!last || pages.some(({ url }) => url === last?.url)) break;
    pages.push(last);
  }
  if (pages.length === given.length) return narrow;
  const wide = await discover(pages, crawl).catch((thrown: unknown) => {
    if (thrown instanceof SelbyError) return narrow;
    throw thrown;
  });
  const [before, after] = [trial(narrow, first, crawl), trial(wide, first, crawl)];
  return after.items >= before.items && after.next === before.next ? wide : narrow;
}

/** A sitemap lists pages of many kinds. Those with the commonest form of address are taken for what the site is about. */
function commonestKind(addresses: readonly string[]): readonly string[] {
  const formOf = (address: string): string => {
    const steps = new URL(address).pathname.split("/").filter(Boolean);
    return `${steps.length} ${steps.length > 1 ? steps[0]?.replace(/\d+/g, "0") : ""}`;
  };
  return ranked([...groupBy(addresses, formOf).values()], ({ length }) => length)[0] ?? [];
}

/** Discovers the list pages' schema. Throws if no page can be read, or nothing is found on them. */
export async function discoverList(starts: readonly Start[], crawl: Crawl): Promise<CrawlSchema> {
  const addresses = starts.map(({ address }) => address);
  const isSitemap = starts.some(({ isFromSitemap }) => isFromSitemap);
  const chosen = isSitemap ? spreadFirst(commonestKind(addresses)) : addresses;
  const { pages, faults } = await samplesAt(chosen, isSitemap ? DETAIL_SAMPLES : LIST_SAMPLES, LIST, crawl);
  const [first] = pages;
  if (!first) throw failureOf(faults.map((fault) => ({ ...fault, level: "error" })));
  const narrow = await discover(pages, crawl);
  return announced(LIST, isSitemap ? narrow : await widened(first, pages, narrow, crawl), crawl);
}

/** Discovers the schema of detail pages. There is none if not one of them can be read. */
export async function discoverDetails(addresses: readonly string[], name: string, crawl: Crawl): Promise<CrawlSchema | undefined> {
  const { pages } = await samplesAt(spreadFirst(addresses), DETAIL_SAMPLES, name, crawl);
  return pages.length > 0 ? announced(name, await discover(pages, crawl), crawl) : undefined;
}
