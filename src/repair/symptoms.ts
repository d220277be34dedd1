import { groupBy, share } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import type { Element, Page } from "../dom/tree.ts";
import { patternDistanceTo } from "../page/value-pattern.ts";
import type { Finding, Stage } from "./finding.ts";
import { gistOf } from "./model.ts";
import { isNewDesign, isResave } from "./pages.ts";
import type { Sighting } from "./sightings.ts";
import type { Placed } from "./source.ts";
import type { Subject } from "./subject.ts";
import { traitsOf } from "./traits.ts";

/** Why a field may be broken, and in which scopes. */
export interface Suspicion {
  readonly scopes: readonly Element[];
  readonly symptom: string;
  /** `broken` even if nothing better is found; `excusable` if the field may be rightly absent; `moved` only if something better is found. */
  readonly kind: "broken" | "excusable" | "moved";
}

export const EMPTY = "it is empty on the new pages";

/** A value this odd is another kind of thing. */
export const ODD = 0.8;

/** The scopes of each page on which most scopes show a sign. */
function wherever(stage: Stage, shows: (scope: Element) => boolean, least: number): Element[] {
  return [...groupBy(stage.fresh, ({ page }) => page).values()].filter((scopes) => share(scopes, shows) >= least).flat();
}

/** Whether a page is restyled, or is an old one saved again. A headline that several new pages share shows neither. */
function hasChanged(page: Page, { old, fresh }: Stage): boolean {
  const isOnlyResave = (before: Page): boolean => fresh.every((scope) => isResave(before, scope.page) === (scope.page === page));
  return isNewDesign(page, old) || [...new Set(old.map((scope) => scope.page))].some(isOnlyResave);
}

/** Empty everywhere, or on the pages that have changed. On a few pages of the old design, a field is just absent. */
export function emptiness(isEmpty: (scope: Element) => boolean, stage: Stage): Suspicion | undefined {
  const empty = wherever(stage, isEmpty, 1);
  if (empty.length === stage.fresh.length) return { scopes: empty, symptom: EMPTY, kind: "broken" };
  const isChanged = memo((page: Page) => hasChanged(page, stage));
  const scopes = empty.filter(({ page }) => isChanged(page));
  const [first, ...more] = new Set(scopes.map(({ page }) => page.name));
  if (first === undefined) return undefined;
  return { scopes, symptom: `it is empty on ${first}${more.length > 0 ? ` and ${more.length} more` : ""}`, kind: "excusable" };
}

/** The finding for a field under suspicion. */
export function findingOf(path: string, at: Placed, { symptom, kind }: Suspicion, mend: Finding["mend"]): Finding {
  return { path, at, symptom, excusable: kind === "excusable", mend };
}

export function suspicionOf(subject: Subject, stage: Stage): Suspicion | undefined {
  const empty = emptiness((scope) => !subject.sight(scope), stage);
  if (empty) return empty;
  const old = stage.old.flatMap((scope) => subject.sight(scope) ?? []);
  const showing = (sign: (sighting: Sighting) => boolean): Element[] =>
    wherever(stage, (scope) => [subject.sight(scope) ?? []].flat().some(sign), 0.6);

  const oddness = patternDistanceTo(old.flatMap(({ texts }) => texts.slice(0, 20)));
  const odd = showing(({ texts }) => share(texts, (text) => oddness(text) >= ODD) > 0.5);
  if (odd.length > stage.fresh.length / 2) return { scopes: odd, symptom: "its values have another shape than before", kind: "broken" };

  const places = new Set(old.map((sighting) => traitsOf(sighting).place));
  const hasLostValue = (sighting: Sighting): boolean => {
    const earlier = old.filter(({ scope }) => isResave(scope.page, sighting.scope.page));
    return earlier.length > 0 && !earlier.some((before) => gistOf(before) === gistOf(sighting));
  };
  const moved = showing(
    (sighting) => !places.has(traitsOf(sighting).place) || hasLostValue(sighting) || isNewDesign(sighting.scope.page, stage.old),
  );
  return moved.length > 0 ? { scopes: moved, symptom: "it reads something else", kind: "moved" } : undefined;
}
