import { hasErrors, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Program } from "../runtime/program.ts";
import { SCHEMA_FORMAT, withoutSpans } from "../schema/tree.ts";
import { toJsonSchema } from "./json-schema.ts";
import { EXPORT_TARGETS, type ExportTarget } from "./targets.ts";
import { toTypeScript } from "./typescript.ts";

export interface ExportOptions {
  readonly to: ExportTarget;
  /** By default, the last. */
  readonly struct?: string;
  /** For scrape-kdl, the page's address; by default, the one that the schema stores. */
  readonly url?: string;
  /** For scrape-kdl, leave out the fields that it cannot state, each with a warning. */
  readonly partial?: boolean;
}

export interface Exported {
  /** Missing if there is an error. */
  readonly output?: string;
  readonly diagnostics: readonly Diagnostic[];
}

function toJson({ schema }: Program, main: string): string {
  // A struct uses only those above it, and the last one is the main one.
  const structs = schema.structs.slice(0, schema.structs.findIndex(({ name }) => name === main) + 1);
  return `${JSON.stringify({ ...SCHEMA_FORMAT, schema: { ...schema, structs } }, withoutSpans, 2)}\n`;
}

/** A schema in another form. */
export async function exportSchema(
  program: Program,
  { to, struct, url = program.site(struct), partial }: ExportOptions,
): Promise<Exported> {
  const main = program.struct(struct);
  if (to === "json") return { output: toJson(program, main.name), diagnostics: [] };
  if (to === "typescript") return { output: toTypeScript(main, program.structs, program.schema.doc), diagnostics: [] };
  if (to === "json-schema") return { output: toJsonSchema(main, program.structs, program.schema.doc), diagnostics: [] };
  if (to !== "scrape-kdl") {
    throw new SelbyError("usage", `there is no form ${JSON.stringify(to)}`, { hint: `The forms are ${EXPORT_TARGETS.join(", ")}.` });
  }
  // kdljs takes long to load.
  const { toScrapeKdl } = await import("./scrape-kdl/extractor.ts");
  const { output, diagnostics } = toScrapeKdl(main, program.structs, url);
  if (output === undefined || !hasErrors(diagnostics)) return { output, diagnostics };
  if (partial) return { output, diagnostics: diagnostics.map((each) => ({ ...each, level: "warning" })) };
  return {
    diagnostics: diagnostics.map((each) => (each.level === "error" ? { ...each, hint: "--partial writes the other fields." } : each)),
  };
}
