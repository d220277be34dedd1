import { parseSrcset } from "../../dom/srcset.ts";
import { op } from "../../schema/tree.ts";
import { carriedAddresses } from "../../schema/values/redirects.ts";
import { feature } from "../../weights/features.ts";
import { joined, reader, type Reader, type TextToRead } from "./reader.ts";

export const RESOLVED: Reader = reader([feature("resolved")], op("resolve-url"));

/** The ways to get a link out of an attribute that holds more than the link. */
function linkCuts(text: string, attribute: string): Reader[] {
  if (attribute === "style") return [reader([feature("backgroundImage")], op("re", String.raw`url\(\s*["']?([^"')]+)`))];
  if (!attribute.endsWith("srcset")) return [reader([feature("cut")], op("re", String.raw`["']([^"']*[/.][^"']*)["']`))];
  const sizes = ["largest", "smallest", ...parseSrcset(text).map(({ size, unit }) => `${size}${unit}`)];
  return sizes.map((size, at) => reader([feature("srcsetEnd"), feature("otherSize", Math.min(at, 2))], op("srcset", size)));
}

/** The steps that may turn a text into an address. */
export function linkSteps({ text, attribute }: TextToRead): Reader[] {
  const redirects = carriedAddresses(text).map(({ name }) =>
    reader([feature("redirect")], name === "" ? op("unwrap-url") : op("unwrap-url", name), op("resolve-url")),
  );
  if (attribute === undefined) return redirects;
  const cuts = linkCuts(text, attribute);
  return [...redirects, RESOLVED, ...cuts, ...cuts.map((cut) => joined(cut, RESOLVED))];
}
