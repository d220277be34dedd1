import { attribute, type Element, type Node, type Page } from "../dom/tree.ts";
import type { ViewNode } from "./protocol.ts";

export interface ViewOptions {
  /** Keep the page's own styles. Without them, nothing is hidden behind a banner or a closed menu. */
  readonly styled: boolean;
  /** Where the frame may load a linked style sheet or image from, if anywhere. */
  readonly locate: (link: string) => string | undefined;
}

const HTML = "http://www.w3.org/1999/xhtml";

/** Elements that run, embed, redirect or rewrite something, and those whose content our tree holds as raw text. */
const INERT = new Set(
  `script noscript template meta base iframe frame embed applet portal fencedframe noembed noframes source track
   animate animatemotion animatetransform set discard`.split(/\s+/),
);

/** Attributes that load or submit something, take the focus, swallow clicks, or that the client itself sets. */
const DROPPED = new Set(
  `src href srcset imagesrcset background poster data codebase archive srcdoc ping target download action formaction form manifest
   attributionsrc integrity crossorigin referrerpolicy nonce is autofocus autoplay contenteditable disabled inert`.split(/\s+/),
);

function isShown(element: Element, { styled }: ViewOptions): boolean {
  if (element.tag === "style") return styled;
  // Other links, such as `preconnect` and `dns-prefetch`, reach the network in ways that a content security policy does not stop.
  if (element.tag === "link") return styled && /^\s*stylesheet\s*$/i.test(attribute(element, "rel") ?? "");
  return !INERT.has(element.tag.toLowerCase());
}

/** The one address that an element keeps. */
function addressAttribute(element: Element, { locate }: ViewOptions): [string, string][] {
  const [name, link] =
    element.tag === "img" ? ["src", attribute(element, "data-src") ?? attribute(element, "src")] : ["href", attribute(element, "href")];
  if (link === undefined) return [];
  // A link keeps its look, but leads nowhere.
  if (element.tag === "a") return [[name, "#"]];
  if (element.tag === "use") return link.startsWith("#") ? [[name, link]] : [];
  const located = ["img", "image", "link"].includes(element.tag) ? locate(link) : undefined;
  return located === undefined ? [] : [[name, located]];
}

function safeAttributes(element: Element, options: ViewOptions): [string, string][] {
  const kept = element.attrs.filter(({ name }) => {
    const plain = name.toLowerCase();
    if (!options.styled && (plain === "style" || plain === "hidden")) return false;
    return /^[a-z_][\w.-]*$/.test(plain) && !/^(on|data-selby)/.test(plain) && !DROPPED.has(plain);
  });
  return [...kept.map(({ name, value }): [string, string] => [name, value]), ...addressAttribute(element, options)];
}

/**
 * The page as a list of harmless nodes. The client builds them one by one and never parses markup, so its tree is ours
 * even where the page is broken in a way that would parse differently a second time.
 */
export function viewOf(page: Page, options: ViewOptions): ViewNode[] {
  const nodes: ViewNode[] = [];
  const pending: [Node, number][] = [[page.elements[0]!, -1]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, parent] = next;
    if (node.type === "text") nodes.push({ parent, text: node.data });
    if (node.type !== "element") continue;
    if (isShown(node, options)) {
      const tag = /^[a-z][\w.-]*$/i.test(node.tag) ? node.tag : "span";
      nodes.push({ parent, id: node.index, tag, namespace: node.namespace, attributes: safeAttributes(node, options) });
      for (const child of node.children.toReversed()) pending.push([child, node.index]);
    } else {
      // An empty stand-in keeps the page's `:nth-child` rules true.
      nodes.push({ parent, id: node.index, tag: "template", namespace: HTML, attributes: [] });
    }
  }
  return nodes;
}
