import { textOf } from "../../dom/text.ts";
import { descendants, type Element } from "../../dom/tree.ts";
import { selectAll } from "../../selector/query.ts";

const FILLED_SIGNS = /[★⭐●◆■♥❤]/gu;
const HALF_SIGN = /[½⯪⯨◐]/u;

function isHalf(icon: Element): boolean {
  return icon.attrs.some(({ value }) => /half/i.test(value));
}

/** The icons that match a selector or, without one, the filled signs such as ★. A half icon counts as a half. */
export function countIcons(row: Element, selector?: string): number | undefined {
  if (selector === undefined) {
    const text = textOf(row);
    const [, sign] = /^\s*((?![©®™])\p{Extended_Pictographic})(?:\1|[\s\ufe0f])*$/u.exec(text) ?? [];
    if (sign !== undefined) return text.split(sign).length - 1;
    const filled = text.match(FILLED_SIGNS)?.length ?? 0;
    return filled > 0 || /[☆○◇□♡]/u.test(text) ? filled + Number(HALF_SIGN.test(text)) / 2 : undefined;
  }
  const icons = descendants(row);
  const filled = selectAll(row, selector).filter((icon) => !isHalf(icon) && !descendants(icon).some(isHalf));
  // A row without icons is not rated, which is not the same as none of five.
  return icons.length === 0 ? undefined : filled.length + Number(icons.some(isHalf)) / 2;
}
