import { SelbyError } from "../diagnostics/diagnostic.ts";
import { isSameValue } from "../dom/fold.ts";
import type { Program } from "../runtime/program.ts";
import type { CheckedStruct } from "../schema/check.ts";
import { outputsOf, type Output } from "../schema/outline.ts";
import { allOps, isBare, isList, type Json } from "../schema/tree.ts";
import { valueAt } from "./reading.ts";
import { cellsOf, NO_RESULT, programOf, resultOf, type Moment, type Result } from "./result.ts";
import { allFields, fieldsOf, type Field, type Key, type List, type Spot, type Work } from "./work.ts";

const TYPES_BY_OPERATION: ReadonlyMap<string, Field["type"]> = new Map([
  ["resolve-url", "url"],
  ["to-date", "date"],
  ["to-duration", "duration"],
  ["markdown", "markdown"],
]);
const TYPES_BY_BASE: ReadonlyMap<string, Field["type"]> = new Map([
  ["int", "number"],
  ["float", "number"],
  ["bool", "flag"],
  ["struct", "other"],
]);

/** Reads the keys of a written schema, as fields and lists without marks. */
class KeyReader {
  lastId: number;
  readonly #program: Program;

  constructor(program: Program, lastId: number) {
    this.#program = program;
    this.lastId = lastId;
  }

  keysOf(main: CheckedStruct): Key[] {
    if (isBare(main) || main.kind === "dict" || main.kind === "flat") {
      return [{ kind: "field", id: ++this.lastId, name: "", type: "other", many: false, marks: [], rejected: [] }];
    }
    if (main.kind === "list") return [this.#list("", main)];
    return outputsOf(main, this.#program.structs).map((output) => {
      const [nested, other] = (output.type.structs ?? []).map((name) => this.#program.struct(name));
      return nested?.kind === "list" && !other && !isBare(nested) ? this.#list(output.key, nested) : this.#field(output);
    });
  }

  #list(name: string, struct: CheckedStruct): List {
    const fields = outputsOf(struct, this.#program.structs).map((output) => this.#field(output));
    return { kind: "list", id: ++this.lastId, name, fields, rejected: [] };
  }

  #field({ field, key, type, isList: many }: Output): Field {
    const ops = allOps(field.ops);
    const [named] = ops.flatMap(({ name }) => TYPES_BY_OPERATION.get(name) ?? []);
    const attribute = ops.find(({ name }) => name === "attr")?.args[0];
    return {
      kind: "field",
      id: ++this.lastId,
      name: key,
      type: named ?? TYPES_BY_BASE.get(type.base) ?? "text",
      attribute: typeof attribute === "string" ? attribute : undefined,
      many,
      marks: [],
      rejected: [],
    };
  }
}

/** The schema's keys in its own order. One that the work has too, by name and form, keeps its marks unless it is `outdated`. */
function merged(written: readonly Key[], known: readonly Key[], outdated: ReadonlySet<number>): Key[] {
  return written.map((key) => {
    const namesakes = known.filter(({ name, kind }) => name === key.name && kind === key.kind);
    const [old] = namesakes;
    if (old?.kind === "list" && key.kind === "list") {
      return { ...old, fields: merged(key.fields, namesakes.flatMap(fieldsOf), outdated).flatMap(fieldsOf) };
    }
    if (old?.kind !== "field" || key.kind !== "field") return key;
    return old.many === key.many && !outdated.has(old.id) ? old : { ...key, id: old.id };
  });
}

/** The fields that no longer give what was marked. */
function contradicted(work: Work, result: Result): Set<number> {
  const fields = allFields(work).filter(({ key, list }) => {
    const isGiven = (spot: Spot): boolean => {
      const values = cellsOf(result, key, list, spot.element.page).flatMap(({ value }): readonly Json[] =>
        isList(value) ? value : [value],
      );
      const wanted = valueAt(key, spot);
      return key.type === "flag" ? values.includes(true) : wanted !== undefined && values.some((value) => isSameValue(value, wanted));
    };
    return !key.marks.every(isGiven);
  });
  return new Set(fields.map(({ key }) => key.id));
}

/**
 * Takes a schema as it is written, in place of the one that the work led to. The schema has the last word: the work gains
 * the fields that it lacks, and loses those that the schema lacks and the marks that the schema contradicts.
 */
export async function adopted(work: Work, kdl: string, signal?: AbortSignal): Promise<Moment> {
  const program = await programOf(kdl, work).catch((thrown: unknown) => {
    if (thrown instanceof SelbyError && thrown.code === "schema-empty") return undefined;
    throw thrown;
  });
  if (!program?.structs.size) return { work: { ...work, keys: [] }, result: NO_RESULT };
  const reader = new KeyReader(program, work.lastId);
  const written = reader.keysOf(program.struct(work.origin.struct));
  const workWith = (outdated: ReadonlySet<number>): Work => {
    const keys = merged(written, work.keys, outdated);
    return { ...work, keys, lastId: Math.max(work.lastId, ...keys.flatMap((key) => [key, ...fieldsOf(key)]).map(({ id }) => id)) };
  };
  const hopeful = workWith(new Set());
  const result = await resultOf(kdl, hopeful, signal);
  return { work: workWith(contradicted(hopeful, result)), result };
}
