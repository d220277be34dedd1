import { memo } from "../dom/memo.ts";
import { classNames, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { matches } from "../selector/query.ts";
import type { Atom } from "./atom.ts";
import { hasLabel } from "./labels.ts";
import type { Compound, Path } from "./path.ts";

/**
 * The search tries thousands of selectors that share a few hundred atoms. An index, or else css-select, says which
 * elements an atom holds of, once a page; this file only joins those sets.
 */
class Members {
  readonly list: readonly Element[];
  readonly #elements: readonly Element[];
  /** A bit for each element of the page. It is several times quicker than a `Set`, and most lists never need it. */
  #bits: Uint8Array | undefined;

  constructor(list: readonly Element[], page: Page) {
    this.list = list;
    this.#elements = page.elements;
  }

  has(element: Element): boolean {
    const { index } = element;
    const bits = (this.#bits ??= this.#toBits());
    return index >= 0 && ((bits[index >> 3] ?? 0) & (1 << (index & 7))) !== 0 && this.#elements[index] === element;
  }

  #toBits(): Uint8Array {
    const bits = new Uint8Array((this.#elements.length >> 3) + 1);
    for (const { index } of this.list) bits[index >> 3] = (bits[index >> 3] ?? 0) | (1 << (index & 7));
    return bits;
  }
}

/** In quirks mode, classes and ids ignore letter case. */
function keyOn(page: Page, key: string): string {
  return page.quirks ? key.toLowerCase() : key;
}

const indexOf = memo((page: Page) => {
  const byKey = new Map<string, Element[]>([["*", [...page.elements]]]);
  const add = (key: string, element: Element): void => {
    const listed = byKey.get(key);
    if (!listed) byKey.set(key, [element]);
    else if (listed.at(-1) !== element) listed.push(element);
  };
  for (const element of page.elements) {
    add(element.tag.toLowerCase(), element);
    for (const { name, value } of element.attrs) {
      add(`[${name.toLowerCase()}`, element);
      if (name === "id") add(keyOn(page, `#${value}`), element);
      if (name === "class") for (const token of classNames(element)) add(keyOn(page, `.${token}`), element);
    }
  }
  return { byKey, members: new Map<string, Members>() };
});

/** The elements with a tag, in document order. */
export function withTag(page: Page, tag: string): readonly Element[] {
  return indexOf(page).byKey.get(tag.toLowerCase()) ?? [];
}

function holds(atom: Atom, element: Element): boolean {
  return atom.label ? hasLabel(element, atom.label) : matches(element, atom.css);
}

function membersOf(page: Page, atoms: readonly Atom[], css: string): Members {
  const { byKey, members } = indexOf(page);
  const last = atoms.at(-1)!;
  const name = last.label ? css + last.label.extent : css;
  let found = members.get(name);
  if (!found) {
    const pool =
      atoms.length > 1
        ? membersOf(page, atoms.slice(0, -1), css.slice(0, -last.css.length)).list
        : (byKey.get(keyOn(page, last.key!)) ?? []);
    const own = atoms.length > 1 && last.key ? membersOf(page, [last], last.css) : undefined;
    const isIndexed = atoms.length === 1 && last.key === last.css;
    const list = isIndexed ? pool : pool.filter((element) => (own ? own.has(element) : holds(last, element)));
    members.set(name, (found = new Members(list, page)));
  }
  return found;
}

/** The part of a list in document order that lies inside a scope. */
export function inside(list: readonly Element[], scope: Element): readonly Element[] {
  const firstFrom = (index: number): number => {
    let [low, high] = [0, list.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (list[middle]!.index < index) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return scope.parent ? list.slice(firstFrom(scope.index + 1), firstFrom(scope.end)) : list;
}

export function compoundMatches({ atoms, css }: Compound, scope: Element): readonly Element[] {
  return inside(membersOf(scope.page, atoms, css).list, scope);
}

/** How far back a `~` step looks, so that a long list of siblings stays cheap. The runtime has the last word. */
const MAX_SIBLING_GAP = 64;
/** Deeper than any page. Unlike `Infinity`, a whole number is counted down without allocating. */
const MAX_DEPTH = 1_000_000;
const REACH = { " ": MAX_DEPTH, ">": 1, "+": 1, "~": MAX_SIBLING_GAP } as const;

/** A step of a path, as it is looked for on one page. */
interface Link {
  readonly members: Members;
  readonly upwards: boolean;
  readonly reach: number;
}

/** Whether the links up to `at` lead to an element. With a `root`, the first of them must be its child. */
function leadsTo(element: Element, links: readonly Link[], at: number, root: Element | undefined): boolean {
  const link = at < 0 ? undefined : links[at];
  if (!link) return root === undefined || element.parent === root;
  const { members, upwards } = link;
  let { reach } = link;
  for (let other = upwards ? element.parent : element.previous; other && reach-- > 0; other = upwards ? other.parent : other.previous) {
    if (members.has(other) && leadsTo(other, links, at - 1, root)) return true;
  }
  return false;
}

/** Gives those of a scope's `pool`, which all fit the path's last step, that the whole path selects there. */
export function narrowerFor({ steps, rooted }: Path): (pool: readonly Element[], scope: Element) => readonly Element[] {
  let page: Page | undefined;
  let links: Link[] = [];
  return (pool, scope) => {
    if (pool.length === 0) return pool;
    // Many scopes in a row are records of one page.
    if (scope.page !== page) {
      page = scope.page;
      links = steps.slice(0, -1).map(({ compound: { atoms, css }, combinator }) => ({
        members: membersOf(scope.page, atoms, css),
        upwards: combinator === " " || combinator === ">",
        reach: REACH[combinator],
      }));
    }
    const root = isStandIn(scope) ? scope.parent : scope;
    if (rooted && !root) return [];
    const kept: Element[] = [];
    for (const element of pool) if (leadsTo(element, links, links.length - 1, rooted ? root : undefined)) kept.push(element);
    return kept.length === pool.length ? pool : kept;
  };
}

export function pathMatches(path: Path, scope: Element): readonly Element[] {
  return narrowerFor(path)(compoundMatches(path.steps.at(-1)!.compound, scope), scope);
}
