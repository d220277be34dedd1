import parser from "robots-parser";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Client } from "../fetch/client.ts";
import type { Cookies } from "../fetch/cookies.ts";
import { StatusError } from "../fetch/faults.ts";
import { LIMITS } from "../system/limits.ts";

/** The package's types describe a default export that it does not have: the module is the function. */
const parseRobots = parser as unknown as typeof parser.default;
type Rules = ReturnType<typeof parseRobots>;

const AGENT = "selby";
const HINT = "If you have the owner's consent, pass --ignore-robots.";

/** RFC 9309 compares paths with their unreserved characters unescaped, so that `%7E` is `~`. The parser does not. */
function unescaped(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(parseInt(escape.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escape;
  });
}

/** By RFC 9309, a file that is not there allows everything, and a server that fails to give it allows nothing. */
function isAbsence(fault: SelbyError): boolean {
  return fault instanceof StatusError ? fault.status < 500 && fault.status !== 429 : fault.code === "limit-redirects";
}

/** Each origin's robots.txt, read once. */
export class Robots {
  readonly #client: Client;
  readonly #cookies: Cookies;
  readonly #rules = new Map<string, Promise<Rules>>();

  constructor(client: Client, cookies: Cookies) {
    this.#client = client;
    this.#cookies = cookies;
  }

  /** Throws `robots-disallowed` unless the address may be fetched. */
  async require(url: URL): Promise<void> {
    const rules = this.#rules.get(url.origin) ?? this.#read(new URL("/robots.txt", url));
    this.#rules.set(url.origin, rules);
    if (!(await rules).isAllowed(unescaped(url.href), AGENT)) {
      throw new SelbyError("robots-disallowed", "the site's robots.txt does not allow it", { hint: HINT });
    }
  }

  async #read(file: URL): Promise<Rules> {
    const rules = parseRobots(file.href, unescaped(await this.#text(file)));
    const delay = rules.getCrawlDelay(AGENT) ?? 0;
    if (delay > LIMITS.waitSeconds) {
      const problem = `the site's robots.txt asks for ${delay} s between pages, and selby waits up to ${LIMITS.waitSeconds} s`;
      throw new SelbyError("robots-disallowed", problem, { hint: HINT });
    }
    if (delay > 0) this.#client.origin(file).gate.slowTo(delay);
    return rules;
  }

  async #text(file: URL): Promise<string> {
    try {
      return new TextDecoder().decode((await this.#client.download(file.href, { cookies: this.#cookies, plain: true })).bytes);
    } catch (fault) {
      if (!(fault instanceof SelbyError)) throw fault;
      if (isAbsence(fault)) return "";
      const problem = fault.message.replace(`cannot fetch ${file.href}: `, "");
      // A host that cannot be reached at all is no matter of robots.txt.
      if (!(fault instanceof StatusError)) throw new SelbyError(fault.code, problem, { hint: fault.diagnostic.hint });
      throw new SelbyError("robots-unreadable", `its robots.txt cannot be read: ${problem}`, { hint: `Try again later. ${HINT}` });
    }
  }
}
