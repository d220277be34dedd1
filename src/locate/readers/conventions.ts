import { memo } from "../../dom/memo.ts";
import type { Page } from "../../dom/tree.ts";
import { textIndex } from "../../page/text-index.ts";
import { provenOrder } from "../../schema/dates.ts";
import { ambiguousMark, otherMark, plainFigures } from "../../schema/values/figures.ts";
import { dateOrderOf, decimalMarkOf, isEnglish, languageOf, type DateOrder, type DecimalMark } from "../../schema/values/language.ts";

/** Prose quotes other conventions, and long texts are slow to search. */
const MAX_TEXT_LENGTH = 200;
/** Version numbers and times of day look like decimals, so a few figures may disagree. */
const CLEAR_MAJORITY = 0.8;

const shortTexts = memo((page: Page): string[] =>
  textIndex(page)
    .pieces.map(({ raw }) => raw.trim())
    .filter((text) => text.length <= MAX_TEXT_LENGTH && /\d[-./,] ?\d/.test(text)),
);

const figuresOn = memo((page: Page): string[] => shortTexts(page).flatMap((text) => text.match(/\d+(?:[.,]\d+)+/g) ?? []));

/** The mark for thousands that figures prove: `12.50` and `1,250,000` both prove the comma. */
function provenThousands(figures: string): DecimalMark[] {
  const plain = plainFigures(figures, {});
  const endsWithPoint = /\.\d+$/.test(figures);
  return plain === undefined ? [] : [endsWithPoint === plain.includes(".") ? "," : "."];
}

const thousandsOn = memo((page: Page) => figuresOn(page).flatMap(provenThousands));

/** The mark that parts thousands on a site, as far as its numbers and its language agree on one. */
export function thousandsMarkOn(pages: readonly Page[]): DecimalMark | undefined {
  const language = pages.map(languageOf).find(Boolean);
  const usual = language === undefined ? undefined : otherMark(decimalMarkOf(language));
  const proven = pages.flatMap(thousandsOn);
  const shown = proven.find((mark) => proven.filter((other) => other === mark).length >= CLEAR_MAJORITY * proven.length);
  if (shown) return shown === usual || language === undefined || isEnglish(language) ? shown : undefined;
  // A site whose every comma between digits has three digits after it does not write fractions so.
  const onlyGroups = proven.length === 0 && pages.flatMap(figuresOn).some((figures) => ambiguousMark(figures) === ",");
  return usual ?? (onlyGroups ? "," : undefined);
}

const ordersOn = memo((page: Page) => shortTexts(page).flatMap((text) => provenOrder(text) ?? []));

/** The order of day and month on a site: the one that its other dates prove, else the one that its language settles. */
export function dateOrderOn(pages: readonly Page[]): DateOrder | undefined {
  const [proven, other] = new Set(pages.flatMap(ordersOn));
  if (proven) return other ? undefined : proven;
  const [usual, rival] = new Set(pages.map(languageOf).map((language) => (language === undefined ? undefined : dateOrderOf(language))));
  return rival ? undefined : usual;
}
