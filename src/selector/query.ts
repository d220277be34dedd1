import { compile, type Options } from "css-select";
import { AttributeAction, isTraversal, SelectorType, type Selector } from "css-what";
import nthCheck from "nth-check";
import { memo, memoByText } from "../dom/memo.ts";
import { placeFrom, withKey } from "../dom/page-index.ts";
import { textOf } from "../dom/text.ts";
import { attribute, childElements, isStandIn, type Element, type Node, type Page } from "../dom/tree.ts";
import { invalidSelector, parseSelector } from "./parse.ts";

const adapter: NonNullable<Options<Node, Element>["adapter"]> = {
  isTag: (node): node is Element => node.type === "element" && node.parent !== undefined,
  getAttributeValue: attribute,
  hasAttrib: (element, name) => attribute(element, name) !== undefined,
  getChildren: (node) => (node.type === "element" ? (node.children as Node[]) : []),
  getName: (element) => (element.namespace === "http://www.w3.org/2000/svg" ? element.tag.toLowerCase() : element.tag),
  getParent: (element) => element.parent ?? null,
  getSiblings: (node) => (node.type === "element" && node.parent ? (node.parent.children as Node[]) : [node]),
  prevElementSibling: (node) => (node.type === "element" && node.previous) || null,
  getText(node) {
    if (node.type === "element") return textOf(node);
    return node.type === "text" ? node.data : "";
  },
  removeSubsets: (nodes) => nodes,
};

const family = memo((parent: Element) => {
  const ofType = new Map<string, number>();
  const places = childElements(parent).map(({ tag }) => ofType.set(tag, (ofType.get(tag) ?? 0) + 1).get(tag)!);
  return { ofType, places };
});

/** An element's place among the siblings with its tag, from 1. */
export function positionOfType(element: Element): number {
  return family(element.parent!).places[element.position - 1]!;
}

/** css-select counts siblings anew for each element, which is quadratic in a long list. */
const POSITIONS: Readonly<Record<string, (element: Element) => number>> = {
  "nth-child": (element) => element.position - 1,
  "nth-last-child": (element) => family(element.parent!).places.length - element.position,
  "nth-of-type": (element) => positionOfType(element) - 1,
  "nth-last-of-type": (element) => family(element.parent!).ofType.get(element.tag)! - positionOfType(element),
};

interface Query {
  /** How many following siblings of the scope the selector can reach. */
  readonly reach: number;
  /** Keys of the page's index, under each of which every match is listed. */
  readonly keys: readonly string[];
  test(element: Element, scope: Element): boolean;
}

function isScope(token: Selector | undefined): boolean {
  return token?.type === SelectorType.Pseudo && token.name === "scope";
}

function reachOf(branch: readonly Selector[]): number {
  if (!isScope(branch[0])) return 0;
  let reach = 0;
  for (const { type } of branch.filter(isTraversal)) {
    if (type === SelectorType.Sibling) return Infinity;
    if (type !== SelectorType.Adjacent) break;
    reach++;
  }
  return reach;
}

const PLAIN_NAME = /^[\w-]+$/;

function keyOf(token: Selector): string[] {
  if (token.type === SelectorType.Tag) return PLAIN_NAME.test(token.name) ? [token.name.toLowerCase()] : [];
  if (token.type !== SelectorType.Attribute || token.action === AttributeAction.Not || !PLAIN_NAME.test(token.name)) return [];
  // Only `.name` and `#name` leave their letter case to the page's mode.
  if (token.ignoreCase !== "quirks" || !PLAIN_NAME.test(token.value)) return [`[${token.name.toLowerCase()}`];
  return [`${token.name === "id" ? "#" : "."}${token.value}`];
}

function keysOf([branch, other]: readonly (readonly Selector[])[]): string[] {
  return branch && !other ? branch.slice(branch.findLastIndex(isTraversal) + 1).flatMap(keyOf) : [];
}

function compileQuery(css: string, quirksMode: boolean): Query {
  const branches = parseSelector(css);
  const reach = Math.max(...branches.map(reachOf));
  const pseudos: Record<string, (element: Element) => boolean> = {};
  let anchor: Element | undefined;
  let scoped = false;
  const own = (test: (element: Element) => boolean): Selector => {
    const name = `own-${Object.keys(pseudos).length}`;
    pseudos[name] = test;
    return { type: SelectorType.Pseudo, name, data: null };
  };
  const rewrite = (token: Selector): Selector => {
    if (token.type !== SelectorType.Pseudo) return token;
    if (Array.isArray(token.data)) return { ...token, data: token.data.map((branch) => branch.map(rewrite)) };
    if (isScope(token)) {
      scoped = true;
      return own((element) => element === anchor);
    }
    const position = POSITIONS[token.name];
    if (!position || token.data === null || / of /.test(token.data)) return token;
    const fits = nthCheck(token.data);
    return own((element) => fits(position(element)));
  };
  try {
    const tokens = branches.map((branch) => branch.map(rewrite));
    // css-select's caches assume one scope for all calls.
    const matcher = compile<Node, Element>(tokens, { adapter, pseudos, quirksMode, cacheResults: !scoped });
    const test = (element: Element, scope: Element): boolean => {
      if (!scoped) return matcher(element);
      anchor = !isStandIn(scope) ? scope : (scope.parent ?? scope.page.elements[0]);
      const found = matcher(element);
      anchor = undefined;
      return found;
    };
    return { reach, keys: keysOf(branches), test };
  } catch (cause) {
    throw invalidSelector(css, cause);
  }
}

const MAX_CACHED = 5000;
const standardQuery = memoByText((css) => compileQuery(css, false), MAX_CACHED);
const quirksQuery = memoByText((css) => compileQuery(css, true), MAX_CACHED);

function queryFor(css: string, quirks: boolean): Query {
  return quirks ? quirksQuery(css) : standardQuery(css);
}

/** Throws `selector-invalid` unless the selector can be run. */
export function validateSelector(css: string): void {
  queryFor(css, false);
}

/** A schema of a few fields is done before an index would have paid for itself. Learning asks one page thousands of times. */
const SCANS_BEFORE_INDEX = 12;
const scannedOn = memo((_: Page) => ({ elements: 0 }));

function select(scope: Element, css: string, limit: number): Element[] {
  const { reach, keys, test } = queryFor(css, scope.page.quirks);
  const { elements } = scope.page;
  let last = scope;
  for (let step = 0; step < reach && last.next?.page === scope.page && !isStandIn(scope); step++) last = last.next;
  const found: Element[] = [];
  const scanned = scannedOn(scope.page);
  let pool = elements;
  if (scanned.elements > SCANS_BEFORE_INDEX * elements.length) {
    for (const key of keys) {
      const listed = withKey(scope.page, key);
      if (listed.length < pool.length) pool = listed;
    }
  }
  const start = pool === elements ? scope.index + 1 : placeFrom(pool, scope.index + 1);
  const end = pool === elements ? last.end : placeFrom(pool, last.end);
  let at = start;
  for (; at < end && found.length < limit; at++) if (test(pool[at]!, scope)) found.push(pool[at]!);
  scanned.elements += at - start;
  return found;
}

/**
 * The descendants of `scope` that match, as `querySelectorAll` finds them: the selector may name ancestors
 * outside the scope. Unlike there, `:scope +` and `:scope ~` reach the scope's later siblings.
 */
export function selectAll(scope: Element, css: string): Element[] {
  return select(scope, css, Infinity);
}

export function selectFirst(scope: Element, css: string): Element | undefined {
  return select(scope, css, 1)[0];
}

/** Tests many elements of one page against a selector. */
export function matcherOn(page: Page, css: string): (element: Element) => boolean {
  const { test } = queryFor(css, page.quirks);
  return (element) => test(element, element);
}

export function matches(element: Element, css: string): boolean {
  return !isStandIn(element) && queryFor(css, element.page.quirks).test(element, element);
}
