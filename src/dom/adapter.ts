import { html, type TreeAdapter, type TreeAdapterTypeMap, type Token } from "parse5";
import type { Element, Page, Text, Writable } from "./tree.ts";

/** An element while the parser still changes it. */
export interface Draft extends Writable<Element> {
  attrs: Token.Attribute[];
  children: DraftNode[];
  content: Draft | undefined;
  parent: Draft | undefined;
}

interface DraftText extends Writable<Text> {
  parent: Draft | undefined;
}

type DraftNode = Draft | DraftText;
export type DraftTypes = TreeAdapterTypeMap<DraftNode, Draft, DraftNode, Draft, Draft, Draft, DraftText, DraftText, Draft, never>;

export function draft(tag: string, namespace: html.NS = html.NS.HTML, attrs: Token.Attribute[] = []): Draft {
  // `indexTree` fills in the page and the links.
  const page = undefined as unknown as Page;
  return {
    type: "element",
    tag,
    namespace,
    attrs,
    children: [],
    content: undefined,
    parent: undefined,
    previous: undefined,
    next: undefined,
    position: 0,
    index: 0,
    end: 0,
    page,
  };
}

function insertAt(parent: Draft, node: DraftNode, at: number): void {
  node.parent = parent;
  // Most elements have one child, and an array that is pushed to takes room for seventeen.
  if (parent.children.length === 0) parent.children = [node];
  else if (at === parent.children.length) parent.children.push(node);
  else parent.children.splice(at, 0, node);
}

function insertTextAt(parent: Draft, data: string, at: number): void {
  const before = at > 0 ? parent.children[at - 1] : undefined;
  if (before?.type === "text") before.data += data;
  else insertAt(parent, { type: "text", data, parent }, at);
}

/** Lets parse5 build and serialise our tree. It keeps no doctype and no source locations. */
export function createAdapter(): TreeAdapter<DraftTypes> {
  let mode = html.DOCUMENT_MODE.NO_QUIRKS;
  return {
    createDocument: () => draft("#document"),
    createDocumentFragment: () => draft("#fragment"),
    createElement: draft,
    createCommentNode: (data) => ({ type: "comment", data, parent: undefined }),
    createTextNode: (data) => ({ type: "text", data, parent: undefined }),
    appendChild: (parent, node) => insertAt(parent, node, parent.children.length),
    insertBefore: (parent, node, reference) => insertAt(parent, node, parent.children.lastIndexOf(reference)),
    insertText: (parent, data) => insertTextAt(parent, data, parent.children.length),
    insertTextBefore: (parent, data, reference) => insertTextAt(parent, data, parent.children.lastIndexOf(reference)),
    detachNode(node) {
      if (!node.parent) return;
      const siblings = node.parent.children;
      siblings.splice(siblings[0] === node ? 0 : siblings.lastIndexOf(node), 1);
      node.parent = undefined;
    },
    adoptAttributes(recipient, attrs) {
      const known = new Set(recipient.attrs.map(({ name }) => name));
      recipient.attrs = [...recipient.attrs, ...attrs.filter(({ name }) => !known.has(name))];
    },
    setTemplateContent: (template, content) => void (template.content = content),
    getTemplateContent: (template) => template.content!,
    setDocumentMode: (_, value) => void (mode = value),
    getDocumentMode: () => mode,
    setDocumentType: () => {},
    getDocumentTypeNodeName: () => "",
    getDocumentTypeNodePublicId: () => "",
    getDocumentTypeNodeSystemId: () => "",
    getFirstChild: (node) => node.children[0] ?? null,
    getChildNodes: (node) => node.children,
    getParentNode: (node) => node.parent ?? null,
    getAttrList: (element) => element.attrs,
    getTagName: (element) => element.tag,
    getNamespaceURI: (element) => element.namespace,
    getTextNodeContent: (node) => node.data,
    getCommentNodeContent: (node) => node.data,
    isTextNode: (node): node is DraftText => node.type === "text",
    isCommentNode: (node): node is DraftText => node.type === "comment",
    isDocumentTypeNode: (_): _ is never => false,
    isElementNode: (node): node is Draft => node.type === "element" && node.tag[0] !== "#",
    getNodeSourceCodeLocation: () => undefined,
    setNodeSourceCodeLocation: () => {},
    updateNodeSourceCodeLocation: () => {},
  };
}
