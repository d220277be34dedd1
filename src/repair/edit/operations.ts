import { printField, printOps } from "../../schema/print.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import type { Edit, Source } from "./source.ts";

/** What becomes of a pipeline's old start: it is tried after the new one, before it, or not at all. */
export type OldStart = "fallback" | "first" | "dropped";

/** Operations with a line for each. */
function printLines(ops: readonly Op[]): string {
  // A filler keeps the field from going on one line.
  const lines = printField({ name: "field", ops: [block("first-of"), ...ops] }, "").split("\n");
  return lines.slice(2, -1).join("\n").replace(/^ {4}/gm, "");
}

/** Operations laid out as one that is already written: on lines of their own, or in one. */
function printLike(model: Op, ops: readonly Op[], source: Source): string {
  return source.opensLine(model) ? printLines(ops) : printOps(ops);
}

/** Arguments as KDL. */
export function printTexts(texts: readonly string[]): string {
  return printOps([op("_", ...texts)]).slice(2);
}

/** Whether the two differ in their selector alone, and so can share a block of selectors. */
export function differInSelector([old, ...oldRest]: readonly Op[], [start, ...rest]: readonly Op[]): boolean {
  return /^css(?:-all)?$/.test(old?.name ?? "") && old?.name === start?.name && !start?.children && printOps(oldRest) === printOps(rest);
}

/** Makes the operations from `first` to `last` one `try` of a `first-of`, beside another. */
function intoTries(source: Source, first: Op, last: Op, attempt: Op, fate: OldStart): Edit {
  const [ahead, behind] = fate === "fallback" ? [[attempt], []] : [[], [attempt]];
  if (!source.opensLine(first)) {
    const closing = [" }", ...behind.map((each) => printOps([each]))].join("; ");
    return source.wrap(first, last, `first-of { ${printOps([...ahead, op("try")])} { `, `${closing} }`, 0);
  }
  const lines = (attempts: readonly Op[]): string => attempts.map((each) => `${printLines([each]).replace(/^/gm, "    ")}\n`).join("");
  return source.wrap(first, last, `first-of {\n${lines(ahead)}    try {\n        `, `\n    }\n${lines(behind)}}`, 2);
}

/** Replaces a run of operations. Comments among them stay. */
export function replaceOps(source: Source, ops: readonly Op[], others: readonly Op[]): Edit[] {
  const [first] = ops;
  return first ? [source.replace(first, ops.at(-1) ?? first, printLike(first, others, source))] : [];
}

/** Gives a pipeline a new start in place of `old`, its first operations. Those that follow are not touched. */
export function replaceStart(source: Source, old: readonly Op[], start: readonly Op[], fate: OldStart): Edit[] {
  const [first] = old;
  const isSelector = differInSelector(old, start);
  if (!first || fate === "dropped") {
    return isSelector ? replaceOps(source, old.slice(0, 1), start.slice(0, 1)) : replaceOps(source, old, start);
  }
  const [selector, attempt] = [printTexts([String(start[0]?.args[0])]), block("try", ...start)];
  const [child] = isSelector || (old.length === 1 && first.name === "first-of") ? (first.children ?? []) : [];
  if (child) {
    const printed = isSelector ? selector : printLike(child, [attempt], source);
    return [fate === "fallback" ? source.addBefore(child, printed) : source.addLast(first, printed)];
  }
  if (!isSelector) return [intoTries(source, first, old.at(-1) ?? first, attempt, fate)];
  return [fate === "fallback" ? source.intoBlock(first, `${selector}; `, "") : source.intoBlock(first, "", `; ${selector}`)];
}
