import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { diagnosticsOf } from "../system/faults.ts";
import { hearNotices } from "../system/notices.ts";
import { tuneForShortRun } from "../system/short-run.ts";
import { textsRead } from "../system/sources.ts";
import type { Context, Outcome } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";
import type { Assignment, Message } from "./isolate.ts";

const { command, args, options, canPrompt, ...surroundings } = workerData as Assignment;

function send(message: Message): void {
  parentPort!.postMessage(message);
}

async function prompt(text: string): Promise<string | undefined> {
  send({ kind: "prompt", text });
  const [line] = (await once(parentPort!, "message")) as [string | undefined];
  return line ?? undefined;
}

// The thread just ends with the process, so there is nothing to abort or to clean up.
const context: Context = {
  ...surroundings,
  signal: new AbortController().signal,
  ...(canPrompt && { prompt }),
  ...(surroundings.stderr.width < Infinity && { onStep: (text: string) => send({ kind: "step", text }) }),
  onInterrupt: () => {},
  write: async (text) => send({ kind: "write", text }),
  report: (diagnostic) => send({ kind: "report", diagnostic, texts: diagnostic.line ? textsRead : undefined }),
};

hearNotices(context.report);

// Standard input is left alone unless the command reads it: in a shell loop it is the loop's.
process.stdin.once("newListener", () => send({ kind: "stdin" }));

async function perform(): Promise<Outcome> {
  const { action } = await COMMANDS.find(({ name }) => name === command)!.load();
  await tuneForShortRun();
  return action(args, options as never, context).catch((thrown: unknown) => ({ diagnostics: diagnosticsOf(thrown) }));
}

void perform().then((outcome) => send({ kind: "done", outcome, texts: textsRead }));
