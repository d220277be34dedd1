import { failureOf, SelbyError } from "../../diagnostics/diagnostic.ts";
import { decodeText } from "../../dom/decode.ts";
import { memo } from "../../dom/memo.ts";
import { contains, type Element, type Page } from "../../dom/tree.ts";
import { original } from "../../dom/views.ts";
import { compileSchema, type Compilation, type Program, type ProgramOptions } from "../../runtime/program.ts";
import { relaxedExpect } from "../../runtime/expectations.ts";
import { traceOn, type Trace } from "../../runtime/trace.ts";
import { pipelineCompiler } from "../../schema/apply.ts";
import { expandDefines } from "../../schema/defines.ts";
import type { Loader, LoadOptions } from "../../schema/load.ts";
import type { Scope, Step, Value } from "../../schema/operations/rule.ts";
import { withOperations } from "../../schema/operations/table.ts";
import type { FieldPath } from "../../schema/outline.ts";
import { isSpecial, special, type Field, type Op, type Struct } from "../../schema/tree.ts";
import { stepsOf, type Run } from "./runner.ts";
import { applyEdits, Source, type Edit, type Placed } from "./source.ts";

export interface EditOptions extends LoadOptions, ProgramOptions {
  /** By default, the last. */
  readonly struct?: string;
}

export interface Editable extends EditOptions {
  readonly source: string | Uint8Array;
}

const BOM = /^\ufeff/;

/** Decoding drops a UTF-8 byte order mark, which some editors want back. */
function decodedSource(source: string | Uint8Array): string {
  return typeof source === "string" ? source : `${source[0] === 0xef && source[1] === 0xbb ? "\ufeff" : ""}${decodeText(source)}`;
}

/** A schema that is being edited: its text, its tree as written, and the means to try pieces of it. */
export class SchemaEditor {
  readonly source: Source;
  readonly program: Program;
  readonly main: Struct;
  readonly #options: EditOptions;
  readonly #bom: string;
  readonly #imports: ReadonlyMap<string | undefined, Source>;
  readonly #stepOf: (ops: readonly Op[]) => Step;

  private constructor(text: string, imports: ReadonlyMap<string, string>, program: Program, options: EditOptions) {
    this.#imports = new Map([...imports].map(([file, imported]) => [file, new Source(imported.replace(BOM, ""))]));
    this.#bom = BOM.exec(text)?.[0] ?? "";
    this.source = new Source(text.replace(BOM, ""));
    this.program = program;
    this.#options = options;
    this.main = this.struct(program.struct(options.struct).name);
    const operations = withOperations(options.operations);
    const compile = pipelineCompiler(operations);
    this.#stepOf = memo((ops) => {
      const { structs } = expandDefines(
        { defines: program.schema.defines, structs: [{ name: "", kind: "item", fields: [{ name: "", ops }] }] },
        operations,
      );
      return compile(structs[0]!.fields[0]!.ops);
    });
  }

  /** Throws the schema's faults. */
  static async open({ source, ...options }: Editable): Promise<SchemaEditor> {
    const text = decodedSource(source);
    const imports = new Map<string, string>();
    const loader: Loader = async (path, from) => {
      const loaded = await options.loader!(path, from);
      imports.set(loaded.file, decodedSource(loaded.source));
      return loaded;
    };
    const { program, diagnostics } = await compileSchema(text, { ...options, loader: options.loader && loader });
    if (!program) throw failureOf(diagnostics);
    if (/^\s*\{/.test(text)) {
      throw new SelbyError("schema-not-kdl", "the JSON form of a schema cannot be edited", {
        file: options.file,
        hint: "Give the KDL file, and export it again.",
      });
    }
    const editor = new SchemaEditor(text, imports, program, options);
    const file = editor.importedFrom(editor.main);
    if (file !== undefined) {
      throw new SelbyError("struct-imported", `${editor.main.name} is written in ${file}`, {
        file: options.file,
        hint: "Give that file as the schema.",
      });
    }
    return editor;
  }

  struct(name: string): Struct {
    return this.program.schema.structs.find((struct) => struct.name === name)!;
  }

  /** The struct that a field ends in, if it does. */
  nested(field: Field): Struct | undefined {
    const last = stepsOf(field).at(-1);
    return last?.name === "nested" ? this.struct(String(last.args[0])) : undefined;
  }

  get text(): string {
    return this.#bom + this.source.text;
  }

  get isPortable(): boolean {
    return this.#options.portable === true;
  }

  /** What the user calls the schema. */
  get file(): string | undefined {
    return this.#options.file;
  }

  /** The imported file in which something is written. */
  importedFrom({ span }: Placed): string | undefined {
    return span?.file === this.file ? undefined : span?.file;
  }

  /** The text in which something is written. Edits to an imported one are worked out, but never applied. */
  sourceOf(placed: Placed = {}): Source {
    return this.#imports.get(this.importedFrom(placed)) ?? this.source;
  }

  /** `documents` are the struct's inputs, on which its `@init` runs. */
  runner(struct: Struct, documents: readonly Element[]): Run {
    const site = this.program.site(struct.name);
    const sharedOn = memo((document: Element) => {
      const shared = new Map<string, Value>();
      for (const { name, children = [] } of special(struct, "@init")?.ops ?? []) {
        const value = this.#stepOf(children)(document, { page: document.page, site, shared });
        if (value !== undefined) shared.set(name, value);
      }
      return shared;
    });
    const documentOf = (scope: Element): Element =>
      documents.findLast((document) => document.page === scope.page && contains(document, scope)) ?? scope;
    return (ops, scope, input = scope) => {
      const state: Scope = { page: scope.page, site, read: scope, shared: special(struct, "@init") && sharedOn(documentOf(scope)) };
      const value = this.#stepOf(ops)(input, state);
      return { value, elements: [state.read ?? []].flat().map(original) };
    };
  }

  /** Runs the main struct of this schema, or of an edited one. */
  traces(pages: readonly Page[], program: Program = this.program): Trace[] {
    return pages.map((page) => traceOn(page, program, this.main.name));
  }

  /** The paths of the main struct's output. */
  get outputs(): FieldPath[] {
    return this.program.fields(this.main.name);
  }

  async edited(edits: readonly Edit[]): Promise<Compilation & { readonly text: string }> {
    const text = this.#bom + applyEdits(this.source.text, edits);
    return { text, ...(await compileSchema(text, this.#options)) };
  }

  /** The schema after edits that are known to fit. */
  async after(edits: readonly Edit[]): Promise<SchemaEditor> {
    return edits.length === 0 ? this : SchemaEditor.open({ ...this.#options, source: this.#bom + applyEdits(this.source.text, edits) });
  }

  /** The schema with the `expect` of some fields relaxed, so that `run` does not warn on the very pages that they were learnt from. */
  expecting(traces: readonly Trace[], isLearnt: (path: string) => boolean): Promise<SchemaEditor> {
    const warnings = traces.flatMap((trace) => trace.warnings ?? []);
    const edits = new Map<Field, Edit>();
    for (const output of this.outputs.filter(({ path }) => isLearnt(path))) {
      const struct = this.struct(output.struct);
      const field = struct.fields.find(({ name }) => name === output.field?.name);
      const expect = field && !isSpecial(field) && !this.importedFrom(field) && relaxedExpect(output.path, field, struct, warnings);
      if (expect) edits.set(field, this.source.replaceHead(field, { name: field.name, props: { ...field.props, expect } }));
    }
    return this.after([...edits.values()]);
  }
}
