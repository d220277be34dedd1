import type { Element, Node } from "./tree.ts";

/** Elements whose content is not part of the text around them. */
export const SILENT_TAGS: ReadonlySet<string> = new Set("script style template noscript iframe noembed noframes rt rp".split(" "));

/** Elements that a browser starts a line or a cell for. */
export const BLOCK_TAGS: ReadonlySet<string> = new Set(
  `address article aside blockquote br caption center dd details dialog div dl dt fieldset figcaption figure footer form
   h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol option p pre section summary table tbody td tfoot th thead tr ul`.split(
    /\s+/,
  ),
);

export function isSilent(element: Element): boolean {
  return SILENT_TAGS.has(element.tag) && !element.isOpen;
}

export function isBlock(element: Element): boolean {
  return BLOCK_TAGS.has(element.tag);
}

function gather(nodes: readonly Node[], blockEdge: string): string {
  const only = nodes.length === 1 ? nodes[0] : undefined;
  if (only?.type === "text" && !blockEdge) return only.data;
  let text = "";
  const pending: (Node | string)[] = nodes.toReversed();
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (typeof node === "string") text += node;
    else if (node.type === "text") text += blockEdge ? node.data.replace(/[\r\n]/g, " ") : node.data;
    else if (node.type === "element" && blockEdge && node.tag === "pre") text += blockEdge + textOf(node) + blockEdge;
    else if (node.type === "element" && !isSilent(node) && !(blockEdge && node.tag === "svg")) {
      if (blockEdge && isBlock(node)) {
        text += blockEdge;
        pending.push(blockEdge);
      }
      for (let at = node.children.length - 1; at >= 0; at--) pending.push(node.children[at]!);
    }
  }
  return text;
}

/** Descendant text, untrimmed. Scripts and styles inside are left out, and `<br>` adds nothing. */
export function textOf(element: Element): string {
  return gather(element.children, "");
}

/** The text as a reader sees it: a line break at each `<br>` and block edge and nowhere else, and no icons. */
export function blockText(element: Element): string {
  return gather(element.children, element.tag === "pre" ? "" : "\n");
}

/** Only the text that stands directly in the element; a space takes the place of each child element. */
export function ownText(element: Element): string {
  const nodes = element.children.filter(({ type }) => type !== "comment");
  return nodes.map((node) => (node.type === "element" ? " " : node.data)).join("");
}

/** The text that follows a label, up to the end of its line or the next element with the label's tag. */
export function textAfter(label: Element): string {
  const siblings = label.parent?.children ?? [];
  let text = "";
  for (let at = siblings.indexOf(label) + 1; at < siblings.length; at++) {
    const node = siblings[at]!;
    if (node.type === "element" && (isBlock(node) || node.tag === label.tag)) break;
    text += gather([node], "");
  }
  return text;
}

/** Python's white space, which is the schema language's. */
export const SPACE = "\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";
const SPACE_RUN = new RegExp(`[${SPACE}]+`, "g");
/** White space other than one plain space. */
const UNEVEN_SPACE = new RegExp(`(?! [^${SPACE}])[${SPACE}]`);

/** Trims, and turns each run of white space into one space. */
export function normalizeSpace(text: string): string {
  const spaced = UNEVEN_SPACE.test(text) ? text.replace(SPACE_RUN, " ") : text;
  return spaced.slice(Number(spaced.startsWith(" ")), spaced.length - Number(spaced.endsWith(" ")));
}
