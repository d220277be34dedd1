import { isDeepStrictEqual } from "node:util";
import type { Element, Page } from "../dom/tree.ts";
import type { Program } from "../runtime/program.ts";
import type { Reading } from "../runtime/reading.ts";
import { traceOn } from "../runtime/trace.ts";
import { applyOps } from "../schema/apply.ts";
import type { FieldPath } from "../schema/outline.ts";
import { special, splitAtFallback, type Json, type Literal, type Op } from "../schema/tree.ts";
import { selectAll, selectFirst } from "../selector/query.ts";
import { valuesOf } from "./score.ts";
import { goalsOf } from "./truth.ts";

/** A field as a question about nodes: which ones hold it on the example pages, and how a value is read from them. */
export interface Target {
  readonly field: string;
  readonly goals: readonly Element[];
  /** Whether every match of a selector is read, or only the first. */
  readonly isList: boolean;
  read(elements: readonly Element[]): Literal[];
}

/** All that a selector matches on a page or, for a single value, the first of it. */
export function matchesOn({ document }: Page, css: string, isList: boolean): Element[] {
  return isList ? selectAll(document, css) : [selectFirst(document, css) ?? []].flat();
}

/** A reader that applies a pipeline to each element, or to all of them at once. */
export function readerOf(ops: readonly Op[], site: string | undefined, together: boolean = false): Target["read"] {
  const read = (input: Element | readonly Element[]): Literal[] => valuesOf((applyOps(ops, input, { site }) ?? null) as Json);
  return (elements) => (together && elements.length > 0 ? read(elements) : elements.flatMap(read));
}

const READS = new Set(["css-remove", "text", "attr", "raw", "count-icons", "chosen", "image-url", "markdown"]);

/** A pipeline without the steps that find its elements. A `first-of` gives one for each try. */
function endsOf(pipeline: readonly Op[]): (readonly Op[])[] {
  const { steps } = splitAtFallback(pipeline);
  const at = steps.findIndex(({ name }) => READS.has(name) || name === "first-of");
  if (at < 0) return [];
  if (steps[at]!.name !== "first-of") return [steps.slice(at)];
  return steps[at]!.children!.flatMap(({ children = [] }) => endsOf([...children, ...steps.slice(at + 1)]));
}

function pipelineOf({ field, struct }: FieldPath, program: Program): readonly Op[] {
  const owner = program.struct(struct);
  // A table's field starts with its `match`, and goes on from the struct's `@value`.
  return owner.kind === "table" ? [...special(owner, "@value")!.ops, ...field!.ops.slice(1)] : field!.ops;
}

function targetOf(path: FieldPath, program: Program, pages: readonly (readonly Reading[])[]): Target | undefined {
  const shown = pages.map((readings) => ({ goals: goalsOf(readings), values: valuesOf(readings.map(({ value }) => value ?? null)) }));
  const read = endsOf(pipelineOf(path, program))
    .flatMap((ops) => [readerOf(ops, program.site()), readerOf(ops, program.site(), true)])
    .find((reader) => shown.every(({ goals, values }) => isDeepStrictEqual(reader(goals), values)));
  const goals = shown.flatMap((page) => page.goals);
  const isList = path.path.includes("[]") || shown.some((page) => page.goals.length > 1);
  return read && goals.length > 0 ? { field: path.path, goals, isList, read } : undefined;
}

/** The fields of a schema that one selector and a reader can give back. A flag, a value in JSON or an inherited one is not among them. */
export function targetsOf(program: Program, pages: readonly Page[]): Target[] {
  const traces = [...new Set(pages)].map((page) => traceOn(page, program).readings);
  const readingsOf = ({ path }: FieldPath): (readonly Reading[])[] => traces.map((trace) => trace.get(path) ?? []);
  const values = program.fields().filter(({ nests }) => !nests);
  return values.flatMap((path) => targetOf(path, program, readingsOf(path)) ?? []);
}
