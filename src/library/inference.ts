import { error, hasErrors, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { Inducer } from "../induce/induce.ts";
import { NO_REVIEW, type Review } from "../induce/review.ts";
import type { Example, FieldReport, InduceOptions, Induction } from "../induce/types.ts";
import type { Editable } from "../repair/edit/editor.ts";
import { compileSchema } from "../runtime/program.ts";
import { printSchema } from "../schema/print.ts";
import type { Json } from "../schema/tree.ts";
import { examplesOf, pagesOf, requireLists, type ExampleInput, type PageInput } from "./page.ts";
import { plainDoubt, plainQuestion, reviewSchema, rounded, type PlainDoubt, type Question } from "./questions.ts";

export interface InferenceOptions extends Pick<InduceOptions, "portable" | "name" | "signal" | "onStep"> {
  /** Give the schema of the fields that were learnt, and warn of the others. */
  readonly partial?: boolean;
  /** A schema in which to add or relearn the examples' fields. */
  readonly into?: Editable;
  /** Unless this is false, selby works out how sure it is of each field, and what to ask. */
  readonly review?: boolean;
}

/** A learnt field. Discovery has no examples to judge by, so its fields have neither `confidence` nor `values`. */
export interface InferredField extends FieldReport {
  /** The chance that the field is right on a page that no example settles, from 0 to 1. */
  readonly confidence?: number;
  /** A few of its values there. */
  readonly values?: readonly Json[];
}

export interface Inference {
  /** KDL text, unless `diagnostics` holds an error. */
  readonly schema?: string;
  readonly fields: readonly InferredField[];
  /** What one more example would settle, the most useful first. */
  readonly questions: readonly Question[];
  /** Each field that may be wrong on a page, the most doubtful first. */
  readonly doubts: readonly PlainDoubt[];
  readonly diagnostics: readonly Diagnostic[];
}

type Learnt = Omit<Induction, "schema"> & { readonly schema?: string };

async function discovered(samples: readonly Page[], options: InferenceOptions): Promise<Learnt> {
  options.onStep?.("looking for records and fields");
  const { learnUnlabelled } = await import("../discover/learn.ts");
  const { schema, fields, diagnostics } = await learnUnlabelled(samples, options);
  if (schema) return { schema: printSchema(schema), fields, diagnostics };
  const hint = "If a script fills the page, give its URL with --render. Otherwise give selby infer a value or two: --field title=…";
  return {
    fields,
    diagnostics: [...diagnostics, error("nothing-discovered", "no records or fields were found", { hint, file: samples[0]?.name })],
  };
}

async function extended(
  into: Editable,
  examples: readonly Example[],
  samples: readonly Page[],
  options: InferenceOptions,
): Promise<Learnt> {
  if (examples.length === 0) {
    throw new SelbyError("usage", "--into needs the values of the fields to add", { hint: "Give them with --field or --examples." });
  }
  const { extendSchema } = await import("../repair/into/into.ts");
  const editable = { ...into, portable: options.portable, signal: options.signal };
  const extension = await extendSchema(editable, examples, samples);
  const review = async (): Promise<Review> => {
    const { program } = await compileSchema(extension.schema ?? "", editable);
    return program ? reviewSchema(program, examples, samples, options) : NO_REVIEW;
  };
  return { ...extension, review };
}

async function reviewed({ schema, fields, diagnostics: found, review }: Learnt, options: InferenceOptions): Promise<Inference> {
  const isLenient = schema !== undefined && options.partial === true;
  const diagnostics = isLenient ? found.map((diagnostic): Diagnostic => ({ ...diagnostic, level: "warning" })) : found;
  if (schema === undefined || hasErrors(diagnostics)) return { fields, questions: [], doubts: [], diagnostics };
  options.onStep?.("checking the fields on the samples");
  const { confidence, values, questions, doubts } = (options.review !== false && (await review?.())) || NO_REVIEW;
  return {
    schema,
    fields: fields.map((field) => ({ ...field, confidence: rounded(confidence.get(field.path)), values: values.get(field.path) })),
    questions: questions.map(plainQuestion),
    doubts: doubts.map(plainDoubt),
    diagnostics,
  };
}

/**
 * Learns from examples or, when there are none, from what discovery finds on the samples.
 * It can be called again with the same examples and some answers, and then learns only what those change.
 */
export function inferrer(samples: readonly Page[], options: InferenceOptions): (entries: readonly Example[]) => Promise<Inference> {
  const inducer = new Inducer({ ...options, samples });
  return async (entries) => {
    if (options.into) return reviewed(await extended(options.into, entries, samples, options), options);
    if (entries.length === 0) return { ...(await discovered(samples, options)), questions: [], doubts: [] };
    const { schema, ...rest } = await inducer.induce(entries);
    return reviewed({ schema: schema && printSchema(schema), ...rest }, options);
  };
}

export function inferOn(examples: readonly Example[], samples: readonly Page[], options: InferenceOptions): Promise<Inference> {
  return inferrer(samples, options)(examples);
}

export interface InferOptions extends InferenceOptions {
  /** Pages with the values that they should give. Without any, fields are discovered on the samples. */
  readonly examples?: readonly ExampleInput[];
  /** Unlabelled pages of the same site. */
  readonly samples?: readonly PageInput[];
}

/**
 * Learns a schema. What it could not learn comes back as diagnostics.
 * @example
 * const { schema } = await infer({ examples: [{ page: "<h1>Onion tart</h1>", data: { title: "Onion tart" } }] });
 */
export async function infer({ examples = [], samples = [], ...options }: InferOptions): Promise<Inference> {
  requireLists({ examples, samples });
  return inferOn(examplesOf(examples), pagesOf(samples, "sample"), options);
}
