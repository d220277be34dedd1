import { fieldNames } from "../../schema/keys.ts";
import { admits } from "../portable.ts";
import { failure, rulesIn, type Failure, type ObjectRule, type Rule } from "../rule.ts";
import type { InductionContext } from "../task.ts";
import { pipelineOf } from "./pipeline.ts";

function unnameable({ members }: ObjectRule): Failure[] {
  const rules = [...members.values()];
  return fieldNames([...members.keys()]).flatMap(({ name, key }, at) => {
    const task = key === undefined ? undefined : rules[at]?.task;
    return task
      ? failure(task, "field-not-portable", "ssc-gen cannot give this key", `Name the field ${name}, or leave out --portable.`)
      : [];
  });
}

/** A failure for each field that ssc-gen would not run the same. */
export function unportable(root: Rule, context: InductionContext): Failure[] {
  return rulesIn(root).flatMap((rule) => {
    if (rule.kind === "failure") return [];
    if (rule.kind === "object") return unnameable(rule);
    const isBare = rule.kind === "records" ? rule.item.kind !== "object" : rule === root;
    if (!isBare && admits(pipelineOf(rule, context), context)) return [];
    const message = isBare ? "ssc-gen cannot give a list without a name" : "it needs operations that are not portable to ssc-gen";
    return failure(rule.task, "field-not-portable", message, "Leave out --portable, or leave the field out.");
  });
}
