import { once } from "node:events";
import { fstatSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { diagnosticsOf } from "../system/faults.ts";
import { reasonOf } from "../system/reason.ts";
import { sourceLine, textsRead } from "../system/sources.ts";
import { renderDiagnostic, terminalOf, type Terminal } from "../output/terminal.ts";
import type { Replacement } from "../output/replace.ts";
import { WholeFile } from "../output/write.ts";
import type { Context, Outcome } from "./command.ts";
import { onSignal, type Stop } from "./signals.ts";

const CLEAN_UP_MS = 2000;

/** The `-o` file, and what decides whether its old content is kept. */
interface Files extends Pick<Replacement, "inputs" | "edited"> {
  readonly output?: string;
}

function inKeyOrder({ code, level, message, hint, file, line, col, field }: Diagnostic): Diagnostic {
  return { code, level, message, hint, file, line, col, field };
}

function flushed(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((done) => stream.write("", done));
}

/** One run of a command: where its result and diagnostics go, and how it ends. */
export class Invocation implements Context {
  readonly json: boolean;
  readonly stdout: Terminal;
  readonly stderr: Terminal = terminalOf(process.stderr);
  readonly #interruption = new AbortController();
  readonly signal: AbortSignal = this.#interruption.signal;
  readonly #file: WholeFile | undefined;
  readonly #given: Replacement;
  /** Only `--json` needs them again. */
  readonly #diagnostics: Diagnostic[] = [];
  readonly #cleanUps: (() => unknown)[] = [];
  #firstError: Diagnostic | undefined;
  #documentPrinted = false;

  constructor(json: boolean, { output = "-", ...given }: Files = {}) {
    this.json = json;
    this.#file = output === "-" ? undefined : new WholeFile(output);
    this.#given = given;
    this.stdout = terminalOf(this.#file ? {} : process.stdout);
  }

  async write(text: string | Uint8Array): Promise<void> {
    this.signal.throwIfAborted();
    if (this.#file) this.#file.write(text);
    else if (!this.json && !process.stdout.write(text)) await once(process.stdout, "drain");
  }

  report(diagnostic: Diagnostic): void {
    if (diagnostic.level === "error") this.#firstError ??= diagnostic;
    if (this.json) return void this.#diagnostics.push(inKeyOrder(diagnostic));
    const { file, line } = diagnostic;
    process.stderr.write(renderDiagnostic(this.stderr, diagnostic, file !== undefined && line ? sourceLine(file, line) : undefined));
  }

  onInterrupt(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  /** Does the work, delivers its outcome and ends the process. */
  async perform(work: () => Promise<Outcome>): Promise<void> {
    this.#watchProcess();
    onSignal((name) => void this.#interrupt(name));
    try {
      this.signal.throwIfAborted();
      // A file that cannot be written is better known before the work than after it.
      this.#file?.check();
      const outcome = await work();
      await this.#deliver(outcome);
      if (outcome.serves) return;
    } catch (thrown) {
      this.#fail(thrown);
    }
    if (!this.signal.aborted) await this.#exit();
  }

  async #deliver({ output, display, json, summary, empty, incomplete, diagnostics = [] }: Outcome): Promise<void> {
    const replacing = this.#file && (await import("../output/replace.ts"));
    // A signal that came during synchronous work is still waiting for its turn, and must come before the file is replaced.
    // Signals are heard when the event loop polls, which it always does between a timer and an immediate.
    await sleep(1);
    await nextTurn();
    this.signal.throwIfAborted();
    if (output !== undefined) await this.write(output);
    if (display !== undefined && !this.json) await this.write(display);
    if (summary && !this.json) process.stderr.write(summary);
    for (const diagnostic of diagnostics) this.report(diagnostic);
    if (display !== undefined && this.json) this.#file?.write(this.#document(json));
    if (this.#file && replacing && (output ?? display) !== undefined) {
      // A report of failures is a whole report, unless it says otherwise.
      const partial = (output !== undefined || incomplete === true) && this.#firstError !== undefined;
      const inputs = [...(this.#given.inputs ?? []), ...textsRead.keys()];
      for (const diagnostic of replacing.replaceWith(this.#file, { ...this.#given, inputs, partial, empty })) this.report(diagnostic);
    }
    this.#printDocument(json);
  }

  #fail(thrown: unknown): void {
    if (this.signal.aborted) return;
    this.#firstError = undefined;
    for (const diagnostic of diagnosticsOf(thrown)) this.report(diagnostic);
    this.#printDocument();
  }

  #document(keys?: object): string {
    const fault = this.#firstError && { code: this.#firstError.code, message: this.#firstError.message };
    return `${JSON.stringify({ ok: !fault, error: fault, ...keys, diagnostics: this.#diagnostics }, null, 2)}\n`;
  }

  #printDocument(keys?: object): void {
    if (this.json && !this.#documentPrinted) process.stdout.write(this.#document(keys));
    this.#documentPrinted = true;
  }

  async #exit(): Promise<void> {
    await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
    if (!this.signal.aborted) process.exit(this.#exitCode());
  }

  #exitCode(): number {
    if (!this.#firstError) return 0;
    return this.#firstError.code === "usage" ? 2 : 1;
  }

  async #interrupt(name: Stop): Promise<void> {
    const code = 128 + constants.signals[name];
    if (this.signal.aborted) process.exit(code);
    if (this.json) this.#fail(new SelbyError("interrupted", `stopped by ${name}`));
    this.#interruption.abort();
    const pending = [...this.#cleanUps.map(async (cleanUp) => cleanUp()), ...(this.json ? [flushed(process.stdout)] : [])];
    await Promise.race([Promise.allSettled(pending), sleep(CLEAN_UP_MS)]);
    process.exit(code);
  }

  #watchProcess(): void {
    process.on("exit", () => this.#file?.discard());
    process.on("uncaughtException", (thrown) => {
      this.#fail(thrown);
      void this.#exit();
    });
    process.stderr.on("error", () => {});
    process.stdout.on("error", (cause) => this.#outputFailed(cause));
    if (fstatSync(process.stdout.fd).isFile()) {
      // Node takes a short write to a file for a whole one, so a full disk would cut the result in silence.
      process.stdout._write = (chunk: Buffer, _encoding, done) => {
        try {
          writeFileSync(process.stdout.fd, chunk);
        } catch (cause) {
          this.#outputFailed(cause as Error);
        }
        done();
      };
    }
  }

  #outputFailed(cause: NodeJS.ErrnoException): never {
    // A reader that has seen enough, as `head` does, is no failure.
    if (cause.code === "EPIPE") process.exit(this.#exitCode());
    process.stderr.write(renderDiagnostic(this.stderr, error("file-unwritable", `cannot write standard output: ${reasonOf(cause)}`)));
    process.exit(1);
  }
}
