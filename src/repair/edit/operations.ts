import { printField, printOps } from "../../schema/print.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import type { Edit, Source } from "./source.ts";

/** What becomes of a pipeline's old start: it is tried after the new one, before it, or not at all. */
export type OldStart = "fallback" | "first" | "dropped";

/** Operations with a line for each. */
function printLines(ops: readonly Op[]): string {
  return ops.map((step) => (step.children?.length ? printBlock(step) : printOps([step]))).join("\n");
}

function printBlock(step: Op): string {
  // A filler keeps the field from going on one line, so that the printer lays out the block alone.
  const lines = printField({ name: "field", ops: [block("first-of"), step] }, "")
    .split("\n")
    .slice(2, -1);
  return lines.map((line) => line.slice(4)).join("\n");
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
export function differInSelector(old: readonly Op[], start: readonly Op[]): boolean {
  return (
    /^css(?:-all)?$/.test(old[0]!.name) &&
    old[0]!.name === start[0]?.name &&
    !start[0].children &&
    printOps(old.slice(1)) === printOps(start.slice(1))
  );
}

function addChild(source: Source, parent: Op, printed: string, fate: OldStart): Edit {
  return fate === "fallback" ? source.addBefore(parent.children![0]!, printed) : source.addLast(parent, printed);
}

function addSelector(source: Source, old: Op, start: Op, fate: OldStart): Edit {
  const selector = printTexts([String(start.args[0])]);
  if (old.children) return addChild(source, old, selector, fate);
  return fate === "fallback" ? source.intoBlock(old, `${selector}; `, "") : source.intoBlock(old, "", `; ${selector}`);
}

function addTry(source: Source, old: readonly Op[], start: readonly Op[], fate: OldStart): Edit {
  const [first, last] = [old[0]!, old.at(-1)!];
  const attempt = block("try", ...start);
  if (old.length === 1 && first.name === "first-of") {
    return addChild(source, first, printLike(first.children![0]!, [attempt], source), fate);
  }
  const [ahead, behind] = fate === "fallback" ? [[attempt], []] : [[], [attempt]];
  if (!source.opensLine(first)) {
    const closing = [" }", ...behind.map((each) => printOps([each]))].join("; ");
    return source.wrap(first, last, `first-of { ${printOps([...ahead, op("try")])} { `, `${closing} }`, 0);
  }
  const lines = (attempts: readonly Op[]): string => attempts.map((each) => `${printLines([each]).replace(/^/gm, "    ")}\n`).join("");
  return source.wrap(first, last, `first-of {\n${lines(ahead)}    try {\n        `, `\n    }\n${lines(behind)}}`, 2);
}

/** Gives a pipeline a new start in place of `old`, its first operations. Those that follow are not touched. */
export function replaceStart(source: Source, old: readonly Op[], start: readonly Op[], fate: OldStart): Edit {
  if (differInSelector(old, start)) {
    return fate === "dropped" ? replaceOps(source, old.slice(0, 1), start.slice(0, 1)) : addSelector(source, old[0]!, start[0]!, fate);
  }
  return fate === "dropped" ? replaceOps(source, old, start) : addTry(source, old, start, fate);
}

/** Replaces a run of operations. Comments among them stay. */
export function replaceOps(source: Source, ops: readonly Op[], others: readonly Op[]): Edit {
  return source.replace(ops[0]!, ops.at(-1)!, printLike(ops[0]!, others, source));
}
