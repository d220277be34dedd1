import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { LIMITS } from "../system/limits.ts";
import { guarded, targetOf } from "./address-guard.ts";
import { bodyLimit, readBody } from "./body.ts";
import type { NetworkOptions } from "./options.ts";
import type { Headers } from "./session.ts";

export interface Answer {
  readonly status: number;
  /** Each header's values, by lower-case name. */
  readonly headers: IncomingMessage["headersDistinct"];
  /** Only a success has one. */
  readonly body?: Buffer;
}

/** Single GET requests under the address policy, on connections that are used again. */
export class Connections {
  readonly #options: NetworkOptions;
  readonly #plain = new http.Agent({ keepAlive: true });
  readonly #secure = new https.Agent({ keepAlive: true });

  constructor(options: NetworkOptions) {
    this.#options = options;
  }

  async get(url: URL, headers: Headers, signal: AbortSignal): Promise<Answer> {
    const response = await this.#send(url, headers, signal);
    const status = response.statusCode ?? 0;
    try {
      const limit = bodyLimit(this.#options.maxBody ?? LIMITS.pageBytes);
      const body = status >= 200 && status < 300 ? await readBody(response, limit) : undefined;
      // A body that has no stated length seems to end well when its connection is closed for the time limit.
      signal.throwIfAborted();
      return { status, headers: response.headersDistinct, body };
    } finally {
      response.destroy();
    }
  }

  close(): void {
    this.#plain.destroy();
    this.#secure.destroy();
  }

  #send(url: URL, headers: Headers, signal: AbortSignal): Promise<IncomingMessage> {
    const [{ get }, agent] = url.protocol === "https:" ? [https, this.#secure] : [http, this.#plain];
    return new Promise((resolve, reject) => {
      let answer: IncomingMessage | undefined;
      const request = get({
        ...guarded(targetOf(url), this.#options),
        path: url.pathname + url.search,
        headers,
        agent,
        signal,
        maxHeaderSize: LIMITS.headerBytes,
        // The strict parser guards servers and proxies. It refuses slips, such as bare line feeds, that browsers and curl accept.
        insecureHTTPParser: true,
      });
      request.on("response", (response) => resolve((answer = response)));
      request.on("error", (cause: NodeJS.ErrnoException) => {
        if (answer?.complete === false) answer.destroy(cause);
        if (cause.code !== "HPE_HEADER_OVERFLOW") return reject(cause);
        reject(new SelbyError("limit-header-size", `the answer's headers are larger than ${LIMITS.headerBytes} bytes`));
      });
    });
  }
}
