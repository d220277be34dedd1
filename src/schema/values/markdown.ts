import { toMdast } from "hast-util-to-mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import { toMarkdown } from "mdast-util-to-markdown";
import { isSilent } from "../../dom/text.ts";
import { classNames, type Element, type Node } from "../../dom/tree.ts";
import { imageAddress } from "./images.ts";

export interface MarkdownOptions {
  readonly bullet?: "-" | "*" | undefined;
  readonly emphasis?: "*" | "_" | undefined;
  /** What to write for a link's or an image's address. */
  address(link: string): string;
}

type Root = Extract<Parameters<typeof toMdast>[0], { type: "root" }>;
type Content = Extract<Root["children"][number], { type: "element" | "text" }>;

const EMPHASIS = /^(?:b|strong|i|em|del|s)$/;

function propertiesOf(element: Element, options: MarkdownOptions): Record<string, string | string[] | boolean> {
  const properties: Record<string, string | string[] | boolean> = { className: [...classNames(element)] };
  for (const { name, value } of element.attrs) {
    if (name === "href" || name === "src") properties[name] = options.address(value);
    else if (/^(?:alt|title|start|align|type)$/.test(name)) properties[name] = value;
    else if (name === "colspan" || name === "rowspan") properties[name.replace("span", "Span")] = value;
    else if (name === "checked") properties.checked = true;
  }
  const image = element.tag === "img" ? imageAddress(element) : undefined;
  if (image !== undefined) properties.src = options.address(image);
  return properties;
}

/** Markdown has no `** bold **`, so the spaces at the edges of emphasis move out of it. */
function withSpacesOutside(element: Extract<Content, { type: "element" }>): Content[] {
  const [first, last] = [element.children[0], element.children.at(-1)];
  const space = (isThere: boolean): Content[] => (isThere ? [{ type: "text", value: " " }] : []);
  const [opens, closes] = [first?.type === "text" && /^\s/.test(first.value), last?.type === "text" && /\s$/.test(last.value)];
  if (first?.type === "text") first.value = first.value.trimStart();
  if (last?.type === "text") last.value = last.value.trimEnd();
  return [...space(opens), element, ...space(closes)];
}

function converted(node: Node, options: MarkdownOptions): Content[] {
  if (node.type !== "element") return node.type === "text" ? [{ type: "text", value: node.data }] : [];
  if (isSilent(node)) return [];
  const children = node.children.flatMap((child) => converted(child, options));
  const properties = propertiesOf(node, options);
  if (/^\s*javascript:/i.test(String(properties.href))) return children;
  const element = { type: "element", tagName: node.tag, properties, children } as const;
  return EMPHASIS.test(node.tag) ? withSpacesOutside({ ...element }) : [{ ...element }];
}

/** What an element holds, as GitHub's Markdown. */
export function markdownOf(element: Element, options: MarkdownOptions): string {
  const keepsOwnTag = /^(?:ul|ol|table|pre)$/.test(element.tag);
  const children = (keepsOwnTag ? [element] : element.children).flatMap((node) => converted(node, options));
  const { bullet = "-", emphasis = "*" } = options;
  return toMarkdown(toMdast({ type: "root", children }), { bullet, emphasis, rule: "-", extensions: [gfmToMarkdown()] }).trim();
}
