import { resolveLink } from "../dom/address.ts";
import type { Page } from "../dom/tree.ts";
import { op } from "../schema/tree.ts";
import { PART } from "./parts.ts";
import { joined, reader, type ReadContext, type Reader } from "./reader.ts";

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
      : reader(2 + up, "the example page's folder is written into the schema", ...rooted, replacing(start, new URL(dots, folder).href));
  });
  return [reader(1, "", ...rooted), ...inFolder];
}

/** The ways to get a link out of an attribute that holds more than the link. */
function linkCuts(attribute: string): Reader[] {
  // This refunds what an unusual attribute costs: a background image has no other place.
  if (attribute === "style") return [reader(-4, "", op("re", String.raw`url\(\s*["']?([^"')]+)`))];
  if (!attribute.endsWith("srcset")) return [reader(PART.cost, PART.reason, op("re", String.raw`["']([^"']*[/.][^"']*)["']`))];
  return [
    reader(3, "the first of several sizes is read", op("re", String.raw`^(\S+?),?(?:\s|$)`)),
    reader(3, "the last of several sizes is read", op("re", String.raw`(\S+)\s+[\d.]+[wx]$`)),
  ];
}

/** The steps that may turn an attribute's value into an address. */
export function linkSteps(attribute: string, page: Page, { portable, site }: ReadContext): Reader[] {
  const resolving = portable ? prefixing(page, site) : [reader(0.5, "", op("resolve-url"))];
  const cuts = linkCuts(attribute);
  return [...resolving, ...cuts, ...cuts.flatMap((cut) => resolving.map((resolve) => joined(cut, resolve)))];
}
