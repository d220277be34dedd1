import { memo, memoByText } from "../../dom/memo.ts";
import { attribute, type Page } from "../../dom/tree.ts";
import { wordsOfLanguage } from "../../lexicon/index.ts";

export type DecimalMark = "." | ",";
export type DateOrder = "dmy" | "mdy" | "ymd";

/** The languages whose words are tried on a page that declares none. Where two share a word, the earlier one has it. */
export const COMMON_LANGUAGES: readonly string[] = "de fr es it pt nl sv da nb fi pl cs sk hu ro tr el ru uk bg id ca hi ar he".split(" ");

const LANGUAGE_TAG = /^[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?(?=-|$)/i;

/** The language that a page declares, such as `de-CH`. One that `Intl` does not know would fall back to the machine's own, so it is none. */
export const languageOf: (page: Page) => string | undefined = memo((page) => {
  const [root] = page.elements;
  const declared = (root && (attribute(root, "lang") ?? attribute(root, "xml:lang"))) ?? "";
  const [tag] = LANGUAGE_TAG.exec(declared.trim().replaceAll("_", "-")) ?? [];
  const [canonical] = Intl.getCanonicalLocales(tag);
  // The first question about a language loads the data of all, which is slow.
  return canonical === undefined || wordsOfLanguage(canonical) ? canonical : Intl.NumberFormat.supportedLocalesOf(canonical)[0];
});

/** Templates say `en` whatever the language of their content, so English proves little. */
export function isEnglish(language: string): boolean {
  return /^en(?:-|$)/.test(language);
}

/** The commonest languages of pages, which write numbers in no way of their own, so that `Intl` need not be asked. */
export function isPlainEnglish(language: string): boolean {
  return /^en(?:-US|-GB)?$/.test(language);
}

export const decimalMarkOf: (language: string) => DecimalMark = memoByText((language) =>
  !isPlainEnglish(language) && new Intl.NumberFormat(language, { numberingSystem: "latn" }).format(1.5).includes(",") ? "," : ".",
);

/** Languages that are written in several countries, which do not agree on the order. */
const ORDER_NEEDS_REGION = /^(?:en|en-CA|fr-CA|en-ZA|es-US|es-PR|es-PA)$/;

/** The order in which a language writes a date in figures, if the language settles it. */
export const dateOrderOf: (language: string) => DateOrder | undefined = memoByText((language) => {
  if (ORDER_NEEDS_REGION.test(language)) return undefined;
  const parts = new Intl.DateTimeFormat(language, { calendar: "gregory", timeZone: "UTC" }).formatToParts(0);
  const order = parts.flatMap(({ type }) => (type === "day" || type === "month" || type === "year" ? type.charAt(0) : [])).join("");
  return order === "dmy" || order === "mdy" || order === "ymd" ? order : undefined;
});

/** Thai and Persian pages count their years from other starts. */
export const hasOtherCalendar: (language: string) => boolean = memoByText(
  (language) => new Intl.DateTimeFormat(language, { timeZone: "UTC" }).resolvedOptions().calendar !== "gregory",
);
