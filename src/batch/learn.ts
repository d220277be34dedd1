import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { learnUnlabelled } from "../discover/learn.ts";
import type { Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import type { Example } from "../induce/types.ts";
import { printSchema } from "../schema/print.ts";
import { titleOnly, type Learnt } from "./jobs.ts";

/** A schema for the pages of one group: from its examples, else from discovery, else for the title alone. */
export async function learnGroup(examples: readonly Example[], samples: readonly Page[]): Promise<Learnt> {
  const labelled = examples.length > 0 ? await induce(examples, { samples }) : undefined;
  // The user asked for these fields, and should hear of any that were not learnt.
  const warnings = labelled?.diagnostics.map((diagnostic): Diagnostic => ({ ...diagnostic, level: "warning" })) ?? [];
  if (labelled?.schema) return { kdl: printSchema(labelled.schema), origin: "examples", warnings };
  const { schema, diagnostics } = await learnUnlabelled(samples, {});
  // Of the discovered fields, only a whole list is missed enough to be worth a line in a batch of many groups.
  warnings.push(...diagnostics.filter(({ code, field }) => code === "discovery-left-out" && field?.endsWith("[]")));
  return schema ? { kdl: printSchema(schema), origin: "discovered", warnings } : titleOnly(warnings);
}
