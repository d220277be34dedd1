import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Repaired } from "../repair/repair.ts";
import type { EditOptions } from "../repair/edit/editor.ts";
import { examplesOf, pagesOf, requireLists, type ExampleInput, type PageInput } from "./page.ts";
import { plainQuestion, type Question } from "./questions.ts";

export interface Repair extends Omit<Repaired, "questions"> {
  /** About the mended fields. Give an answer to `infer`, with `into`. */
  readonly questions: readonly Question[];
}

export interface RepairOptions extends EditOptions {
  /** The examples that the schema was learnt from, with their old pages. */
  readonly examples: readonly ExampleInput[];
}

/**
 * Mends the fields of a schema that are broken on new pages. A field that stays broken is an error among the diagnostics.
 * Rejects with a `SelbyError` if the schema has a fault of its own, or reads nothing on the examples' pages.
 * @example
 * const { schema, fields } = await repair(kdl, [newHtml], { examples: [{ page: oldHtml, data: { title: "Onion tart" } }] });
 */
export async function repair(
  source: string | Uint8Array,
  pages: readonly PageInput[],
  { examples, ...options }: RepairOptions,
): Promise<Repair> {
  requireLists({ examples: examples ?? null });
  const fresh = pagesOf([pages].flat(), "page");
  if (fresh.length === 0) throw new SelbyError("usage", "there is no new page", { hint: "Give pages on which the schema is broken." });
  const { repairSchema } = await import("../repair/repair.ts");
  const { questions, ...repaired } = await repairSchema({ ...options, source }, examplesOf(examples), fresh);
  return { ...repaired, questions: questions.map(plainQuestion) };
}
