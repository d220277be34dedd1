import { xmlKindOf } from "../../dom/formats/xml.ts";
import { parseHtml } from "../../dom/parse.ts";
import type { Program } from "../../runtime/program.ts";
import { fieldNames } from "../../schema/keys.ts";
import { mismatches } from "../data.ts";
import { admits } from "../portable.ts";
import { failure, fieldsIn, rulesIn, type Failure, type ObjectRule, type Rule } from "../rule.ts";
import type { InductionContext } from "../task.ts";
import type { Example } from "../types.ts";
import { pipelineOf } from "./pipeline.ts";

const HINT = "Leave out --portable, or leave the field out.";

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
    return failure(rule.task, "field-not-portable", message, HINT);
  });
}

/** ssc-gen reads XML as HTML, in which a feed's `<link>` is empty and CDATA is not text. A failure for each field that this changes. */
export function misreadAsHtml(program: Program, root: Rule, examples: readonly Example[]): Failure[] {
  const paths = examples
    .filter(({ page }) => xmlKindOf(page.source, page.name))
    .flatMap(({ page, data, complete }) => mismatches(data, program.run(parseHtml(page.source, page)).value, "", complete))
    .map(({ path }) => path);
  const message = "ssc-gen reads XML as HTML, and would give another value";
  return fieldsIn(root)
    .filter(({ task }) => paths.includes(task.path))
    .map(({ task }) => failure(task, "field-not-portable", message, HINT));
}
