import type { NetworkOptions } from "../fetch/options.ts";
import { checkedProgram, type Program } from "../library/compile.ts";
import type { ResultEntry } from "../output/formats.ts";
import type { CrawlOptions as Options } from "./options.ts";

export type CrawlOptions = Options<Program>;

/**
 * Follows next-page links, sitemaps and links to detail pages, and gives an entry for each list page.
 * A page that fails is an entry with an `error`. Leaving the loop ends the crawl.
 * @example
 * for await (const entry of crawl("https://shop.example/teas", { follow: [{ path: "url" }] })) console.log(entry);
 */
export async function* crawl(urls: string | readonly string[], options: CrawlOptions = {}): AsyncGenerator<ResultEntry> {
  const { crawlFrom } = await import("./crawl.ts");
  const inner = (program: Program | undefined) => program && { program: checkedProgram(program, "crawl") };
  const follow = options.follow?.map((given) => ({ ...given, schema: inner(given.schema) }));
  yield* crawlFrom([urls].flat(), { ...options, schema: inner(options.schema), follow });
}

export interface FetchOptions extends NetworkOptions, Pick<CrawlOptions, "onDiagnostic"> {
  readonly signal?: AbortSignal;
}

/**
 * Downloads one page, in a browser if the options say so. The result serves as a page for `infer` and `run`.
 * @example
 * const { schema } = await infer({ samples: [await fetchPage("https://shop.example/teas", { render: true })] });
 */
export async function fetchPage(url: string, options: FetchOptions = {}): Promise<{ html: string; url: string }> {
  const [{ Client }, { loadPage }] = await Promise.all([import("../fetch/client.ts"), import("../input/pages.ts")]);
  const { signal, onDiagnostic: report } = options;
  signal?.throwIfAborted();
  const client = new Client(options, { report });
  const stop = (): void => void client.close();
  signal?.addEventListener("abort", stop);
  try {
    const download = await client.download(url);
    return { html: (await loadPage({ kind: "bytes", name: url, ...download })).source, url: download.url };
  } catch (thrown) {
    throw signal?.aborted ? signal.reason : thrown;
  } finally {
    signal?.removeEventListener("abort", stop);
    await client.close();
  }
}
