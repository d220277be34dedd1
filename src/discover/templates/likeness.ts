import { MAX_FEATURES, type Fingerprint } from "./fingerprint.ts";

/** On real sites, pages of one site share over half of their structure; sites with one theme and the same plugins, less. */
const SAME_SITE = 0.48;
/** Two pages of one kind differ in their optional parts; a list and a detail page share little but a heading. */
const SAME_KIND = 0.47;

/** The share of their structural features that two pages have in common (Jaccard), estimated from the smallest hashes. */
function structureLikeness({ features: a }: Fingerprint, { features: b }: Fingerprint): number {
  let shared = 0;
  let seen = 0;
  for (let i = 0, j = 0; seen < MAX_FEATURES && (i < a.length || j < b.length); seen++) {
    const [left, right] = [a[i] ?? Infinity, b[j] ?? Infinity];
    if (left === right) shared++;
    if (left <= right) i++;
    if (right <= left) j++;
  }
  return shared / seen;
}

/**
 * How much of a page's content stands in places where the other page has content too.
 * Text that is the same on both is the site's boilerplate, and says nothing about the kind of page.
 */
function contentFit(page: Fingerprint, other: Fingerprint): number {
  let fitting = 0;
  let all = 0;
  for (let i = 0, j = 0; i < page.slots.length; i++) {
    while (j < other.slots.length && (other.slots[j] ?? 0) < (page.slots[i] ?? 0)) j++;
    const shared = other.slots[j] === page.slots[i];
    if (shared && other.texts[j] === page.texts[i]) continue;
    // The root keeps one long passage, such as a thread of comments, from outweighing all the short fields.
    const weight = Math.sqrt(page.lengths[i] ?? 0);
    all += weight;
    if (shared) fitting += weight;
  }
  return all === 0 ? 1 : fitting / all;
}

/** From 0, for pages of different templates, to 1. */
export function likeness(a: Fingerprint, b: Fingerprint): number {
  const structure = structureLikeness(a, b);
  if (structure < SAME_SITE) return 0;
  const content = (contentFit(a, b) + contentFit(b, a)) / 2;
  return content < SAME_KIND ? 0 : structure * content;
}
