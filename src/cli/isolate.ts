import { Worker } from "node:worker_threads";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { builtFile } from "../system/built.ts";
import { textsRead } from "../system/sources.ts";
import type { Context, Outcome } from "./command.ts";
import { terminalPrompt } from "./prompt.ts";
import { StatusLine } from "./status-line.ts";

export interface Assignment extends Pick<Context, "json" | "stdout" | "stderr"> {
  readonly command: string;
  readonly args: string[];
  readonly options: object;
  readonly canPrompt: boolean;
}

export type Message = {
  /** The files that the message's diagnostics may quote. */
  readonly texts?: ReadonlyMap<string, string>;
} & (
  | { readonly kind: "stdin" }
  | { readonly kind: "step"; readonly text: string }
  | { readonly kind: "prompt"; readonly text: string }
  | { readonly kind: "write"; readonly text: string | Uint8Array }
  | { readonly kind: "report"; readonly diagnostic: Diagnostic }
  | { readonly kind: "done"; readonly outcome: Outcome }
);

/**
 * Runs a command's action on a thread of its own. Signals reach only the main thread, and only when it is idle,
 * so this is what lets them end work that never yields. It also turns an exhausted heap into a diagnostic,
 * and leaves the main thread free to show progress.
 */
export function isolate(command: string, args: string[], options: object, context: Context): Promise<Outcome> {
  const prompt = terminalPrompt();
  const workerData: Assignment = {
    command,
    args,
    options,
    canPrompt: prompt !== undefined,
    json: context.json,
    stdout: context.stdout,
    stderr: context.stderr,
  };
  const worker = new Worker(builtFile("command.worker.cjs"), { workerData, stdin: true });
  const status = new StatusLine(command, context.stderr);
  status.start();
  context.signal.addEventListener("abort", () => status.stop());
  const readInput = (): void => {
    // Somebody may be typing it.
    if (process.stdin.isTTY) {
      status.stop();
      process.stdin.once("end", () => status.start());
    }
    process.stdin.pipe(worker.stdin!);
  };
  const ask = async (text: string): Promise<void> => {
    status.stop();
    worker.postMessage(await prompt?.(text));
    status.start();
  };
  const outcome = new Promise<Outcome>((resolve, reject) => {
    worker.on("message", (message: Message) => {
      if (message.kind === "write" || message.kind === "report") status.erase();
      for (const [file, text] of message.texts ?? []) textsRead.set(file, text);
      if (message.kind === "stdin") readInput();
      else if (message.kind === "step") status.step = message.text;
      else if (message.kind === "prompt") ask(message.text).catch(reject);
      else if (message.kind === "write") context.write(message.text).catch(reject);
      else if (message.kind === "report") context.report(message.diagnostic);
      else resolve(message.outcome);
    });
    worker.on("error", (cause: NodeJS.ErrnoException) => {
      if (cause.code !== "ERR_WORKER_OUT_OF_MEMORY") reject(cause);
      else reject(new SelbyError("limit-memory", `selby ${command} ran out of memory`, { hint: "Give it fewer pages." }));
    });
  });
  return outcome.finally(() => status.stop());
}
