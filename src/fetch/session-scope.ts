import { warning } from "../diagnostics/diagnostic.ts";
import type { Report } from "../system/notices.ts";
import { checkedUrl } from "./faults.ts";
import type { NetworkOptions } from "./options.ts";
import { readSession, type Session } from "./session.ts";

/** Decides which origins get the session: those that the user named, or else that of the first address that is asked for. */
export class SessionScope {
  readonly #file: string | undefined;
  readonly #report: Report;
  #origins: readonly string[] | undefined;
  /** Whoever has named the origins need not be told that others go without. */
  #isExplained: boolean;
  #session: Promise<Session> | undefined;

  constructor({ sessionFile, sessionOrigin }: NetworkOptions, report: Report) {
    this.#file = sessionFile;
    this.#report = report;
    this.#origins = sessionOrigin?.map((origin) => checkedUrl(origin).origin);
    this.#isExplained = sessionOrigin !== undefined;
  }

  /** Begins a download, and gives what says whether each of its requests may have the session. */
  async open(address: string): Promise<(url: URL) => Session | undefined> {
    if (this.#file === undefined) return () => undefined;
    // An address with a slip in it takes the session too, or else the next one, of another site, would get it.
    const asked = URL.canParse(address) ? new URL(address).origin : "";
    const origins = (this.#origins ??= [asked]);
    if (!origins.includes(asked) && !this.#isExplained) {
      this.#isExplained = true;
      const hint = "Name each origin that may have it with --session-origin.";
      this.#report(warning("session-withheld", `the session goes only to the first URL's origin, and not to ${asked}`, { hint }));
    }
    // The file is read only once, since it may be a pipe.
    const session = await (this.#session ??= readSession(this.#file));
    return (url) => (origins.includes(url.origin) ? session : undefined);
  }
}
