import { groupBy, share } from "../../common/collections.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { patternDistanceTo } from "../../page/value-pattern.ts";
import type { StructContext } from "../context.ts";
import type { Placed } from "../edit/source.ts";
import type { Finding } from "../finding.ts";
import { surroundingsOf } from "../match/surroundings.ts";
import { foldedText, type PageValue } from "../page-value.ts";
import type { Cut } from "./old-field.ts";
import { isRedesigned } from "./pages.ts";

/** Why a field may be broken, and in which of the new scopes. */
export interface Symptom {
  readonly scopes: readonly Element[];
  readonly description: string;
  /** What the field is if nothing better is found for it. */
  readonly otherwise: "broken" | "doubtful" | "healthy";
}

export const EMPTY = "it is empty on the new pages";

/** A value at this distance from the old values' pattern is another kind of thing. */
export const OTHER_KIND = 0.8;
/** A page shows a symptom when this share of its records does. */
const MOST_RECORDS = 0.6;

/** The scopes of each page on which enough of them pass a test. */
function pagesWhere(scopes: readonly Element[], test: (scope: Element) => boolean, least: number): Element[] {
  return [...groupBy(scopes, ({ page }) => page).values()].filter((own) => share(own, test) >= least).flat();
}

/** Empty everywhere, or on the pages that have changed. On other pages of the old design, a field is simply absent. */
export function emptiness(isEmpty: (scope: Element) => boolean, context: StructContext): Symptom | undefined {
  const { oldScopes, newScopes } = context;
  const empty = pagesWhere(newScopes, isEmpty, 1);
  if (empty.length === newScopes.length) return { scopes: empty, description: EMPTY, otherwise: "broken" };
  const hasChanged = (page: Page): boolean => isRedesigned(page, oldScopes) || oldScopes.some((old) => context.isSamePage(old.page, page));
  const pages = [...new Set(empty.map(({ page }) => page))].filter(hasChanged);
  const [first, ...more] = pages;
  if (!first) return undefined;
  const description = `it is empty on ${first.name}${more.length > 0 ? ` and ${more.length} more` : ""}`;
  return { scopes: empty.filter(({ page }) => pages.includes(page)), description, otherwise: "doubtful" };
}

export function symptomOf({ oldValues, valueIn }: Cut, context: StructContext): Symptom | undefined {
  const empty = emptiness((scope) => !valueIn(scope), context);
  if (empty) return empty;
  const where = (test: (value: PageValue) => boolean): Element[] =>
    pagesWhere(context.newScopes, (scope) => [valueIn(scope) ?? []].flat().some(test), MOST_RECORDS);

  const distance = patternDistanceTo(oldValues.flatMap(({ texts }) => texts.slice(0, 20)));
  const odd = where(({ texts }) => share(texts, (text) => distance(text) >= OTHER_KIND) > 0.5);
  if (odd.length > context.newScopes.length / 2) {
    return { scopes: odd, description: "its values are of another type than before", otherwise: "broken" };
  }

  const places = new Set(oldValues.map((old) => surroundingsOf(old).place));
  const hasLostValue = (value: PageValue): boolean => {
    const earlier = oldValues.filter(({ scope }) => context.isSamePage(scope.page, value.scope.page));
    return earlier.length > 0 && !earlier.some((old) => foldedText(old) === foldedText(value));
  };
  const moved = where(
    (value) => !places.has(surroundingsOf(value).place) || hasLostValue(value) || isRedesigned(value.scope.page, context.oldScopes),
  );
  return moved.length > 0 ? { scopes: moved, description: "it reads something else", otherwise: "healthy" } : undefined;
}

export function findingOf(path: string, at: Placed, { description, otherwise }: Symptom, mend: Finding["mend"]): Finding {
  return { path, at, symptom: description, mayBeAbsent: otherwise === "doubtful", mend };
}
