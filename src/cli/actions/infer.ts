import { existsSync } from "node:fs";
import { brief } from "../../common/words.ts";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import type { Example } from "../../induce/types.ts";
import { isEntriesFile, loadExamples } from "../../input/entries.ts";
import { loadPages } from "../../input/listing.ts";
import { isUrl, type PageOptions } from "../../input/pages.ts";
import { loadSamples } from "../../input/samples.ts";
import { readEditable, type SchemaOptions } from "../../input/schema-file.ts";
import { inferrer, type InferredField } from "../../library/inference.ts";
import { listQuestions } from "../../output/question.ts";
import { renderTable, type Cell, type Terminal } from "../../output/terminal.ts";
import { withAnswers } from "../answering.ts";
import type { Action } from "../command.ts";
import { parseFields } from "../fields.ts";

interface Options extends PageOptions, SchemaOptions {
  readonly field?: string[];
  readonly examples?: string;
  readonly sample?: string[];
  readonly partial?: boolean;
  readonly into?: string;
  readonly name?: string;
  readonly ask?: boolean;
  readonly output?: string;
}

async function typedExample(args: readonly string[], fields: readonly string[], options: Options): Promise<Example[]> {
  const data = parseFields(fields);
  const stray = args.slice(1).find((word) => /^[^./\\=*]+$/.test(word) && !existsSync(word));
  if (stray !== undefined) {
    throw new SelbyError("usage", `${JSON.stringify(stray)} is neither a page nor part of a --field`, {
      hint: `Put quotes round a value that has spaces: --field 'title=Onion tart'.`,
    });
  }
  const [page, other] = await loadPages(args, options);
  if (!page || other) {
    throw new SelbyError("usage", "--field shows the values of one page", {
      hint: "Name the other pages with --sample, or label several with --examples.",
    });
  }
  return [{ page, data }];
}

async function examplesOf(args: readonly string[], options: Options): Promise<Example[]> {
  if (options.field) return typedExample(args, options.field, options);
  return options.examples === undefined ? [] : loadExamples(options.examples, options);
}

/** A file of examples or a schema whose flag was forgotten would be read as a page. */
async function refuseOtherFiles(args: readonly string[]): Promise<void> {
  const isOther = await Promise.all(args.map(async (name) => !isUrl(name) && (/\.([ct]sv|xlsx|kdl)$/i.test(name) || isEntriesFile(name))));
  const file = args[isOther.indexOf(true)];
  if (file === undefined) return;
  const hint = /\.kdl$/i.test(file)
    ? `To write it, use -o ${file}; to add to it, --into ${file}.`
    : `For examples, use --examples ${file}.`;
  throw new SelbyError("usage", `${file} is not a page`, { hint });
}

/** Below this confidence, a field is shown in another colour. */
const SURE = 0.9;

function fieldTable(terminal: Terminal, fields: readonly InferredField[], samples: number): string {
  const rows = fields.map(({ path, choices, matched, confidence, values = [] }): Cell[] => [
    path || "(value)",
    { text: choices[0]?.selector ?? "", style: "cyan" },
    samples > 0 ? `${matched}/${samples}` : "-",
    confidence === undefined ? "-" : { text: `${Math.round(100 * confidence)}%`, style: confidence < SURE ? "yellow" : "green" },
    values.map((value) => brief(value)).join(", "),
  ]);
  return rows.length > 0 ? renderTable(terminal, ["field", "selector", "samples", "sure", "other values"], rows) : "";
}

export const action: Action<Options> = async (args, options, context) => {
  if (args.length === 0 && options.examples === undefined && options.pages === undefined) {
    throw new SelbyError("usage", "there is no page to learn from", {
      hint: "Name a page and its values, as in: selby infer tart.html --field title=…",
    });
  }
  context.onStep?.("reading the pages");
  await refuseOtherFiles(options.field ? args.slice(1) : args);
  // The shell turns an unquoted `--sample pages/*` into one sample and more pages.
  const spilt = options.field && options.sample ? args.slice(1).filter((word) => existsSync(word)) : [];
  const labelled = args.filter((word, at) => at === 0 || !spilt.includes(word));
  const examples = await examplesOf(labelled, options);
  const shown = examples.map(({ page }) => page);
  // `--url` is the address of the page that was named, not of the samples.
  const named = options.field
    ? []
    : await loadSamples(args, examples.length > 0 ? { ...options, url: undefined } : options, context, shown);
  const samples = [
    ...named,
    ...(await loadSamples([...(options.sample ?? []), ...spilt], { ...options, url: undefined, pages: undefined }, context, shown)),
  ];
  const { partial, portable, name } = options;
  const into = options.into === undefined ? undefined : await readEditable(options.into, options);
  const learn = inferrer(samples, { partial, portable, name, into, signal: context.signal, onStep: context.onStep });
  const { inference, note } = await withAnswers(learn, examples, samples, options, context);
  const { schema, fields, questions, doubts, diagnostics } = inference;
  const described = fields.map(({ choices: [best], ...field }) => ({
    ...field,
    selector: best!.selector,
    cost: best!.cost,
    reasons: best!.reasons,
  }));
  return {
    output: schema,
    json: { schema, samples: samples.length, fields: described, questions, doubts },
    summary:
      fieldTable(context.stderr, fields, samples.length) +
      note +
      listQuestions(questions, "Run infer at a terminal to answer, or with --json to see the options."),
    diagnostics,
  };
};
