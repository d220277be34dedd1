import { ranked } from "../common/collections.ts";
import { squash } from "../dom/fold.ts";
import { elementsWithin, type Element } from "../dom/tree.ts";
import { lineOf } from "../page/content.ts";
import { overlap } from "../page/similarity.ts";
import { squashedText, textLength } from "../page/text-index.ts";
import { around } from "./find.ts";

const COMPARED_LENGTH = 80;
/** A word of five letters with one of them mistyped still has this much in common with the right one. */
const MIN_OVERLAP = 0.25;

function trigrams(squashed: string): Set<string> {
  const padded = ` ${squashed.slice(0, COMPARED_LENGTH)} `;
  return new Set(Array.from({ length: padded.length - 2 }, (_, at) => padded.slice(at, at + 3)));
}

/** The text in a scope that is most like a value that is not there, if any is like it at all. */
export function closestText(scope: Element, value: string): string | undefined {
  const wanted = trigrams(squash(value));
  const likeness = (element: Element): number => overlap(wanted, trigrams(squashedText(element)));
  const nearInLength = ranked(elementsWithin(scope), (element) => -Math.abs(textLength(element) - value.length));
  const [best] = ranked(nearInLength, likeness);
  return best && likeness(best) >= MIN_OVERLAP ? around(lineOf(best), value.slice(0, COMPARED_LENGTH)) : undefined;
}

/** What to tell someone whose value is not on the page. */
export function notFoundHint(scope: Element, value: string): string {
  const closest = closestText(scope, value);
  return closest === undefined
    ? "If a script adds this value, give the page's URL with --render."
    : `The closest text is ${JSON.stringify(closest)}. Correct the example, or click the value in selby studio.`;
}
