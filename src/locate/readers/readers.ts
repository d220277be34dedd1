// A reader is a source, which gives an element's text, and a step, which turns that text into the value. Both are proposed freely,
// and proved here by running them.
import { fold, isAbsoluteLink, isInsideWord, isSameValue, spellings, straighten, typedNumber } from "../../dom/fold.ts";
import { memoByText } from "../../dom/memo.ts";
import { normalizeSpace, textOf } from "../../dom/text.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import { op, type Op } from "../../schema/tree.ts";
import { feature, type Feature } from "../../weights/features.ts";
import { placesOf, type Occurrence } from "../occurrences/text.ts";
import { dateSteps } from "./dates.ts";
import { iconReaders } from "./icons.ts";
import { linkSteps } from "./links.ts";
import { measureIn, numberSteps } from "./numbers.ts";
import { cutsAt } from "./parts.ts";
import { withoutPlaceholders } from "./placeholders.ts";
import { plainReaders } from "./plain.ts";
import { cheapestFirst, joined, reader, type ReadContext, type Reader, type TextToRead } from "./reader.ts";
import { FIGURES, sourcesOf } from "./sources.ts";

/** The value that a reader must give, and what it is run on. */
interface Proof {
  readonly value: string | number;
  readonly input: Element | string;
  readonly page: Page;
  readonly context: ReadContext;
}

const CASES = ["lower", "upper"].map((name) => reader([feature("letterCase")], op(name)));
/** A text that is this much longer than the example was matched by its opening words. */
const OPENING_MARGIN = 40;

function stringSteps(source: TextToRead, value: string, context: ReadContext): Reader[] {
  const { text, page, attribute = "" } = source;
  const isLink = isAbsoluteLink(value) || /srcset$|^style$/.test(attribute);
  const steps = [reader([]), ...dateSteps(text, value, page, context), ...(isLink ? linkSteps(source) : [])];
  if (fold(text) === fold(value)) return steps;
  const places = spellings(value).flatMap((spelling) => placesOf(straighten(text), normalizeSpace(straighten(spelling))));
  const cuts = cutsAt(text, places, context);
  // A text stands for a number if it is spelt as a spreadsheet writes one, and the page spells it otherwise.
  const number = typedNumber(value);
  const isSpelt = places.some(([start, end]) => !isInsideWord(text, start) && !isInsideWord(text, end));
  const numbers = number === undefined || isSpelt ? [] : numberSteps(source, number, context);
  return [...steps, ...CASES, ...cuts, ...numbers.map((step) => joined(reader([feature("numberForText")]), step))];
}

/** The steps that do turn a text into the value, each with how near it comes. */
function provenSteps(source: TextToRead, value: string | number, context: ReadContext): Reader[] {
  const steps = typeof value === "number" ? numberSteps(source, value, context) : stringSteps(source, value, context);
  return steps.flatMap((step) => {
    const read = applyOps(step.ops, source.text, { site: context.site, page: source.page });
    if (!isSameValue(read, value)) return [];
    if (read === value || typeof read === "number") return step;
    const isOpening = fold(String(read)).length > fold(String(value)).length + OPENING_MARGIN;
    return joined(step, reader([feature(isOpening ? "openingOnly" : "respelt")]));
  });
}

function gives({ ops }: Reader, { value, input, page, context }: Proof): boolean {
  return isSameValue(applyOps(ops, input, { site: context.site, page }), value);
}

/** The readers that the schema may use, cheapest first. Each of the others gives way to its spellings in the plain dialect. */
function admitted(readers: readonly Reader[], proof: Proof): Reader[] {
  const { input, page, context } = proof;
  const admits = ({ ops }: Reader): boolean => context.admits?.(ops) ?? true;
  const respelt = (each: Reader): Reader[] =>
    plainReaders(each, input, page, context).filter((plain) => admits(plain) && gives(plain, proof));
  return cheapestFirst(readers.flatMap((each) => (admits(each) ? each : respelt(each))));
}

/** Proven readers in the schema's dialect, with those that also refuse a placeholder. */
function finished(readers: readonly Reader[], proof: Proof): Reader[] {
  const usable = admitted(readers, proof);
  return admitted([...usable, ...withoutPlaceholders(usable, proof.input, proof.value, proof.context)], proof);
}

/** The pipelines that turn a text, such as a string in embedded JSON, into the value, cheapest first. */
export function textReaders(text: string, value: string | number, page: Page, context: ReadContext): Reader[] {
  return finished(provenSteps({ text, page, kind: "machine" }, value, context), { value, input: text, page, context });
}

function converts({ ops }: Reader): boolean {
  return ops.some(({ name }) => name === "to-number" || name === "to-duration");
}

/** A source and a step as one reader, with what speaks against that pair. */
function pairOf(source: Reader, step: Reader, occurrence: Occurrence): Reader[] {
  if (source === FIGURES) return converts(step) ? [joined(source, step)] : [];
  const doubts: Feature[] = occurrence.source === "text" && converts(step) ? [feature("gluedFigures")] : [];
  // Opening words cannot show that plain `text` runs the later paragraphs together.
  const isPlainText = source.ops.some(({ name, args }) => name === "text" && args.length === 0);
  if (isPlainText && step.features.some(({ name }) => name === "openingOnly")) doubts.push(feature("gluedWords"));
  return [joined(source, joined(step, reader(doubts)))];
}

function readersThroughText(occurrence: Occurrence, value: string | number, context: ReadContext): Reader[] {
  const { element, attribute } = occurrence;
  const attributeKind = /^(?:content|value|datetime)$/.test(attribute ?? "") ? "machine" : "attribute";
  const kind = attribute === undefined ? "prose" : attributeKind;
  // Most sources give the same text.
  const stepsFor = memoByText((text) => provenSteps({ text, page: element.page, kind, attribute }, value, context));
  const hasUnit = occurrence.source === "pruned" && typeof value === "number" && measureIn(textOf(element)) !== undefined;
  return sourcesOf(occurrence, value, context).flatMap((source) => {
    const text = applyOps(source.ops, element, context);
    if (typeof text !== "string") return [];
    const lostUnit = reader(hasUnit && measureIn(text) === undefined ? [feature("anyUnit")] : []);
    return stepsFor(text).flatMap((step) => pairOf(source, joined(step, lostUnit), occurrence));
  });
}

/** The pipelines that give back the value from its occurrence's element, cheapest first. */
export function readersOf(occurrence: Occurrence, value: string | number, context: ReadContext): Reader[] {
  const { element, source, features = [] } = occurrence;
  const proof = { value, input: element, page: element.page, context };
  const readers =
    source === "icons"
      ? iconReaders(element, context).filter((each) => gives(each, proof))
      : readersThroughText(occurrence, value, context);
  // A link is trimmed as it is resolved.
  const isNeeded = ({ name }: Op, at: number, ops: readonly Op[]): boolean => name !== "trim" || ops[at + 1]?.name !== "resolve-url";
  return finished(readers, proof).map((each) => reader([...each.features, ...features], ...each.ops.filter(isNeeded)));
}
