import { groupBy } from "../../common/collections.ts";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { loadExamples } from "../../input/entries.ts";
import type { PageOptions } from "../../input/pages.ts";
import { loadSamples } from "../../input/samples.ts";
import { readEditable, type SchemaOptions } from "../../input/schema-file.ts";
import { plainQuestion } from "../../library/questions.ts";
import { paint, printable, truncate, type Terminal } from "../../output/terminal.ts";
import type { Change } from "../../repair/edit/changes.ts";
import { repairSchema } from "../../repair/repair.ts";
import type { FieldRepair } from "../../repair/report.ts";
import type { Context, Outcome } from "../command.ts";

interface Options extends PageOptions, SchemaOptions {
  readonly examples?: string;
}

const MAX_VALUE = 100;

function renderChange(terminal: Terminal, file: string, { line, removed, added }: Change): string[] {
  const shown = (text: string): string => printable(text.replaceAll("\t", "    "));
  return [
    paint(terminal, "cyan", printable(`${file}:${line}`)),
    ...removed.map((text) => paint(terminal, "red", `- ${shown(text)}`)),
    ...added.map((text) => paint(terminal, "green", `+ ${shown(text)}`)),
  ];
}

function renderMend(terminal: Terminal, { path, symptom = "", selector, value, evidence }: FieldRepair): string[] {
  const gives = value === undefined ? "" : `, which gives ${truncate(JSON.stringify(value), MAX_VALUE)}`;
  const lines = [`  now ${selector}${gives}`, ...evidence.map((reason) => `  because ${reason}`)];
  return [`${paint(terminal, "bold", printable(path))}: ${printable(symptom)}`, ...lines.map(printable)];
}

function renderCounts(fields: readonly FieldRepair[]): string {
  const byStatus = groupBy(fields, ({ status }) => status);
  const statuses = (["mended", "broken", "doubtful", "healthy"] as const).filter((status) => byStatus.has(status));
  return statuses.map((status) => `${byStatus.get(status)!.length} ${status}`).join(", ");
}

export async function action([argument = "-", ...args]: string[], options: Options, context: Context): Promise<Outcome> {
  if (args.length === 0 && options.pages === undefined) {
    throw new SelbyError("usage", "name the new pages, or give --pages", { hint: "See selby repair --help." });
  }
  if (options.examples === undefined) {
    throw new SelbyError("usage", "repair needs --examples", {
      hint: "Give the examples that the schema was learnt from. If you have none, make them from old pages: selby run SCHEMA OLD-PAGES --format jsonl -o old.jsonl",
    });
  }
  context.onStep?.("reading the pages");
  const editable = await readEditable(argument, options);
  // `--url` is the address of the new page, not of the old ones.
  const examples = await loadExamples(options.examples, { ...options, url: undefined });
  const pages = await loadSamples(args, options, context);
  context.onStep?.("checking and mending the fields");
  const { schema, fields, changes, questions, diagnostics } = await repairSchema({ ...editable, signal: context.signal }, examples, pages);
  const parts = [
    changes.flatMap((change) => renderChange(context.stderr, editable.file ?? argument, change)),
    fields.filter(({ status }) => status === "mended").flatMap((field) => renderMend(context.stderr, field)),
    [`${renderCounts(fields)}${changes.length === 0 ? "; the schema is unchanged" : ""}`],
  ];
  const paragraphs = parts.filter(({ length }) => length > 0).map((lines) => `${lines.join("\n")}\n`);
  return {
    output: schema,
    json: { schema, fields, changes, questions: questions.map(plainQuestion) },
    summary: paragraphs.join("\n"),
    diagnostics,
  };
}
