import { CookieJar, type SerializedCookieJar } from "tough-cookie";

/** The cookies that servers have set. Unlike a browser's, they stay with the port that set them, as the session does. */
export class Cookies {
  readonly #jars = new Map<string, CookieJar>();

  /** Reads what `toString` wrote. A text that was cut short gives no cookies. */
  static parse(text: string): Cookies {
    const cookies = new Cookies();
    try {
      for (const [port, jar] of JSON.parse(text) as [string, SerializedCookieJar][]) {
        cookies.#jars.set(port, CookieJar.deserializeSync(jar));
      }
      return cookies;
    } catch {
      return new Cookies();
    }
  }

  /** It is empty if there is no cookie, and changes only when a cookie does. */
  toString(): string {
    const filled = [...this.#jars].filter(([, jar]) => jar.toJSON()?.cookies.length);
    return filled.length > 0 ? JSON.stringify(filled, (key, value: unknown) => (key === "lastAccessed" ? undefined : value)) : "";
  }

  jarFor({ port }: URL): CookieJar {
    const jar = this.#jars.get(port) ?? new CookieJar(undefined, { looseMode: true });
    this.#jars.set(port, jar);
    return jar;
  }

  header(url: URL): string {
    return this.jarFor(url).getCookieStringSync(url.href);
  }

  take(url: URL, setCookies: readonly string[] = []): void {
    for (const line of setCookies) this.jarFor(url).setCookieSync(line, url.href, { ignoreError: true });
  }
}
