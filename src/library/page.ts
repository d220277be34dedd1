import { SelbyError } from "../diagnostics/diagnostic.ts";
import { parsePage } from "../dom/parse.ts";
import type { Page } from "../dom/tree.ts";
import { LIMITS } from "../io/limits.ts";
import { tooLarge } from "../io/read.ts";

/** A page's markup, or its bytes in any encoding that a browser reads; with `url`, its relative links can be resolved. */
export type PageInput = string | Uint8Array | { readonly html: string | Uint8Array; readonly url?: string; readonly name?: string };

/** Throws a `limit-` error for a page past a limit. */
export function pageOf(input: PageInput, unnamed = "the page"): Page {
  const { html, url, name = unnamed } = typeof input === "string" || input instanceof Uint8Array ? { html: input } : { ...input };
  if (typeof html !== "string" && !(html instanceof Uint8Array))
    throw new SelbyError("usage", `${name} is neither a string nor bytes`, { hint: "Give the markup, or { html, url }." });
  if (html.length > LIMITS.pageBytes) throw tooLarge(name, { bytes: LIMITS.pageBytes, code: "limit-page-size" });
  return parsePage(html, { name, url });
}
