import type { Fingerprint } from "./fingerprint.ts";
import { likeness } from "./likeness.ts";

/** A feature that this many templates have, such as `html > body > div`, tells none of them apart. */
const MAX_POSTINGS = 32;
/** How many templates a page is compared with, however many there are. */
const MAX_COMPARISONS = 12;

interface Match<T> {
  readonly template: T;
  readonly likeness: number;
}

/** Finds the templates that a page fits, in a time that does not grow with their number. */
export class TemplateLookup<T> {
  readonly #entries: { readonly print: Fingerprint; readonly template: T }[] = [];
  readonly #postings = new Map<number, number[]>();

  add(print: Fingerprint, template: T): void {
    const id = this.#entries.push({ print, template }) - 1;
    for (const key of keysOf(print)) {
      const posting = this.#postings.get(key);
      if (!posting) this.#postings.set(key, [id]);
      else if (posting.length < MAX_POSTINGS) posting.push(id);
    }
  }

  /** The best comes first. */
  matches(print: Fingerprint): Match<T>[] {
    const votes = new Map<number, number>();
    for (const key of keysOf(print)) {
      const posting = this.#postings.get(key) ?? [];
      for (const id of posting) votes.set(id, (votes.get(id) ?? 0) + 1 / posting.length);
    }
    return [...votes]
      .sort(([, a], [, b]) => b - a)
      .slice(0, MAX_COMPARISONS)
      .map(([id]) => this.#entries[id]!)
      .map((entry) => ({ template: entry.template, likeness: likeness(print, entry.print) }))
      .filter((match) => match.likeness > 0)
      .sort((a, b) => b.likeness - a.likeness);
  }
}

/** Features find the site; slots find the kind of page, where much boilerplate crowds the content out of the sample. */
function keysOf({ features, slots }: Fingerprint): number[] {
  return [...features, ...slots];
}
