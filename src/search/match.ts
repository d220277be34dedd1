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
interface Members {
  readonly list: readonly Element[];
  readonly set: ReadonlySet<Element>;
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
    const own = atoms.length > 1 && last.key ? membersOf(page, [last], last.css).set : undefined;
    const isIndexed = atoms.length === 1 && last.key === last.css;
    const list = isIndexed ? pool : pool.filter((element) => (own ? own.has(element) : holds(last, element)));
    members.set(name, (found = { list, set: new Set(list) }));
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
const REACH = { " ": Infinity, ">": 1, "+": 1, "~": MAX_SIBLING_GAP } as const;

/** Those of `pool`, which all fit the path's last step, that the whole path selects within `scope`. */
export function narrow(pool: readonly Element[], { steps, rooted }: Path, scope: Element): readonly Element[] {
  if (pool.length === 0) return pool;
  const sets = steps.map(({ compound }) => membersOf(scope.page, compound.atoms, compound.css).set);
  const root = isStandIn(scope) ? scope.parent : scope;
  const leadsTo = (element: Element, at: number): boolean => {
    if (at < 0) return !rooted || element.parent === root;
    const { combinator } = steps[at]!;
    const upwards = combinator === " " || combinator === ">";
    let reach = REACH[combinator];
    for (let other = upwards ? element.parent : element.previous; other && reach-- > 0; other = upwards ? other.parent : other.previous) {
      if (sets[at]!.has(other) && leadsTo(other, at - 1)) return true;
    }
    return false;
  };
  return pool.filter((element) => leadsTo(element, steps.length - 2));
}

export function pathMatches(path: Path, scope: Element): readonly Element[] {
  return narrow(compoundMatches(path.steps.at(-1)!.compound, scope), path, scope);
}
