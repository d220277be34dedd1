import { setTimeout as sleep } from "node:timers/promises";
import type { Page, Request } from "playwright-core";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import type { PageTools, Size } from "./page-tools.ts";

const POLL_MS = 200;
/** A page has settled when it has neither changed nor waited for an answer for so long. Half of it missed pages that use a timer. */
const QUIET_MS = 1000;
/** A page that shows next to no text, such as "Loading…", is given longer. */
const BLANK = { text: 40, quietMs: 4000 };
/** A quicker request, such as a poll, shows by what it changes. */
const SLOW_REQUEST_MS = 150;
/** The browser never reports the end of a shared worker's script, so no script is waited for longer than this. */
const SCRIPT_MS = 10_000;
/** A page that goes on changing for so long with no request under way has a clock or a carousel. */
const RESTLESS_MS = 6000;

const FILLS_PAGE = new Set(["document", "script", "xhr", "fetch"]);

function isAwaited(request: Request, ageMs: number): boolean {
  return ageMs > SLOW_REQUEST_MS && (request.resourceType() !== "script" || ageMs < SCRIPT_MS);
}

/** A page in the browser, with the waits that tell when it is whole. */
export class Tab {
  readonly #page: Page;
  /** When each request that is under way began. */
  readonly #pending = new Map<Request, number>();

  constructor(page: Page) {
    this.#page = page;
    page.on("request", (request) => {
      const fills = FILLS_PAGE.has(request.resourceType()) && request.url().startsWith("http") && request.frame() === page.mainFrame();
      if (fills) this.#pending.set(request, performance.now());
    });
    page.on("response", (response) => {
      if (response.headers()["content-type"]?.startsWith("text/event-stream")) this.#pending.delete(response.request());
    });
    page.on("requestfinished", (request) => this.#pending.delete(request));
    page.on("requestfailed", (request) => this.#pending.delete(request));
  }

  /** Waits until the page has stopped changing. Gives false if a request is still under way when the time is up. */
  async settle(mostMs: number): Promise<boolean> {
    const start = performance.now();
    let [changed, busy] = [start, start];
    let last: Size | undefined;
    for (;;) {
      await sleep(POLL_MS);
      const size = await this.#measure();
      const now = performance.now();
      const awaited = [...this.#pending].filter(([request, since]) => isAwaited(request, now - since));
      if (awaited.length > 0 || !size) busy = now;
      if (size?.elements !== last?.elements || size?.text !== last?.text) changed = now;
      last = size;
      const quietMs = size && size.text < BLANK.text ? BLANK.quietMs : QUIET_MS;
      if (now - Math.max(changed, busy) >= quietMs || now - busy >= RESTLESS_MS) return true;
      if (now - start < mostMs) continue;
      // What has outlasted one wait, such as a long poll, does not hold up the next.
      for (const [request] of awaited) this.#pending.delete(request);
      return awaited.length === 0;
    }
  }

  async waitFor(selector: string, mostMs: number): Promise<void> {
    try {
      await this.#page.locator(`css=${selector}`).first().waitFor({ state: "attached", timeout: mostMs });
    } catch (cause) {
      const { name, message } = cause as Error;
      if (/while parsing|not a valid selector/.test(message)) throw new SelbyError("usage", `--wait-for ${selector} is not a CSS selector`);
      if (name !== "TimeoutError") throw cause;
      throw new SelbyError("render-wait", `nothing matched ${selector} in time`, { hint: "Check the selector, or raise --timeout." });
    }
  }

  /** Scrolls to the end, waits for what that brings, and says whether the page has grown. */
  async scroll(mostMs: number): Promise<boolean> {
    const before = await this.#call("measure");
    await this.#call("scrollToEnd");
    await this.settle(mostMs);
    const after = await this.#call("measure");
    return after.elements > before.elements || after.text > before.text;
  }

  markup(): Promise<string> {
    return this.#call("markup");
  }

  /** Gives nothing while the page moves on to another address. */
  #measure(): Promise<Size | undefined> {
    return this.#call("measure").catch((cause: unknown) => {
      if (/context was destroyed|navigat/i.test(String(cause)) && !this.#page.isClosed()) return undefined;
      throw cause;
    });
  }

  #call<Name extends keyof PageTools>(name: Name): Promise<Awaited<ReturnType<PageTools[Name]>>> {
    return this.#page.evaluate(`selbyTools.${name}()`);
  }
}
