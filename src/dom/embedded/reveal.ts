import { html, type TreeAdapter } from "parse5";
import { createAdapter, draft, type Draft, type DraftTypes } from "../adapter.ts";
import { limited } from "../limits.ts";
import { memo } from "../memo.ts";
import { attribute, childElements, indexTree, isStandIn, type Element, type Node, type Page } from "../tree.ts";
import { original, siblingRuns } from "../views.ts";
import {
  holdsMarkup,
  isShadowRoot,
  MARKUP_KINDS,
  markupAttributes,
  markupInStrings,
  markupInText,
  markupNodes,
  textKind,
  type MarkupKind,
} from "./markup.ts";
import { cargoOf, streamsOf, type Streams } from "./streams.ts";

/** Markup that is text inside markup that is text is parsed this many levels deep. */
const MAX_LEVELS = 4;

/** Where a node of the view comes from. */
export interface Origin {
  /** The element of the ordinary page that it is a copy of, or that holds it. */
  readonly host: Element;
  /** What hid it; nothing for a copy. */
  readonly kind: MarkupKind | undefined;
}

interface Context {
  /** Missing for a node of the ordinary page. */
  readonly hidden?: Origin | undefined;
  /** How often its markup has been parsed out of a text. */
  readonly level: number;
  /** In a shadow root: by a slot's name, what the root's host gives it. */
  readonly slots?: Map<string, Item[]> | undefined;
}

interface Item {
  readonly node: Node;
  readonly context: Context;
}

/** A copy that is being filled, and what is still to go into it, last first. */
interface Filling {
  readonly parent: Draft;
  readonly host: Element;
  readonly rest: Item[];
}

const origins = new WeakMap<Element, Origin>();

function items(nodes: readonly Node[], context: Context): Item[] {
  return nodes.map((node) => ({ node, context }));
}

function slotNames(root: Element): Set<string> {
  const names = new Set<string>();
  const pending = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.tag === "slot") names.add(attribute(next, "name") ?? "");
    for (const child of childElements(next)) pending.push(child);
  }
  return names;
}

/** A copy of a page with some kinds of hidden markup put in place. */
class View {
  readonly page: Page;
  readonly kinds: readonly MarkupKind[];
  /** By an element of the ordinary page, its copy. */
  readonly copies = new Map<Element, Element>();
  private readonly adapter: TreeAdapter<DraftTypes>;
  private readonly streams: Streams | undefined;

  constructor(ordinary: Page, kinds: readonly MarkupKind[]) {
    this.kinds = kinds;
    // One count for all the markup that is parsed, so that many small pieces cannot add up past the limits.
    this.adapter = limited(createAdapter(), ordinary.name, 2 * ordinary.source.length);
    this.streams = kinds.includes("stream") ? streamsOf(ordinary) : undefined;
    const document = draft("#document");
    this.copies.set(ordinary.document, document);
    const pending: Filling[] = [
      { parent: document, host: ordinary.document, rest: items(ordinary.document.children, { level: 0 }).reverse() },
    ];
    for (let top = pending.at(-1); top; top = pending.at(-1)) {
      const item = top.rest.pop();
      const instead = item && this.substitutes(item, top.host);
      if (!item) pending.pop();
      else if (instead) for (const other of instead.toReversed()) top.rest.push(other);
      else if (item.node.type !== "element") top.parent.children.push({ ...item.node, parent: top.parent });
      else pending.push(this.append(item.node, item.context, top));
    }
    const elements: Element[] = [];
    this.page = { ...ordinary, document, elements };
    indexTree(document, this.page, elements);
  }

  /** Puts an element's copy into its parent's, and gives what is to go into the copy. */
  private append(element: Element, context: Context, outer: Filling): Filling {
    const host = context.hidden?.host ?? element;
    const copy = this.copyOf(element, context, host);
    const opened = this.opened(element, context, host);
    const added = this.added(element, context, host);
    if (opened) this.open(copy);
    else if (element.tag === "iframe" && added.length > 0) copy.isOpen = true;
    outer.parent.children.push(copy);
    outer.rest.push(...this.following(element, context, host));
    return { parent: copy, host, rest: [...(opened ?? this.childrenOf(element, context, host)), ...added].reverse() };
  }

  private has(kind: MarkupKind | undefined): kind is MarkupKind {
    return kind !== undefined && this.kinds.includes(kind);
  }

  private copyOf(element: Element, { hidden }: Context, host: Element): Draft {
    const copy = draft(element.tag, element.namespace, [...element.attrs]);
    copy.content = element.content as Draft | undefined;
    origins.set(copy, hidden ?? { host, kind: undefined });
    if (!hidden) this.copies.set(element, copy);
    return copy;
  }

  /** A script or a text area that holds a template becomes one, since its own tag says that it holds no markup. */
  private open(copy: Draft): void {
    copy.isOpen = true;
    if (copy.tag === "noscript" || copy.namespace === html.NS.XML) return;
    copy.tag = "template";
    copy.content = { ...draft("#fragment"), children: copy.children };
  }

  private within(context: Context, host: Element, kind: MarkupKind): Context {
    return { ...context, hidden: context.hidden ?? { host, kind } };
  }

  private parsed(markup: string, context: Context, host: Element, kind: MarkupKind): Item[] | undefined {
    if (!this.has(kind) || context.level >= MAX_LEVELS || !holdsMarkup(markup)) return undefined;
    return items(markupNodes(markup, this.adapter), { ...this.within(context, host, kind), level: context.level + 1 });
  }

  private cargo(carriers: readonly Element[]): Item[] {
    return carriers.flatMap((host) => items(cargoOf(host), { level: 0, hidden: host.content && { host, kind: "stream" } }));
  }

  /** What stands in place of a node, if it does not stay. */
  private substitutes({ node, context }: Item, host: Element): Item[] | undefined {
    const carriers = this.streams?.replaced.get(node);
    if (carriers) return this.cargo(carriers);
    if (node.type === "element") return this.streams?.carriers.has(node) ? [] : undefined;
    return node.type === "comment" ? this.parsed(node.data, context, host, "comment") : undefined;
  }

  /** The content of an element that hid it. */
  private opened(element: Element, context: Context, host: Element): Item[] | undefined {
    // A holder that the view itself made is open, whatever the kinds.
    if (element.isOpen) return items(element.children, context);
    if (element.content) {
      const opens = this.has("template") && !isShadowRoot(element);
      return opens ? items(element.content.children, this.within(context, host, "template")) : undefined;
    }
    const kind = textKind(element);
    return kind !== "script" && this.has(kind) ? this.parsed(markupInText(element), context, host, kind) : undefined;
  }

  /** An element's children as a browser lays them out: its shadow root's, with the slots filled. */
  private childrenOf(element: Element, context: Context, host: Element): Item[] {
    const name = attribute(element, "name") ?? "";
    const slotted = element.tag === "slot" ? context.slots?.get(name) : undefined;
    if (slotted) {
      // Only the first slot of a name is filled.
      context.slots?.delete(name);
      return slotted;
    }
    const root = this.has("shadow") ? childElements(element).find(isShadowRoot) : undefined;
    if (!root?.content) return items(element.children, context);
    const slots = new Map([...slotNames(root.content)].map((slot): [string, Item[]] => [slot, []]));
    // A browser does not show the children that no slot takes. They are kept, last, so that their values can still be read.
    const unslotted: Item[] = [];
    for (const node of element.children.filter((child) => child !== root)) {
      (slots.get((node.type === "element" && attribute(node, "slot")) || "") ?? unslotted).push({ node, context });
    }
    for (const [slot, given] of slots) {
      if (given.every(({ node }) => node.type !== "element" && node.data.trim() === "")) slots.delete(slot);
    }
    return [...items(root.content.children, { ...this.within(context, context.hidden ? host : root, "shadow"), slots }), ...unslotted];
  }

  /** A template of the view's own, for markup that had no element round it. */
  private holder(from: string, content: Item[] | undefined): Item[] {
    if (!content?.[0]) return [];
    const holder = draft("template", html.NS.HTML, [{ name: "data-from", value: from }]);
    return [{ node: { ...holder, isOpen: true, children: content.map(({ node }) => node) }, context: content[0].context }];
  }

  /** What an element gets after its own children. */
  private added(element: Element, context: Context, host: Element): Item[] {
    const attributes = this.has("attribute") ? markupAttributes(element) : [];
    return [
      ...this.cargo(this.streams?.extended.get(element) ?? []),
      ...attributes.flatMap(({ name, value }) => this.holder(name, this.parsed(value, context, host, "attribute"))),
    ];
  }

  /** What comes after an element. A script keeps its text, so the markup in its strings stands beside it. */
  private following(element: Element, context: Context, host: Element): Item[] {
    const isScript = this.has("script") && textKind(element) === "script";
    return isScript ? this.holder("script", this.parsed(markupInStrings(element), context, host, "script")) : [];
  }
}

const viewsOf = memo((_: Page) => new Map<string, View>());
const viewsByPage = new WeakMap<Page, View>();

function viewOf(page: Page, wanted: readonly MarkupKind[]): View {
  const kinds = MARKUP_KINDS.filter((kind) => wanted.includes(kind));
  const view = viewsOf(page).get(kinds.join()) ?? new View(page, kinds);
  viewsOf(page).set(kinds.join(), view);
  viewsByPage.set(view.page, view);
  return view;
}

/** The page with those kinds of hidden markup put in place. The page itself never changes. */
export function revealed(page: Page, kinds: readonly MarkupKind[]): Page {
  return viewOf(page, kinds).page;
}

/** The kinds that were put in place to make a page; none for an ordinary one. */
export function revealedKinds(page: Page): readonly MarkupKind[] {
  return viewsByPage.get(page)?.kinds ?? [];
}

/** An element's copy in the revealed page. A placeholder that has given way has none. */
export function reveal(element: Element, kinds: readonly MarkupKind[]): Element | undefined {
  const own = original(element);
  const { copies } = viewOf(own.page, kinds);
  if (!isStandIn(own) || !own.parent) return copies.get(own);
  const [head, ...rest] = childElements(own);
  const [first, stop] = [head, (rest.at(-1) ?? head)?.next].map((sibling) => sibling && copies.get(sibling));
  return first && siblingRuns([first], (sibling) => sibling === stop)[0];
}

/** Where an element of a revealed page comes from; nothing for an element of an ordinary one. */
export function originOf(element: Element): Origin | undefined {
  return origins.get(element);
}
