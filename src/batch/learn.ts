import { groupBy } from "../common/collections.ts";
import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { learnUnlabelled } from "../discover/learn.ts";
import type { Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import type { Review } from "../induce/review.ts";
import type { Example } from "../induce/types.ts";
import { printSchema } from "../schema/print.ts";
import { titleOnly, type Learnt } from "./jobs.ts";

/** One warning for each doubted field, which names its most doubtful page. */
function doubtWarnings(doubts: Review["doubts"]): Diagnostic[] {
  const hint = "Check that page. If its value is wrong, add the right one to the examples.";
  return [...groupBy(doubts, ({ field }) => field).values()]
    .flatMap((own) => own.slice(0, 1))
    .map(({ field, page, reason }) =>
      warning("field-doubted", `${field} may be wrong on ${page.name}. ${reason}`, { field, file: page.name, hint }),
    );
}

/** A schema for the pages of one group: from its examples, else from discovery, else for the title alone. */
export async function learnGroup(examples: readonly Example[], samples: readonly Page[]): Promise<Learnt> {
  const labelled = examples.length > 0 ? await induce(examples, { samples }) : undefined;
  // The user asked for these fields, and should hear of any that were not learnt.
  const warnings = labelled?.diagnostics.map((diagnostic): Diagnostic => ({ ...diagnostic, level: "warning" })) ?? [];
  if (labelled?.schema) {
    const review = await labelled.review?.(undefined, { ask: false });
    return { kdl: printSchema(labelled.schema), origin: "examples", warnings: [...warnings, ...doubtWarnings(review?.doubts ?? [])] };
  }
  const { schema, diagnostics } = await learnUnlabelled(samples, {});
  // Of the discovered fields, only a whole list is missed enough to be worth a line in a batch of many groups.
  warnings.push(...diagnostics.filter(({ code, field }) => code === "discovery-left-out" && field?.endsWith("[]")));
  return schema ? { kdl: printSchema(schema), origin: "discovered", warnings } : titleOnly(warnings);
}
