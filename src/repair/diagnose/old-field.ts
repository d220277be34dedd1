import { memo } from "../../dom/memo.ts";
import { normalizeSpace } from "../../dom/text.ts";
import type { Element } from "../../dom/tree.ts";
import { lineOf } from "../../page/content.ts";
import { keyOf } from "../../schema/keys.ts";
import { isList, type Value } from "../../schema/operations/rule.ts";
import { allOps, isSpecial, splitAtFallback, type Field, type Op } from "../../schema/tree.ts";
import type { StructContext } from "../context.ts";
import { isNothing, stepsOf, type Run } from "../edit/runner.ts";
import type { PageValue } from "../page-value.ts";

/**
 * A field's pipeline cut in two. Its start finds a text on the page, and is what a redesign breaks.
 * The rest works on that text, may be a person's own, and is kept.
 */
export interface Cut {
  readonly name: string | undefined;
  readonly context: StructContext;
  /** The operations to replace, as they are written. */
  readonly start: readonly Op[];
  /** The part of the rest that stands inside the start's `first-of`, and that a new `try` must repeat. */
  readonly carried: readonly Op[];
  readonly rest: readonly Op[];
  /** The operation that turned the old element into text. */
  readonly reader: Op | undefined;
  /** What the start read in the old scopes. */
  readonly oldValues: readonly [PageValue, ...PageValue[]];
  /** What the start reads in a scope. */
  valueIn(scope: Element): PageValue | undefined;
  /** Whether the rest gives something for a value. */
  accepts(value: PageValue): boolean;
}

/** A field that holds text, numbers or a list of them, and that had a value in the old scopes. */
export interface OldField {
  readonly field: Field;
  readonly path: string;
  /** The cut that keeps most of the pipeline comes first. */
  readonly cuts: readonly [Cut, ...Cut[]];
}

/** These take a value out of a longer text, and so depend on the page's wording. */
const TAKES_PART = /^(?:re|re-all|split|join|index|first|last|slice|srcset)$/;

/** Whether an operation gives an element's markup, which is then known by its text. */
export function readsMarkup(step: Op | undefined): boolean {
  return step?.name === "raw" || step?.name === "markdown";
}

function isText(value: Value | undefined): value is string | string[] {
  return typeof value === "string" || (isList(value) && typeof value[0] === "string");
}

/** The pipeline without a `first-of` at its start: the operations of the `try` that fires in a scope, then the others. */
function firingOps(steps: readonly Op[], scope: Element, run: Run): { ops: readonly Op[]; inTry: number } {
  const tries = steps[0]?.name === "first-of" ? (steps[0].children ?? []).map(({ children = [] }) => splitAtFallback(children).steps) : [];
  const fired = tries.find((ops) => !isNothing(run(ops, scope).value));
  return fired ? { ops: [...fired, ...steps.slice(1)], inTry: fired.length } : { ops: steps, inTry: 0 };
}

/** How many operations it takes to get the page's text, and then the value within that text. */
function cutPoints(ops: readonly Op[], scope: Element, run: Run): number[] {
  const givesText = (at: number): boolean => isText(run(ops.slice(0, at + 1), scope).value);
  const first = ops.findIndex((_, at) => givesText(at));
  // A path into JSON is still finding the value, and so is the choice among a lazy image's attributes.
  const isFinding = ({ name }: Op, at: number): boolean =>
    name.startsWith("json-get") || (name === "first" && ops[at - 1]?.name === "attr");
  const read = Math.max(first, ops.findLastIndex(isFinding)) + 1;
  const part = ops.findLastIndex(({ name, args }, at) => TAKES_PART.test(name) && args[0] !== "(.+)" && givesText(at)) + 1;
  return first < 0 ? [] : [read, ...(part > read ? [part] : [])];
}

function valueOf(steps: readonly Op[], scope: Element, cut: number, run: Run): PageValue | undefined {
  const { ops } = firingOps(steps, scope, run);
  const points = isNothing(run(steps, scope).value) ? [] : cutPoints(ops, scope, run);
  const start = ops.slice(0, points[cut] ?? points[0] ?? 0);
  const { value, elements } = run(start, scope);
  const [element] = elements;
  if (!isText(value) || !element) return undefined;
  const texts = (readsMarkup(start.at(-1)) ? elements.map(lineOf) : [value].flat().map(normalizeSpace)).filter(Boolean);
  const attribute = allOps(start)
    .find(({ name }) => name === "attr")
    ?.args.at(-1);
  const source = start.some(({ name }) => name === "image-url") ? "src" : attribute?.toString();
  return texts.length === 0 ? undefined : { scope, isList: isList(value), element, elements, texts, attribute: source };
}

/** There is none if the field read no text in the old scopes. */
export function oldField(field: Field, path: string, context: StructContext, steps: readonly Op[] = stepsOf(field)): OldField[] {
  const { oldScopes, run } = context;
  const filled = oldScopes.find((scope) => !isNothing(run(steps, scope).value));
  if (!filled) return [];
  const { ops, inTry } = firingOps(steps, filled, run);
  const reader = ops.find(({ name }) => /^(?:text|raw|markdown)$/.test(name));
  const [first, ...others] = cutPoints(ops, filled, run).flatMap((point, at): Cut[] => {
    const valueIn = memo((scope: Element) => valueOf(steps, scope, at, run));
    const [old, ...more] = oldScopes.flatMap((scope) => valueIn(scope) ?? []);
    if (!old) return [];
    const length = inTry === 0 ? point : 1 + Math.max(0, point - inTry);
    const kept = ops.slice(point);
    const accepts = ({ scope, texts, isList: many }: PageValue): boolean =>
      readsMarkup(reader) || !isNothing(run(kept, scope, many ? texts : texts[0]).value);
    const parts = { start: steps.slice(0, length), carried: ops.slice(point, inTry), rest: steps.slice(length) };
    return [{ name: isSpecial(field) ? undefined : keyOf(field), context, ...parts, reader, oldValues: [old, ...more], valueIn, accepts }];
  });
  return first ? [{ field, path, cuts: [first, ...others] }] : [];
}
