import type { Weight } from "./weight.ts";

/** What is added to a candidate's cost when it is to stand in for a better one. Lower is better. */
export const FALLBACK_WEIGHTS = {
  sameTheme: { weight: 6, because: "a redesign changes all the class names at once, so a second class adds little" },
  partOfWord: { weight: 4, because: "a whole word of a class is more likely to last than its ending" },
} as const satisfies Record<string, Weight>;
