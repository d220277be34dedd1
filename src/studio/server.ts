import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { pageSizeLimit } from "../input/pages.ts";
import { builtFile } from "../system/built.ts";
import { diagnosticsOf } from "../system/faults.ts";
import { LIMITS } from "../system/limits.ts";
import { collect, readFileBytes } from "../system/read.ts";
import { reasonOf } from "../system/reason.ts";
import { assetBeside } from "./assets.ts";
import { tryCrawl } from "./crawling.ts";
import type { Notice, State } from "./protocol.ts";
import { choiceViews, download, hitViews, offerViews, pageView, suggestionViews } from "./queries.ts";
import { reviewView } from "./review.ts";
import { stateOf, tableOf } from "./state.ts";
import { parsed, PLACE, takeStep, takeUpload, type Asked } from "./steps.ts";
import type { Studio } from "./studio.ts";

interface Reply {
  readonly status?: number;
  readonly type: string;
  readonly body: string | Buffer;
  readonly policy?: string;
}

const HOST = "127.0.0.1";
const MAX_REQUEST_BYTES = 1024 * 1024;

const CLIENT_FILES = new Map([
  ["GET ", { file: "index.html", type: "text/html; charset=utf-8" }],
  ["GET main.js", { file: "main.js", type: "text/javascript" }],
  ["GET studio.css", { file: "studio.css", type: "text/css" }],
]);

const CLIENT_POLICY = "default-src 'self'; img-src data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/** For whatever is not meant to be a document, such as an SVG image that someone opens by itself. */
const INERT_POLICY = "default-src 'none'; sandbox";

const HEADERS = {
  "cache-control": "no-store",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-dns-prefetch-control": "off",
};

/** What a tab of an earlier studio on this port gets when it is reloaded. */
const OUTDATED: Reply = {
  status: 403,
  type: "text/html; charset=utf-8",
  policy: "default-src 'none'; style-src 'unsafe-inline'",
  body: `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><title>selby studio</title>
<body style="font: 15px/1.5 system-ui; max-width: 32em; margin: 20vh auto"><h1 style="font-size: 20px">This address is out of date</h1>
<p>The studio gets a new address each time it starts. Open the one that selby printed in the terminal. Your unsaved work is there too.`,
};

/** A saved page may load styles, images and fonts from `sources`, and do nothing else. */
function framePolicy(sources: string): string {
  const loads = `style-src 'unsafe-inline' ${sources}; img-src ${sources}; font-src ${sources}`;
  return `default-src 'none'; ${loads}; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin`;
}

function json(value: unknown, status?: number): Reply {
  return { status, type: "application/json", body: JSON.stringify(value) };
}

function refusal(status: number, message: string): Reply {
  return json({ code: "request-refused", level: "error", message } satisfies Notice, status);
}

function isSecret(given: string, secret: string): boolean {
  return Buffer.byteLength(given) === secret.length && timingSafeEqual(Buffer.from(given), Buffer.from(secret));
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const bytes = await collect(request, "the request", { bytes: MAX_REQUEST_BYTES, code: "limit-body-size" });
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new SelbyError("request-invalid", "the request is not JSON");
  }
}

/** The studio on loopback. Every address starts with a secret: the client's token, or the key that opens only what a saved page may load. */
export class StudioServer {
  readonly #studio: Studio;
  readonly #server: Server;
  readonly #token = randomBytes(16).toString("hex");
  readonly #frameKey = randomBytes(16).toString("hex");

  constructor(studio: Studio) {
    this.#studio = studio;
    this.#server = createServer((request, response) => {
      void this.#answer(request, response)
        .catch((cause: unknown) => json(diagnosticsOf(cause)[0], cause instanceof SelbyError ? 400 : 500))
        .then((reply) => {
          if (!reply) return;
          const { status = 200, type, body, policy = INERT_POLICY } = reply;
          response.writeHead(status, { ...HEADERS, "content-type": type, "content-security-policy": policy }).end(body);
        });
    });
  }

  /** Gives the address to open. Port 0 takes a free one. */
  async listen(port: number): Promise<string> {
    await once(this.#server.listen(port, HOST), "listening").catch((cause: unknown) => {
      throw new SelbyError("port-unavailable", `cannot listen on port ${port}: ${reasonOf(cause)}`, {
        hint: "Without --port, selby takes a free one.",
      });
    });
    return `http://${HOST}:${(this.#server.address() as AddressInfo).port}/${this.#token}/`;
  }

  /** Gives nothing if it answers by itself. */
  async #answer(request: IncomingMessage, response: ServerResponse): Promise<Reply | undefined> {
    const { host = "", origin } = request.headers;
    // A foreign name that resolves to loopback would let that site read the answers.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host)) return refusal(403, "the studio answers only to 127.0.0.1 and localhost");
    const own = `http://${host}`;
    if (origin !== undefined && origin !== own) return refusal(403, "the studio takes no request from another site");
    const { pathname, searchParams: query } = new URL(`${own}/${request.url?.slice(1)}`);
    const [, secret = "", ...parts] = pathname.split("/");
    if (isSecret(secret, this.#frameKey) && request.method === "GET") return this.#framed(own, parts, query);
    if (!isSecret(secret, this.#token) || parts.length === 0) {
      return request.headers.accept?.includes("text/html") ? OUTDATED : refusal(403, "open the whole address that selby printed");
    }
    const route = `${request.method} ${parts.join("/")}`;
    const client = CLIENT_FILES.get(route);
    if (client) return { type: client.type, body: await readFile(builtFile(`studio/${client.file}`)), policy: CLIENT_POLICY };
    if (route === "GET api/events") return this.#stream(response);
    const asked = this.#asked(route, query, response);
    if (route === "GET api/download") {
      return { type: "application/octet-stream", body: download(asked, query.get("format"), Number(query.get("table"))) };
    }
    const answer = await this.#call(route, asked, query, request);
    return answer === undefined ? refusal(404, "there is nothing here") : json(answer);
  }

  #asked(route: string, query: URLSearchParams, response: ServerResponse): Asked {
    const studio = this.#studio;
    const id = query.has("page") ? Number(query.get("page")) : undefined;
    const { desk, page } = studio.find(id);
    // Node numbers mean nothing on another page, but the state may turn a tab to one.
    const isMeant = id === undefined || (page && studio.idOf(page) === id) || route === "GET api/state";
    const gone = new AbortController();
    // A step is carried out even if its tab is closed meanwhile.
    if (route !== "POST api/step") response.on("close", () => gone.abort());
    return { studio, desk, page: isMeant ? page : undefined, signal: gone.signal };
  }

  async #call(route: string, asked: Asked, query: URLSearchParams, request: IncomingMessage): Promise<object | undefined> {
    switch (route) {
      case "GET api/state":
        return { ...stateOf(asked), frames: `/${this.#frameKey}/` } satisfies State;
      case "GET api/view":
        return pageView(asked, query.get("styled") === "true", query.get("remote") === "true");
      case "GET api/table":
        return tableOf(asked, Number(query.get("table")));
      case "GET api/find":
        return hitViews(asked, query.get("text") ?? "");
      case "GET api/suggestions":
        return suggestionViews(asked);
      case "GET api/choices":
        return choiceViews(asked, Number(query.get("key")));
      case "GET api/review":
        return reviewView(asked);
      case "POST api/offers":
        return offerViews(asked, parsed(PLACE, await bodyOf(request)));
      case "POST api/step":
        return takeStep(asked, await bodyOf(request));
      case "POST api/upload": {
        const name = query.get("name") ?? "page.html";
        return takeUpload(asked, name, await collect(request, name, pageSizeLimit(asked.studio.options)));
      }
      case "POST api/crawl":
        return tryCrawl(asked);
      default:
        return undefined;
    }
  }

  /** Sends the revision now and after every change, so that each tab stays in step. */
  #stream(response: ServerResponse): undefined {
    const send = (): void => void response.write(`data: ${this.#studio.revision}\n\n`);
    response.writeHead(200, { ...HEADERS, "content-type": "text/event-stream" });
    response.on("close", () => this.#studio.off("change", send));
    this.#studio.on("change", send);
    send();
  }

  /** The empty document in which the client builds a page, or a file that was saved beside the page. */
  #framed(origin: string, [id, ...path]: readonly string[], query: URLSearchParams): Reply {
    const { desk, page } = this.#studio.find(Number(id));
    if (!page || String(this.#studio.idOf(page)) !== id) return refusal(404, "there is nothing here");
    if (path.join("") === "") {
      const sources = `data: ${origin}/${this.#frameKey}/${query.get("remote") === "true" ? " http: https:" : ""}`;
      return { type: "text/html; charset=utf-8", body: page.quirks ? "<html>" : "<!doctype html>", policy: framePolicy(sources) };
    }
    const file = desk.files.pages.pathOf(page);
    const asset = file === undefined ? undefined : assetBeside(file, path.join("/"));
    if (!asset) return refusal(404, "there is nothing here");
    return { type: asset.type, body: readFileBytes(asset.path, { bytes: LIMITS.pageBytes, code: "limit-file-size" }) };
  }
}
