import { memoByText } from "../dom/memo.ts";
import { shapeOf } from "../schema/shape.ts";

/** `a 9, 9` for `June 13, 2025`. */
export function maskOf(text: string): string {
  return text.replace(/[\p{L}\p{M}]+/gu, "a").replace(/\d+(?:[.,]\d+)*/g, "9");
}

function endingOf(link: string): string {
  return (
    /\.(\w{2,4})(?:[?#]|$)/
      .exec(link.replace(/^\w+:\/\/[^/]*/, ""))?.[1]
      ?.toLowerCase()
      .replace(/^(?:jpe?g|png|webp|avif)$/, "image") ?? ""
  );
}

/** How unlike the examples a value is: 0 for the same pattern, 1 for another kind of thing. */
export type PatternDistance = (value: unknown) => number;

export function patternDistanceTo(examples: readonly (string | number)[]): PatternDistance {
  const texts = examples.filter((example) => typeof example === "string");
  if (texts.length === 0) return () => 0;
  const [shapes, masks] = [new Set(texts.map((text) => shapeOf(text))), new Set(texts.map(maskOf))];
  const [shortest, longest] = [Math.min(...texts.map(({ length }) => length)), Math.max(...texts.map(({ length }) => length))];
  const digitShare = (text: string): number => text.replace(/\D/g, "").length / text.length;
  const isCode = texts.every((text) => digitShare(text) > 0.2);
  const isLink = texts.every((text) => shapeOf(text) === "url");
  const kindsOfLink = (link: string): string[] => [
    `ending ${endingOf(link)}`,
    `absolute ${/^https?:/.test(link)}`,
    `query ${/\?(\w*)/.exec(link)?.[1] ?? ""}`,
  ];
  const linkKinds = new Set(isLink ? texts.flatMap(kindsOfLink) : []);

  const measure = (text: string): number => {
    if (isLink) {
      const [ending = 0, absolute = 0, query = 0] = kindsOfLink(text).map((kind) => Number(!linkKinds.has(kind)));
      return /^(?:data|javascript):|^#?$/.test(text) || shapeOf(text) !== "url"
        ? 1
        : Math.min(1, 0.5 * ending + 0.6 * absolute + 0.2 * query);
    }
    const farInLength = text.length > 4 * longest + 10 || text.length * 5 + 10 < shortest;
    if (masks.has(maskOf(text.slice(0, 400)))) return farInLength ? 0.3 : 0;
    if (isCode && !/\d/.test(text)) return 1;
    if (!shapes.has(shapeOf(text))) return isCode && shapeOf(text) !== "url" && !shapes.has("date") ? 0.4 : 0.8;
    if (farInLength) return 0.5;
    return isCode && masks.size === 1 ? 0.2 : 0;
  };
  const measured = memoByText(measure);
  return (value) => {
    if (typeof value !== "string") return 0;
    return measured(value);
  };
}
