import { ranked } from "../../common/collections.ts";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import type { Op } from "../../schema/tree.ts";
import { costOf, type Feature } from "../../weights/features.ts";

/**
 * Operations that lead into what a page embeds, and what speaks against them: from a scope to some JSON, from JSON to a value in it,
 * or on into markup. Routes join one another, and a reader may end them.
 */
export interface Route {
  readonly ops: readonly Op[];
  readonly features: readonly Feature[];
}

export const NO_ROUTE: Route = { ops: [], features: [] };

/** What some operations give, where data or markup that unfolds past a limit is not there. */
export function applyWithinLimits(ops: readonly Op[], input: Element | string, context?: { site?: string; page?: Page }): unknown {
  try {
    return applyOps(ops, input, context);
  } catch (cause) {
    if (cause instanceof SelbyError && cause.diagnostic.code.startsWith("limit-")) return undefined;
    throw cause;
  }
}

export function cheapest<T extends Pick<Route, "features">>(routes: readonly T[], most: number): T[] {
  return ranked(routes, ({ features }) => -costOf(features)).slice(0, most);
}

/** A route for people: its selectors, names, types, paths and patterns. */
export function labelOf(ops: readonly Op[]): string {
  const words = ops.flatMap(({ name, args, props, children = [] }) => {
    if (name === "reveal") return `(${args.join(", ")})`;
    return /^(?:css|script-data|json-|re$)/.test(name) ? [props?.type, ...args, children.map((line) => line.args[0]).join(" + ")] : [];
  });
  return words.filter(Boolean).join(" ");
}

/** The steps by which some operations take every member of a collection. */
export function wildcardsIn(ops: readonly Op[]): string[] {
  const paths = ops.filter(({ name }) => name === "json-get-all").map(({ args }) => String(args[0]));
  return paths.flatMap((path) => path.split(".")).filter((step) => step !== "**" && /(?<!\\)\*/.test(step));
}
