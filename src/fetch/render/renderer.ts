import type { Browser, BrowserContext } from "playwright-core";
import { SelbyError, warning } from "../../diagnostics/diagnostic.ts";
import { builtFile } from "../../system/built.ts";
import { LIMITS } from "../../system/limits.ts";
import type { Report } from "../../system/notices.ts";
import { tooLarge } from "../../system/read.ts";
import { guarded } from "../address-guard.ts";
import { bodyLimit } from "../body.ts";
import type { Route } from "../client.ts";
import type { Download, NetworkOptions } from "../options.ts";
import { launchBrowser } from "./browser.ts";
import { keepCookies, lendCookies } from "./cookies.ts";
import { startProxy, type Proxy } from "./proxy.ts";
import { Rendering, type Warn } from "./rendering.ts";

/** Runs pages' scripts in the user's browser, under the address policy. Each page has a profile of its own. */
export class Renderer {
  readonly #browser: Browser;
  readonly #closedDoor: Proxy;
  readonly #options: NetworkOptions;
  readonly #report: Report;

  private constructor(browser: Browser, closedDoor: Proxy, options: NetworkOptions, report: Report) {
    this.#browser = browser;
    this.#closedDoor = closedDoor;
    this.#options = options;
    this.#report = report;
  }

  static async start(options: NetworkOptions, report: Report): Promise<Renderer> {
    // Whatever its flags say, Chromium calls its maker's hosts for updates.
    const closedDoor = await startProxy({
      dial() {
        throw new TypeError("not a page's request");
      },
    });
    try {
      return new Renderer(await launchBrowser(closedDoor.server), closedDoor, options, report);
    } catch (thrown) {
      closedDoor.close();
      throw thrown;
    }
  }

  get isAlive(): boolean {
    return this.#browser.isConnected();
  }

  /** Takes a document that was downloaded under the same rules as any other, and gives what its scripts make of it. */
  async render(document: Download, route: Route): Promise<Download> {
    const warn = this.#warner(document.url);
    const proxy = await startProxy({
      dial: (target) => guarded(target, this.#options),
      onFault({ host, port }, fault) {
        if (!(fault instanceof SelbyError)) return;
        warn(
          `its request to ${host}:${port}, which is not a public address, was refused`,
          "If you trust it, name it with --private-origin.",
        );
      },
    });
    let context: BrowserContext | undefined;
    try {
      const settings = { userAgent: this.#options.userAgent, serviceWorkers: "block", acceptDownloads: false } as const;
      context = await this.#browser.newContext({ ...settings, proxy: { server: proxy.server, bypass: "<-loopback>" } });
      await context.addInitScript({ path: builtFile("in-page.js") });
      await lendCookies(route.cookies, new URL(document.url), context);
      const { html, url } = await new Rendering(this.#options, warn).run(context, document, route);
      await keepCookies(route.cookies, new URL(url), context);
      const [bytes, limit] = [Buffer.from(html), bodyLimit(this.#options.maxBody ?? LIMITS.pageBytes)];
      if (bytes.length > limit.bytes) throw tooLarge("the rendered page", limit);
      return { bytes, url, type: "text/html", charset: "utf-8" };
    } catch (thrown) {
      if (thrown instanceof SelbyError) throw thrown;
      throw new SelbyError("render-failed", `the browser failed: ${(thrown as Error).message.split("\n")[0]}`);
    } finally {
      proxy.close();
      await context?.close().catch(() => {});
    }
  }

  async close(): Promise<void> {
    await this.#browser.close();
    this.#closedDoor.close();
  }

  /** Each hint is given once for a page, which may make any number of requests. */
  #warner(file: string): Warn {
    const given = new Set<string>();
    return (problem, hint) => {
      if (!given.has(hint)) this.#report(warning("render-incomplete", `${file} may be incomplete: ${problem}`, { file, hint }));
      given.add(hint);
    };
  }
}
