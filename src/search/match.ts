import { memo } from "../dom/memo.ts";
import { placeFrom, withKey } from "../dom/page-index.ts";
import { isStandIn, type Element, type Page } from "../dom/tree.ts";
import { matcherOn } from "../selector/query.ts";
import { ANY_TAG, type Atom } from "./atom.ts";
import { hasLabel } from "./labels.ts";
import { compound, type Combinator, type Compound, type Path } from "./path.ts";

type Test = (element: Element) => boolean;

const [UNKNOWN, NO, YES] = [0, 1, 2];

/** Keeps a test's answer for each element of a page, in two bits, which is several times quicker than a `Map`. */
function remembered({ elements }: Page, test: Test): Test {
  let answers: Uint8Array | undefined;
  return (element) => {
    const { index } = element;
    if (index < 0 || elements[index] !== element) return false;
    answers ??= new Uint8Array((elements.length >> 2) + 1);
    const shift = 2 * (index & 3);
    const known = ((answers[index >> 2] ?? 0) >> shift) & 3;
    if (known !== UNKNOWN) return known === YES;
    const passes = test(element);
    answers[index >> 2] = (answers[index >> 2] ?? 0) | ((passes ? YES : NO) << shift);
    return passes;
  };
}

/**
 * The elements of a page that a compound holds of. The search tries thousands of selectors that share a few hundred compounds,
 * so each answer is kept. Most compounds are only asked about a few ancestors, so nothing is worked out before it is needed.
 */
class Members {
  readonly has: Test;
  /** Whether an element is a member, or lies inside one. */
  readonly covers: Test;
  readonly #listAll: () => readonly Element[];
  #list: readonly Element[] | undefined;

  constructor(page: Page, listAll: () => readonly Element[], test: Test) {
    this.#listAll = listAll;
    this.has = remembered(page, (element) => (this.#list ? isAmong(this.#list, element) : test(element)));
    this.covers = remembered(page, (element) => this.has(element) || (element.parent !== undefined && this.covers(element.parent)));
  }

  get list(): readonly Element[] {
    return (this.#list ??= this.#listAll());
  }
}

function isAmong(inDocumentOrder: readonly Element[], element: Element): boolean {
  return inDocumentOrder[placeFrom(inDocumentOrder, element.index)] === element;
}

/** The elements with a tag, in document order. */
export function withTag(page: Page, tag: string): readonly Element[] {
  return withKey(page, tag.toLowerCase());
}

function testOf({ label, css }: Atom, page: Page): Test {
  if (label) return (element) => hasLabel(element, label);
  let test: Test | undefined;
  return (element) => (test ??= matcherOn(page, css))(element);
}

function membersOfAtom(page: Page, atom: Atom): Members {
  const listed = withKey(page, atom.key ?? "*");
  const test: Test = atom.key === atom.css ? (element) => isAmong(listed, element) : testOf(atom, page);
  return new Members(page, () => (atom.key === atom.css ? listed : listed.filter(test)), test);
}

function narrowedBy(last: Atom, wider: Members, page: Page): Members {
  const fits = last.key ? membersOf(compound(last), page).has : testOf(last, page);
  const test: Test = (element) => wider.has(element) && fits(element);
  return new Members(page, () => wider.list.filter(fits), test);
}

const knownOn = memo((_: Page) => new Map<string, Members>());

function membersOf({ atoms, css }: Compound, page: Page): Members {
  const known = knownOn(page);
  const last = atoms.at(-1) ?? ANY_TAG;
  const name = last.label ? css + last.label.extent : css;
  let found = known.get(name);
  if (!found) {
    found = atoms.length > 1 ? narrowedBy(last, membersOf(compound(...atoms.slice(0, -1)), page), page) : membersOfAtom(page, last);
    known.set(name, found);
  }
  return found;
}

/** The part of a list in document order that lies inside a scope. */
export function inside(list: readonly Element[], scope: Element): readonly Element[] {
  return scope.parent ? list.slice(placeFrom(list, scope.index + 1), placeFrom(list, scope.end)) : list;
}

export function compoundMatches(target: Compound, scope: Element): readonly Element[] {
  return inside(membersOf(target, scope.page).list, scope);
}

/** How far back a `~` step looks, so that a long list of siblings stays cheap. The runtime has the last word. */
const MAX_SIBLING_GAP = 64;

/** A step of a path, as it is looked for on one page, with the steps to its left. */
interface Link {
  readonly members: Members;
  readonly combinator: Combinator;
  readonly before: Link | undefined;
}

/** Whether some links lead to an element. With a `root`, the first of them must be its child. */
function leadsTo(element: Element, link: Link | undefined, root: Element | undefined): boolean {
  if (!link) return root === undefined || element.parent === root;
  const { members, combinator, before } = link;
  if (combinator === " ") {
    for (let above = element.parent; above && members.covers(above); above = above.parent) {
      if (!before && !root) return true;
      if (!members.has(above)) continue;
      if (leadsTo(above, before, root)) return true;
      // What is not above this ancestor is not above a further one either.
      if (before?.combinator === " ") break;
    }
    return false;
  }
  let other = combinator === ">" ? element.parent : element.previous;
  for (let reach = combinator === "~" ? MAX_SIBLING_GAP : 1; other && reach > 0; other = other.previous, reach--) {
    if (members.has(other) && leadsTo(other, before, root)) return true;
  }
  return false;
}

/** Gives those of a scope's `pool`, which all fit the path's last step, that the whole path selects there. */
export function narrowerFor({ steps, rooted }: Path): (pool: readonly Element[], scope: Element) => readonly Element[] {
  let page: Page | undefined;
  let last: Link | undefined;
  const isSideways = /[+~]/.test(steps.at(-2)?.combinator ?? "");
  return (pool, scope) => {
    if (pool.length === 0) return pool;
    // Many scopes in a row are records of one page.
    if (scope.page !== page) {
      page = scope.page;
      last = undefined;
      for (const step of steps.slice(0, -1)) last = { members: membersOf(step.compound, page), combinator: step.combinator, before: last };
    }
    const root = isStandIn(scope) ? scope.parent : scope;
    if (rooted && !root) return [];
    // Most steps exclude nothing in most scopes, so the pool is copied only once one does.
    let kept: Element[] | undefined;
    let passes = false;
    let before: Element | undefined;
    for (const element of pool) {
      // Siblings have the same ancestors.
      if (isSideways || element.parent !== before?.parent) passes = leadsTo(element, last, rooted ? root : undefined);
      before = element;
      if (passes) kept?.push(element);
      else kept ??= pool.slice(0, placeFrom(pool, element.index));
    }
    return kept ?? pool;
  };
}

export function pathMatches(path: Path, scope: Element): readonly Element[] {
  const target = path.steps.at(-1);
  return target ? narrowerFor(path)(compoundMatches(target.compound, scope), scope) : [];
}
