import { exportSchema, type ExportOptions } from "../../export/export.ts";
import { loadProgram, type SchemaOptions } from "../../input/schema-file.ts";
import type { Outcome } from "../command.ts";

export async function action([schema]: string[], options: ExportOptions & SchemaOptions): Promise<Outcome> {
  const { program, struct, diagnostics: warnings } = await loadProgram(schema!, options);
  const { output, diagnostics } = await exportSchema(program, { ...options, struct });
  return { output, json: { output }, diagnostics: [...warnings, ...diagnostics] };
}
