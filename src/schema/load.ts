import { error, SelbyError, type Diagnostic, type Span } from "../diagnostics/diagnostic.ts";
import { decodeText } from "../dom/decode.ts";
import { schemaTooLarge } from "./defines.ts";
import { parseSchema, type Declaration } from "./parse.ts";
import type { Schema } from "./tree.ts";

/**
 * Gives the file that an `import` names. `path` is as written, and `from` is the `file` of the schema that imports it.
 * One file must always get the same `file`, since that is how a cycle or a second import of it is seen.
 */
export type Loader = (path: string, from: string | undefined) => Promise<LoadedFile> | LoadedFile;

export interface LoadedFile {
  readonly file: string;
  readonly source: string | Uint8Array;
}

export interface LoadOptions {
  /** What to call the schema in diagnostics, and what its imports are relative to. */
  readonly file?: string;
  /** Without one, an `import` is an error. */
  readonly loader?: Loader;
  readonly signal?: AbortSignal;
}

export interface Loaded {
  /** Missing if a file could not be read, since checking the rest would only report what that file holds. */
  readonly schema?: Schema;
  readonly diagnostics: readonly Diagnostic[];
}

const MAX_LENGTH = 2 ** 20;
const MAX_FILES = 256;

class FileSet {
  readonly declarations: Declaration[] = [];
  readonly diagnostics: Diagnostic[] = [];
  private readonly files = new Set<string | undefined>();
  complete = true;
  private readonly options: LoadOptions;

  constructor(options: LoadOptions) {
    this.options = options;
  }

  /** `chain` is the files that led to this one. */
  async add(text: string, file: string | undefined, chain: readonly (string | undefined)[]): Promise<void> {
    this.files.add(file);
    const { declarations, diagnostics } = parseSchema(text, file);
    for (const diagnostic of diagnostics) this.diagnostics.push(diagnostic);
    this.complete &&= declarations !== undefined;
    for (const declaration of declarations ?? []) {
      if ("import" in declaration) await this.import(declaration.import, declaration.span, [...chain, file]);
      else if (chain.length === 0 || !("doc" in declaration)) this.declarations.push(declaration);
    }
  }

  private async import(path: string, span: Span, chain: readonly (string | undefined)[]): Promise<void> {
    const { loader, signal } = this.options;
    let loaded: LoadedFile;
    try {
      if (!loader) throw new SelbyError("import-failed", "no loader was given", { hint: "Pass a loader to compile." });
      loaded = await loader(path, span.file);
    } catch (cause) {
      const known = cause instanceof SelbyError ? cause.diagnostic : undefined;
      const message = `cannot import ${JSON.stringify(path)}: ${cause instanceof Error ? cause.message : String(cause)}`;
      this.diagnostics.push(
        error(known?.code ?? "import-failed", message, { ...span, hint: known?.hint ?? "The path is relative to the importing file." }),
      );
      this.complete = false;
      return;
    } finally {
      signal?.throwIfAborted();
    }
    if (chain.includes(loaded.file)) {
      const hint = "Move what both need to a third file.";
      this.diagnostics.push(error("import-cycle", `${JSON.stringify(path)} imports this file in turn`, { ...span, hint }));
    } else if (this.files.size >= MAX_FILES) throw schemaTooLarge(`imports more than ${MAX_FILES} files`, span);
    else if (!this.files.has(loaded.file)) await this.add(textOf(loaded.source, loaded.file), loaded.file, chain);
  }
}

function textOf(source: string | Uint8Array, file: string | undefined): string {
  if (source.length > MAX_LENGTH) throw schemaTooLarge("is larger than 1 MiB", { file, line: 1, col: 1 });
  return (typeof source === "string" ? source : decodeText(source)).replace(/^\ufeff/, "");
}

function schemaOf(declarations: readonly Declaration[]): Schema {
  const doc = declarations.findLast((each) => "doc" in each)?.doc;
  const json = declarations.flatMap((each) => ("json" in each ? each.json : []));
  return {
    ...(doc !== undefined && { doc }),
    defines: declarations.flatMap((each) => ("define" in each ? each.define : [])),
    ...(json.length > 0 && { json }),
    structs: declarations.flatMap((each) => ("struct" in each ? each.struct : [])),
  };
}

/** Reads KDL with its imports spliced in, or what `export --to json` wrote. */
export async function loadSchema(source: string | Uint8Array, options: LoadOptions = {}): Promise<Loaded> {
  const files = new FileSet(options);
  const { diagnostics } = files;
  try {
    const text = textOf(source, options.file);
    if (/^\s*\{/.test(text)) return { schema: (await import("./stored.ts")).readStored(text, options.file), diagnostics };
    await files.add(text, options.file, []);
    return { schema: files.complete ? schemaOf(files.declarations) : undefined, diagnostics };
  } catch (cause) {
    if (cause instanceof SelbyError) return { diagnostics: [...diagnostics, cause.diagnostic] };
    throw cause;
  }
}
