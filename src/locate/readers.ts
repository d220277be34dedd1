import { blockText, normalizeSpace, textOf } from "../dom/text.ts";
import { applyOps } from "../schema/apply.ts";
import { isPortable } from "../schema/portable.ts";
import { escapeRegex } from "../schema/regex.ts";
import { shapeOf } from "../schema/shape.ts";
import { op } from "../schema/tree.ts";
import { isAbsoluteLink, isSameValue, spellings, straighten } from "../dom/fold.ts";
import { linkSteps } from "./links.ts";
import { ANY_UNIT, numberSteps, unitOf } from "./numbers.ts";
import { cutsAt } from "./parts.ts";
import { joined, reader, type ReadContext, type Reader } from "./reader.ts";
import { markupSources, NORMALIZE, sourcesOf } from "./sources.ts";
import { DATE_ORDERS, isIsoDate } from "./occurrences.ts";
import type { Occurrence } from "./text-occurrences.ts";
import { costOf, feature } from "../weights/features.ts";

const MAX_PLACES = 20;
const MAX_LINES = 50;
const CASES = ["lower", "upper"].map((name) => reader([feature("letterCase")], op(name)));
const RESPELT = reader([feature("respelt")]);

function placesOf(text: string, part: string): [number, number][] {
  const places: [number, number][] = [];
  for (let at = text.indexOf(part); at >= 0 && part && places.length < MAX_PLACES; at = text.indexOf(part, at + 1)) {
    places.push([at, at + part.length]);
  }
  return places;
}

/** A date inside an address is the day of filing, which need not be the one that the page shows. */
function dateSteps(text: string): Reader[] {
  const date = feature(shapeOf(text) === "url" ? "dateInLink" : "date");
  return DATE_ORDERS.map((order) =>
    reader(order ? [date] : [date, feature("unorderedDate")], { ...op("to-date"), ...(order && { props: { order } }) }),
  );
}

function stringSteps(text: string, value: string, { attribute, element }: Occurrence, context: ReadContext): Reader[] {
  const steps = [reader([])];
  if (attribute !== undefined && (isAbsoluteLink(value) || /srcset$|^style$/.test(attribute))) {
    steps.push(...linkSteps(attribute, element.page, context));
  }
  if (isIsoDate(value)) steps.push(...dateSteps(text));
  if (isSameValue(text, value)) return steps;
  const places = spellings(value).flatMap((spelling) => placesOf(straighten(text), normalizeSpace(straighten(spelling))));
  return [...steps, ...CASES, ...cutsAt(text, places, context)];
}

/** The steps that may turn a text into the value. */
function stepsFrom(text: string, value: string | number, occurrence: Occurrence, context: ReadContext): Reader[] {
  if (typeof value === "string") return stringSteps(text, value, occurrence, context);
  // An attribute that holds a bare number is written for machines, whatever the page's language.
  if (occurrence.source === "attribute" && Number(text) === value) return [reader([], op("to-float"))];
  const steps = numberSteps(
    text,
    value,
    occurrence.element.page,
    occurrence.source === "attribute" && occurrence.attribute !== "content",
    context,
  );
  return occurrence.bare ||
    (occurrence.source === "pruned" && unitOf(textOf(occurrence.element)) !== undefined && unitOf(text) === undefined)
    ? steps.map((step) => joined(step, ANY_UNIT))
    : steps;
}

/** One line of an element, where `<br>` or a block ends it: the first, the last, or the one that a label opens. */
function lineSources({ element }: Occurrence, { vocabulary }: ReadContext): Reader[] {
  const lines = blockText(element).split("\n").map(normalizeSpace).filter(Boolean);
  const labels = lines
    .slice(0, MAX_LINES)
    .flatMap((line) => /^[^:：\d][^:：]{1,39}(?:(?<!\d)[:：]|[:：](?!\d))/.exec(line)?.[0] ?? [])
    .filter((label) => !vocabulary.repeatsValue(label));
  const cuts = [
    ...labels.map((label) =>
      reader(
        [feature(vocabulary.named(label).length > 0 ? "namedLine" : "labelledLine")],
        op("re", `(?m)^\\s*${label.split(" ").map(escapeRegex).join("\\s+")}(.+)`),
      ),
    ),
    ...["^(.+)", "(.+)$"].map((line) => reader([feature("outerLine")], op("trim"), op("re", line))),
  ];
  return lines.length > 1 ? cuts.map((cut) => ({ ...cut, ops: [op("text", "block"), ...cut.ops, NORMALIZE] })) : [];
}

/** A link is trimmed as it is resolved. */
function withStep(source: Reader, step: Reader): Reader {
  const trimsTwice = step.ops[0]?.name === "resolve-url" && source.ops.at(-1)!.name === "trim";
  return joined(trimsTwice ? { ...source, ops: source.ops.slice(0, -1) } : source, step);
}

/** The pipelines that give back the value from its occurrence's element, cheapest first. */
export function readersOf(occurrence: Occurrence, value: string | number, context: ReadContext): Reader[] {
  const sources = [
    ...sourcesOf(occurrence, /\d/.test(String(value))),
    ...(context.portable ? markupSources(occurrence) : []),
    ...(occurrence.source === "text" && !occurrence.whole ? lineSources(occurrence, context) : []),
  ];
  const readers = sources.flatMap((source) => {
    const text = applyOps(source.ops, occurrence.element);
    return typeof text === "string" ? stepsFrom(text, value, occurrence, context).map((step) => withStep(source, step)) : [];
  });
  const proven = readers.flatMap((candidate) => {
    const read = context.portable && !isPortable(candidate.ops) ? undefined : applyOps(candidate.ops, occurrence.element, context);
    if (read === value) return candidate;
    return isSameValue(read, value) ? joined(candidate, RESPELT) : [];
  });
  return proven.sort((a, b) => costOf(a.features) - costOf(b.features));
}
