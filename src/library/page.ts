import { SelbyError } from "../diagnostics/diagnostic.ts";
import { parsePage } from "../dom/parse.ts";
import type { Page } from "../dom/tree.ts";
import type { Json } from "../schema/tree.ts";
import { LIMITS } from "../system/limits.ts";
import { tooLarge } from "../system/read.ts";

/** A page's markup, or its bytes in any encoding that a browser reads; with `url`, its relative links can be resolved. */
export type PageInput = string | Uint8Array | { readonly html: string | Uint8Array; readonly url?: string; readonly name?: string };

/** A page with the values that it should give. */
export interface ExampleInput {
  readonly page: PageInput;
  readonly data: Json;
  /** The lists in `data` are whole, as they are in the answer to a question. */
  readonly complete?: boolean;
}

const LOCATION = /^(https?:\/\/[^\s<]{1,2000}|[^<\n]{1,500}\.x?html?(\.gz)?)$/i;

/** Throws a `limit-` error for a page past a limit. */
export function pageOf(input: PageInput, unnamed: string): Page {
  const { html, url, name = unnamed } = typeof input === "string" || input instanceof Uint8Array ? { html: input } : { ...input };
  if (typeof html !== "string" && !(html instanceof Uint8Array)) {
    throw new SelbyError("usage", `${name} is neither a string nor bytes`, { hint: "Give the markup, or { html, url }." });
  }
  if (typeof html === "string" && LOCATION.test(html)) {
    throw new SelbyError("usage", `${name} is a path or a URL, not markup`, {
      hint: "Read or download the page, and give its content.",
    });
  }
  if (html.length > LIMITS.pageBytes) throw tooLarge(name, { bytes: LIMITS.pageBytes, code: "limit-page-size" });
  return parsePage(html, { name, url });
}

/** Messages call each page by the noun and its number. */
export function pagesOf(inputs: readonly PageInput[], noun: string): Page[] {
  return inputs.map((input, at) => pageOf(input, `${noun} ${at + 1}`));
}

/** The type of `input` is not used here, since it would bring the types of Node and of bundled packages into the library's own. */
type ParsedExample = Omit<ExampleInput, "page"> & { readonly page: Page };

/** Entries that give the same markup share one page, so that they add up. */
export function examplesOf(inputs: readonly ExampleInput[]): ParsedExample[] {
  const pages: Page[] = [];
  return inputs.map(({ page: input, data, complete }, at) => {
    const parsed = pageOf(input, `example ${at + 1}`);
    const page = pages.find(({ source, url }) => source === parsed.source && (parsed.url ?? url) === url) ?? parsed;
    pages.push(page);
    return { page, data, complete };
  });
}

/** A lone string in place of a list would be taken letter by letter. */
export function requireLists(options: Readonly<Record<string, unknown>>): void {
  const [name] = Object.entries(options).find(([, value]) => value !== undefined && !Array.isArray(value)) ?? [];
  if (name !== undefined) throw new SelbyError("usage", `${name} is not a list`, { hint: `Write ${name}: […], also for one.` });
}
