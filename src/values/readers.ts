import { resolveLink } from "../dom/address.ts";
import { blockText, normalizeSpace } from "../dom/text.ts";
import type { Element } from "../dom/tree.ts";
import { applyOps } from "../schema/apply.ts";
import { isPortable } from "../schema/portable.ts";
import { escapeRegex } from "../schema/regex.ts";
import { op, type Op } from "../schema/tree.ts";
import { total, type Charge } from "../search/costs.ts";
import { isAbsoluteLink, isSameValue, spellings, straighten } from "./fold.ts";
import { NUMBER_READINGS, numberPattern, usualNumberReading } from "./numbers.ts";
import { cutsOf } from "./parts.ts";
import { NORMALIZE, sourcesOf, type Reader } from "./sources.ts";
import { DATE_ORDERS, isInsideWord, isIsoDate, type Spot } from "./spots.ts";

export interface ReadContext {
  /** An example's address. */
  readonly site: string | undefined;
  /** Whether only what ssc-gen runs the same may be used. */
  readonly portable: boolean;
  /** Whether a text repeats an example's value. */
  readonly quotes: (text: string) => boolean;
}

const PART: Charge = { cost: 8, reason: "it is cut from a longer text, whose wording may change" };
const MAX_CUTS = 8;
const MAX_OCCURRENCES = 3;

function step(cost: number, reason: string, ...ops: readonly Op[]): Reader {
  return { ops, charges: cost === 0 ? [] : [{ cost, reason }] };
}

function then(first: Reader, second: Reader): Reader {
  return { ops: [...first.ops, ...second.ops], charges: [...first.charges, ...second.charges] };
}

/** Cuts that give back what stands at each of the first few places. */
function cuts(text: string, places: readonly (readonly [number, number])[], { quotes }: ReadContext): Reader[] {
  const whole = places.filter(([start, end]) => !isInsideWord(text, start) && !isInsideWord(text, end));
  return whole.slice(0, MAX_OCCURRENCES).flatMap(([start, end]) =>
    cutsOf(text, start, end, quotes)
      .filter(({ ops }) => applyOps(ops, text) === text.slice(start, end))
      .slice(0, MAX_CUTS)
      // The longer the rest of the text, the less likely that it is the template's.
      .map(({ ops, cost }) => step(PART.cost + cost + Math.min(8, (text.length - (end - start)) / 40), PART.reason, ...ops)),
  );
}

function placesOf(text: string, part: string): [number, number][] {
  const places: [number, number][] = [];
  for (let at = text.indexOf(part); at >= 0 && part && places.length < 20; at = text.indexOf(part, at + 1))
    places.push([at, at + part.length]);
  return places;
}

/** The dialect cannot resolve a link, so the example page's own folder is written into the schema. */
function prefixing(element: Element, site: string | undefined): Reader[] {
  const [root, folder] = [resolveLink("/", element.page, site), resolveLink(".", element.page)];
  if (root === undefined) return [];
  const literal = (text: string): string => text.replaceAll("\\", "\\\\");
  const rooted = [op("re-sub", "^//", `${new URL(root).protocol}//`), op("re-sub", "^/", literal(root))];
  const readers = [step(1, "", ...rooted)];
  for (const [up, dots] of ["", "../", "../../"].entries()) {
    const base = folder === undefined ? undefined : new URL(dots, folder).href;
    const start = up === 0 ? String.raw`^(?![a-z]+:)(?:\./)?` : `^${dots.replaceAll(".", "\\.")}`;
    if (base)
      readers.push(step(2 + up, "the example page's folder is written into the schema", ...rooted, op("re-sub", start, literal(base))));
  }
  return readers;
}

function linkSteps(spot: Spot, context: ReadContext): Reader[] {
  const resolving = context.portable ? prefixing(spot.element, context.site) : [step(0.5, "", op("resolve-url"))];
  const inner = spot.attribute?.endsWith("srcset")
    ? [
        step(3, "the first of several sizes is read", op("re", "^(\\S+?),?(?:\\s|$)")),
        step(3, "the last of several sizes is read", op("re", "(\\S+)\\s+[\\d.]+[wx]$")),
      ]
    : spot.attribute === "style"
      ? [step(-4, "", op("re", String.raw`url\(\s*["']?([^"')]+)`))]
      : [step(PART.cost, PART.reason, op("re", String.raw`["']([^"']*[/.][^"']*)["']`))];
  return [...resolving, ...inner, ...inner.flatMap((cut) => resolving.map((resolve) => then(cut, resolve)))];
}

function stringSteps(text: string, value: string, spot: Spot, context: ReadContext): Reader[] {
  const steps = [step(0, "")];
  if (spot.source === "attribute" && (isAbsoluteLink(value) || /srcset$|^style$/.test(spot.attribute!)))
    steps.push(...linkSteps(spot, context));
  if (isIsoDate(value))
    steps.push(...DATE_ORDERS.map((order) => step(order ? 1 : 1.5, "", { ...op("to-date"), ...(order && { props: { order } }) })));
  if (isSameValue(text, value)) return steps;
  for (const name of ["lower", "upper"]) steps.push(step(3, "the page spells it in another letter case", op(name)));
  const parts = spellings(value).flatMap((spelling) => placesOf(straighten(text), straighten(spelling).replace(/\s+/g, " ").trim()));
  return [...steps, ...cuts(text, parts, context)];
}

function numberSteps(text: string, value: number, spot: Spot, context: ReadContext): Reader[] {
  // An attribute that holds a bare number is written for machines, whatever the page's language.
  if (spot.source === "attribute" && Number(text) === value) return [step(0, "", op("to-float"))];
  const readings = Object.values(NUMBER_READINGS).map((ops) => step(ops === usualNumberReading(spot.element.page) ? 0 : 0.5, "", ...ops));
  const places = [...text.matchAll(new RegExp(`${value < 0 ? "[-−][$€£]?" : ""}${numberPattern(value)}`, "g"))].map(
    ({ index, 0: spelt }) => [index, index + spelt.length] as const,
  );
  const words = text.replace(/[^\p{L}]/gu, "").length;
  const others = (text.match(/\d+(?:[.,' ]\d{3}\b|[.,]\d+)*/g)?.length ?? 1) - 1;
  const first = step(
    spot.source === "attribute" && spot.attribute !== "content"
      ? PART.cost + 2
      : Math.min(6, words / 8) + (others === 0 ? 0 : /^\P{L}*\d/u.test(text) ? 6 : 12),
    "the first number of a longer text is read",
  );
  const anyNumber = (cut: Reader): Reader => ({
    ...cut,
    ops: cut.ops.map((step) =>
      step.name === "re" ? op("re", String(step.args[0]).replace("(\\d+)", String.raw`(\d(?:[\d.,]*\d)?)`)) : step,
    ),
  });
  const placed =
    others > 0 || spot.source === "attribute" || text.includes("-") ? cuts(text, places, context).slice(0, 4).map(anyNumber) : [];
  return [first, ...placed].flatMap((cut) => readings.map((reading) => then(cut, reading)));
}

/** One line of an element, where `<br>` or a block ends it: the first, the last, or the one that a label opens. */
function lineReaders(spot: Spot, value: string | number, context: ReadContext): Reader[] {
  const lines = blockText(spot.element).split("\n").map(normalizeSpace).filter(Boolean);
  const labels = lines
    .slice(0, 50)
    .flatMap((line) => /^[^:：\d]{2,40}[:：]/.exec(line)?.[0] ?? [])
    .filter((label) => !context.quotes(label));
  const cutsOfLines = [
    ...labels.map((label) => step(5, "", op("re", `(?m)^\\s*${escapeRegex(label).replaceAll(" ", "\\s+")}(.+)`))),
    ...["^(.+)", "(.+)$"].map((line) => step(7, "one line of a longer text is read", op("trim"), op("re", line))),
  ];
  return (lines.length > 1 ? cutsOfLines : []).flatMap((cut) => {
    const line = { ...cut, ops: [op("text", "block"), ...cut.ops, NORMALIZE] };
    const text = applyOps(line.ops, spot.element);
    const steps =
      typeof text !== "string"
        ? []
        : typeof value === "number"
          ? numberSteps(text, value, spot, context)
          : stringSteps(text, value, spot, context);
    return steps.map((next) => then(line, next));
  });
}

/** The pipelines that give back the value from its spot's element, cheapest first. */
export function readersOf(spot: Spot, value: string | number, context: ReadContext): Reader[] {
  const { element } = spot;
  const readers = sourcesOf(spot, /\d/.test(String(value))).flatMap((source) => {
    const text = applyOps(source.ops, element);
    if (typeof text !== "string") return [];
    const steps = typeof value === "number" ? numberSteps(text, value, spot, context) : stringSteps(text, value, spot, context);
    // A value cut out of an attribute's words needs no trimming first, and a link is trimmed as it is resolved.
    return steps.map((next) =>
      then(
        next.ops[0]?.name === "resolve-url" && source.ops.at(-1)!.name === "trim" ? { ...source, ops: source.ops.slice(0, -1) } : source,
        next,
      ),
    );
  });
  if (spot.source === "text" && !spot.whole) readers.push(...lineReaders(spot, value, context));
  return readers
    .filter(({ ops }) => !context.portable || isPortable(ops))
    .flatMap((reader) => {
      const read = applyOps(reader.ops, element, context);
      return !isSameValue(read, value)
        ? []
        : read === value
          ? [reader]
          : [then(reader, step(1, "the page spells it a little differently"))];
    })
    .sort((a, b) => total(a.charges) - total(b.charges));
}
