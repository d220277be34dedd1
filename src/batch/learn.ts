import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { learnUnlabelled } from "../discover/learn.ts";
import type { Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import { printSchema } from "../schema/print.ts";
import type { Json } from "../schema/tree.ts";
import { titleOnly, type Learnt } from "./jobs.ts";

async function learnFrom(pages: readonly Page[], labels: readonly Json[], signal: AbortSignal): Promise<Learnt> {
  const samples = pages.slice(labels.length);
  const examples = labels.map((data, at) => ({ page: pages[at]!, data }));
  const labelled = examples.length > 0 ? await induce(examples, { samples, signal }) : undefined;
  // The user asked for these fields, and should hear of any that were not learnt.
  const warnings = labelled?.diagnostics.map((diagnostic): Diagnostic => ({ ...diagnostic, level: "warning" })) ?? [];
  if (labelled?.schema) return { kdl: printSchema(labelled.schema), origin: "examples", warnings };
  const { schema, diagnostics } = await learnUnlabelled(samples, { signal });
  // Of the discovered fields, only a whole list is missed enough to be worth a line in a batch of many groups.
  warnings.push(...diagnostics.filter(({ code, field }) => code === "discovery-left-out" && field?.endsWith("[]")));
  return schema ? { kdl: printSchema(schema), origin: "discovered", warnings } : titleOnly(warnings);
}

/** A schema for the pages of one group: from the labels of its first pages, else from discovery, else for the title alone. */
export async function learnGroup(pages: readonly Page[], labels: readonly Json[], seconds: number): Promise<Learnt> {
  const signal = AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1));
  try {
    return await learnFrom(pages, labels, signal);
  } catch (cause) {
    throw signal.aborted ? new SelbyError("limit-time", `learning took longer than ${seconds} s`) : cause;
  }
}
