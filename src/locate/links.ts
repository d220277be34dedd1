import { resolveLink } from "../dom/address.ts";
import type { Page } from "../dom/tree.ts";
import { op } from "../schema/tree.ts";
import { joined, reader, type ReadContext, type Reader } from "./reader.ts";
import { feature } from "../weights/features.ts";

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

/** The ways to get a link out of an attribute that holds more than the link. */
function linkCuts(attribute: string): Reader[] {
  if (attribute === "style") return [reader([feature("backgroundImage")], op("re", String.raw`url\(\s*["']?([^"')]+)`))];
  if (!attribute.endsWith("srcset")) return [reader([feature("cut")], op("re", String.raw`["']([^"']*[/.][^"']*)["']`))];
  return [
    reader([feature("srcsetEnd")], op("re", String.raw`^(\S+?),?(?:\s|$)`)),
    reader([feature("srcsetEnd")], op("re", String.raw`(\S+)\s+[\d.]+[wx]$`)),
  ];
}

/** The steps that may turn an attribute's value into an address. */
export function linkSteps(attribute: string, page: Page, { portable, site }: ReadContext): Reader[] {
  const resolving = portable ? prefixing(page, site) : [reader([feature("resolved")], op("resolve-url"))];
  const cuts = linkCuts(attribute);
  return [...resolving, ...cuts, ...cuts.flatMap((cut) => resolving.map((resolve) => joined(cut, resolve)))];
}
