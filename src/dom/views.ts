import { indexTree, isStandIn, type Element, type Node, type Page, type Writable } from "./tree.ts";

/**
 * Each head with the siblings that follow it, up to the next head or a sibling that `stops`.
 * A run stands in for the wrapper element that the page lacks.
 */
export function siblingRuns(heads: readonly Element[], stops: (sibling: Element) => boolean = () => false): Element[] {
  const starts = new Set(heads);
  const runs = new Map<Element, Writable<Element> & { children: Node[] }>();
  for (const parent of new Set(heads.map((head) => head.parent))) {
    let run: ReturnType<typeof runs.get>;
    for (const child of parent?.children ?? []) {
      if (child.type === "element" && starts.has(child)) {
        run = { ...child, tag: "#run", attrs: [], children: [], index: child.index - 1 };
        runs.set(child, run);
      } else if (child.type === "element" && stops(child)) run = undefined;
      run?.children.push(child);
      if (run && child.type === "element") run.end = child.end;
    }
  }
  return heads.map((head) => runs.get(head) ?? head);
}

const originals = new WeakMap<Element, Element>();

/** A copy of an element without some of its descendants. The page itself never changes. */
export function without(element: Element, removed: ReadonlySet<Element>): Element {
  if (removed.size === 0) return element;
  const copy = (source: Element): Writable<Element> => {
    const twin = { ...source };
    originals.set(twin, original(source));
    return twin;
  };
  const root = copy(element);
  const pending = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const kept = next.children.filter((child) => child.type !== "element" || !removed.has(child));
    next.children = kept.map((child) => (child.type === "element" ? copy(child) : child));
    for (const child of next.children) if (child.type === "element") pending.push(child);
  }
  const elements: Element[] = isStandIn(root) ? [] : [root];
  const page: Page = { ...element.page, elements };
  indexTree(root, page, elements);
  return root;
}

/** The page's own element, for one that `without` copied. */
export function original(element: Element): Element {
  return originals.get(element) ?? element;
}
