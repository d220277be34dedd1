import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Case } from "../robustness/cases.ts";
import { loadExamples } from "./entries.ts";
import type { PageOptions } from "./pages.ts";
import { isFolder } from "../system/stat.ts";

function isCase(folder: string): boolean {
  return existsSync(join(folder, "expected.json"));
}

/** A case's own folder, or those directly in a folder of cases, sorted. */
export function caseFolders(corpus: string): string[] {
  if (isCase(corpus)) return [corpus];
  const names = isFolder(corpus) ? readdirSync(corpus).sort() : [];
  const folders = names.map((name) => join(corpus, name)).filter(isCase);
  if (folders.length > 0) return folders;
  const hint = "A case is a folder with examples.json and expected.json. To try a schema on pages, name the schema first.";
  throw new SelbyError("no-cases", `${corpus} is neither a labelled case nor a folder of cases`, { file: corpus, hint });
}

export async function loadCase(folder: string, options: PageOptions = {}): Promise<Case> {
  const examples = await loadExamples(join(folder, "examples.json"), options);
  return { name: basename(resolve(folder)), examples, expected: await loadExamples(join(folder, "expected.json"), options) };
}
