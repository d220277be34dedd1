import type { Page } from "../../src/dom/tree.ts";
import { inferOn } from "../../src/library/inference.ts";
import { repairSchema } from "../../src/repair/repair.ts";
import type { Case, LabelledPage } from "../../src/robustness/cases.ts";
import { compileSchema } from "../../src/runtime/program.ts";

/** What selby is given for a case. They are the modes of the corpus's scorer. */
export const MODES = ["examples", "samples", "portable", "repair", "discover"] as const;
export type Mode = (typeof MODES)[number];

export interface Attempt {
  readonly schema: string | undefined;
  readonly messages: readonly string[];
}

function distinctPages(labelled: readonly LabelledPage[]): Page[] {
  return [...new Map(labelled.map(({ page }) => [page.name, page])).values()];
}

export async function attempt({ examples, expected }: Case, mode: Mode): Promise<Attempt> {
  const pages = distinctPages(expected);
  const { schema, diagnostics } =
    mode === "discover"
      ? await inferOn([], distinctPages([...examples, ...expected]), {})
      : await inferOn(examples, mode === "samples" ? pages : [], { partial: true, portable: mode === "portable" });
  const messages = diagnostics.map(({ code, message }) => `${code}: ${message}`);
  if (mode !== "repair" || schema === undefined) return { schema, messages };
  const repaired = await repairSchema({ source: schema }, examples, pages);
  return { schema: repaired.schema, messages: [...messages, ...repaired.diagnostics.map(({ code, message }) => `${code}: ${message}`)] };
}

/** What a schema gives on each page. */
export async function outputOf(schema: string | undefined, expected: readonly LabelledPage[]): Promise<LabelledPage[]> {
  const program = schema === undefined ? undefined : (await compileSchema(schema)).program;
  return program ? expected.map(({ page }) => ({ page, data: program.run(page).value })) : [];
}
