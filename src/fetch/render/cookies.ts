import type { BrowserContext } from "playwright-core";
import { Cookie } from "tough-cookie";
import type { Cookies } from "../cookies.ts";

/** Gives the browser the cookies that the site has set so far. */
export async function lendCookies(cookies: Cookies, url: URL, context: BrowserContext): Promise<void> {
  for (const cookie of cookies.jarFor(url).getCookiesSync(url.href, { allPaths: true })) {
    const { key: name, value, secure, httpOnly } = cookie;
    const domain = cookie.hostOnly ? url.hostname : `.${cookie.domain}`;
    // One that the browser refuses would not have reached the page in a browser either.
    await context.addCookies([{ name, value, domain, path: cookie.path ?? "/", secure, httpOnly }]).catch(() => {});
  }
}

/** Takes back those that the page and its requests have set, for the next page. */
export async function keepCookies(cookies: Cookies, url: URL, context: BrowserContext): Promise<void> {
  for (const { name: key, value, domain, path, secure, httpOnly } of await context.cookies(url.href)) {
    const cookie = new Cookie({ key, value, path, secure, httpOnly, domain: domain.startsWith(".") ? domain.slice(1) : null });
    cookies.jarFor(url).setCookieSync(cookie, url.href, { ignoreError: true });
  }
}
