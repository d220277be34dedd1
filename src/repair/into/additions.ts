import { assemble } from "../../induce/emit/assemble.ts";
import type { Rule } from "../../induce/rule.ts";
import type { InductionContext } from "../../induce/task.ts";
import { fieldNames, keyOf } from "../../schema/keys.ts";
import { printDefine, printOps, printStruct } from "../../schema/print.ts";
import { isSpecial, type Define, type Field, type Op, type Struct } from "../../schema/tree.ts";
import type { Edit } from "../edit/source.ts";
import type { SchemaEditor } from "../edit/editor.ts";

function spelling({ value }: Define): string {
  return typeof value === "object" && value !== null ? printOps(value) : JSON.stringify(value);
}

/** The defines and helper structs that new fields bring into a schema, under names that it does not have yet. */
export class Additions {
  readonly #editor: SchemaEditor;
  readonly #defines: Define[] = [];
  readonly #edits: Edit[] = [];
  readonly #structNames: Set<string>;

  constructor(editor: SchemaEditor) {
    this.#editor = editor;
    this.#structNames = new Set(editor.program.structs.keys());
  }

  /** A define is shared by fields anywhere, so it goes before the first struct. */
  get edits(): Edit[] {
    const first = this.#editor.program.schema.structs.find((struct) => this.#editor.importedFrom(struct) === undefined)!;
    return [...this.#defines.map((define) => this.#editor.source.addBefore(first, `${printDefine(define)}\n`)), ...this.#edits];
  }

  #defineName(define: Define): string {
    const known = [...this.#editor.program.schema.defines, ...this.#defines];
    const same = known.find((other) => spelling(other) === spelling(define));
    if (same) return same.name;
    let { name } = define;
    for (let count = 2; known.some((other) => other.name === name); count++) name = `${define.name}-${count}`;
    this.#defines.push({ ...define, name });
    return name;
  }

  #structName(base: string): string {
    let name = base;
    for (let count = 2; this.#structNames.has(name); count++) name = `${base}${count}`;
    this.#structNames.add(name);
    return name;
  }

  /** What was learnt for a key, as a field of `owner`. */
  field(key: string, rule: Rule, owner: Struct, induction: InductionContext): Field {
    const object: Rule = { kind: "object", task: rule.task, members: new Map([[key, rule]]), cost: 0 };
    const { defines, structs } = assemble(object, induction, { name: "", guard: undefined, tables: true });
    const defineNames = new Map(defines.map((define) => [define.name, this.#defineName(define)]));
    const structNames = new Map(structs.slice(0, -1).map(({ name }) => [name, this.#structName(name)]));
    const renamed = (step: Op): Op => ({
      ...step,
      name: defineNames.get(step.name) ?? step.name,
      args: step.name === "nested" ? [structNames.get(String(step.args[0]))!] : step.args,
      children: step.children?.map(renamed),
    });
    const fieldsOf = ({ fields }: Struct): Field[] => fields.map((field) => ({ ...field, ops: field.ops.map(renamed) }));
    for (const struct of structs.slice(0, -1)) {
      const printed = printStruct({ ...struct, name: structNames.get(struct.name)!, fields: fieldsOf(struct) });
      this.#edits.push(this.#editor.source.addBefore(owner, `${printed}\n`));
    }
    return fieldsOf(structs.at(-1)!)[0]!;
  }
}

/** A new field under a name that differs from those of the struct's fields. */
export function freelyNamed(field: Field, others: readonly Field[]): Field {
  const taken = others.filter((other) => !isSpecial(other)).map(({ name }) => name);
  const { name } = fieldNames([...taken, field.name]).at(-1)!;
  const free = taken.includes(name) ? `${name}_${taken.length + 1}` : name;
  return free === field.name ? field : { ...field, name: free, props: { ...field.props, key: keyOf(field) } };
}
