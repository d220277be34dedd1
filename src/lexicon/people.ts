/** By language, the word before the last name of a list. Unlike other words they do not apply to every page, since `y` and `e` also stand inside names. */
export const CONJUNCTIONS: Readonly<Record<string, string>> = {
  en: "and",
  de: "und",
  fr: "et",
  es: "y",
  it: "e",
  pt: "e",
  nl: "en",
  pl: "i",
  sv: "och",
  da: "og",
  ru: "и",
};
