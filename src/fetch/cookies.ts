import { CookieJar } from "tough-cookie";

/** The cookies that servers have set. Unlike a browser's, they stay with the port that set them, as the session does. */
export class Cookies {
  readonly #jars = new Map<string, CookieJar>();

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
