import { attribute, type Element, type Page } from "../dom/tree.ts";
import type { Mark } from "../locate/mark.ts";
import { linkedDataFields } from "./embedded.ts";
import { addressMark, attributeMark } from "./values.ts";

export type Field = readonly [name: string, value: Mark | readonly Mark[]];

/** Meta elements about the page itself, and the field that each gives. Of several for one field, the first that is there counts. */
const META: readonly (readonly [string, readonly string[]])[] = [
  ["title", ["og:title", "twitter:title"]],
  ["description", ["description", "og:description", "twitter:description"]],
  ["image", ["og:image", "twitter:image"]],
  ["author", ["author", "article:author"]],
  ["published", ["article:published_time"]],
  ["modified", ["article:modified_time"]],
  ["section", ["article:section"]],
  ["price", ["product:price:amount", "og:price:amount"]],
  ["currency", ["product:price:currency", "og:price:currency"]],
  ["site_name", ["og:site_name"]],
];

export function metaFields(page: Page): Field[] {
  const metas = page.elements.filter(({ tag }) => tag === "meta");
  return META.flatMap(([name, keys]): Field[] => {
    const found = keys.flatMap((key) =>
      metas.filter((meta) => [attribute(meta, "property"), attribute(meta, "name")].some((given) => given?.toLowerCase() === key)),
    );
    const marks = found.flatMap((meta) => (name === "image" ? addressMark(meta, "content") : attributeMark(meta, "content")) ?? []);
    const mark = marks.find(({ value }) => name === "image" || !/^https?:/.test(`${value}`));
    return mark ? [[name, mark]] : [];
  });
}

/** Whether a page says of itself that it is about one thing. */
export function declaresSubject(page: Page): boolean {
  const isTyped = (meta: Element): boolean =>
    attribute(meta, "property") === "og:type" && /article|product|recipe|book|video/i.test(attribute(meta, "content") ?? "");
  return page.elements.some(isTyped) || linkedDataFields(page).length > 2;
}
