import { existsSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { failureOf, SelbyError } from "../diagnostics/diagnostic.ts";
import { compileSchema, type Compilation, type Program } from "../runtime/program.ts";
import type { Loader } from "../schema/load.ts";
import type { Editable } from "../repair/edit/editor.ts";
import { admit, isInside, realPath, type Fenced } from "./fence.ts";
import { ARCHIVE_NAME, HTML_NAME } from "./page-types.ts";
import { readBytes, readFileBytes, readText, SMALL_FILE, STDIN, textOfFile } from "../system/read.ts";

export interface SchemaOptions extends Fenced {
  /** The folder in which imports must lie. By default it is the schema's own. */
  readonly importRoot?: string;
  readonly portable?: boolean;
}

export interface SchemaFile extends Compilation {
  readonly file: string;
  /** The name after the colon, if the argument has one. */
  readonly struct: string | undefined;
  readonly source: string;
}

export interface LoadedProgram extends SchemaFile {
  readonly program: Program;
}

/** Loads the imports of the schema `main`. A path is judged after its symbolic links are followed. */
export function fileLoader(main: string, { importRoot, fence }: SchemaOptions = {}): Loader {
  const mainPath = main === STDIN ? resolve(realPath("."), STDIN) : realPath(main);
  const root = importRoot === undefined ? dirname(mainPath) : realPath(importRoot);
  return (written, from = main) => {
    const path = realPath(resolve(dirname(from === main ? mainPath : from), written.replaceAll("\\", "/")));
    if (!isInside(root, path)) {
      const folder = importRoot ?? "the schema's folder";
      throw new SelbyError("import-outside", `it lies outside ${folder}`, {
        hint: "Move it there, or name a folder that holds both with --import-root.",
      });
    }
    admit(path, { fence }, written);
    const file = path === mainPath ? main : relative(".", path);
    if (existsSync(path) && !statSync(path).isFile()) throw new SelbyError("file-unreadable", `${file} is not a plain file`);
    return { file, source: textOfFile(file, readFileBytes(path, SMALL_FILE, file)) };
  };
}

function partsOf(argument: string, fenced: Fenced): { file: string; struct: string | undefined } {
  admit(argument, fenced);
  const [, file = argument, struct] = (!existsSync(argument) && /^(.+):([^:/\\.]+)$/s.exec(argument)) || [];
  admit(file, fenced);
  return { file, struct };
}

/** No schema starts with a tag, so the arguments are in the wrong order or the schema was forgotten. */
function refusePage(file: string, source: string): void {
  if (!/^\s*<[!?a-z]/i.test(source) && !HTML_NAME.test(file) && !ARCHIVE_NAME.test(file)) return;
  throw new SelbyError("kdl-syntax", `${file} is a page, not a schema`, {
    file,
    hint: "Name the schema first, then the pages. selby infer writes one.",
  });
}

/** Reads a `SCHEMA[:Struct]` argument for work that edits it. */
export async function readEditable(argument: string, options: SchemaOptions): Promise<Editable> {
  const { file, struct } = partsOf(argument, options);
  const source = await readBytes(file, SMALL_FILE);
  refusePage(file, textOfFile(file, source));
  return { source, file, struct, loader: fileLoader(file, options), portable: options.portable };
}

/** Reads and compiles a `SCHEMA[:Struct]` argument. The schema's faults come back as diagnostics; a file that cannot be read throws. */
export async function readSchema(argument: string, options: SchemaOptions = {}): Promise<SchemaFile> {
  const { file, struct } = partsOf(argument, options);
  const source = await readText(file, SMALL_FILE);
  refusePage(file, source);
  const compilation = await compileSchema(source, { file, loader: fileLoader(file, options), portable: options.portable });
  return { file, struct, source, ...compilation };
}

/** Like `readSchema`, for work that needs the program: any error is thrown, with all the diagnostics. */
export async function loadProgram(argument: string, options: SchemaOptions = {}): Promise<LoadedProgram> {
  const { program, ...schema } = await readSchema(argument, options);
  if (!program) throw failureOf(schema.diagnostics);
  program.struct(schema.struct);
  return { ...schema, program };
}
