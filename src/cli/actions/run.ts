import { counted } from "../../common/words.ts";
import { error, SelbyError } from "../../diagnostics/diagnostic.ts";
import { entryOf, type ExtractOptions } from "../../extract/extract-page.ts";
import { extractAll } from "../../extract/extract.ts";
import { extractStream } from "../../extract/stream.ts";
import { writeEntries, type Format, type OutputOptions, type ResultEntry } from "../../output/formats.ts";
import { isSinglePage, listPages } from "../../input/listing.ts";
import type { PageRef } from "../../input/pages.ts";
import { loadProgram, type SchemaOptions } from "../../input/schema-file.ts";
import type { Program } from "../../runtime/program.ts";
import { STDIN, streamOf } from "../../system/read.ts";
import type { Context, Outcome } from "../command.ts";
import { Tally } from "../tally.ts";

interface Options extends ExtractOptions, SchemaOptions, OutputOptions {
  readonly stream?: boolean;
}

/** Past this many pages, warnings are only counted on standard error. The entries still carry them. */
const MOST_PAGES_WARNED_OF = 20;

/** The bare value is for one page that was named by itself. Standard input may turn out to hold a WARC file's many. */
function defaultFormat(pages: readonly string[], first: PageRef | undefined, options: Options): Format {
  return pages.length === 1 && options.pages === undefined && isSinglePage(pages[0]!) && first?.name === pages[0] ? "value" : "jsonl";
}

/** Nothing goes to standard error until the end: a client that does not read it would else block. The entries carry every fault. */
async function stream(program: Program, options: Options, context: Context): Promise<Outcome> {
  let failed = 0;
  for await (const entry of extractStream(program, streamOf(STDIN), options)) {
    if ("error" in entry) failed++;
    await context.write(`${JSON.stringify(entry)}\n`);
  }
  return { diagnostics: failed > 0 ? [error("stream-failed", `${counted(failed, "line")} got an entry with an error`)] : [] };
}

export async function action([schema, ...pages]: string[], options: Options, context: Context): Promise<Outcome> {
  if (options.stream && pages.length > 0) throw new SelbyError("usage", "--stream takes its pages from standard input only");
  if (!options.stream && pages.length === 0 && options.pages === undefined) {
    throw new SelbyError("usage", "name a page, or give --pages", { hint: "See selby run --help." });
  }
  const { program, struct, diagnostics } = await loadProgram(schema!, options);
  if (options.check !== undefined) program.requireCheck(options.check, struct);
  for (const diagnostic of diagnostics) context.report(diagnostic);
  if (options.stream) return stream(program, { ...options, struct }, context);

  const later = listPages(pages, options);
  const first = await later.next();
  async function* refs(): AsyncGenerator<PageRef> {
    if (!first.done) yield first.value;
    yield* later;
  }

  const tally = new Tally();
  const kept: ResultEntry[] = [];
  async function* entries(): AsyncGenerator<ResultEntry> {
    for await (const [ref, result] of extractAll(program, refs(), { ...options, struct })) {
      const entry = entryOf(ref, result);
      if ("fault" in result) context.report(result.fault);
      else if (context.json || tally.warned < MOST_PAGES_WARNED_OF) {
        for (const found of result.warnings) context.report({ file: ref.name, ...found });
      }
      tally.add(entry);
      if (context.json) kept.push(entry);
      yield entry;
    }
  }

  const written = await writeEntries(entries(), options, defaultFormat(pages, first.done ? undefined : first.value, options), context);
  return { ...written, json: { entries: kept, summary: tally }, summary: String(tally) };
}
