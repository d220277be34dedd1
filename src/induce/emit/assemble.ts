import { valueOf } from "../../locate/occurrences/occurrences.ts";
import { wordsOf } from "../../lexicon/index.ts";
import { fieldNames } from "../../schema/keys.ts";
import { shapeOf } from "../../schema/shape.ts";
import { op, type Define, type Field, type Op, type Schema, type Struct } from "../../schema/tree.ts";
import { NUMBER_DEFINES } from "../../schema/values/number-pattern.ts";
import { leavesOf } from "../data.ts";
import type { ObjectRule, Rule } from "../rule.ts";
import type { InductionContext } from "../task.ts";
import { pipelineOf, skipsEmpty } from "./pipeline.ts";
import { asTable } from "./table.ts";

export interface Assembly {
  readonly name: string;
  readonly guard: Field | undefined;
  /** Whether labelled rows may become a table struct. */
  readonly tables: boolean;
}

/** What `health` expects of a field's values, where all the examples agree on more than "text". */
function shapeProperty(rule: Rule): Field["props"] {
  const values =
    rule.kind === "value" || rule.kind === "values" ? rule.task.examples.flatMap(({ data }) => leavesOf(data).map(valueOf)) : [];
  const [shape, other] = new Set(values.map((value) => (typeof value === "string" ? shapeOf(value) : "text")));
  return shape && shape !== "text" && !other ? { shape } : undefined;
}

/** Puts a define's name in place of each run of operations that is the define. */
function withDefines(ops: readonly Op[], used: Map<string, Define>): Op[] {
  for (const { name, value } of NUMBER_DEFINES) {
    const at = ops.findIndex((step) => step === value[0]);
    if (at < 0) continue;
    used.set(name, { name, value });
    return ops.toSpliced(at, value.length, op(name));
  }
  return ops.map((step) => (step.children ? { ...step, children: withDefines(step.children, used) } : step));
}

export function structName(words: string): string {
  const name = wordsOf(words.normalize("NFD").replace(/\p{M}/gu, ""))
    .filter((word) => /^[a-z\d]+$/.test(word))
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
  return /^[A-Z]/.test(name) ? name : "Items";
}

/** Writes what was learnt as a schema: helper structs first, the main one last. The rule must hold no failure. */
export function assemble(root: Rule, context: InductionContext, { name: mainName, guard, tables }: Assembly): Schema {
  const structs: Struct[] = [];
  const defines = new Map<string, Define>();
  const taken = new Set([mainName]);

  const nested = (rule: Rule): Op[] => {
    const base = structName(rule.task.name ?? "");
    let name = base;
    for (let count = 2; taken.has(name); count++) name = `${base}${count}`;
    taken.add(name);
    structs.push(structOf(rule, name));
    return [op("nested", name)];
  };

  const opsFor = (rule: Rule): Op[] =>
    rule.kind === "object" || rule.kind === "records" || rule.kind === "failure"
      ? nested(rule)
      : withDefines(pipelineOf(rule, context), defines);

  const fieldsOf = ({ members }: ObjectRule, pipelines?: ReadonlyMap<Rule, Op[]>): Field[] => {
    return fieldNames([...members.keys()]).flatMap(({ name, key }) => {
      const rule = members.get(key ?? name);
      if (!rule) return [];
      const props = { ...(key !== undefined && { key }), ...shapeProperty(rule) };
      const pipeline = pipelines?.get(rule);
      return { name, ...(Object.keys(props).length > 0 && { props }), ops: pipeline ? withDefines(pipeline, defines) : opsFor(rule) };
    });
  };

  function structOf(rule: Rule, name: string): Struct {
    if (rule.kind === "records") {
      const fields = rule.item.kind === "object" ? fieldsOf(rule.item) : [{ name: "@value", ops: opsFor(rule.item) }];
      return {
        name,
        kind: "list",
        ...(skipsEmpty(rule, context) && { props: { "skip-empty": true } }),
        fields: [{ name: "@split-doc", ops: pipelineOf(rule, context) }, ...fields],
      };
    }
    if (rule.kind !== "object") return { name, kind: "item", fields: [{ name: "@value", ops: opsFor(rule) }] };
    const table = tables ? asTable(rule, context) : undefined;
    if (table) return { name, kind: "table", props: { absent: null }, fields: [...table.specials, ...fieldsOf(rule, table.pipelines)] };
    return { name, kind: "item", fields: fieldsOf(rule) };
  }

  const main = structOf(root, mainName);
  const props = { ...main.props, ...(context.site !== undefined && { url: context.site }) };
  structs.push({
    ...main,
    ...(Object.keys(props).length > 0 && { props }),
    fields: guard && main.kind === "item" ? [guard, ...main.fields] : main.fields,
  });
  return { defines: [...defines.values()], structs };
}
