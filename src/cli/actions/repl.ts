import { counted } from "../../common/words.ts";
import { SelbyError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { diagnosticsOf } from "../../system/faults.ts";
import type { PageOptions } from "../../input/pages.ts";
import { readText, SMALL_FILE, STDIN } from "../../system/read.ts";
import { renderDiagnostic, terminalOf } from "../../output/terminal.ts";
import { runLine } from "../../repl/commands.ts";
import { converse } from "../../repl/prompt.ts";
import { Session, type Screen } from "../../repl/session.ts";
import { Draft } from "../../workbench/draft.ts";
import { entriesOf } from "../../workbench/result.ts";
import type { Context, Outcome } from "../command.ts";

async function sessionOn(screen: Screen, args: readonly string[], options: PageOptions, signal: AbortSignal): Promise<Session> {
  const session = new Session(screen, options);
  await session.files.open(args, signal, { pages: options.pages });
  session.bench.forgetPast();
  return session;
}

async function atTerminal(args: readonly string[], options: PageOptions, context: Context): Promise<Outcome> {
  const warn = (diagnostic: Diagnostic): void => void process.stderr.write(renderDiagnostic(context.stderr, diagnostic));
  const screen: Screen = {
    // The window may be resized between two steps.
    get terminal() {
      return terminalOf(process.stdout);
    },
    write: (text) => process.stdout.write(text),
    warn,
  };
  const session = await sessionOn(screen, args, options, context.signal);
  const draft = new Draft(session.bench, session.files, JSON.stringify(["repl", process.cwd(), args, options.pages]));
  (await draft.recover(context.signal)).forEach(warn);
  const { length } = session.bench.work.pages;
  session.say(
    `${length > 0 ? `${counted(length, "page")} open. Start with find TEXT, or suggest` : "Start with open PAGE"}; help lists the commands.`,
    "dim",
  );
  await converse(session, draft, (thrown) => diagnosticsOf(thrown).forEach(warn));
  return {};
}

/** Runs every line, also after one has failed. */
async function fromScript(args: readonly string[], options: PageOptions, context: Context): Promise<Outcome> {
  let [transcript, line] = ["", 0];
  const warn = (diagnostic: Diagnostic): void => context.report({ ...diagnostic, file: STDIN, line, col: 1 });
  const write = (text: string): void => {
    if (context.json) transcript += text;
    else process.stdout.write(text);
  };
  const session = await sessionOn({ terminal: context.stdout, write, warn }, args, options, context.signal);
  const script = await readText(STDIN, SMALL_FILE);
  for (const text of script.split(/\r\n?|\n/)) {
    line++;
    context.signal.throwIfAborted();
    if (await runLine(session, text, context.signal).catch((thrown: unknown) => diagnosticsOf(thrown).forEach(warn))) break;
  }
  const { result } = session.bench;
  return { json: { transcript, schema: result.kdl || null, entries: entriesOf(result) } };
}

export function action(args: string[], options: PageOptions, context: Context): Promise<Outcome> {
  if (args.includes(STDIN)) {
    throw new SelbyError("usage", "standard input holds the commands, so it cannot give a page", { hint: "Save the page as a file." });
  }
  if (process.stdin.isTTY && context.json) {
    throw new SelbyError("usage", "--json is for a piped script", { hint: "selby repl page.html --json < script.txt" });
  }
  return (process.stdin.isTTY ? atTerminal : fromScript)(args, options, context);
}
