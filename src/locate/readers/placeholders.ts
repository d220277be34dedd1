import { isAbsoluteLink } from "../../dom/fold.ts";
import { contains, type Element } from "../../dom/tree.ts";
import { lineOf } from "../../page/content.ts";
import { textLength } from "../../page/text-index.ts";
import { op } from "../../schema/tree.ts";
import { isPlaceholder } from "../../schema/values/placeholders.ts";
import { feature } from "../../weights/features.ts";
import { peersOf } from "./peers.ts";
import { joined, reader, type ReadContext, type Reader } from "./reader.ts";

const MAX_READERS = 3;
const MAX_LENGTH = 40;

/** The site's own words for "no value": what stands in the value's place where an example is null, if other records say it too. */
function ownPlaceholders(element: Element, context: ReadContext): string[] {
  const peers = peersOf(element, context).filter(({ position }) => element.tag !== "td" || position === element.position);
  const inNullExample = (peer: Element): boolean =>
    context.nullScopes?.some((scope) => scope.page === peer.page && contains(scope, peer)) ?? false;
  const texts = peers.filter((peer) => textLength(peer) <= MAX_LENGTH).map(lineOf);
  const repeats = (text: string): boolean => texts.indexOf(text) < texts.lastIndexOf(text);
  return [...new Set(peers.filter(inNullExample).map(lineOf))].filter(
    (text) => repeats(text) && !isPlaceholder(text) && text !== lineOf(element),
  );
}

/** Where an example shows null, a dash or `n/a` is no value either: the best readers, made to fail on one. */
export function withoutPlaceholders(
  readers: readonly Reader[],
  input: Element | string,
  value: string | number,
  context: ReadContext,
): Reader[] {
  if (!context.nullScopes?.length || typeof value === "number" || isPlaceholder(value) || isAbsoluteLink(value)) return [];
  const own = typeof input === "string" ? [] : ownPlaceholders(input, context).slice(0, 2);
  const rejections = [
    reader([feature("placeholder")], op("reject-placeholder")),
    ...(own.length > 0 ? [reader([feature("ownPlaceholder")], op("reject-placeholder", ...own))] : []),
  ];
  const givingText = readers.filter(({ ops }) => !ops.some(({ name }) => name.startsWith("to-")));
  return givingText.slice(0, MAX_READERS).flatMap((each) => rejections.map((rejection) => joined(each, rejection)));
}
