import type { Option } from "commander";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Terminal } from "../output/terminal.ts";
import type { Prompt } from "./asking.ts";

/** A command as `--help` knows it. It imports nothing heavy, because every start loads all of these. */
export interface CommandSpec {
  readonly name: string;
  readonly summary: string;
  /** From commander's syntax, such as `<schema>` or `[page...]`, to a description. */
  readonly arguments?: Readonly<Record<string, string>>;
  /** Every command gets `--json` besides. */
  readonly options: readonly Option[];
  readonly examples: readonly string[];
  /** The action answers `--json` with an error, so the help does not offer it. */
  readonly refusesJson?: true;
  /** For work that can compute for long without yielding: it runs on a thread of its own. */
  readonly isolated?: true;
  /** The SCHEMA argument of which the result is an edited version. `-o` replaces that file without keeping a copy. */
  edits?(args: readonly string[], options: { readonly into?: string }): string | undefined;
  load(): Promise<{ readonly action: Action<never> }>;
}

/** Does a command's work. `args` are the words that are not flags. Bad input is thrown as a `SelbyError`; the code `usage` exits with 2. */
export type Action<Options> = (args: string[], options: Options, context: Context) => Promise<Outcome>;

export interface Context {
  readonly json: boolean;
  /** Aborted by SIGINT and SIGTERM. */
  readonly signal: AbortSignal;
  /** What the result's destination can show, and what standard error can. */
  readonly stdout: Terminal;
  readonly stderr: Terminal;
  /** Sends a piece of the result ahead of `Outcome.output`, and waits while the reader is behind. */
  write(piece: string | Uint8Array): Promise<void>;
  /** Reports a diagnostic now, rather than with the outcome. */
  report(diagnostic: Diagnostic): void;
  /** Asks at the terminal. Only an isolated command has it, and only where there is a terminal. */
  readonly prompt?: Prompt;
  /** Names the step under way, such as `learning price`, for the line of progress. Only an isolated command has it. */
  readonly onStep?: (step: string) => void;
  /** Registers work to do when a signal ends the command. It gets two seconds. */
  onInterrupt(cleanUp: () => unknown): void;
}

/** A command has failed, and exits with 1, if it reported or returned an error diagnostic. */
export interface Outcome {
  /** The result, such as a schema, for standard output or `-o`. With neither this nor `display`, the `-o` file keeps its old content. */
  readonly output?: string;
  /** The result holds no value, so it must not replace an `-o` file that may hold some. */
  readonly empty?: boolean;
  /** The report covers nothing, so an earlier one in the `-o` file, which may be a baseline, is copied first. */
  readonly incomplete?: boolean;
  /** A result that is only a view of `json` for people, such as a table. Under `--json` the document takes its place, in `-o` too. */
  readonly display?: string;
  /** The command's own keys in the `--json` document. */
  readonly json?: object;
  /** For standard error, before the diagnostics. */
  readonly summary?: string;
  readonly diagnostics?: readonly Diagnostic[];
  /** The command has started a server, and goes on until a signal ends it. */
  readonly serves?: true;
}
