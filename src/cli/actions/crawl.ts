import { basename } from "node:path";
import { counted } from "../../common/words.ts";
import { crawlFrom } from "../../crawl/crawl.ts";
import { LIST } from "../../crawl/frontier.ts";
import { CRAWL_DEFAULTS, type CrawlOptions, type Follow, type FoundSchema } from "../../crawl/options.ts";
import { itemsIn } from "../../crawl/paths.ts";
import type { CrawlSchema } from "../../crawl/stage.ts";
import { SelbyError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { readEntries } from "../../input/entries.ts";
import { isUrl } from "../../input/pages.ts";
import { loadProgram, type LoadedProgram, type SchemaOptions } from "../../input/schema-file.ts";
import { writeEntries, type OutputOptions, type ResultEntry } from "../../output/formats.ts";
import { printable } from "../../output/terminal.ts";
import type { Context, Outcome } from "../command.ts";
import { ProgressBar } from "../progress.ts";
import { Tally } from "../tally.ts";

interface Options extends Omit<CrawlOptions<string>, "follow">, SchemaOptions, OutputOptions {
  readonly follow?: string[];
  readonly pages?: string;
}

/** Past so many warnings of one code, standard error gets no more. The entries still carry theirs. */
const MOST_WARNINGS = 5;

async function startsOf(args: readonly string[], { pages }: Options): Promise<string[]> {
  const listed = pages === undefined ? [] : await readEntries(pages, "pages");
  const starts = [...args, ...listed.map(({ ref }) => ref.url ?? ref.name)];
  const stray = starts.find((start) => !isUrl(start));
  if (starts.length === 0) throw new SelbyError("usage", "name the URL to start from", { hint: "See selby crawl --help." });
  if (stray === undefined) return starts;
  const hint = /\.kdl(:\w+)?$/i.test(stray)
    ? `For a schema, use --schema ${stray}.`
    : "Start it with https://. For saved pages, use selby run.";
  throw new SelbyError("usage", `${stray} is not an http or https URL`, { hint });
}

async function schemaIn(argument: string, options: Options, context: Context): Promise<LoadedProgram> {
  const schema = await loadProgram(argument, options);
  for (const diagnostic of schema.diagnostics) context.report(diagnostic);
  return schema;
}

async function followsOf(options: Options, context: Context): Promise<Follow<CrawlSchema>[]> {
  const follows: Follow<CrawlSchema>[] = [];
  for (const flag of options.follow ?? []) {
    const [, path = flag, argument] = /^([^=]*)=(.+)$/s.exec(flag) ?? [];
    const schema = argument === undefined ? undefined : await schemaIn(argument, options, context);
    follows.push({ path, schema, as: schema && basename(schema.file).replace(/(?<=.)\.[^.]*$/, "") });
  }
  return follows;
}

function described({ name, fields, file, isNew }: FoundSchema): string {
  const head = isNew ? `Discovered ${name}${file === undefined ? "" : ` (saved as ${file})`}` : `Using ${file}`;
  return `${printable(`${head}: ${fields.join(", ")}`)}\n`;
}

/** Shows a crawl on standard error while it runs, and counts its pages. */
class Watcher {
  readonly counts = { fetched: 0, kept: 0, failed: 0, skipped: 0 };
  readonly schemas: FoundSchema[] = [];
  readonly #context: Context;
  readonly #bar: ProgressBar;
  readonly #warnings = new Map<string, number>();

  constructor(context: Context) {
    this.#context = context;
    this.#bar = new ProgressBar((diagnostic) => context.report(diagnostic));
    if (!context.json) this.#bar.start("Crawling", "pages");
  }

  onPage(wasKept: boolean): void {
    this.counts[wasKept ? "kept" : "fetched"]++;
    this.#bar.step();
  }

  onSchema(schema: FoundSchema): void {
    this.schemas.push(schema);
    if (!this.#context.json) process.stderr.write((process.stderr.isTTY ? "\r\x1b[K" : "") + described(schema));
  }

  onDiagnostic(diagnostic: Diagnostic): void {
    const { level, code } = diagnostic;
    const earlier = this.#warnings.get(code) ?? 0;
    this.#warnings.set(code, earlier + 1);
    if (level === "error") this.counts.failed++;
    else if (code === "crawl-off-site" || code === "robots-disallowed") this.counts.skipped++;
    if (level === "error" || this.#context.json || earlier < MOST_WARNINGS) this.#bar.warn(diagnostic);
  }

  stop(): void {
    this.#bar.stop();
  }
}

function summaryOf({ counts, schemas }: Watcher, rows: number, tally: Tally, { keep, scroll }: Options): string {
  const { fetched, kept, failed, skipped } = counts;
  const parts = [
    `${counted(fetched, "page")} fetched`,
    kept > 0 && `${kept} taken from ${printable(keep ?? "")}`,
    failed > 0 && `${failed} failed`,
    skipped > 0 && `${counted(skipped, "link")} not followed`,
  ];
  const isAlone =
    tally.pages === 1 && !scroll && schemas.some(({ name, fields }) => name === LIST && !fields.includes(CRAWL_DEFAULTS.next));
  const advice = [
    isAlone && "No next-page link was found. If the list grows as you scroll, add --scroll 20.\n",
    schemas.length > 0 && keep === undefined && "To edit what was discovered, or to resume a crawl, add --keep FOLDER.\n",
  ];
  return `${parts.filter(Boolean).join(", ")}\n${rows > 0 ? `${counted(rows, "item")} on ` : ""}${String(tally)}${advice.filter(Boolean).join("")}`;
}

export async function action(args: string[], options: Options, context: Context): Promise<Outcome> {
  const starts = await startsOf(args, options);
  const schema = options.schema === undefined ? undefined : await schemaIn(options.schema, options, context);
  const follow = await followsOf(options, context);
  const watcher = new Watcher(context);
  const crawled = crawlFrom(starts, {
    ...options,
    schema,
    follow,
    signal: context.signal,
    onPage: (_address, wasKept) => watcher.onPage(wasKept),
    onSchema: (found) => watcher.onSchema(found),
    onDiagnostic: (diagnostic) => watcher.onDiagnostic(diagnostic),
  });

  const tally = new Tally();
  const kept: ResultEntry[] = [];
  let rows = 0;
  async function* entries(): AsyncGenerator<ResultEntry> {
    for await (const entry of crawled) {
      if ("data" in entry) {
        for (const found of entry.warnings ?? []) watcher.onDiagnostic({ file: entry.page, ...found });
        rows += itemsIn(entry.data);
      }
      tally.add(entry);
      if (context.json) kept.push(entry);
      yield entry;
    }
  }
  const written = await writeEntries(entries(), options, "jsonl", context).finally(() => watcher.stop());
  const json = { entries: kept, schemas: watcher.schemas, pages: watcher.counts, summary: tally };
  return { ...written, json, summary: summaryOf(watcher, rows, tally, options) };
}
