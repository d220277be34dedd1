import { ranked } from "../../common/collections.ts";
import type { Fingerprint } from "./fingerprint.ts";
import { likeness } from "./likeness.ts";

/** A feature that this many templates have, such as `html > body > div`, tells none of them apart. */
const MAX_POSTINGS = 32;
/** How many templates a page is compared with, however many there are. */
const MAX_COMPARISONS = 12;

interface Entry<T> {
  readonly print: Fingerprint;
  readonly template: T;
}

/** Finds the templates that a page fits, in a time that does not grow with their number. */
export class TemplateLookup<T> {
  readonly #postings = new Map<number, Entry<T>[]>();

  add(print: Fingerprint, template: T): void {
    const entry = { print, template };
    for (const key of keysOf(print)) {
      const posting = this.#postings.get(key) ?? [];
      if (posting.length < MAX_POSTINGS) this.#postings.set(key, [...posting, entry]);
    }
  }

  /** The best comes first. */
  matches(print: Fingerprint): { readonly template: T; readonly likeness: number }[] {
    const votes = new Map<Entry<T>, number>();
    for (const key of keysOf(print)) {
      const posting = this.#postings.get(key) ?? [];
      for (const entry of posting) votes.set(entry, (votes.get(entry) ?? 0) + 1 / posting.length);
    }
    return ranked([...votes], ([, count]) => count)
      .slice(0, MAX_COMPARISONS)
      .map(([entry]) => ({ template: entry.template, likeness: likeness(print, entry.print) }))
      .filter((match) => match.likeness > 0)
      .sort((a, b) => b.likeness - a.likeness);
  }
}

/** Features find the site; slots find the kind of page, where much boilerplate crowds the content out of the sample. */
function keysOf({ features, slots }: Fingerprint): number[] {
  return [...features, ...slots];
}
