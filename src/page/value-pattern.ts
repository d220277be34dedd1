import { sum } from "../common/collections.ts";
import { memoByText } from "../dom/memo.ts";
import { shapeOf } from "../schema/shape.ts";
import { DISTANCES } from "../weights/similarity.ts";

/** `a 9, 9` for `June 13, 2025`. */
export function maskOf(text: string): string {
  return text.replace(/[\p{L}\p{M}]+/gu, "a").replace(/\d+(?:[.,]\d+)*/g, "9");
}

/** What links of one field have in common. */
function traitsOf(link: string): Record<keyof typeof DISTANCES.link, unknown> {
  const [, ending = ""] = /\.(\w{2,4})(?:[?#]|$)/.exec(link.replace(/^\w+:\/\/[^/]*/, "").toLowerCase()) ?? [];
  return {
    ending: ending.replace(/^(?:jpe?g|png|webp|avif)$/, "image"),
    absolute: /^https?:/.test(link),
    query: /\?(\w*)/.exec(link)?.[1] ?? "",
  };
}

function linkDistanceTo(links: readonly string[]): (text: string) => number {
  const known = links.map(traitsOf);
  return (text) => {
    if (/^(?:data|javascript):|^#?$/.test(text) || shapeOf(text) !== "url") return 1;
    const own = traitsOf(text);
    const unknown = (["ending", "absolute", "query"] as const).filter((trait) => !known.some((other) => other[trait] === own[trait]));
    return Math.min(
      1,
      sum(unknown, (trait) => DISTANCES.link[trait]),
    );
  };
}

function textDistanceTo(texts: readonly string[]): (text: string) => number {
  const masks = new Set(texts.map(maskOf));
  const [shortest, longest] = [Math.min(...texts.map(({ length }) => length)), Math.max(...texts.map(({ length }) => length))];
  const isCode = texts.every((text) => text.replace(/\D/g, "").length / text.length > 0.2);
  const shapes = new Set(texts.map((text) => shapeOf(text)));
  return (text) => {
    const farInLength = text.length > 4 * longest + 10 || text.length * 5 + 10 < shortest;
    if (masks.has(maskOf(text.slice(0, 400)))) return farInLength ? DISTANCES.otherLengthSameMask : 0;
    if (isCode && !/\d/.test(text)) return 1;
    const shape = shapeOf(text);
    if (!shapes.has(shape)) return isCode && shape !== "url" && !shapes.has("date") ? DISTANCES.otherShapeOfCode : DISTANCES.otherShape;
    if (farInLength) return DISTANCES.otherLength;
    return isCode && masks.size === 1 ? DISTANCES.otherMaskOfCode : 0;
  };
}

/** How unlike the examples a value is: 0 for the same pattern, 1 for another kind of thing. */
export type PatternDistance = (value: unknown) => number;

export function patternDistanceTo(examples: readonly (string | number)[]): PatternDistance {
  const texts = examples.filter((example) => typeof example === "string");
  if (texts.length === 0) return () => 0;
  const distance = memoByText(texts.every((text) => shapeOf(text) === "url") ? linkDistanceTo(texts) : textDistanceTo(texts));
  return (value) => (typeof value === "string" ? distance(value) : 0);
}
