import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Case } from "../robustness/cases.ts";
import { loadExamples } from "./entries.ts";
import type { PageOptions } from "./pages.ts";

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** A case's own folder, or those directly in a folder of cases, sorted. */
export function caseFolders(corpus: string): string[] {
  const isCase = (folder: string): boolean => existsSync(join(folder, "expected.json"));
  const folders = isCase(corpus)
    ? [corpus]
    : isFolder(corpus)
      ? readdirSync(corpus)
          .sort()
          .map((name) => join(corpus, name))
          .filter(isCase)
      : [];
  if (folders.length > 0) return folders;
  const hint = "A case is a folder with examples.json and expected.json. To try a schema on pages, name the schema first.";
  throw new SelbyError("no-cases", `${corpus} is neither a labelled case nor a folder of cases`, { file: corpus, hint });
}

export async function loadCase(folder: string, options: PageOptions = {}): Promise<Case> {
  const examples = await loadExamples(join(folder, "examples.json"), options);
  return { name: basename(resolve(folder)), examples, expected: await loadExamples(join(folder, "expected.json"), options) };
}
