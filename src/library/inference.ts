import { error, hasErrors, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import type { Example, FieldReport, InduceOptions } from "../induce/types.ts";
import type { Editable } from "../repair/workpiece.ts";
import { printSchema } from "../schema/print.ts";
import { examplesOf, pagesOf, requireLists, type ExampleInput, type PageInput } from "./page.ts";

export interface InferenceOptions extends Pick<InduceOptions, "portable" | "name" | "signal"> {
  /** Give the schema of the fields that were learnt, and warn of the others. */
  readonly partial?: boolean;
  /** A schema in which to add or relearn the examples' fields. */
  readonly into?: Editable;
}

export interface Inference {
  /** KDL text, unless `diagnostics` holds an error. */
  readonly schema?: string;
  readonly fields: readonly FieldReport[];
  readonly diagnostics: readonly Diagnostic[];
}

async function discovered(samples: readonly Page[], options: InferenceOptions): Promise<Inference> {
  const { learnUnlabelled } = await import("../discover/learn.ts");
  const { schema, fields, diagnostics } = await learnUnlabelled(samples, options);
  if (schema) return { schema: printSchema(schema), fields, diagnostics };
  const hint = "Type a value or two, as in --field title=…. If a script fills the page, save it after it has rendered.";
  return {
    fields,
    diagnostics: [...diagnostics, error("nothing-discovered", "no records or fields were found", { hint, file: samples[0]?.name })],
  };
}

async function learnt(examples: readonly Example[], samples: readonly Page[], { into, ...options }: InferenceOptions): Promise<Inference> {
  if (into) {
    const { extendSchema } = await import("../repair/into.ts");
    return extendSchema({ ...into, portable: options.portable, signal: options.signal }, examples, samples);
  }
  const { schema, ...rest } = await induce(examples, { ...options, samples });
  return { schema: schema && printSchema(schema), ...rest };
}

/** Learns from the examples or, when there are none, from what discovery finds on the samples. */
export async function inferOn(given: readonly Example[], samples: readonly Page[], options: InferenceOptions): Promise<Inference> {
  if (options.into && given.length === 0) {
    throw new SelbyError("usage", "--into needs the values of the fields to add", { hint: "Give them with --field or --examples." });
  }
  if (given.length === 0) return discovered(samples, options);
  const { schema, fields, diagnostics: found } = await learnt(given, samples, options);
  const isLenient = schema !== undefined && options.partial === true;
  const diagnostics = isLenient ? found.map((diagnostic): Diagnostic => ({ ...diagnostic, level: "warning" })) : found;
  return { ...(schema && !hasErrors(diagnostics) && { schema }), fields, diagnostics };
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
