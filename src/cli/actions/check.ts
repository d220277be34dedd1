import { counted } from "../../common/words.ts";
import { error, SelbyError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { filesIn } from "../../input/folders.ts";
import { readSchema, type SchemaOptions } from "../../input/schema-file.ts";
import { outdatedPatternWarnings } from "../../schema/outdated.ts";
import { isFolder } from "../../system/stat.ts";
import type { Outcome } from "../command.ts";

async function faultsOf(argument: string, options: SchemaOptions): Promise<readonly Diagnostic[]> {
  try {
    const { program, struct, diagnostics } = await readSchema(argument, options);
    if (struct !== undefined) program?.struct(struct);
    return [...diagnostics, ...(program ? outdatedPatternWarnings(program.schema) : [])];
  } catch (cause) {
    if (cause instanceof SelbyError) return cause.diagnostics;
    throw cause;
  }
}

export async function action(args: string[], options: SchemaOptions): Promise<Outcome> {
  // By their text, since a file that several schemas import is checked with each.
  const found = new Map<string, Diagnostic>();
  const note = (diagnostic: Diagnostic): unknown => found.set(JSON.stringify(diagnostic), diagnostic);
  let count = 0;
  for (const argument of args) {
    const files = isFolder(argument) ? await filesIn(argument, /\.kdl$/i) : [argument];
    if (files.length === 0) note(error("file-not-found", `${argument} holds no .kdl file`, { file: argument }));
    for (const file of files) (await faultsOf(file, options)).forEach(note);
    count += files.length;
  }
  const diagnostics = [...found.values()];
  return {
    diagnostics,
    summary: diagnostics.length === 0 ? `${counted(count, "schema")} checked: no errors\n` : undefined,
  };
}
