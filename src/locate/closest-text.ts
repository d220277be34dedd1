import { editDistance } from "../diagnostics/closest.ts";
import { blockText, normalizeSpace } from "../dom/text.ts";
import type { Element } from "../dom/tree.ts";
import { around } from "./find.ts";
import { squash } from "../dom/fold.ts";
import { textIndex, textLength } from "../page/text-index.ts";

const COMPARED_LENGTH = 80;

function trigrams(text: string): Set<string> {
  const padded = ` ${text} `;
  return new Set(Array.from({ length: padded.length - 2 }, (_, at) => padded.slice(at, at + 3)));
}

/** The text in a scope that is most like a value that is not there, if any is like it at all. */
export function closestText(scope: Element, value: string): string | undefined {
  const wanted = squash(value).slice(0, COMPARED_LENGTH);
  const grams = trigrams(wanted);
  const { text, starts, ends } = textIndex(scope.page);
  const likely = scope.page.elements.slice(Math.max(0, scope.index), scope.end).flatMap((element) => {
    const own = text.slice(starts[element.index], Math.min(ends[element.index]!, starts[element.index]! + COMPARED_LENGTH));
    const shared = own.length > 3 * wanted.length + 10 ? 0 : [...trigrams(own)].filter((gram) => grams.has(gram)).length;
    return shared > 0 ? [{ element, own, share: shared / Math.max(grams.size, own.length) }] : [];
  });
  const [best] = likely
    .sort((a, b) => b.share - a.share)
    .slice(0, 50)
    .map(({ element, own }) => ({ element, distance: editDistance(wanted, own) / Math.max(wanted.length, own.length) }))
    .sort(
      (a, b) => a.distance - b.distance || Math.abs(textLength(a.element) - value.length) - Math.abs(textLength(b.element) - value.length),
    );
  return best && best.distance <= 0.6 ? around(normalizeSpace(blockText(best.element)), value.slice(0, COMPARED_LENGTH)) : undefined;
}

/** What to tell someone whose value is not on the page. */
export function notFoundHint(scope: Element, value: string): string {
  const closest = closestText(scope, value);
  return closest === undefined
    ? "If a script adds this value, give the page's URL with --render."
    : `The closest text is ${JSON.stringify(closest)}. Correct the example, or click the value in selby studio.`;
}
