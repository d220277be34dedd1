import { attribute, type Element } from "../../dom/tree.ts";

/** Where scripts keep an image's address until it scrolls into view. */
export const LAZY_ATTRIBUTE: RegExp =
  /^(?:data-)?(?:lazy-?(?:load)?-?(?:src|url)?)$|^data-(?:[a-z]+-)?src$|^data-(?:original|echo|url|image|img)(?:-?(?:src|url))?$/;
/** Attributes that hold another size or view of the picture. */
const OTHER_VIEW = /zoom|hover|alt|large|full|retina|fallback|error|thumb|mobile|pin/;
const PLACEHOLDER =
  /^data:|^about:|^#?$|(?:^|[/_.-])(?:blank|spacer|placeholder|transparent|pixel|lazy(?:load)?|loading|loader|spinner|1x1|1px)(?:[_.-][^/]*)?\.(?:gif|png|svg)(?:\?|$)/i;

function isAddress(value: string): boolean {
  return /[/.]/.test(value) && !/[{}]/.test(value) && !PLACEHOLDER.test(value);
}

/** The address of the picture that an image shows once it has loaded, as the page writes it. Nothing if it has only a placeholder. */
export function imageAddress(image: Element): string | undefined {
  const values = (isWanted: (name: string) => boolean): string[] =>
    image.attrs.filter(({ name }) => isWanted(name)).map(({ value }) => value.trim());
  const lazy = values((name) => LAZY_ATTRIBUTE.test(name) && !OTHER_VIEW.test(name)).find(isAddress);
  const source = attribute(image, "src")?.trim() ?? "";
  if (lazy !== undefined || !PLACEHOLDER.test(source)) return lazy ?? source;
  const firstSizes = values((name) => name.endsWith("srcset")).map((sizes) => /^\S*[^\s,]/.exec(sizes)?.[0] ?? "");
  const others = values((name) => name.startsWith("data-") && !OTHER_VIEW.test(name)).filter((value) =>
    /^\S+\.(?:jpe?g|png|webp|avif|gif)(?:\?\S*)?$/i.test(value),
  );
  return [...others, ...firstSizes].find(isAddress);
}
