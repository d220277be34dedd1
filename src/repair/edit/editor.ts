import { failureOf, SelbyError } from "../../diagnostics/diagnostic.ts";
import { decodeText } from "../../dom/decode.ts";
import { memo } from "../../dom/memo.ts";
import { contains, type Element, type Page } from "../../dom/tree.ts";
import { original } from "../../dom/views.ts";
import { relaxedExpect } from "../../runtime/expectations.ts";
import { compileSchema, type Program, type ProgramOptions } from "../../runtime/program.ts";
import { traceOn, type Trace } from "../../runtime/trace.ts";
import { pipelineCompiler } from "../../schema/apply.ts";
import { expandDefines } from "../../schema/defines.ts";
import type { LoadOptions } from "../../schema/load.ts";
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

const BOM = "\ufeff";

/** One version of a schema that is being edited: its text, its tree as written, and the means to try pieces of it. */
export class SchemaEditor {
  readonly text: string;
  /** The text without its byte order mark. */
  readonly source: Source;
  readonly program: Program;
  readonly options: EditOptions;
  readonly main: Struct;
  /** The paths of the main struct's output. */
  readonly outputs: readonly FieldPath[];
  /** Runs the main struct. */
  readonly trace: (page: Page) => Trace = memo((page) => traceOn(page, this.program, this.main.name));
  readonly #stepOf: (ops: readonly Op[]) => Step;

  private constructor(text: string, program: Program, options: EditOptions) {
    this.text = text;
    this.source = new Source(text.slice(Number(text.startsWith(BOM))));
    this.program = program;
    this.options = options;
    this.main = this.#struct(options.struct);
    this.outputs = program.fields(this.main.name);
    const operations = withOperations(options.operations);
    const compile = pipelineCompiler(operations);
    this.#stepOf = memo((ops) => {
      const alone: Struct = { name: "", kind: "item", fields: [{ name: "", ops }] };
      return compile(expandDefines({ ...program.schema, structs: [alone] }, operations).structs[0]?.fields[0]?.ops ?? ops);
    });
  }

  /** Throws the schema's faults. */
  static async open({ source, ...options }: Editable): Promise<SchemaEditor> {
    // Decoding drops a UTF-8 byte order mark, which some editors want back.
    const text = typeof source === "string" ? source : (source[0] === 0xef && source[1] === 0xbb ? BOM : "") + decodeText(source);
    const { program, diagnostics } = await compileSchema(text, options);
    if (!program) throw failureOf(diagnostics);
    if (/^\s*\{/.test(text)) {
      const hint = "Give the KDL file, and export it again.";
      throw new SelbyError("schema-not-kdl", "the JSON form of a schema cannot be edited", { file: options.file, hint });
    }
    const editor = new SchemaEditor(text, program, options);
    const file = editor.importedFrom(editor.main);
    if (file === undefined) return editor;
    const hint = "Give that file as the schema.";
    throw new SelbyError("struct-imported", `${editor.main.name} is written in ${file}`, { file: options.file, hint });
  }

  /** A struct as it is written, with its defines not yet expanded. */
  #struct(name: string | undefined): Struct {
    const checked = this.program.struct(name);
    return this.program.schema.structs.find((struct) => struct.name === checked.name) ?? checked;
  }

  /** The struct that a field ends in, if it does. */
  nested(field: Field): Struct | undefined {
    const last = stepsOf(field).at(-1);
    return last?.name === "nested" ? this.#struct(String(last.args[0])) : undefined;
  }

  /** The imported file in which something is written. */
  importedFrom({ span }: Placed): string | undefined {
    return span?.file === this.options.file ? undefined : span?.file;
  }

  /** `documents` are the struct's inputs, on which its `@init` runs. */
  runner(struct: Struct, documents: readonly Element[]): Run {
    const [site, init] = [this.program.site(struct.name), special(struct, "@init")];
    const sharedOn = memo((document: Element) => {
      const shared = new Map<string, Value>();
      for (const { name, children = [] } of init?.ops ?? []) {
        const value = this.#stepOf(children)(document, { page: document.page, site, shared });
        if (value !== undefined) shared.set(name, value);
      }
      return shared;
    });
    const documentOf = (scope: Element): Element =>
      documents.findLast((document) => document.page === scope.page && contains(document, scope)) ?? scope;
    return (ops, scope, input = scope) => {
      const state: Scope = { page: scope.page, site, read: scope, shared: init && sharedOn(documentOf(scope)) };
      const value = this.#stepOf(ops)(input, state);
      return { value, elements: [state.read ?? []].flat().map(original) };
    };
  }

  /** The text after some edits. */
  textAfter(edits: readonly Edit[]): string {
    return (this.text.startsWith(BOM) ? BOM : "") + applyEdits(this.source.text, edits);
  }

  /** The schema after some edits. Throws its faults. */
  async after(edits: readonly Edit[]): Promise<SchemaEditor> {
    return edits.length === 0 ? this : SchemaEditor.open({ ...this.options, source: this.textAfter(edits) });
  }

  /** The schema after some edits, or the message of its first fault. */
  attempt(edits: readonly Edit[]): Promise<SchemaEditor | string> {
    return this.after(edits).catch((fault: unknown) => (fault instanceof SelbyError ? fault.message : Promise.reject(fault)));
  }

  /** The schema with the `expect` of some fields relaxed, so that `run` does not warn on the very pages that they were learnt from. */
  expecting(pages: readonly Page[], isLearnt: (path: string) => boolean): Promise<SchemaEditor> {
    const warnings = pages.flatMap((page) => this.trace(page).warnings ?? []);
    const edits = new Map<Field, Edit>();
    for (const output of this.outputs.filter(({ path }) => isLearnt(path))) {
      const struct = this.#struct(output.struct);
      const field = struct.fields.find(({ name }) => name === output.field?.name);
      const expect = field && !isSpecial(field) && !this.importedFrom(field) && relaxedExpect(output.path, field, struct, warnings);
      if (expect) edits.set(field, this.source.replaceHead(field, { name: field.name, props: { ...field.props, expect } }));
    }
    return this.after([...edits.values()]);
  }
}
