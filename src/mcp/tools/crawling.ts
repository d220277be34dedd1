import { basename, extname } from "node:path";
import { z } from "zod";
import { crawlFrom } from "../../crawl/crawl.ts";
import type { FoundSchema } from "../../crawl/options.ts";
import type { CrawlSchema } from "../../crawl/stage.ts";
import { error, failureOf, hasErrors, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { ResultEntry } from "../../output/formats.ts";
import { LIMITS } from "../../system/limits.ts";
import * as inputs from "../inputs.ts";
import { count, texts, tool, type Call } from "../tool.ts";
import { dataFile, maxItems, saveEntries, shownEntries, shownEntry } from "./entries.ts";

/** The part of a call's time that goes to crawling. In the rest, what has been gathered is saved. */
const CRAWLING_SHARE = 0.8;

async function schemaOf(source: { schema?: string; kdl?: string }, call: Call): Promise<CrawlSchema | undefined> {
  if (source.schema === undefined && source.kdl === undefined) return undefined;
  const editable = await inputs.editableOf(source, call);
  return { program: await inputs.programOf(editable, call), struct: editable.struct };
}

const follow = z.strictObject({
  path: z.string().describe("A field of links, such as teas[].url, or just url."),
  ...inputs.schemaSource,
});

export const crawl = tool({
  name: "crawl",
  title: "Crawl a site",
  description: `Starts at a list page or a sitemap, follows the next-page links, and extracts every page. With follow, it also fetches \
each record's own page and puts that data beside the link. A schema that is not given is discovered, and returned. It obeys robots.txt \
and fetches about four pages a second, so it suits a hundred pages; for more, use the selby crawl command.`,
  input: z.strictObject({
    urls: z.array(z.url({ protocol: /^https?$/ })).min(1),
    ...inputs.schemaSource,
    next: z.string().optional().describe("The field with the next page's URL. Default: next_page."),
    follow: z.array(follow).default([]),
    maxPages: z.int().min(1).default(10).describe("The most list pages."),
    maxItems,
    output: dataFile,
  }),
  output: z.object({
    pages: count,
    saved: z.string().optional(),
    schemas: z.array(z.object({ name: z.string(), kdl: z.string(), fields: texts })),
    entries: shownEntries,
  }),
  writes: "creates",
  async perform(given, call) {
    const seconds = (call.settings.callTimeout ?? LIMITS.callSeconds) * CRAWLING_SHARE;
    const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
    const schema = await schemaOf(given, call);
    const follows = [];
    for (const { path, ...source } of given.follow) {
      const as = source.schema && basename(source.schema, extname(source.schema));
      follows.push({ path, schema: await schemaOf(source, call), as });
    }
    const [entries, found, diagnostics]: [ResultEntry[], FoundSchema[], Diagnostic[]] = [[], [], []];
    const listeners = { onSchema: (each: FoundSchema) => found.push(each), onDiagnostic: (each: Diagnostic) => diagnostics.push(each) };
    const options = { ...call.settings, ...listeners, schema, follow: follows, next: given.next, maxPages: given.maxPages, signal };
    try {
      for await (const entry of crawlFrom(given.urls, options)) entries.push(entry);
    } catch (thrown) {
      if (!signal.aborted) throw thrown;
      const hint = "Use the selby crawl command, or start the server with a higher --call-timeout.";
      diagnostics.push(error("limit-time", `the crawl was stopped after ${seconds} s, and is not whole`, { hint }));
    }
    const hasData = entries.some((entry) => "data" in entry);
    if (!hasData && hasErrors(diagnostics)) throw failureOf(diagnostics);
    call.report(...diagnostics);
    if (given.output !== undefined) await saveEntries(entries, given.output, call);
    const schemas = found.map(({ name, source: kdl, fields }) => ({ name, kdl, fields }));
    return { pages: entries.length, saved: given.output, schemas, entries: entries.map(shownEntry) };
  },
});
