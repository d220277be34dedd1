import { memo } from "../memo.ts";
import { attribute, childElements, contains, type Element, type Node, type Page } from "../tree.ts";
import { scriptText } from "./script-data.ts";

/** A server sends the slow parts of a page last, each in a hidden carrier, and a script moves them to their places. */
export interface Streams {
  /** The elements whose content is moved. */
  readonly carriers: ReadonlySet<Element>;
  /** The nodes that give way. The first of each place stands for the carriers' content, and the rest for nothing. */
  readonly replaced: ReadonlyMap<Node, readonly Element[]>;
  /** The elements that get carriers' content after their own. */
  readonly extended: ReadonlyMap<Element, readonly Element[]>;
}

/** A call that names one or two ids first, as in React's `$RC("B:0","S:0")` and Solid's `$df("0")`. */
const CALL = /\(\s*["']#?([^"'\s]{1,60})["']\s*(?:,\s*["']#?([^"'\s]{1,60})["']\s*)?[,)]/g;
const TARGET_ATTRIBUTE = /(?:^|-)(?:for|target|into|replaces?|fills?)(?:$|-)/;

/** What a carrier brings. */
export function cargoOf(carrier: Element): readonly Node[] {
  return (carrier.content ?? carrier).children;
}

function firstIn(carrier: Element): Element | undefined {
  return cargoOf(carrier).find((node) => node.type === "element");
}

/** The hidden box that an element is, or that is there only to hold it, as a `table` is for a `tbody`. */
function boxOf(element: Element): Element | undefined {
  for (let box: Element | undefined = element; box; box = box.position === 1 && !box.next ? box.parent : undefined) {
    const isHidden = attribute(box, "hidden") !== undefined || /display\s*:\s*none/.test(attribute(box, "style") ?? "");
    if (isHidden || box.tag === "template") return box;
  }
  return undefined;
}

/** The pairs of a carrier and its place that a script names, where it stands soon after the carrier. */
function namedPairs(script: Element, ids: ReadonlyMap<string, Element>): [carrier: Element, place: Element][] {
  let before = script.previous;
  for (let skipped = 0; before?.tag === "script" && skipped < 20; skipped++) before = before.previous;
  if (!before || !(boxOf(before) ?? (firstIn(before) && boxOf(firstIn(before) ?? before)))) return [];
  return [...scriptText(script).matchAll(CALL)].flatMap(([, first = "", second]) => {
    const named = [first, second ?? `pl-${first}`].flatMap((id) => ids.get(id) ?? []);
    const [place, carrier] = named.toSorted((a, b) => a.index - b.index);
    return place && carrier && boxOf(carrier) && carrier.index < script.index ? [[carrier, place] satisfies [Element, Element]] : [];
  });
}

/** The place that a carrier names itself, as in `<template for="rooms">` and `<turbo-stream target="rooms">`. */
function ownPlace(carrier: Element, ids: ReadonlyMap<string, Element>): Element | undefined {
  const wrapper = carrier.tag === "template" && carrier.parent?.tag.includes("-") ? carrier.parent.attrs : [];
  const named = [...carrier.attrs, ...wrapper].find(({ name }) => TARGET_ATTRIBUTE.test(name));
  const place = named && boxOf(carrier) === carrier ? ids.get(named.value.replace(/^#/, "")) : undefined;
  return place && place.index < carrier.index ? place : undefined;
}

/** A placeholder, and the stand-in content after it that React and Solid close with a comment. */
function placeholderRun(place: Element): readonly Node[] {
  const siblings = place.parent?.children ?? [];
  const start = siblings.indexOf(place);
  const before = siblings[start - 1];
  const isBoundary = before?.type === "comment" && before.data === "$?";
  const id = attribute(place, "id") ?? "";
  if (!isBoundary && !id.startsWith("pl-")) return [place];
  for (let at = start + 1, open = 1; at < siblings.length; at++) {
    const node = siblings[at];
    if (node?.type !== "comment") continue;
    if (isBoundary && /^\/?\$[?!~]?$/.test(node.data)) open += node.data === "/$" ? -1 : 1;
    if (open === 0 || node.data === id) return siblings.slice(start, at);
  }
  return [place];
}

export const streamsOf: (page: Page) => Streams = memo((page) => {
  const ids = new Map(
    page.elements.toReversed().flatMap((element) => [attribute(element, "id") ?? []].flat().map((id) => [id, element] as const)),
  );
  const pairs = page.elements.flatMap((element): [Element, Element][] => {
    if (element.tag === "script") return namedPairs(element, ids);
    const place = element.attrs.length > 0 || element.tag === "template" ? ownPlace(element, ids) : undefined;
    return place ? [[element, place]] : [];
  });
  const carriers = new Set<Element>();
  const replaced = new Map<Node, Element[]>();
  const extended = new Map<Element, Element[]>();
  for (const [carrier, place] of pairs) {
    if (carriers.has(carrier) || carriers.has(place) || contains(place, carrier) || cargoOf(carrier).length === 0) continue;
    carriers.add(carrier);
    const isPlaceholder = place.tag === "template" || place.tag === "slot" || place.tag === firstIn(carrier)?.tag;
    const holdsAlike = childElements(place).some(({ tag }) => tag === firstIn(carrier)?.tag);
    if (isPlaceholder && !(holdsAlike && childElements(place).length > 1)) {
      const earlier = replaced.get(place) ?? [];
      for (const node of placeholderRun(place)) replaced.set(node, []);
      replaced.set(place, [...earlier, carrier]);
    } else extended.set(place, [...(extended.get(place) ?? []), carrier]);
  }
  return { carriers, replaced, extended };
});
