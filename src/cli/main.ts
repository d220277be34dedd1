import { existsSync } from "node:fs";
import { Command, CommanderError, Option } from "commander";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { hearNotices } from "../system/notices.ts";
import { VERSION } from "../system/version.ts";
import type { CommandSpec } from "./command.ts";
import { COMMAND_GROUPS, COMMANDS } from "./commands/index.ts";
import { Invocation } from "./invocation.ts";
import { outputOption } from "./options.ts";

/** commander would take the argument `-:Struct` for a flag, so it is given a prefix that no real argument can have. */
const NOT_A_FLAG = "\0";

function examples(lines: readonly string[]): string {
  return `\nExample${lines.length > 1 ? "s" : ""}:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

/** The file that an argument names, if it names one: a SCHEMA may have `:Struct` after it. */
function fileOf(argument: string): string {
  return existsSync(argument) ? argument : argument.replace(/:[^:/\\.]+$/, "");
}

/** The values of the flags that name something to read. */
function filesInFlags(spec: CommandSpec, options: Readonly<Record<string, unknown>>): string[] {
  const naming = spec.options.filter((option) => option !== outputOption && /<(file|page|schema)>/.test(option.flags));
  return naming.flatMap((option) => options[option.attributeName()]).filter((value) => typeof value === "string");
}

function declare(program: Command, spec: CommandSpec): void {
  const command = program.command(spec.name).description(spec.summary).addHelpText("after", examples(spec.examples));
  for (const [syntax, description] of Object.entries(spec.arguments ?? {})) command.argument(syntax, description);
  for (const option of spec.options) command.addOption(option);
  command.addOption(new Option("--json", "print the result, or the error, as one JSON document").hideHelp(spec.refusesJson === true));
  command.action(() => {
    const options = command.opts<{ json?: boolean; output?: string; into?: string }>();
    const args = command.args.map((word) => word.replace(NOT_A_FLAG, ""));
    const edited = spec.edits?.(args, options);
    const invocation = new Invocation(options.json === true, {
      output: spec.options.includes(outputOption) ? options.output : undefined,
      inputs: [...args, ...filesInFlags(spec, options)].map(fileOf),
      edited: edited === undefined ? undefined : fileOf(edited),
    });
    hearNotices((notice) => invocation.report(notice));
    return invocation.perform(async () => {
      if (spec.isolated) return (await import("./isolate.ts")).isolate(spec.name, args, options, invocation);
      return (await spec.load()).action(args, options as never, invocation);
    });
  });
}

function usageError(fault: CommanderError, words: readonly string[]): SelbyError {
  const [message = "", suggestion] =
    fault.code === "commander.help" ? ["name a command"] : fault.message.replace(/^error: /, "").split("\n");
  const command = COMMANDS.find(({ name }) => name === words[0]);
  return new SelbyError("usage", message, {
    hint: suggestion?.replace(/^\(|\)$/g, "") ?? `See selby ${command ? `${command.name} ` : ""}--help.`,
  });
}

const program = new Command("selby")
  .description("Selectors by example: learn, run, check and repair web-scraping schemas.")
  .version(VERSION, "-V, --version", "print the version")
  .enablePositionalOptions()
  .exitOverride()
  // A reader of the help may have seen enough before it ends, as `head` has.
  .configureOutput({ outputError: () => {}, writeOut: (text) => process.stdout.once("error", () => {}).write(text) })
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .addHelpText(
    "after",
    examples([
      "selby crawl https://shop.example/teas -o teas.csv",
      'selby infer tart.html --field title="Onion tart" -o recipe.kdl',
      "selby run recipe.kdl pages/ --format csv",
    ]),
  );
for (const [heading, specs] of Object.entries(COMMAND_GROUPS)) {
  program.commandsGroup(heading);
  for (const spec of specs) declare(program, spec);
}
program.helpCommand("help [command]", "show a command's options");

void program.parseAsync(process.argv.map((word) => word.replace(/^(?=-:[A-Za-z_]\w*$)/, NOT_A_FLAG))).catch(async (fault: unknown) => {
  if (!(fault instanceof CommanderError)) throw fault;
  const words = process.argv.slice(2);
  if (fault.exitCode !== 0) await new Invocation(words.includes("--json")).perform(() => Promise.reject(usageError(fault, words)));
});
