import { setImmediate as nextTurn } from "node:timers/promises";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { exportSchema, type Exported, type ExportOptions } from "../export/export.ts";
import { HealthCheck, type HealthReport } from "../runtime/health.ts";
import { compileSchema, type Program as CheckedProgram, type ProgramOptions, type RunResult } from "../runtime/program.ts";
import type { LoadOptions } from "../schema/load.ts";
import { withTimeLimit } from "../system/time-limit.ts";
import { checkHealth, type HealthResult, type PageSource } from "./health.ts";
import { pageOf, type ExampleInput, type PageInput } from "./page.ts";

export type CompileOptions = LoadOptions & ProgramOptions;

export interface RunOptions {
  /** By default, the last. */
  readonly struct?: string;
  /** The time limit for one page, in seconds. Default: 10. */
  readonly pageTimeout?: number;
  readonly signal?: AbortSignal;
}

/** A compiled schema. It never changes and keeps nothing between pages, so any number of runs may share it. */
export interface Program {
  /** Rejects with a `SelbyError` when a field without a fallback fails, or the page is past a limit. */
  run(page: PageInput, options?: RunOptions): Promise<RunResult>;
  /** Runs the `@check` of that name. */
  check(page: PageInput, name: string, options?: RunOptions): Promise<boolean>;
  export(options: ExportOptions): Promise<Exported>;
}

export interface CompileResult {
  /** Missing if there is an error. */
  readonly program?: Program;
  readonly diagnostics: readonly Diagnostic[];
}

const checked = new WeakMap<Program, CheckedProgram>();

/** What stands behind a program that `compile` gave out. `user` names the function that needs it. */
export function checkedProgram(program: Program, user: string): CheckedProgram {
  const inner = checked.get(program);
  if (!inner) throw new SelbyError("usage", `${user} needs a program`, { hint: "Give the program of compile's result." });
  return inner;
}

/** One page's work, after a turn of the event loop in which an abort can arrive. */
async function onPage<T>(input: PageInput, name: string, { signal, pageTimeout }: RunOptions, work: (page: Page) => T): Promise<T> {
  await nextTurn();
  signal?.throwIfAborted();
  return withTimeLimit(name, () => work(pageOf(input, name)), pageTimeout);
}

/**
 * Checks and compiles a schema: KDL, or what `export --to json` wrote. Its faults come back as diagnostics.
 * @example
 * const { program } = await compile('struct Page { title { css "h1"; text } }');
 * const { value } = await program.run("<h1>Onion tart</h1>");
 */
export async function compile(source: string | Uint8Array, options: CompileOptions = {}): Promise<CompileResult> {
  if (typeof source !== "string" && !(source instanceof Uint8Array)) {
    throw new SelbyError("usage", "the schema is neither a string nor bytes", { hint: "If infer gave none, its diagnostics say why." });
  }
  const { program: inner, diagnostics } = await compileSchema(source, options);
  if (!inner) return { diagnostics };
  const program = Object.freeze<Program>({
    run: (input, given = {}) => onPage(input, "the page", given, (page) => inner.run(page, { struct: given.struct })),
    check: (input, name, given = {}) => onPage(input, "the page", given, (page) => inner.check(page, name, given)),
    export: (given) => exportSchema(inner, given),
  });
  checked.set(program, inner);
  return { program, diagnostics };
}

export interface HealthOptions extends RunOptions {
  /** They are replayed, and show what shape each field's values should have. */
  readonly examples?: readonly ExampleInput[];
  /** An earlier report. A field is broken if its records, fill rate or shapes have clearly dropped since. */
  readonly baseline?: HealthReport;
}

/** How each field of a program fares on the pages. They are read one at a time, and only a few are kept at once. */
export async function health(
  program: Program,
  pages: Iterable<PageInput> | AsyncIterable<PageInput>,
  options: HealthOptions = {},
): Promise<HealthResult> {
  const check = new HealthCheck(checkedProgram(program, "health"), options.struct);
  if (options.baseline !== undefined) check.setBaseline(options.baseline);
  const sourceOf =
    (input: PageInput, name: string): PageSource =>
    (work) =>
      onPage(input, name, options, work);
  async function* sources(): AsyncGenerator<PageSource> {
    let count = 0;
    // A lone page is iterable too, by its characters or bytes.
    for await (const page of typeof pages === "string" || pages instanceof Uint8Array ? [pages] : pages) {
      yield sourceOf(page, `page ${++count}`);
    }
  }
  const examples = (options.examples ?? []).map((example, at) => ({ ...example, source: sourceOf(example.page, `example ${at + 1}`) }));
  return checkHealth({ check, program: checkedProgram(program, "health"), examples, pages: sources(), signal: options.signal });
}
