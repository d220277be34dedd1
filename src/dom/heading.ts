import { memo } from "./memo.ts";
import { normalizeSpace, textOf } from "./text.ts";
import { descendants, type Element } from "./tree.ts";

const MAX_LENGTH = 80;
const MAX_SIZE = 8;
const STRESSING_TAG = /^(?:h[1-6]|b|strong)$/;

/** Whether an item of a list is the heading of those after it: a short text that is all bold, or that ends in a colon. */
export const isHeadingLike: (element: Element) => boolean = memo((element) => {
  if (element.end - element.index > MAX_SIZE) return false;
  const text = normalizeSpace(textOf(element));
  if (text === "" || text.length > MAX_LENGTH) return false;
  const stressesAll = (part: Element): boolean => STRESSING_TAG.test(part.tag) && normalizeSpace(textOf(part)) === text;
  return /[:：]$/.test(text) || stressesAll(element) || descendants(element).some(stressesAll);
});
