import { decodeHTMLStrict } from "entities/decode";
import { Parser } from "htmlparser2";
import { html, type TreeAdapter } from "parse5";
import type { Draft, DraftTypes } from "../adapter.ts";
import { damaged, START_LENGTH, unsupported } from "./unsupported.ts";

/** What may come before the root element: the declaration, instructions, comments and a doctype with its own declarations. */
const PROLOG_PART = /\s*(?:<\?.*?>|<!--.*?-->|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>)/isy;
/** Feeds and sitemaps are XML even where they lack the declaration. */
const XML_ROOTS = new Set(["rss", "feed", "rdf:rdf", "urlset", "sitemapindex", "opml"]);
/** Where an HTML parser would swallow the rest of the page. */
const EMPTY_RAW_TEXT = /<(?:script|title|style|textarea|iframe)\b[^<>]*\/>/i;
/** Where an HTML parser would build another tree: an empty tag that HTML leaves open, or CDATA that no script comments out. */
const XML_ONLY =
  /<(?!(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)\b)[a-z][^<>]*\/>|<!\[CDATA\[(?<!(?:\/\/|\/\*)[^<]{0,4}<!\[CDATA\[)/i;
const HTML_ENTITY = /^[A-Za-z\d]+$/;

const NAMESPACES = new Map<string, html.NS>([html.NS.HTML, html.NS.SVG, html.NS.MATHML].map((namespace) => [namespace, namespace]));

function prologLength(source: string): number {
  let length = (PROLOG_PART.lastIndex = 0);
  while (PROLOG_PART.test(source)) length = PROLOG_PART.lastIndex;
  return length;
}

/**
 * Whether a text needs the XML parser. A saved file has lost its media type, so the content decides.
 * XHTML goes to the HTML parser wherever that builds the same tree, since most of it is served as HTML.
 */
export function xmlKindOf(source: string, name: string): "xml" | "xhtml" | undefined {
  const length = prologLength(source);
  const [prolog, start] = [source.slice(0, length), source.slice(length, length + START_LENGTH)];
  const [tag = "", root = ""] = /^\s*<([^\s/<>!]+)[^<>]*/.exec(start) ?? [];
  const isAnnounced = /<\?xml\s/.test(prolog) || /\.(xhtml|xht|xml|rss|atom)(\.gz)?$/i.test(name);
  if (root === "html") {
    const isXhtml = isAnnounced ? XML_ONLY.test(source) : tag.includes(html.NS.HTML) && EMPTY_RAW_TEXT.test(source);
    return isXhtml ? "xhtml" : undefined;
  }
  if (root === "" || /<!DOCTYPE\s+html/i.test(prolog)) return undefined;
  const isHtmlTag = html.getTagID(root.toLowerCase()) !== html.TAG_ID.UNKNOWN;
  return XML_ROOTS.has(root.toLowerCase()) || (isAnnounced && !isHtmlTag) ? "xml" : undefined;
}

/** An entity that the file declares can grow without bound, and left as it is written it would be a wrong value. */
function refuseOwnEntities(prolog: string, body: string, name: string): void {
  const declared = new Set(Array.from(prolog.matchAll(/<!ENTITY\s+([^\s%]+)/g), ([, entity]) => entity));
  for (const [reference, entity = ""] of declared.size === 0 ? [] : body.matchAll(/&([^\s&;]+);/g)) {
    if (!declared.has(entity) || (HTML_ENTITY.test(entity) && decodeHTMLStrict(reference) !== reference)) continue;
    throw unsupported(name, `XML that declares its own entity ${reference}`, "Expand the entities first, such as with xmllint --noent.");
  }
}

/**
 * Builds the tree of an XML document. Names are put in lower case, as in HTML, so that a selector matches in any spelling.
 * Feeds are often sloppy, so HTML's entities and unclosed inner tags are accepted; `isWellFormed` tells of the latter.
 */
export function parseXml(source: string, adapter: TreeAdapter<DraftTypes>, name: string): { document: Draft; isWellFormed: boolean } {
  const length = prologLength(source);
  const body = source.slice(length).replace(/\r\n?/g, "\n");
  refuseOwnEntities(source.slice(0, length), body, name);
  const document = adapter.createDocument();
  const open: Draft[] = [];
  const holder = (): Draft => open.at(-1)?.content ?? open.at(-1) ?? document;
  let [inCdata, isWellFormed] = [false, true];
  let tagEnd = -1;
  const parser: Parser = new Parser(
    {
      onopentag(tag, attributes) {
        const inherited = open.at(-1)?.namespace ?? (tag === "html" ? html.NS.HTML : html.NS.XML);
        const namespace = attributes.xmlns === undefined ? inherited : (NAMESPACES.get(attributes.xmlns) ?? html.NS.XML);
        const spelt = (word: string): string => (namespace === html.NS.SVG ? word : word.toLowerCase());
        const attrs = Object.entries(attributes).map(([key, value]) => ({ name: spelt(key), value: decodeHTMLStrict(value) }));
        const element = adapter.createElement(spelt(tag), namespace, attrs);
        if (tag === "template" && namespace === html.NS.HTML) adapter.setTemplateContent(element, adapter.createDocumentFragment());
        adapter.appendChild(holder(), element);
        adapter.onItemPush?.(element);
        open.push(element);
        tagEnd = parser.endIndex;
      },
      onclosetag(_, isImplied) {
        // The parser also calls the end of `<a/>` implied.
        isWellFormed &&= !isImplied || parser.endIndex === tagEnd;
        const element = open.pop();
        if (element) adapter.onItemPop?.(element, holder());
      },
      ontext(text) {
        if (open.length > 0) adapter.insertText(holder(), inCdata ? text : decodeHTMLStrict(text));
      },
      oncomment: (text) => adapter.appendChild(holder(), adapter.createCommentNode(text)),
      oncdatastart: () => void (inCdata = true),
      oncdataend: () => void (inCdata = false),
    },
    { xmlMode: true, decodeEntities: false },
  );
  parser.write(body);
  if (open[0] && open[0].namespace !== html.NS.HTML) throw damaged(name, `is XML that is cut short: <${open[0].tag}> is never closed`);
  return { document, isWellFormed: isWellFormed && open.length === 0 };
}
