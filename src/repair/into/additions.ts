import { assemble } from "../../induce/emit/assemble.ts";
import type { Rule } from "../../induce/rule.ts";
import type { InductionContext } from "../../induce/task.ts";
import { fieldNames, keyOf } from "../../schema/keys.ts";
import { printDefine, printStruct } from "../../schema/print.ts";
import { isSpecial, type Define, type Field, type Op, type Struct } from "../../schema/tree.ts";
import type { SchemaEditor } from "../edit/editor.ts";
import type { Edit } from "../edit/source.ts";

/** The defines and helper structs that new fields bring into a schema, under names that it does not have yet. */
export class Additions {
  readonly #edits: Edit[];
  readonly #editor: SchemaEditor;
  readonly #named: (Define | Struct)[];

  /** The edits that add them are appended to `edits`. */
  constructor(editor: SchemaEditor, edits: Edit[]) {
    this.#edits = edits;
    this.#editor = editor;
    this.#named = [...editor.program.schema.defines, ...editor.program.schema.structs];
  }

  /** Gives the name under which the schema has a define or a struct from now on. A define that it has already is shared. */
  #add(node: Define | Struct, owner: Struct): string {
    const isSame = (other: Define | Struct): boolean =>
      "value" in node && "value" in other && printDefine({ ...other, name: node.name }) === printDefine(node);
    const same = this.#named.find(isSame);
    if (same) return same.name;
    let { name } = node;
    for (let count = 2; this.#named.some((other) => other.name === name); count++) name = `${node.name}${count}`;
    this.#named.push({ ...node, name });
    // A define is shared by fields anywhere, so it goes before the first struct.
    const first = this.#editor.program.schema.structs.find((struct) => this.#editor.importedFrom(struct) === undefined) ?? owner;
    const [next, printed] = "value" in node ? [first, printDefine({ ...node, name })] : [owner, printStruct({ ...node, name })];
    this.#edits.push(this.#editor.source.addBefore(next, `${printed}\n`));
    return name;
  }

  /** What was learnt for a key, as a field of `owner`. */
  field(key: string, rule: Rule, owner: Struct, induction: InductionContext): Field | undefined {
    const object: Rule = { kind: "object", task: rule.task, members: new Map([[key, rule]]), cost: 0 };
    const { defines, structs } = assemble(object, induction, { name: "", guard: undefined, tables: true });
    const names = new Map<unknown, string>(defines.map((define) => [define.name, this.#add(define, owner)]));
    const renamed = (step: Op): Op => ({
      ...step,
      name: names.get(step.name) ?? step.name,
      args: step.name === "nested" ? step.args.map((name) => names.get(name) ?? name) : step.args,
      children: step.children?.map(renamed),
    });
    const fieldsOf = ({ fields }: Struct): Field[] => fields.map((field) => ({ ...field, ops: field.ops.map(renamed) }));
    for (const helper of structs.slice(0, -1)) names.set(helper.name, this.#add({ ...helper, fields: fieldsOf(helper) }, owner));
    return structs.slice(-1).flatMap(fieldsOf)[0];
  }
}

/** A new field under a name that differs from those of the struct's fields. */
export function freelyNamed(field: Field, others: readonly Field[]): Field {
  const taken = others.filter((other) => !isSpecial(other)).map(({ name }) => name);
  const { name } = fieldNames([...taken, field.name]).at(-1) ?? field;
  const free = taken.includes(name) ? `${name}_${taken.length + 1}` : name;
  return free === field.name ? field : { ...field, name: free, props: { ...field.props, key: keyOf(field) } };
}
