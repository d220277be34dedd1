import type { BrowserContext } from "playwright-core";
import { counted } from "../../common/words.ts";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { LIMITS } from "../../system/limits.ts";
import type { Route } from "../client.ts";
import { StatusError, timedOut } from "../faults.ts";
import type { Download, NetworkOptions } from "../options.ts";
import { steerRequests } from "./requests.ts";
import { Tab } from "./tab.ts";

/** The part of the time limit that is spent waiting for a page. The rest is for taking it as it then is. */
const WAITING_SHARE = 0.7;
/** Once `waitFor` has matched, what the user wants is there, and a request that stays open is not waited for longer. */
const AFTER_MATCH_MS = 3000;
/** A page is at its end when so many scrolls in a row bring nothing. */
const FRUITLESS_SCROLLS = 2;

/** Says why a page may lack something. */
export type Warn = (problem: string, hint: string) => void;

/** One page's time in the browser. */
export class Rendering {
  readonly #options: NetworkOptions;
  readonly #seconds: number;
  readonly #warn: Warn;
  readonly #stopped: Promise<never>;
  #stop: (fault: unknown) => void = () => {};
  readonly #deadline: NodeJS.Timeout;

  constructor(options: NetworkOptions, warn: Warn) {
    this.#options = options;
    this.#seconds = options.timeout ?? LIMITS.requestSeconds;
    this.#warn = warn;
    this.#stopped = new Promise((_, reject) => (this.#stop = reject));
    // No call to a page whose script spins ever returns, so the limit is kept from outside.
    this.#deadline = setTimeout(() => this.#stop(timedOut(this.#seconds)), this.#seconds * 1000);
  }

  async run(context: BrowserContext, document: Download, route: Route): Promise<{ html: string; url: string }> {
    try {
      return await Promise.race([this.#load(context, document, route), this.#stopped]);
    } finally {
      clearTimeout(this.#deadline);
    }
  }

  async #load(context: BrowserContext, document: Download, route: Route): Promise<{ html: string; url: string }> {
    const page = await context.newPage();
    const tab = new Tab(page);
    await steerRequests(page, document, route, this.#stop);
    // The address bar will not do: a script may show one address there for many pages.
    let [url, documents] = [document.url, 0];
    page.on("popup", (popup) => void popup.close().catch(() => {}));
    page.on("response", (response) => {
      const [request, status] = [response.request(), response.status()];
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) {
        if (status >= 400) this.#stop(new StatusError(status));
        if (documents++ > 0) url = response.url();
      }
      const isData = ["xhr", "fetch"].includes(request.resourceType()) && new URL(request.url()).origin === new URL(document.url).origin;
      if (isData && (status === 429 || status >= 500)) this.#warn(`one of its requests got status ${status}`, "Try again later.");
    });
    await page.goto(document.url, { waitUntil: "commit", timeout: 0 });
    this.#deadline.refresh();
    await this.#fill(tab);
    if (!/^https?:/.test(page.url())) throw new SelbyError("render-failed", "its script redirects to a URL that cannot be loaded");
    return { html: await tab.markup(), url };
  }

  async #fill(tab: Tab): Promise<void> {
    const { waitFor, scroll = 0 } = this.#options;
    const patience = this.#seconds * 1000 * WAITING_SHARE;
    if (waitFor !== undefined) {
      await tab.waitFor(waitFor, patience);
      this.#deadline.refresh();
      await tab.settle(Math.min(AFTER_MATCH_MS, patience));
    } else if (!(await tab.settle(patience))) {
      this.#warn("it was still loading when it was read", "Name what to wait for with --wait-for, or raise --timeout.");
    }
    let fruitless = 0;
    for (let done = 0; done < scroll && fruitless < FRUITLESS_SCROLLS; done++) {
      this.#deadline.refresh();
      fruitless = (await tab.scroll(patience)) ? 0 : fruitless + 1;
    }
    if (scroll > 0 && fruitless === 0) this.#warn(`it was still growing after ${counted(scroll, "scroll")}`, "Raise --scroll.");
  }
}
