import { addressOf } from "../dom/address.ts";
import { vocabularyOf, type Vocabulary } from "../page/vocabulary.ts";
import { isAbsoluteLink } from "../dom/fold.ts";
import { valueOf } from "../locate/occurrences/occurrences.ts";
import { leavesOf } from "./data.ts";
import type { InductionContext } from "./task.ts";
import type { Example, InduceOptions } from "./types.ts";

const MAX_QUOTABLE = 80;

/** An example's address. Failing that, a typed link shows where the page's links that start with `/` lead. */
function siteOf(examples: readonly Example[], values: readonly string[]): string | undefined {
  const isRooted = ({ pathname }: URL): boolean =>
    pathname.length > 1 &&
    examples.some(({ page }) => page.elements.some(({ attrs }) => attrs.some(({ value }) => value.startsWith(pathname))));
  const address = examples.map(({ page }) => addressOf(page)).find((url) => url !== undefined && isAbsoluteLink(url));
  const typed = (): URL | undefined =>
    values
      .filter(isAbsoluteLink)
      .slice(0, 10)
      .map((link) => new URL(link))
      .find(isRooted);
  const site = address === undefined ? typed() : new URL(address);
  // A query or a password may be a secret, and a schema is made to be shared.
  return site && site.origin + (address === undefined ? "/" : site.pathname);
}

export function contextOf(
  examples: readonly Example[],
  { portable = false, rejected, signs, chosen, effort, signal, onStep }: InduceOptions,
): InductionContext {
  const values = examples
    .flatMap(({ data }) => leavesOf(data).slice(0, MAX_QUOTABLE))
    .slice(0, 4 * MAX_QUOTABLE)
    .map((leaf) => String(valueOf(leaf)));
  const vocabularies = new Map<string | undefined, Vocabulary>();
  const vocabulary = (name: string | undefined): Vocabulary => {
    const known = vocabularies.get(name) ?? vocabularyOf(name, values);
    vocabularies.set(name, known);
    return known;
  };
  return {
    site: siteOf(examples, values),
    portable,
    rejected,
    signs,
    chosen,
    effort,
    signal,
    onStep,
    vocabulary,
  };
}
