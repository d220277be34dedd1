import { setMaxListeners } from "node:events";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { LIMITS } from "../system/limits.ts";
import { notify, type Report } from "../system/notices.ts";
import { VERSION } from "../system/version.ts";
import { ACCEPT_ENCODING, contentTypeOf } from "./body.ts";
import { Connections, type Answer } from "./connections.ts";
import { Cookies } from "./cookies.ts";
import { checkedUrl, failureFor, StatusError, timedOut } from "./faults.ts";
import type { Pace } from "./gate.ts";
import { isRendered, type Download, type NetworkOptions } from "./options.ts";
import { Origin } from "./origin.ts";
import type { Renderer } from "./render/renderer.ts";
import { SessionScope } from "./session-scope.ts";
import { withSession, type Headers, type Session } from "./session.ts";

export interface ClientSettings {
  readonly pace?: Pace;
  readonly report?: Report;
  /** For clients that share a session. */
  readonly scope?: SessionScope;
}

/** What one download adds to the client's rules. */
export interface Visit {
  /** Shared by the downloads that should see each other's cookies. By default, a download has its own. */
  readonly cookies?: Cookies;
  /** Called before the address and each redirect's target is fetched. It refuses by throwing, and may give the page itself. */
  readonly approve?: (url: URL) => Promise<Download | undefined>;
  /** Never render this one. */
  readonly plain?: boolean;
}

/** The rules that hold for each request on the way to one page. */
export interface Route extends Pick<Visit, "approve"> {
  readonly cookies: Cookies;
  /** The session, if this address may have it. */
  sessionFor(url: URL): Session | undefined;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const UNHURRIED: Pace = { width: 4, delay: 0 };

/** Header values arrive as Latin-1. Their other bytes go back as they came, whatever encoding the server meant. */
function locationOf({ status, headers }: Answer): string | undefined {
  const location = REDIRECTS.has(status) ? headers.location?.[0] : undefined;
  return location?.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Downloads pages for one piece of work, under one address policy, one session, and one pace for each origin. */
export class Client {
  readonly userAgent: string;
  readonly #options: NetworkOptions;
  readonly #pace: Pace;
  readonly #report: Report;
  readonly #connections: Connections;
  readonly #scope: SessionScope;
  readonly #origins = new Map<string, Origin>();
  readonly #closing = new AbortController();
  #renderer: Promise<Renderer> | undefined;
  #tickets = 0;

  constructor(options: NetworkOptions, { pace = UNHURRIED, report = notify, scope }: ClientSettings = {}) {
    this.userAgent = options.userAgent ?? `selby/${VERSION}`;
    if (!/^[ -~]*$/.test(this.userAgent)) throw new SelbyError("usage", "the user agent must be one line of ASCII text");
    this.#options = options;
    this.#pace = pace;
    this.#report = report;
    this.#connections = new Connections(options);
    this.#scope = scope ?? new SessionScope(options, report);
    setMaxListeners(0, this.#closing.signal);
  }

  origin({ origin: name }: URL): Origin {
    const origin = this.#origins.get(name) ?? new Origin(name, this.#pace, this.#report);
    this.#origins.set(name, origin);
    return origin;
  }

  /** Throws a `SelbyError` that names the address. */
  async download(address: string, visit: Visit = {}): Promise<Download> {
    const ticket = this.#tickets++;
    const sessionFor = await this.#scope.open(address);
    try {
      const { cookies = new Cookies(), approve, plain } = visit;
      const route: Route = { cookies, approve, sessionFor };
      const { page, isFresh } = await this.#follow(checkedUrl(address), ticket, route);
      if (plain || !isFresh || !isRendered(this.#options) || (page.type ?? "text/html") !== "text/html") return page;
      return await (await this.#startedRenderer()).render(page, route);
    } catch (thrown) {
      throw failureFor(address, thrown);
    }
  }

  /** Ends the browser, if there is one. A later download starts another. */
  async closeBrowser(): Promise<void> {
    const renderer = this.#renderer;
    this.#renderer = undefined;
    await renderer?.then(
      (started) => started.close(),
      () => {},
    );
  }

  /** Ends the downloads that are under way. */
  async close(): Promise<void> {
    this.#closing.abort();
    this.#connections.close();
    await this.closeBrowser();
  }

  async #startedRenderer(): Promise<Renderer> {
    const earlier = this.#renderer;
    // A browser that has crashed must not fail every later page too.
    if (earlier && !(await earlier).isAlive && earlier === this.#renderer) await this.closeBrowser();
    this.#closing.signal.throwIfAborted();
    const options = { ...this.#options, userAgent: this.userAgent };
    return (this.#renderer ??= import("./render/renderer.ts").then(({ Renderer }) => Renderer.start(options, this.#report)));
  }

  async #follow(asked: URL, ticket: number, route: Route): Promise<{ page: Download; isFresh: boolean }> {
    let url = asked;
    let spent = 0;
    for (let hop = 0; hop <= LIMITS.redirects; hop++) {
      const known = await route.approve?.(url);
      if (known) return { page: known, isFresh: false };
      const answer = await this.origin(url).ask(ticket, this.#closing.signal, async () => {
        const start = performance.now();
        const given = await this.#request(url, this.#headers(url, route), spent);
        route.cookies.take(url, given.headers["set-cookie"]);
        if (REDIRECTS.has(given.status)) spent += performance.now() - start;
        return given;
      });
      const { status, headers, body } = answer;
      if (body) return { page: { bytes: body, url: url.href, ...contentTypeOf(headers["content-type"]) }, isFresh: true };
      const location = locationOf(answer);
      if (location === undefined) throw new StatusError(status);
      const target = checkedUrl(location, url);
      target.hash ||= url.hash;
      url = target;
    }
    throw new SelbyError("limit-redirects", `it redirects more than ${LIMITS.redirects} times`);
  }

  #headers(url: URL, route: Route): Headers {
    const [cookie, session] = [route.cookies.header(url), route.sessionFor(url)];
    const headers = {
      "user-agent": this.userAgent,
      accept: "text/html,application/xhtml+xml,*/*;q=0.8",
      "accept-encoding": ACCEPT_ENCODING,
      ...(cookie && { cookie }),
    };
    return session ? withSession(headers, session, url) : headers;
  }

  async #request(url: URL, headers: Headers, spentMs: number): Promise<Answer> {
    const seconds = this.#options.timeout ?? LIMITS.requestSeconds;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), Math.max(0, seconds * 1000 - spentMs));
    try {
      return await this.#connections.get(url, headers, deadline.signal);
    } catch (thrown) {
      throw deadline.signal.aborted ? timedOut(seconds) : thrown;
    } finally {
      clearTimeout(timer);
    }
  }
}
