import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { createInterface } from "node:readline";
import { paint, printable, truncate } from "../output/terminal.ts";
import { statePath } from "../system/state.ts";
import type { Draft } from "../workbench/draft.ts";
import { runLine } from "./commands.ts";
import { complete } from "./complete.ts";
import type { Session } from "./session.ts";

const HISTORY_SIZE = 500;

function historyFile(): string {
  return statePath("history");
}

/** History is a comfort: a home folder that cannot be read or written must not stop the work. */
function readHistory(): string[] {
  try {
    return readFileSync(historyFile(), "utf8").split("\n").filter(Boolean);
  } catch {
    return [];
  }
}

function writeHistory(lines: readonly string[]): void {
  try {
    mkdirSync(dirname(historyFile()), { recursive: true });
    writeFileSync(historyFile(), lines.join("\n"), { mode: 0o600 });
  } catch {}
}

function promptOf({ pageIfAny: page, screen }: Session): string {
  return paint(screen.terminal, "green", `${page ? truncate(printable(basename(page.name)), 24) : "selby"}> `);
}

/** Talks to a person at a terminal until they leave. `onFault` shows a line's mistake. The draft outlasts anything but their own "yes". */
export async function converse(session: Session, draft: Draft, onFault: (thrown: unknown) => void): Promise<void> {
  let history = readHistory();
  let step: AbortController | undefined;
  let asking = false;
  const ask = (): string => {
    asking = true;
    return "The marks are not saved. Leave anyway? [y/N] ";
  };
  // Ctrl-D closes a reader for good, so going on after it takes a new one.
  for (let prompt = promptOf(session); ; prompt = ask()) {
    const completer = (line: string): [string[], string] => complete(session, line);
    const reader = createInterface({ input: process.stdin, output: process.stderr, prompt, completer, history, historySize: HISTORY_SIZE });
    let closed = false;
    reader.on("close", () => (closed = true));
    reader.on("history", (lines) => (asking ? lines.shift() : writeHistory((history = lines))));
    reader.on("SIGINT", () => {
      if (step) return step.abort();
      const hint = reader.line === "" && !asking ? " (quit or Ctrl-D leaves)" : "";
      asking = false;
      reader.write(null, { ctrl: true, name: "e" });
      process.stderr.write(`^C${hint}\n`);
      reader.setPrompt(promptOf(session));
      reader.write(null, { ctrl: true, name: "u" });
    });
    reader.prompt();
    for await (const line of reader) {
      let outcome: "quit" | undefined;
      if (asking) {
        asking = false;
        if (/^y(es)?$/i.test(line.trim())) {
          draft.discard();
          return reader.close();
        }
      } else {
        const { signal } = (step = new AbortController());
        outcome = await runLine(session, line, signal).catch((thrown: unknown) => {
          if (signal.aborted) session.say("Cancelled.", "yellow");
          else onFault(thrown);
          return undefined;
        });
        step = undefined;
        draft.keep();
      }
      if (outcome === "quit" && !session.bench.unsaved) return reader.close();
      reader.setPrompt(outcome === "quit" ? ask() : promptOf(session));
      if (!closed) reader.prompt();
    }
    process.stderr.write("\n");
    if (asking || !session.bench.unsaved || process.stdin.readableEnded) return;
  }
}
