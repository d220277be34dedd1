import { spread } from "../../common/collections.ts";
import { isAbsoluteLink } from "../../dom/fold.ts";
import { memo } from "../../dom/memo.ts";
import { normalizeSpace } from "../../dom/text.ts";
import type { Element } from "../../dom/tree.ts";
import { Mark } from "../../locate/mark.ts";
import { lineOf } from "../../page/content.ts";
import { patternDistanceTo, type PatternDistance } from "../../page/value-pattern.ts";
import { vocabularyOf, type Vocabulary } from "../../page/vocabulary.ts";
import { keyOf } from "../../schema/keys.ts";
import { isList, type Value } from "../../schema/operations/rule.ts";
import { shapeOf } from "../../schema/shape.ts";
import { allOps, isSpecial, splitAtFallback, type Field, type Op } from "../../schema/tree.ts";
import type { StructContext } from "../context.ts";
import { isNothing, stepsOf, type Run } from "../edit/runner.ts";
import { pageValue, type PageValue } from "../page-value.ts";

/**
 * A field that read text in the old scopes, with its pipeline cut in two. The start finds a text on the page, and is what a redesign
 * breaks. The rest works on that text, may be a person's own, and is kept.
 */
export interface OldField {
  readonly field: Field;
  readonly path: string;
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
  /** The share of the old scopes that had one. */
  readonly fill: number;
  /** Some of their texts. */
  readonly texts: readonly string[];
  readonly distance: PatternDistance;
  readonly isLink: boolean;
  readonly vocabulary: Vocabulary;
  /** The same field, cut after the operations that take its value out of a longer text. */
  readonly recut: OldField | undefined;
  /** What the start reads in a scope. */
  readonly valueIn: (scope: Element) => PageValue | undefined;
  /** What the rest makes of a value. */
  readonly output: (value: PageValue) => Value | undefined;
  /** Whether the rest gives something for a value. */
  readonly accepts: (value: PageValue) => boolean;
}

const MAX_TEXTS = 60;
/** These take a value out of a longer text, and so depend on the page's wording. */
const TAKES_PART = /^(?:re|re-all|split|join|index|first|last|slice|srcset)$/;

/** Whether an operation gives an element's markup, which is then known by its text. */
export function readsMarkup(step: Op | undefined): boolean {
  return step?.name === "raw" || step?.name === "markdown";
}

function isText(value: Value | undefined): value is string | string[] {
  return typeof value === "string" || (isList(value) && typeof value[0] === "string");
}

/** The text that some operations read in a scope. */
export function valueRead(ops: readonly Op[], scope: Element, run: Run): PageValue | undefined {
  const { value, elements } = run(ops, scope);
  if (!isText(value)) return undefined;
  const source = allOps(ops).find(({ name }) => name === "attr" || name === "image-url");
  const attribute = source && String(source.name === "attr" ? source.args.at(-1) : "src");
  const texts = readsMarkup(ops.at(-1)) ? elements.map(lineOf) : [value].flat().map(normalizeSpace);
  const marks = texts.flatMap((text, at) => {
    const element = elements[at] ?? elements[0];
    return element && text !== "" ? new Mark(element, text, attribute) : [];
  });
  const isAfterLabel = ops.some(({ name, args }) => name === "text" && args.includes("after"));
  return pageValue(scope, isList(value) ? marks : marks[0], { label: isAfterLabel ? elements.map(lineOf)[0] : undefined })[0];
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

/** `cut` says which of the pipeline's cut points is taken. */
export function oldField(field: Field, path: string, context: StructContext, steps = stepsOf(field), cut = 0): OldField | undefined {
  const { oldScopes, run } = context;
  const valueIn = memo((scope: Element): PageValue | undefined => {
    if (isNothing(run(steps, scope).value)) return undefined;
    const { ops } = firingOps(steps, scope, run);
    const points = cutPoints(ops, scope, run);
    return valueRead(ops.slice(0, points[cut] ?? points[0] ?? 0), scope, run);
  });
  const [model, ...others] = oldScopes.flatMap((scope) => valueIn(scope) ?? []);
  if (!model) return undefined;
  const { ops, inTry } = firingOps(steps, model.scope, run);
  const [point = 0, later] = cutPoints(ops, model.scope, run).slice(cut);
  const length = inTry === 0 ? point : 1 + Math.max(0, point - inTry);
  const kept = ops.slice(point);
  const reader = ops.find((step) => step.name === "text" || readsMarkup(step));
  const texts = spread([...model.texts, ...others.flatMap((other) => other.texts)], MAX_TEXTS);
  const isAddress = (text: string): boolean => shapeOf(text) === "url" && (model.attribute !== undefined || isAbsoluteLink(text));
  const output = memo((value: PageValue) => run(kept, value.scope, value.isList ? value.texts : value.texts[0]).value);
  return {
    field,
    path,
    context,
    start: steps.slice(0, length),
    carried: ops.slice(point, inTry),
    rest: steps.slice(length),
    reader,
    oldValues: [model, ...others],
    fill: (1 + others.length) / oldScopes.length,
    texts,
    distance: patternDistanceTo(texts),
    isLink: model.attribute === "href" || model.attribute === "src" || texts.every(isAddress),
    vocabulary: vocabularyOf(isSpecial(field) ? undefined : keyOf(field), []),
    recut: later === undefined ? undefined : oldField(field, path, context, steps, cut + 1),
    valueIn,
    output,
    accepts: (value) => readsMarkup(reader) || !isNothing(output(value)),
  };
}

/** The field's old values on the page that a scope's page is a later save of. */
export function earlierValues({ oldValues, context }: OldField, { page }: Element): PageValue[] {
  return oldValues.filter(({ scope }) => context.isSamePage(scope.page, page));
}
