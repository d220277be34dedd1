import type { Weight } from "./weight.ts";

/** What is added to a candidate's cost when it is to stand in for a better one. Lower is better. */
export const FALLBACK_WEIGHTS = {
  sameTheme: { weight: 6, because: "a new theme takes all its names away together, so a second name adds little" },
  partOfWord: { weight: 4, because: "a whole word outlives the end of a name" },
} as const satisfies Record<string, Weight>;
