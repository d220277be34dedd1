import { groupBy, ranked } from "../common/collections.ts";
import { isStruck } from "../page/boilerplate.ts";
import { descendants, type Element } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { hasText, ownLine, withWrappers } from "./content.ts";
import { isHidden } from "./frame.ts";
import { hasRole, isBare, signatureOf } from "./markup.ts";
import { isPrice, textMark, typeOf } from "./values.ts";

const OLD_WORDS = /^(before|original|previous|compare|rrp|msrp)$/;

/** Whether a price no longer holds. */
export function isOldPrice(element: Element): boolean {
  const isOld = (above: Element): boolean =>
    isStruck(above) || hasRole(above, OLD_WORDS) || above.attrs.some(({ name, value }) => name.includes("strike") && value !== "false");
  return withWrappers(element).some(isOld);
}

/** Each price within an element, as the marks that could stand for it: its innermost element, then that one's wrappers. */
function pricesIn(root: Element): Mark[][] {
  return descendants(root).flatMap((element) => {
    if (isHidden(element) || !hasText(element)) return [];
    if (!isPrice(element)) return typeOf(ownLine(element)) === "price" ? [[textMark(element, ownLine(element))!]] : [];
    return descendants(element).some(isPrice) ? [] : [withWrappers(element, root).map((above) => textMark(above)!)];
  });
}

/** Of each record's choices, the one whose kind of element the most records have, so that one selector reads them all. */
function alike(choices: readonly (readonly Mark[] | undefined)[]): Map<number, Mark[]> {
  const kinds = groupBy(
    choices.flatMap((marks) => marks ?? []),
    ({ element }) => signatureOf(element),
  );
  const worth = ({ element }: Mark): number => kinds.get(signatureOf(element))!.length + (isBare(element) ? 0 : 0.5);
  return new Map(choices.flatMap((marks, record) => (marks ? [[record, ranked(marks, worth).slice(0, 1)] as const] : [])));
}

/**
 * A record on sale has other markup than the rest, so prices do not line up by place.
 * Where some are struck out, this gives what one pays today and what it was, by record.
 */
export function salePrices(roots: readonly Element[]): { price: Map<number, Mark[]>; old_price: Map<number, Mark[]> } | undefined {
  const prices = roots.map(pricesIn);
  const pick = (struck: boolean): Map<number, Mark[]> =>
    alike(prices.map((found) => found.find(([mark]) => isOldPrice(mark!.element) === struck)));
  const sale = { price: pick(false), old_price: pick(true) };
  return sale.old_price.size > 0 && sale.price.size >= roots.length / 2 ? sale : undefined;
}
