import type { ExtractorWeight } from "./weight.ts";

/** Data that a page embeds. */
export const EMBEDDED_WEIGHTS = {
  linkedData: { weight: 5, risk: "low", because: "JSON-LD is written for crawlers, so restyling leaves it alone" },
  scriptData: { weight: 10, risk: "high", because: "a script's own data changes with the site's code" },
  jsonKey: { weight: 0.5, risk: "slight", because: "each key is one more thing to change" },
  innerSubject: { weight: 1, risk: "slight", because: "it is read from an object inside another" },
  otherSize: { weight: 0.5, risk: "none", because: "people mostly want the largest of an image's sizes" },
} as const satisfies Record<string, ExtractorWeight>;
