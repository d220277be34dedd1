import { memo } from "../dom/memo.ts";
import { placeFrom, withKey } from "../dom/page-index.ts";
import { isStandIn, type Element, type Page } from "../dom/tree.ts";
import { matcherOn } from "../selector/query.ts";
import type { Atom } from "./atom.ts";
import { hasLabel } from "./labels.ts";
import type { Compound, Path } from "./path.ts";

type Test = (element: Element) => boolean;

const [KNOWN, MEMBER] = [1, 2];

/**
 * The elements of a page that a compound holds of. The search tries thousands of selectors that share a few hundred compounds,
 * so each answer is kept. Most compounds are only asked about a few ancestors, so nothing is worked out before it is needed.
 */
class Members {
  readonly #elements: readonly Element[];
  readonly #listAll: () => readonly Element[];
  readonly #test: Test;
  #list: readonly Element[] | undefined;
  /** Two bits for each element of the page, which is several times quicker than a `Map`. */
  #answers: Uint8Array | undefined;

  constructor(page: Page, listAll: () => readonly Element[], test: Test) {
    this.#elements = page.elements;
    this.#listAll = listAll;
    this.#test = test;
  }

  get list(): readonly Element[] {
    return (this.#list ??= this.#listAll());
  }

  has(element: Element): boolean {
    const { index } = element;
    if (index < 0 || this.#elements[index] !== element) return false;
    const answers = (this.#answers ??= new Uint8Array((this.#elements.length >> 2) + 1));
    const byte = answers[index >> 2] ?? 0;
    const shift = 2 * (index & 3);
    if ((byte >> shift) & KNOWN) return ((byte >> shift) & MEMBER) !== 0;
    const isMember = this.#list ? this.#list[placeFrom(this.#list, index)] === element : this.#test(element);
    answers[index >> 2] = byte | ((isMember ? KNOWN | MEMBER : KNOWN) << shift);
    return isMember;
  }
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
  const listed = withKey(page, atom.key!);
  if (atom.key !== atom.css) {
    const test = testOf(atom, page);
    return new Members(page, () => listed.filter(test), test);
  }
  const isListed: Test = (element) => listed[placeFrom(listed, element.index)] === element;
  return new Members(page, () => listed, isListed);
}

function narrowedBy(last: Atom, wider: Members, page: Page): Members {
  const own = last.key ? compoundMembers(page, [last], last.css) : undefined;
  const fits: Test = own ? (element) => own.has(element) : testOf(last, page);
  const test: Test = (element) => wider.has(element) && fits(element);
  return new Members(page, () => wider.list.filter(fits), test);
}

const knownOn = memo((_: Page) => new Map<string, Members>());

function compoundMembers(page: Page, atoms: readonly Atom[], css: string): Members {
  const known = knownOn(page);
  const last = atoms[atoms.length - 1]!;
  const name = last.label ? css + last.label.extent : css;
  let found = known.get(name);
  if (!found) {
    const wider = atoms.length > 1 && compoundMembers(page, atoms.slice(0, -1), css.slice(0, -last.css.length));
    known.set(name, (found = wider ? narrowedBy(last, wider, page) : membersOfAtom(page, last)));
  }
  return found;
}

/** The part of a list in document order that lies inside a scope. */
export function inside(list: readonly Element[], scope: Element): readonly Element[] {
  return scope.parent ? list.slice(placeFrom(list, scope.index + 1), placeFrom(list, scope.end)) : list;
}

export function compoundMatches({ atoms, css }: Compound, scope: Element): readonly Element[] {
  return inside(compoundMembers(scope.page, atoms, css).list, scope);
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
        members: compoundMembers(scope.page, atoms, css),
        upwards: combinator === " " || combinator === ">",
        reach: REACH[combinator],
      }));
    }
    const root = isStandIn(scope) ? scope.parent : scope;
    if (rooted && !root) return [];
    // Most steps exclude nothing in most scopes, so the pool is copied only once one does.
    let kept: Element[] | undefined;
    for (let at = 0; at < pool.length; at++) {
      const element = pool[at]!;
      if (leadsTo(element, links, links.length - 1, rooted ? root : undefined)) kept?.push(element);
      else kept ??= pool.slice(0, at);
    }
    return kept ?? pool;
  };
}

export function pathMatches(path: Path, scope: Element): readonly Element[] {
  return narrowerFor(path)(compoundMatches(path.steps.at(-1)!.compound, scope), scope);
}
