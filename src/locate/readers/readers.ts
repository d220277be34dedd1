import { fold, isAbsoluteLink, isInsideWord, isSameValue, spellings, straighten, typedNumber } from "../../dom/fold.ts";
import { blockText, normalizeSpace, textOf } from "../../dom/text.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import { escapeRegex } from "../../schema/regex.ts";
import { block, op } from "../../schema/tree.ts";
import { carriedAddresses } from "../../schema/values/redirects.ts";
import { costOf, feature } from "../../weights/features.ts";
import { dateSteps } from "./dates.ts";
import { iconReaders } from "./icons.ts";
import { linkSteps } from "./links.ts";
import { classRatingSteps, measureIn, otherNumberSteps, toNumberSteps, type NumberText } from "./numbers.ts";
import { cutsAt } from "./parts.ts";
import { withoutPlaceholders } from "./placeholders.ts";
import { joined, reader, type ReadContext, type Reader } from "./reader.ts";
import { isTidyText, markupSources, NORMALIZE, sourcesOf } from "./sources.ts";
import type { Occurrence } from "../occurrences/text.ts";

const MAX_PLACES = 20;
const MAX_LINES = 50;
const CASES = ["lower", "upper"].map((name) => reader([feature("letterCase")], op(name)));
/** A text that is this much longer than the example was matched by its opening words. */
const OPENING_MARGIN = 40;
/** The plain dialect cannot read raised cents, but it can refuse them. */
const UNRAISED = reader(
  [feature("plainDialect", 0), feature("refusesRaised")],
  block("assert", block("not", op("css", "sup"))),
  op("text"),
  NORMALIZE,
);
const FIGURES = reader([], op("text", "figures"));
const RESPELT = reader([feature("respelt")]);

function placesOf(text: string, part: string): [number, number][] {
  const places: [number, number][] = [];
  for (let at = text.indexOf(part); at >= 0 && part && places.length < MAX_PLACES; at = text.indexOf(part, at + 1)) {
    places.push([at, at + part.length]);
  }
  return places;
}

/** A text that may hold a value, and where it came from. */
interface TextToRead extends NumberText {
  /** The attribute that holds it, if one does. */
  readonly attribute?: string | undefined;
}

function redirectSteps(text: string): Reader[] {
  return carriedAddresses(text).map(({ name }) =>
    reader([feature("redirect")], name === "" ? op("unwrap-url") : op("unwrap-url", name), op("resolve-url")),
  );
}

function stringSteps({ text, page, attribute }: TextToRead, value: string, context: ReadContext): Reader[] {
  const steps = [reader([]), ...(isAbsoluteLink(value) ? redirectSteps(text) : []), ...dateSteps(text, value, page, context)];
  if (attribute !== undefined && (isAbsoluteLink(value) || /srcset$|^style$/.test(attribute))) {
    steps.push(...linkSteps(attribute, page, context));
  }
  if (fold(text) === fold(value)) return steps;
  const places = spellings(value).flatMap((spelling) => placesOf(straighten(text), normalizeSpace(straighten(spelling))));
  return [...steps, ...CASES, ...cutsAt(text, places, context)];
}

/** The number that is wanted. A text stands for one if it is spelt as a spreadsheet writes it, and the page spells it otherwise. */
function numberWanted(text: string, value: string | number): { number: number; prefix: Reader } | undefined {
  if (typeof value === "number") return { number: value, prefix: reader([]) };
  const number = typedNumber(value);
  const isSpelt = placesOf(text, value).some(([start, end]) => !isInsideWord(text, start) && !isInsideWord(text, end));
  return number === undefined || isSpelt ? undefined : { number, prefix: reader([feature("numberForText")]) };
}

/** The steps that may turn a text into the value. */
function stepsFrom(source: TextToRead, value: string | number, context: ReadContext): Reader[] {
  const wanted = numberWanted(source.text, value);
  const numbers = wanted
    ? [toNumberSteps, otherNumberSteps].flatMap((steps) => steps(source, wanted.number, context).map((step) => joined(wanted.prefix, step)))
    : [];
  const ratings = source.attribute === "class" ? classRatingSteps(source.text) : [];
  return typeof value === "number" ? [...ratings, ...numbers] : [...stringSteps(source, value, context), ...numbers];
}

/** The readers that do give the value, cheapest first. */
function proven(readers: readonly Reader[], input: Element | string, page: Page, value: string | number, context: ReadContext): Reader[] {
  const { admits = () => true, site } = context;
  const isPlainStandIn = ({ features }: Reader): boolean => features.some(({ name }) => name === "plainDialect");
  const needsStandIns = readers.some(({ ops }) => !admits(ops));
  const usable = readers.filter((each) => admits(each.ops) && (needsStandIns || !isPlainStandIn(each)));
  const fitting = usable.flatMap((candidate) => {
    const read = applyOps(candidate.ops, input, { site, page });
    if (!isSameValue(read, value)) return [];
    if (read === value || typeof read === "number") return candidate;
    if (fold(String(read)).length <= fold(String(value)).length + OPENING_MARGIN) return joined(candidate, RESPELT);
    // Opening words cannot show that plain `text` runs the later paragraphs together.
    const glues = candidate.ops.some(({ name, args }) => name === "text" && args.length === 0);
    return joined(candidate, reader([feature("openingOnly"), ...(glues ? [feature("gluedWords")] : [])]));
  });
  const byCost = (a: Reader, b: Reader): number => costOf(a.features) - costOf(b.features);
  const rejecting = withoutPlaceholders(fitting.sort(byCost), input, value, context).filter(({ ops }) => admits(ops));
  return [...fitting, ...rejecting].sort(byCost);
}

/** The pipelines that turn a text, such as a string in embedded JSON, into the value, cheapest first. */
export function textReaders(text: string, value: string | number, page: Page, context: ReadContext): Reader[] {
  return proven(stepsFrom({ text, page, kind: "machine" }, value, context), text, page, value, context);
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
  const trimsTwice = step.ops[0]?.name === "resolve-url" && source.ops.at(-1)?.name === "trim";
  return joined(trimsTwice ? { ...source, ops: source.ops.slice(0, -1) } : source, step);
}

function readersThrough(source: Reader, occurrence: Occurrence, value: string | number, context: ReadContext): Reader[] {
  const { element, attribute } = occurrence;
  const text = applyOps(source.ops, element, context);
  if (typeof text !== "string") return [];
  const isMachine = attribute === "content" || attribute === "value" || attribute === "datetime";
  const attributeKind = isMachine ? "machine" : "attribute";
  const kind = attribute === undefined ? "prose" : attributeKind;
  const dropsUnit =
    occurrence.source === "pruned" &&
    typeof value === "number" &&
    measureIn(textOf(element)) !== undefined &&
    measureIn(text) === undefined;
  const steps = stepsFrom({ text, page: element.page, kind, attribute }, value, context);
  const converts = ({ ops }: Reader): boolean => ops.some(({ name }) => name === "to-number" || name === "to-duration");
  return (source === FIGURES ? steps.filter(converts) : steps).map((step) => {
    const glues = occurrence.source === "text" && source !== FIGURES && converts(step);
    const doubts = [...(dropsUnit ? [feature("anyUnit")] : []), ...(glues ? [feature("gluedFigures")] : [])];
    return joined(withStep(source, step), reader(doubts));
  });
}

/** The pipelines that give back the value from its occurrence's element, cheapest first. */
export function readersOf(occurrence: Occurrence, value: string | number, context: ReadContext): Reader[] {
  const { element, source, whole, features = [] } = occurrence;
  const texts = [...sourcesOf(occurrence, value, context), ...(source === "text" && !whole ? lineSources(occurrence, context) : [])];
  const mayBeNumber = (source === "text" || source === "pruned") && (typeof value === "number" || typedNumber(value) !== undefined);
  const sources = mayBeNumber ? [FIGURES, ...texts.filter(({ ops }) => typeof value === "string" || !ops.some(isTidyText))] : texts;
  const isTurnedAway = sources.some(({ ops }) => context.admits?.(ops) === false);
  const standIns = isTurnedAway
    ? [...markupSources(occurrence), ...(typeof value === "number" && source === "text" ? [UNRAISED] : [])]
    : [];
  const all = [...sources, ...standIns];
  const readers =
    source === "icons" ? iconReaders(element, context) : all.flatMap((each) => readersThrough(each, occurrence, value, context));
  return proven(readers, element, element.page, value, context).map((each) => joined(each, reader(features)));
}
