import type { Weight } from "./weight.ts";

/** Which of a page's `h1` elements is its headline. Higher is better. */
export const HEADLINE_WEIGHTS = {
  inContent: { weight: 2, because: "a heading in the site's header is its logo" },
  inTitle: { weight: 1.5, because: "the page's title opens with it" },
  shown: { weight: 1, because: "a reader sees it" },
  unlinked: { weight: 1, because: "a page's own headline leads nowhere else" },
} as const satisfies Record<string, Weight>;

/** How much of a word of a field's name is covered by a synonym, such as `cost` for `price`. */
export const SYNONYM_SHARE = 0.9;
