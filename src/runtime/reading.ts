import { SelbyError } from "../diagnostics/diagnostic.ts";
import { originOf } from "../dom/embedded/reveal.ts";
import { sourceOf } from "../dom/rows/build.ts";
import { childElements, type Element, type Page } from "../dom/tree.ts";
import { original } from "../dom/views.ts";
import { textArgument, type Scope } from "../schema/operations/rule.ts";
import { isFirstMatch } from "../schema/operations/elements.ts";
import { printOps } from "../schema/print.ts";
import type { Json, Op } from "../schema/tree.ts";

/** How one field, in one record, got its value. */
export interface Reading {
  /** `title`, `steps[]`, `teas[]` for the records of a list, `teas[].name`; a top-level list is `[]`. */
  readonly path: string;
  /** Missing if the field failed, and the page with it. */
  readonly value: Json | undefined;
  /** The page's elements that it read. A record that spans siblings gives each of them. */
  readonly elements: readonly Element[];
  /** The elements of the record that it was read in. There are none for a field of the page itself. */
  readonly within: readonly Element[];
  /** Which link of a selector block or a `first-of` fired, from 0. Of several such blocks, the furthest. */
  readonly link: number | undefined;
  /** Whether a fallback caught a failure. */
  readonly caught: boolean;
}

/**
 * The page's own elements among those that a pipeline last held: no copy, no stand-in, and nothing from a piece that was parsed anew.
 * For hidden markup, it is the element that holds it.
 */
export function pageElements({ read = [], page }: Pick<Scope, "read" | "page">): Element[] {
  const held = [read].flat().flatMap((element) => (element.tag === "#run" ? childElements(element) : element));
  return held
    .map(original)
    .map(sourceOf)
    .map((element) => originOf(element)?.host ?? element)
    .filter((element) => element.page === page && element.parent);
}

const SHOWN_LENGTH = 200;

function reasonFor(failed: Op): string {
  if (failed.name === "assert" && failed.args.length > 0) return textArgument(failed);
  return `${printOps([failed]).slice(0, SHOWN_LENGTH)} ${isFirstMatch(failed) ? "has no match" : "failed"}`;
}

export function fieldFailed(failed: Op, path: string, page: Page): SelbyError {
  return new SelbyError("field-failed", `${path || "the struct"} fails on ${page.name}: ${reasonFor(failed)}`, {
    ...failed.span,
    ...(path !== "" && { field: path }),
    hint: "If the value may be absent, end the field with a fallback. If the site has changed, try selby repair.",
  });
}
