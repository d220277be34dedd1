import { SelbyError, warning, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { caseFolders, loadCase } from "../../input/cases.ts";
import type { PageOptions } from "../../input/pages.ts";
import { loadSamples } from "../../input/samples.ts";
import { loadProgram, type SchemaOptions } from "../../input/schema-file.ts";
import { isFolder } from "../../system/stat.ts";
import { withTimeLimit } from "../../system/time-limit.ts";
import { replaceFile } from "../../output/replace.ts";
import { learnCase, scoreCase, summariseCases, type CaseCells } from "../../robustness/cases.ts";
import { stressPage, summariseStress } from "../../robustness/stress.ts";
import { htmlReport } from "../bench/html.ts";
import { corpusReport, stressReport, type Report, type Suite } from "../bench/report.ts";
import { textReport } from "../bench/text.ts";
import type { Action, Context } from "../command.ts";

interface Options extends PageOptions, SchemaOptions {
  readonly seed: number;
  readonly rounds: number;
  readonly html?: string;
}

interface Result {
  readonly json: object;
  readonly report: Report;
}

/** One bad page or case is reported, and never ends the rest. */
async function eachOf<T, R>(items: readonly T[], noun: string, context: Context, work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const [at, item] of items.entries()) {
    context.onStep?.(`${noun} ${at + 1} of ${items.length}`);
    try {
      results.push(await work(item));
    } catch (cause) {
      if (!(cause instanceof SelbyError)) throw cause;
      context.report(cause.diagnostic);
    }
  }
  return results;
}

function unmeasured(field: string): Diagnostic {
  return warning("field-unmeasured", `${field} has no value on any page, so it was not measured`, {
    field,
    hint: "Add a page that has it.",
  });
}

async function benchSchema([schema, ...args]: readonly string[], options: Options, context: Context): Promise<Result> {
  const { program, struct, file, diagnostics } = await loadProgram(schema!, options);
  if (args.length === 0 && options.pages === undefined) {
    throw new SelbyError("usage", "name a page, or give --pages", { hint: "See selby bench --help." });
  }
  for (const diagnostic of diagnostics) context.report(diagnostic);
  const pages = await loadSamples(args, options, context);
  const [{ seed }, rounds] = [options, Math.ceil(options.rounds / pages.length)];
  const stressed = await eachOf(pages, "page", context, (page) =>
    stressPage(page, program, {
      struct,
      seed,
      rounds,
      signal: context.signal,
      limit: (work) => withTimeLimit(page.name, work, options.pageTimeout),
    }),
  );
  const stress = summariseStress(stressed);
  if (stress.fields.length === 0) {
    throw new SelbyError("nothing-to-measure", `${file} gives no value on these pages`, {
      hint: "The changes start from pages on which the schema works. Try selby health.",
    });
  }
  const measured = new Set(stress.fields.map(({ field }) => field));
  const empty = program.fields(struct).flatMap(({ path, nests }) => (nests || measured.has(path) ? [] : [path]));
  for (const field of empty) context.report(unmeasured(field));
  const settings = { seed, pages: stressed.length, rounds: rounds * stressed.length };
  return { json: { ...settings, ...stress }, report: stressReport({ file, page: pages[0]?.name ?? "PAGE" }, settings, stress, empty) };
}

async function benchCorpus(corpora: readonly string[], options: Options, context: Context): Promise<Result> {
  const score = async (folder: string): Promise<CaseCells> => {
    const labelled = await loadCase(folder, options);
    const learnt = await learnCase(labelled, context.signal);
    // A field that was not learnt is a result here, not a failure: its cells are missing.
    for (const found of learnt.diagnostics) context.report({ ...found, level: "warning", file: folder });
    return scoreCase(labelled, learnt, context.signal);
  };
  const suites: Suite[] = [];
  const all: CaseCells[] = [];
  for (const [corpus, folders] of corpora.map((name) => [name, caseFolders(name)] as const)) {
    const cases = await eachOf(folders, "case", context, score);
    all.push(...cases);
    suites.push({ corpus, ...summariseCases(cases), cases: cases.map((cells) => ({ name: cells.name, ...summariseCases([cells]) })) });
  }
  return { json: { suites }, report: corpusReport(suites, summariseCases(all).all) };
}

export const action: Action<Options> = async (args, options, context) => {
  const { json, report } = await (isFolder(args[0]!) ? benchCorpus : benchSchema)(args, options, context);
  const diagnostics = options.html === undefined ? [] : replaceFile(options.html, htmlReport(report), { inputs: args });
  return { json, diagnostics, display: textReport(context.stdout, report) };
};
