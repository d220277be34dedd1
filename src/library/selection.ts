import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { selectorForAlike, type AlikeSelector } from "../search/alike.ts";
import { fullPath } from "../search/full-path.ts";
import { pathCss } from "../search/path.ts";
import { searchSelectors, type RankedSelector } from "../search/select.ts";
import { goalsOn, type Pointers } from "../locate/goals.ts";
import { pagesOf, requireLists, type PageInput } from "./page.ts";

export interface SelectionOptions extends Pointers {
  /** The attributes that identify an element in the id-anchored family. Default: `id`. */
  readonly idAttributes?: readonly string[];
  readonly signal?: AbortSignal;
}

export interface Selection {
  /** Best first. Each selects exactly the goal nodes. */
  readonly candidates: readonly RankedSelector[];
  /** For two or more like nodes: a selector for all the nodes like them, if there are more. */
  readonly alike?: AlikeSelector;
  /** Where else a text stands, with a selector for each place. */
  readonly otherHits: readonly { readonly page: string; readonly css: string; readonly attribute?: string; readonly context: string }[];
}

const MAX_OTHER_HITS = 20;

export async function selectOn(pages: readonly Page[], samples: readonly Page[], options: SelectionOptions): Promise<Selection> {
  if (pages.length === 0) throw new SelbyError("usage", "no page is given", { hint: "Name the page that holds the element." });
  if ([options.text, options.css, options.html].every((pointers) => !pointers?.length)) {
    throw new SelbyError("usage", "no element is named", { hint: "Name one by its text, a selector or an HTML fragment." });
  }
  const { goals, excluded, otherHits } = goalsOn(pages, samples, options);
  const unlabelled = [...pages.filter((page) => !goals.some((goal) => goal.page === page)), ...samples];
  const query = { goals, samples: unlabelled, exclude: excluded, idAttributes: options.idAttributes, signal: options.signal };
  const candidates = await searchSelectors(query);
  if (candidates.length === 0) {
    throw new SelbyError("selector-not-found", "no selector matches these elements and nothing else on every page", {
      hint: "Give one page at a time, or fewer elements.",
    });
  }
  const alike = await selectorForAlike(query);
  return {
    candidates,
    ...(alike && { alike }),
    otherHits: otherHits.slice(0, MAX_OTHER_HITS).map(({ element, attribute, context }) => ({
      page: element.page.name,
      css: pathCss(fullPath(element, element.page.document)),
      ...(attribute !== undefined && { attribute }),
      context,
    })),
  };
}

export interface SelectOptions extends SelectionOptions {
  /** One page, or several of one site. Each candidate selects exactly the nodes that are meant on all of them. */
  readonly pages: readonly PageInput[];
  /** Unlabelled pages: a candidate that fails there costs more. */
  readonly samples?: readonly PageInput[];
}

/**
 * Ranks selectors for the nodes that texts, selectors or HTML fragments point at. Throws a `SelbyError` if they point at nothing.
 * @example
 * const { candidates } = await select({ pages: ["<h1>Onion tart</h1>"], text: ["Onion tart"] });
 */
export async function select({ pages, samples = [], ...options }: SelectOptions): Promise<Selection> {
  const { text, css, html, not, idAttributes } = options;
  requireLists({ pages: pages ?? null, samples, text, css, html, not, idAttributes });
  return selectOn(pagesOf(pages, "page"), pagesOf(samples, "sample"), options);
}
