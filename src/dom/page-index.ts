import { memo } from "./memo.ts";
import { classNames, type Element, type Page } from "./tree.ts";

/** In quirks mode, classes and ids ignore letter case. */
function keyOn(page: Page, key: string): string {
  return page.quirks ? key.toLowerCase() : key;
}

const indexOf = memo((page: Page) => {
  const byKey = new Map<string, Element[]>([["*", [...page.elements]]]);
  const add = (key: string, element: Element): void => {
    const listed = byKey.get(key);
    if (!listed) byKey.set(key, [element]);
    else if (listed[listed.length - 1] !== element) listed.push(element);
  };
  for (const element of page.elements) {
    add(element.tag.toLowerCase(), element);
    for (const { name: written, value } of element.attrs) {
      const name = written.toLowerCase();
      add(`[${name}`, element);
      if (name === "id") add(keyOn(page, `#${value}`), element);
      if (name === "class") for (const token of classNames(element)) add(keyOn(page, `.${token}`), element);
    }
  }
  return byKey;
});

/** The elements under a key, in document order. A key is `*`, a tag, `.class`, `#id`, or `[name` for an attribute. */
export function withKey(page: Page, key: string): readonly Element[] {
  return indexOf(page).get(keyOn(page, key)) ?? [];
}

/** The first place in a list, which is in document order, whose element has at least this index. */
export function placeFrom(list: readonly Element[], index: number): number {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[middle]!.index < index) low = middle + 1;
    else high = middle;
  }
  return low;
}
