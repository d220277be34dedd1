import { lineOf } from "../discover/content.ts";
import { memo } from "../dom/memo.ts";
import { normalizeSpace } from "../dom/text.ts";
import type { Element } from "../dom/tree.ts";
import { isList, type Value } from "../schema/operations/rule.ts";
import { allOps, splitAtFallback, type Op } from "../schema/tree.ts";
import { modelOf, type Model } from "./model.ts";
import { isNothing, type Run } from "./run.ts";
import type { Sighting } from "./sightings.ts";

/**
 * A pipeline cut in two. Its start finds a text on the page, and is what a redesign breaks.
 * The rest works on that text, may be a person's own, and is kept.
 */
export interface Subject {
  /** The operations to replace, as they are written. */
  readonly start: readonly Op[];
  /** Those of the rest that stand inside the start's `first-of`, and that a new try must repeat. */
  readonly carried: readonly Op[];
  readonly rest: readonly Op[];
  /** The operation that turned the old element into text. */
  readonly source: Op;
  readonly model: Model;
  /** What the pipeline reads now. */
  sight(scope: Element): Sighting | undefined;
}

/** These take a value out of a longer text, and so depend on the page's wording. */
const CUTS = /^(?:re|re-all|split|join|index|first|last|slice|json-get|json-get-all)$/;

function isText(value: Value | undefined): value is string | string[] {
  return typeof value === "string" || (isList(value) && typeof value[0] === "string");
}

/** The pipeline without a choice at its start: the operations of the try that fires here, then the others. */
function straightened(steps: readonly Op[], scope: Element, run: Run): { ops: readonly Op[]; inTry: number } {
  const tries = steps[0]?.name === "first-of" ? steps[0].children!.map(({ children = [] }) => splitAtFallback(children).steps) : [];
  const fired = tries.find((ops) => !isNothing(run(ops, scope).value));
  return fired ? { ops: [...fired, ...steps.slice(1)], inTry: fired.length } : { ops: steps, inTry: 0 };
}

/** How many operations it takes to get the page's text, and then the value in it. */
function cutPoints(ops: readonly Op[], scope: Element, run: Run): number[] {
  const givesText = (count: number): boolean => isText(run(ops.slice(0, count), scope).value);
  const read = ops.findIndex((_, at) => givesText(at + 1)) + 1;
  const cut = ops.findLastIndex(({ name, args }, at) => CUTS.test(name) && args[0] !== "(.+)" && givesText(at + 1)) + 1;
  // Several attributes and `first` are one reading, that of a lazy image.
  const whole = ops[read - 1]?.name === "attr" && ops[read]?.name === "first" ? read + 1 : read;
  return read === 0 ? [] : [whole, ...(cut > whole ? [cut] : [])];
}

function sightingOf(steps: readonly Op[], scope: Element, stage: number, run: Run): Sighting | undefined {
  const { ops } = straightened(steps, scope, run);
  const points = isNothing(run(steps, scope).value) ? [] : cutPoints(ops, scope, run);
  const start = ops.slice(0, points[stage] ?? points[0] ?? 0);
  const { value, elements } = run(start, scope);
  if (!isText(value) || elements.length === 0) return undefined;
  const texts = (start.at(-1)!.name === "raw" ? elements.map(lineOf) : [value].flat().map(normalizeSpace)).filter(Boolean);
  const names = allOps(start)
    .find(({ name }) => name === "attr")
    ?.args.map(String);
  return texts.length === 0 ? undefined : { scope, isList: isList(value), elements, texts, attribute: names?.at(-1) };
}

/** The ways to cut a field's pipeline, the one that keeps most of it first. There is none if it read no text in the old scopes. */
export function subjectsOf(name: string | undefined, steps: readonly Op[], old: readonly Element[], run: Run): Subject[] {
  const shown = old.find((scope) => !isNothing(run(steps, scope).value));
  if (!shown) return [];
  const { ops, inTry } = straightened(steps, shown, run);
  const points = cutPoints(ops, shown, run);
  return points.flatMap((point, stage): Subject | [] => {
    const sight = memo((scope: Element) => sightingOf(steps, scope, stage, run));
    const sightings = old.flatMap((scope) => sight(scope) ?? []);
    const length = inTry === 0 ? point : 1 + Math.max(0, point - inTry);
    const [source, kept] = [ops[points[0]! - 1]!, ops.slice(point)];
    const accepts = ({ scope, texts, isList: many }: Sighting): boolean =>
      source.name === "raw" || !isNothing(run(kept, scope, many ? texts : texts[0]).value);
    if (sightings.length === 0) return [];
    let model: Model | undefined;
    return {
      start: steps.slice(0, length),
      carried: ops.slice(point, inTry),
      rest: steps.slice(length),
      source,
      sight,
      // Studying the old pages takes time, which a healthy field does not need.
      get model(): Model {
        return (model ??= modelOf(name, sightings, accepts));
      },
    };
  });
}
