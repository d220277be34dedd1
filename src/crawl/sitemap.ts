import { Parser } from "htmlparser2";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { bodyLimit, unpack } from "../fetch/body.ts";
import type { Download } from "../fetch/options.ts";

export interface Sitemap {
  /** Whether the addresses are those of further sitemaps. */
  readonly isIndex: boolean;
  readonly addresses: readonly string[];
}

/** The protocol's own limit. */
const MOST_BYTES = 50 * 1024 * 1024;
const HEAD_BYTES = 4096;

function rootOf(bytes: Uint8Array): string | undefined {
  const head = new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES)).replace(/<!--.*?-->|<[?!][^>]*>/gs, "");
  return /^\s*<(?:\w+:)?(urlset|sitemapindex)[\s/>]/.exec(head)?.[1];
}

export function isXmlSitemap({ bytes }: Download): boolean {
  return rootOf(bytes) !== undefined;
}

/** The `loc` of each entry. Those of an entry's images and videos lie deeper. */
function locationsIn(xml: string, name: string): string[] {
  const found: string[] = [];
  let [depth, text, isWhole] = [0, "", false];
  const parser = new Parser(
    {
      onopentagname() {
        depth++;
        text = "";
      },
      ontext: (piece) => (text += piece),
      onclosetag(tag) {
        if (depth === 3 && /^(\w+:)?loc$/.test(tag)) found.push(text.trim());
        if (--depth === 0) isWhole = true;
      },
    },
    { xmlMode: true },
  );
  // Ending the parser would close the open elements, and so hide that the file was cut.
  parser.write(xml);
  if (!isWhole) throw new SelbyError("http-body", `the sitemap ${name} is cut short`, { file: name });
  return found;
}

/** The addresses that a download lists, if it is a sitemap: XML or a plain list, gzipped or not. */
export async function sitemapIn({ bytes, url, type }: Download): Promise<Sitemap | undefined> {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const plain = isGzip ? await unpack(Buffer.from(bytes), "gzip", bodyLimit(MOST_BYTES)) : bytes;
  const root = rootOf(plain);
  if (root) return { isIndex: root === "sitemapindex", addresses: locationsIn(new TextDecoder().decode(plain), url) };
  if (type !== "text/plain" && !isGzip) return undefined;
  const addresses = new TextDecoder().decode(plain).match(/\S+/g) ?? [];
  return addresses.length > 0 && addresses.every((word) => /^https?:\/\//i.test(word)) ? { isIndex: false, addresses } : undefined;
}
