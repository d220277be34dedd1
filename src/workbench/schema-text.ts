import { SelbyError } from "../diagnostics/diagnostic.ts";
import { structName } from "../induce/emit/assemble.ts";
import { stepsOf } from "../repair/edit/runner.ts";
import type { Edit, Source } from "../repair/edit/source.ts";
import { SchemaEditor, type EditOptions } from "../repair/edit/editor.ts";
import { fieldNames, keyOf } from "../schema/keys.ts";
import { printOps } from "../schema/print.ts";
import { allOps, isSpecial, op, type Define, type Field, type Struct } from "../schema/tree.ts";

/** Where a field stands in a schema: its output key, and that of its list if it is in one. A top-level list has the empty key. */
export interface Address {
  readonly name: string;
  readonly list?: string;
}

function ordinaryFields({ fields }: Struct): Field[] {
  return fields.filter((field) => !isSpecial(field));
}

function fieldIn(struct: Struct | undefined, name: string): Field | undefined {
  return struct && ordinaryFields(struct).find((field) => keyOf(field) === name);
}

/** The struct of a list's records, or without a list the main one. */
function structOf(piece: SchemaEditor, list: string | undefined): Struct | undefined {
  if (list === undefined || list === "") return piece.main;
  const field = fieldIn(piece.main, list);
  return field && piece.nested(field);
}

/** The defines and structs that some operation names. */
function used({ program: { schema } }: SchemaEditor): (Define | Struct)[] {
  const ops = allOps([
    ...schema.structs.flatMap(({ fields }) => fields.flatMap((field) => field.ops)),
    ...schema.defines.flatMap(({ value }) => (typeof value === "object" && value !== null ? value : [])),
  ]);
  const names = new Set(ops.flatMap(({ name, args }) => [name, ...args]));
  return [...schema.defines, ...schema.structs].filter(({ name }) => names.has(name));
}

/** Takes a top-level node away with its comments, and with the blank line after it. */
function removal(source: Source, node: Define | Struct): Edit {
  const { start, end } = source.rangeOf(node);
  return { start, end: end + source.text.slice(end).search(/\S|$/), text: "" };
}

/** A schema's text, with the edits that need no learning. Each leaves every other byte as it is written. */
export class SchemaText {
  readonly kdl: string;
  readonly #origin: EditOptions;

  constructor(kdl: string, origin: EditOptions) {
    this.kdl = kdl;
    this.#origin = origin;
  }

  #open(): Promise<SchemaEditor> {
    return SchemaEditor.open({ ...this.#origin, source: this.kdl });
  }

  async #edited(piece: SchemaEditor, edits: readonly Edit[], struct?: Struct): Promise<SchemaText> {
    const file = struct && piece.importedFrom(struct);
    if (file !== undefined) throw new SelbyError("struct-imported", `this field is written in ${file}`, { hint: "Edit that file." });
    return new SchemaText(piece.textAfter(edits), this.#origin);
  }

  /** Without the structs and defines that `earlier` used and this schema no longer does. */
  async tidied(earlier: SchemaText): Promise<SchemaText> {
    if (this.kdl === "" || earlier.kdl === "") return this;
    const piece = await this.#open();
    const [before, now] = [used(await earlier.#open()).map(({ name }) => name), used(piece)];
    const { defines, structs } = piece.program.schema;
    const orphans = [...defines, ...structs].filter(
      (node) => before.includes(node.name) && !now.includes(node) && node !== piece.main && piece.importedFrom(node) === undefined,
    );
    if (orphans.length === 0) return this;
    const edits = orphans.map((node) => removal(piece.source, node));
    return (await this.#edited(piece, edits)).tidied(earlier);
  }

  /** Without a field. A schema that loses its last one is empty. */
  async without({ name, list }: Address): Promise<SchemaText> {
    if (this.kdl === "" || name === "") return new SchemaText("", this.#origin);
    const piece = await this.#open();
    const struct = structOf(piece, list);
    const field = fieldIn(struct, name);
    if (!struct || !field) return this;
    if (ordinaryFields(struct).length === 1) return this.without({ name: struct === piece.main ? "" : (list ?? "") });
    return this.#edited(piece, [piece.source.remove(field)], struct);
  }

  async renamed({ name, list }: Address, to: string): Promise<SchemaText> {
    const piece = await this.#open();
    const struct = structOf(piece, list);
    const field = fieldIn(struct, name);
    if (!struct || !field) return this;
    const others = ordinaryFields(struct).flatMap((other) => (other === field ? [] : other.name));
    const { name: written = to, key } = fieldNames([...others, to]).at(-1) ?? {};
    const { key: _, ...props } = field.props ?? {};
    const head = piece.source.replaceHead(field, { name: written, props: key === undefined ? props : { key, ...props } });
    return this.#edited(piece, [head, ...this.#structRenaming(piece, field, to)], struct);
  }

  /** A struct that was named after its field follows the field's name. */
  #structRenaming(piece: SchemaEditor, field: Field, to: string): Edit[] {
    const { source, program } = piece;
    const [struct, step, name] = [piece.nested(field), stepsOf(field).at(-1), structName(to)];
    if (!struct || !step || struct.name !== structName(keyOf(field)) || program.structs.has(name) || piece.importedFrom(struct)) return [];
    const mentions = source.text.match(new RegExp(`\\b${struct.name}\\b`, "g")) ?? [];
    if (mentions.length > 2) return [];
    const start = source.text.indexOf(struct.name, source.rangeOf(struct).start);
    return [{ start, end: start + struct.name.length, text: name }, source.replace(step, step, printOps([op("nested", name)]))];
  }

  /** With the named fields of a struct in this order. They change places among themselves, and take their comments along. */
  async arranged(list: string | undefined, names: readonly string[]): Promise<SchemaText> {
    if (this.kdl === "") return this;
    const piece = await this.#open();
    const struct = structOf(piece, list);
    const written = struct ? ordinaryFields(struct).filter((field) => names.includes(keyOf(field))) : [];
    const wanted = written.toSorted((a, b) => names.indexOf(keyOf(a)) - names.indexOf(keyOf(b)));
    if (wanted.every((field, at) => field === written[at])) return this;
    const { source } = piece;
    const texts = wanted.map((field) => source.rangeOf(field)).map(({ start, end }) => source.text.slice(start, end));
    const edits = written.map((field, at) => ({ ...source.rangeOf(field), text: texts[at] ?? "" }));
    return this.#edited(piece, edits, struct);
  }
}
