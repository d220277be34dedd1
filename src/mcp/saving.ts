import { lstatSync, mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { decodeText } from "../dom/decode.ts";
import { admit, realPath, type Fenced } from "../input/fence.ts";
import { LIMITS } from "../system/limits.ts";
import { readFileBytes, SMALL_FILE } from "../system/read.ts";
import { reasonOf } from "../system/reason.ts";
import { replaceFile } from "../output/replace.ts";
import { parseSchema } from "../schema/parse.ts";

export interface Saving {
  readonly file: string;
  readonly content: string | Uint8Array;
  /** Whether a schema that is there may go. No other file ever may. */
  readonly replacesSchema?: boolean;
  /** The schema of which this is an edited version. */
  readonly edited?: string;
}

const SCHEMA_FILE = /\.kdl$/i;

/** A schema's saving. The file that it was edited from is replaced without asking. */
export function schemaSaving(file: string, text: string, overwrite: boolean | undefined, editedFrom: string | undefined): Saving {
  if (!SCHEMA_FILE.test(file)) throw new SelbyError("usage", `${file} is not a valid name for a schema`, { hint: "End it with .kdl." });
  return {
    file,
    content: text,
    edited: editedFrom,
    replacesSchema: overwrite === true || (editedFrom !== undefined && realPath(resolve(editedFrom)) === realPath(resolve(file))),
  };
}

/** Other programs keep their settings in KDL too, so the name alone does not tell. */
function isSchema(path: string): boolean {
  const stats = lstatSync(path);
  if (!SCHEMA_FILE.test(path) || !stats.isFile() || stats.size > LIMITS.schemaBytes) return false;
  const { declarations = [] } = parseSchema(decodeText(readFileBytes(path, SMALL_FILE)), path);
  return declarations.some((declaration) => "struct" in declaration);
}

/** Makes the folder for a file, and says whether its name is in use, if only by a link to nothing. */
function isTaken(path: string, file: string): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true });
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (cause) {
    throw new SelbyError("file-unwritable", `cannot write ${file}: ${reasonOf(cause)}`, { file });
  }
}

/** The result says where a replaced schema was kept, if it was. */
export function save({ file, content, replacesSchema, edited }: Saving, fenced: Fenced): Diagnostic[] {
  admit(file, fenced);
  const path = realPath(resolve(file));
  if (isTaken(path, file)) {
    const refusal = (hint: string): SelbyError => new SelbyError("output-exists", `${file} exists, and was left as it is`, { file, hint });
    if (!isSchema(path)) throw refusal("Only a schema is ever replaced. Choose a new name.");
    if (!replacesSchema) throw refusal("Choose a new name, or pass overwrite: true.");
  }
  return replaceFile(path, content, { edited });
}
