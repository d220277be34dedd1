import { groupBy } from "../../common/collections.ts";
import { memo, memoByText } from "../../dom/memo.ts";
import { classNames, type Element, type Page } from "../../dom/tree.ts";
import { withTag } from "../../search/match.ts";
import { evidencePages, type ReadContext } from "./reader.ts";

const MAX_PEERS = 200;

/** An element without a class is known by its parent. */
function peerKey(element: Element): string {
  const [name] = classNames(element);
  const { tag, parent } = element;
  return name === undefined && parent ? `${parent.tag}.${classNames(parent)[0]} > ${tag}` : `${tag}.${name}`;
}

const elementsByKey = memo((page: Page) => memoByText((tag) => groupBy(withTag(page, tag), peerKey)));

/** The elements on the example and sample pages that are marked up like this one. They show what it may hold in another record. */
export function peersOf(element: Element, context: ReadContext): Element[] {
  const kind = peerKey(element);
  return evidencePages(element.page, context).flatMap((page) => elementsByKey(page)(element.tag).get(kind)?.slice(0, MAX_PEERS) ?? []);
}
