import type { Json } from "../schema/tree.ts";

/** A fragment of this form names a view of an application, and so, in a browser, a page of its own. */
const ROUTE = /^#[/!]/;

/** The address that a value links to, in one spelling. A value such as `mailto:…` or a null links to none. */
export function addressIn(value: Json | undefined, base: string | undefined, isRendered: boolean): string | undefined {
  if (typeof value !== "string" || value.trim() === "" || !URL.canParse(value, base)) return undefined;
  const url = new URL(value, base);
  if (!isRendered || !ROUTE.test(url.hash)) url.hash = "";
  return /^https?:$/.test(url.protocol) ? url.href : undefined;
}

/** A site is a host and its port, with or without `www.`, over HTTP or HTTPS. */
export function siteOf(address: string | URL): string {
  return new URL(address).host.replace(/^www\./, "");
}
