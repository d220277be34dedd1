import { memo } from "../dom/memo.ts";
import { parsePage } from "../dom/parse.ts";
import type { Element, Page } from "../dom/tree.ts";
import { isFirstMatch } from "./operations/elements.ts";
import { withAllLinkedData } from "./operations/embedded.ts";
import { isElement, isList, type Scope, type Step, type Value } from "./operations/rule.ts";
import { OPERATIONS, type Operations } from "./operations/table.ts";
import { fallbackValue } from "./operations/values.ts";
import { splitAtFallback, type Op } from "./tree.ts";

/** What a pipeline does after a failure, if it has this fallback. */
export function recovery(fallback: Op): Step {
  return (_, scope) => {
    scope.caught = true;
    return fallbackValue(fallback);
  };
}

/** Turns pipelines into functions. It remembers each operation, since candidate pipelines share most of theirs. */
export function pipelineCompiler(operations: Operations): (ops: readonly Op[]) => Step {
  const compileOp = memo((op: Op): Step => {
    if (op.name.startsWith("@")) return (_, scope) => scope.shared?.get(op.name.slice(1));
    return operations.get(op.name)!.compile(op, compile);
  });
  const compile = memo((pipeline: readonly Op[]): Step => {
    const { steps: ops, fallback } = splitAtFallback(pipeline);
    const steps = withAllLinkedData(ops).map(compileOp);
    const recover = fallback && recovery(fallback);
    return (input, scope) => {
      let value = input;
      for (let at = 0; at < steps.length; at++) {
        const next = steps[at]!(value, scope);
        if (next !== undefined) {
          value = next;
          if (isElement(value) || (isList(value) && isElement(value[0]))) scope.read = value as Element | Element[];
          else if (isList(value) && value.length === 0 && ops[at]!.name !== "nested") scope.read = undefined;
          continue;
        }
        scope.read = undefined;
        if (isFirstMatch(ops[at]!) && ops[at + 1]?.name === "to-bool") value = null;
        else {
          scope.failed = ops[at];
          if (typeof value === "string") scope.unread = value;
          return recover?.(input, scope);
        }
      }
      return value;
    };
  });
  return compile;
}

const compile = pipelineCompiler(OPERATIONS);
let blankPage: Page | undefined;

/**
 * Runs a pipeline that has no defines and no `nested`, without checking it first. Gives `undefined` when it fails.
 * `resolve-url` takes the address from the input's page; for a string, pass the `page` that it came from.
 */
export function applyOps(
  ops: readonly Op[],
  input: Element | string | readonly Element[],
  context: { site?: string; page?: Page } = {},
): unknown {
  const first: Value | undefined = isList(input) ? input[0] : input;
  const scope: Scope = { page: context.page ?? (isElement(first) ? first.page : (blankPage ??= parsePage(""))), site: context.site };
  return compile(ops)(input, scope);
}
