import { error, hasErrors, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import type { Example, FieldReport, InduceOptions } from "../induce/types.ts";
import type { Editable } from "../repair/workpiece.ts";
import { printSchema } from "../schema/print.ts";
import type { Json } from "../schema/tree.ts";
import { pageOf, type PageInput } from "./page.ts";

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

async function discovered(pages: readonly Page[], signal: AbortSignal | undefined): Promise<Example[]> {
  const { discover } = await import("../discover/discover.ts");
  return discover(pages, { signal });
}

async function learnt(examples: readonly Example[], samples: readonly Page[], { into, ...options }: InferenceOptions): Promise<Inference> {
  if (into) return (await import("../repair/into.ts")).extendSchema({ ...into, portable: options.portable, signal: options.signal }, examples, samples);
  const { schema, ...rest } = await induce(examples, { ...options, samples });
  return { schema: schema && printSchema(schema), ...rest };
}

/** Learns from the examples or, when there are none, from what discovery finds on the samples. */
export async function inferOn(given: readonly Example[], samples: readonly Page[], options: InferenceOptions): Promise<Inference> {
  if (options.into && given.length === 0) throw new SelbyError("usage", "--into needs the values of the fields to add", { hint: "Give them with --field or --examples." });
  const examples = given.length > 0 ? given : await discovered(samples, options.signal);
  if (examples.length === 0) {
    const hint = "Type a value or two, as in --field title=…. If a script fills the page, save it after it has rendered.";
    return { fields: [], diagnostics: [error("nothing-discovered", "no records or fields were found", { hint, file: samples[0]?.name })] };
  }
  const { schema, fields, diagnostics: found } = await learnt(examples, samples, options);
  // Nobody asked for a discovered field, so one that cannot be learnt is no failure.
  const isLenient = schema !== undefined && (options.partial === true || given.length === 0);
  const diagnostics = isLenient ? found.map((diagnostic): Diagnostic => ({ ...diagnostic, level: "warning" })) : found;
  return { ...(schema && !hasErrors(diagnostics) && { schema }), fields, diagnostics };
}

export interface InferOptions extends InferenceOptions {
  /** Pages with the values that they should give. Without any, fields are discovered on the samples. */
  readonly examples?: readonly { readonly page: PageInput; readonly data: Json }[];
  /** Unlabelled pages of the same site. */
  readonly samples?: readonly PageInput[];
}

/**
 * Learns a schema. What it could not learn comes back as diagnostics.
 * @example
 * const { schema } = await infer({ examples: [{ page: "<h1>Onion tart</h1>", data: { title: "Onion tart" } }] });
 */
export async function infer({ examples = [], samples = [], ...options }: InferOptions): Promise<Inference> {
  const given = examples.map(({ page, data }, at) => ({ page: pageOf(page, `example ${at + 1}`), data }));
  return inferOn(given, samples.map((sample, at) => pageOf(sample, `sample ${at + 1}`)), options);
}
