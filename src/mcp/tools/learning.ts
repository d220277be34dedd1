import { z } from "zod";
import { failureOf } from "../../diagnostics/diagnostic.ts";
import type { Page } from "../../dom/tree.ts";
import { diagnosticsOf } from "../../system/faults.ts";
import { withTimeLimit } from "../../system/time-limit.ts";
import { inferOn } from "../../library/inference.ts";
import { repairSchema } from "../../repair/repair.ts";
import type { Editable } from "../../repair/edit/editor.ts";
import type { Json } from "../../schema/tree.ts";
import * as inputs from "../inputs.ts";
import { schemaSaving } from "../saving.ts";
import { count, questions, texts, tool, type Call } from "../tool.ts";

const written = {
  kdl: z.string().optional().describe("The schema. A very long one is left out: save it with output."),
  saved: z.string().optional(),
  preview: z.object({ page: z.string(), data: z.unknown() }).optional().describe("What the schema extracts from one of the pages."),
};

interface Destination {
  readonly output?: string;
  readonly overwrite?: boolean;
}

interface Delivery {
  readonly kdl: string;
  readonly saved?: string;
  readonly preview?: { readonly page: string; readonly data: Json };
}

/** Saves a schema if that was asked for, and tries it on a page. `from` is the schema that it is an edit of. */
async function deliver(
  kdl: string,
  from: Editable | undefined,
  page: Page,
  { output, overwrite }: Destination,
  call: Call,
): Promise<Delivery> {
  if (output !== undefined) call.save(schemaSaving(output, kdl, overwrite, from?.file));
  try {
    const program = await inputs.programOf({ ...from, source: kdl }, call);
    const { value } = withTimeLimit(page.name, () => program.run(page, { struct: from?.struct }), call.settings.pageTimeout);
    return { kdl, saved: output, preview: { page: page.name, data: value } };
  } catch (thrown) {
    call.report(...diagnosticsOf(thrown));
    return { kdl, saved: output };
  }
}

export const infer = tool({
  name: "infer",
  title: "Learn a schema",
  description: `Learns a scraper (a KDL schema) from example values, and checks that it gives them back. Write data as the output should be, such as \
{"title": "Teas", "teas": [{"name": "Sencha", "price": 12.5}, {"name": "Bancha", "price": 8}]}: any two items of a list are enough. \
Numbers, ISO dates, durations in minutes, true or false for a badge, absolute links and parts of a text are worked out. \
If the result has questions, answer them and call again. With samples and no examples, it discovers fields by itself.`,
  input: z.strictObject({
    examples: inputs.examples.optional(),
    samples: inputs.samples,
    into: inputs.path
      .optional()
      .describe("A .kdl file in which to add or relearn the examples' fields, keeping the rest. Name it as output too, to save there."),
    name: z.string().optional().describe("The main struct's name."),
    partial: z.boolean().optional().describe("Give the fields that could be learnt, and warn of the others."),
    portable: inputs.portable,
    output: inputs.output,
    overwrite: inputs.overwrite,
  }),
  output: z.object({
    ...written,
    samples: count,
    fields: z.array(
      z.object({
        path: z.string(),
        selector: z.string().optional(),
        matched: count.optional().describe("On how many of the samples it has a value."),
        confidence: z.number().optional().describe("The chance, from 0 to 1, that it is right on a page without an example."),
        risks: texts.optional(),
      }),
    ),
    questions,
  }),
  writes: "replaces",
  async perform({ name, partial, portable, ...given }, call) {
    const [examples, samples] = [await inputs.examplesOf(given.examples, call), await inputs.samplePages(given.samples, call)];
    // A page that was not labelled says more about the schema than one that was.
    const trial = samples.find((sample) => !examples.some(({ page }) => page.source === sample.source)) ?? examples[0]?.page;
    if (!trial) throw inputs.misuse("there is no page to learn from", "Give examples, or samples to discover fields on.");
    const into = given.into === undefined ? undefined : await inputs.editableOf({ schema: given.into, portable }, call);
    const { schema, fields, questions: open, diagnostics } = await inferOn(examples, samples, { name, partial, portable, into });
    if (schema === undefined) throw failureOf(diagnostics);
    call.report(...diagnostics);
    return {
      ...(await deliver(schema, into, trial, given, call)),
      samples: samples.length,
      fields: fields.map(({ path, choices, matched, risks, confidence }) => ({
        path,
        selector: choices[0]?.selector,
        matched: samples.length > 0 ? matched : undefined,
        confidence,
        risks: risks.length > 0 ? risks : undefined,
      })),
      questions: open.length > 0 ? open : undefined,
    };
  },
});

export const repair = tool({
  name: "repair",
  title: "Repair a schema",
  description: `Repairs the fields that a redesign has broken, and keeps the rest of the schema as it is written. It needs pages of the new design, \
and the examples that the schema was learnt from, with their old pages. To save the result in place, name the schema as output too.`,
  input: z.strictObject({
    ...inputs.schemaSource,
    pages: inputs.pages,
    examples: inputs.examples,
    portable: inputs.portable,
    output: inputs.output,
    overwrite: inputs.overwrite,
  }),
  output: z.object({
    ...written,
    fields: z.array(
      z.object({
        path: z.string(),
        status: z.enum(["healthy", "mended", "doubtful", "broken"]),
        symptom: z.string().optional(),
        selector: z.string().optional(),
        evidence: texts.optional(),
      }),
    ),
  }),
  writes: "replaces",
  async perform(given, call) {
    const editable = await inputs.editableOf(given, call);
    const [examples, pages] = [await inputs.examplesOf(given.examples, call), await inputs.samplePages(given.pages, call)];
    const { schema, fields, diagnostics } = await repairSchema(editable, examples, pages);
    call.report(...diagnostics);
    return {
      ...(await deliver(schema, editable, pages[0]!, given, call)),
      fields: fields.map(({ path, status, symptom, selector, evidence }) => ({
        path,
        status,
        symptom,
        selector,
        evidence: evidence.length > 0 ? evidence : undefined,
      })),
    };
  },
});
