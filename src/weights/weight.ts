/** How likely a feature is to make an extractor fail on another page, or after a redesign. */
export type Risk = "none" | "slight" | "low" | "medium" | "high" | "severe";

/** What one feature adds to a score, and why. */
export interface Weight {
  readonly weight: number;
  /** Shown to users, as the reason for a choice. */
  readonly because: string;
}

/**
 * A feature of an extractor. Its weight is a cost, which only ranks candidates, so it can be tuned or fitted freely.
 * Its risk steers the search, and every decision that has a threshold.
 */
export interface ExtractorWeight extends Weight {
  readonly risk: Risk;
}
