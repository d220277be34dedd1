import { groupBy, ranked } from "../../common/collections.ts";
import { resolveLink } from "../../dom/address.ts";
import { memo } from "../../dom/memo.ts";
import { parseSrcset } from "../../dom/srcset.ts";
import type { Page } from "../../dom/tree.ts";
import { op } from "../../schema/tree.ts";
import { joined, reader, type ReadContext, type Reader } from "./reader.ts";
import { feature } from "../../weights/features.ts";

const FOLDERS_UP = ["", "../", "../../"];

function replacing(pattern: string, text: string): ReturnType<typeof op> {
  return op("re-sub", pattern, text.replaceAll("\\", "\\\\"));
}

/** The plain dialect cannot resolve a link, so the example page's own folder is written into the schema. */
function prefixing(page: Page, site: string | undefined): Reader[] {
  const [root, folder] = [resolveLink("/", page, site), resolveLink(".", page)];
  if (root === undefined) return [];
  const rooted = [replacing("^//", `${new URL(root).protocol}//`), replacing("^/", root)];
  const inFolder = FOLDERS_UP.flatMap((dots, up) => {
    const start = up === 0 ? String.raw`^(?![a-z]+:)(?:\./)?` : `^${dots.replaceAll(".", "\\.")}`;
    return folder === undefined
      ? []
      : reader([feature("writtenFolder", 1 + up / 2)], ...rooted, replacing(start, new URL(dots, folder).href));
  });
  return [reader([feature("writtenOrigin")], ...rooted), ...inFolder];
}

const MAX_SIZES = 24;

/** The sizes that a page offers images in. */
const sizesOn = memo((page: Page): string[] => {
  const srcsets = page.elements.flatMap(({ attrs }) => attrs.filter(({ name }) => name.endsWith("srcset")));
  const sizes = srcsets.flatMap(({ value }) => parseSrcset(value).slice(1, -1)).map(({ size, unit }) => `${size}${unit}`);
  const commonestFirst = ranked([...groupBy(sizes, (size) => size)], ([, { length }]) => length);
  return commonestFirst.slice(0, MAX_SIZES).map(([size]) => size);
});

/** The ways to get a link out of an attribute that holds more than the link. */
function linkCuts(attribute: string, page: Page): Reader[] {
  if (attribute === "style") return [reader([feature("backgroundImage")], op("re", String.raw`url\(\s*["']?([^"')]+)`))];
  if (!attribute.endsWith("srcset")) return [reader([feature("cut")], op("re", String.raw`["']([^"']*[/.][^"']*)["']`))];
  return [
    reader([feature("srcsetEnd")], op("srcset", "largest")),
    reader([feature("srcsetEnd"), feature("otherSize")], op("srcset", "smallest")),
    ...sizesOn(page).map((size) => reader([feature("srcsetEnd"), feature("otherSize", 2)], op("srcset", size))),
    // The plain dialect can only go by the order in which the sizes are written.
    ...[String.raw`^[\s,]*(\S+?),*(?:\s|$)`, String.raw`(?:^|\d[wx]\s*,|,\s)\s*(\S+)\s+[\d.]+[wx][\s,]*$`].map((pattern) =>
      reader([feature("srcsetEnd"), feature("otherSize", 3)], op("re", pattern)),
    ),
  ];
}

/** The steps that may turn an attribute's value into an address. */
export function linkSteps(attribute: string, page: Page, { site }: ReadContext): Reader[] {
  const resolving = [
    reader([feature("resolved")], op("resolve-url")),
    ...prefixing(page, site).map((each) => joined(each, reader([feature("plainDialect")]))),
  ];
  const cuts = linkCuts(attribute, page);
  return [...resolving, ...cuts, ...cuts.flatMap((cut) => resolving.map((resolve) => joined(cut, resolve)))];
}
