import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { builtFile } from "../system/built.ts";
import { LIMITS } from "../system/limits.ts";
import { collect, readFileBytes } from "../system/read.ts";
import { reasonOf } from "../system/reason.ts";
import type { StudioApi } from "./api.ts";
import { assetBeside } from "./assets.ts";
import type { Problem, State } from "./protocol.ts";
import { stateOf } from "./state.ts";

interface Reply {
  readonly status?: number;
  readonly type: string;
  readonly body: string | Buffer;
  readonly policy?: string;
}

const HOST = "127.0.0.1";
const MAX_REQUEST_BYTES = 1024 * 1024;

const CLIENT_FILES = new Map([
  ["", { file: "index.html", type: "text/html; charset=utf-8" }],
  ["main.js", { file: "main.js", type: "text/javascript" }],
  ["studio.css", { file: "studio.css", type: "text/css" }],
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

/** A saved page may load styles, images and fonts from `sources`, and do nothing else. */
function framePolicy(sources: string): string {
  const loads = `style-src 'unsafe-inline' ${sources}; img-src ${sources}; font-src ${sources}`;
  return `default-src 'none'; ${loads}; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin`;
}

function json(value: unknown, status?: number): Reply {
  return { status, type: "application/json", body: JSON.stringify(value) };
}

function refusal(status: number, message: string): Reply {
  return json({ code: "request-refused", message } satisfies Problem, status);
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
  readonly #api: StudioApi;
  readonly #server: Server;
  readonly #token = randomBytes(16).toString("hex");
  readonly #frameKey = randomBytes(16).toString("hex");
  #steps: Promise<unknown> = Promise.resolve();

  constructor(api: StudioApi) {
    this.#api = api;
    this.#server = createServer((request, response) => {
      const gone = new AbortController();
      response.on("close", () => gone.abort());
      void this.#answer(request, gone.signal)
        .catch((cause: unknown) =>
          cause instanceof SelbyError ? json(cause.diagnostic, 400) : json({ code: "internal", message: String(cause) }, 500),
        )
        .then(({ status = 200, type, body, policy = INERT_POLICY }) => {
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

  async #answer(request: IncomingMessage, signal: AbortSignal): Promise<Reply> {
    const { host = "", origin } = request.headers;
    // A foreign name that resolves to loopback would let that site read the answers.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host)) return refusal(403, "the studio answers only to 127.0.0.1 and localhost");
    const own = `http://${host}`;
    if (origin !== undefined && origin !== own) return refusal(403, "the studio takes no request from another site");
    const { pathname, searchParams: query } = new URL(`${own}/${request.url?.slice(1)}`);
    const [, secret = "", ...parts] = pathname.split("/");
    if (isSecret(secret, this.#frameKey) && request.method === "GET") return this.#framed(own, parts, query);
    if (!isSecret(secret, this.#token) || parts.length === 0) return refusal(403, "open the whole address that selby printed");
    const route = parts.join("/");
    if (request.method === "POST" && route === "api/step") return this.#step(this.#page(query.get("page")), await bodyOf(request), signal);
    return (request.method === "GET" && (await this.#get(route, query))) || refusal(404, "there is nothing here");
  }

  #page(index: string | null | undefined): Page {
    const page = this.#api.bench.work.pages[Number(index)];
    if (!page) throw new SelbyError("request-invalid", "no such page is open");
    return page;
  }

  #state(page: Page): Reply {
    return json({ ...stateOf(this.#api.bench, page), frames: `/${this.#frameKey}/`, output: this.#api.output } satisfies State);
  }

  /** Steps take turns, also when two tabs send them. */
  #step(page: Page, step: unknown, signal: AbortSignal): Promise<Reply> {
    const reply = this.#steps.then(() => this.#api.step(page, step, signal)).then(() => this.#state(page));
    this.#steps = reply.catch(() => {});
    return reply;
  }

  async #get(route: string, query: URLSearchParams): Promise<Reply | undefined> {
    const client = CLIENT_FILES.get(route);
    if (client) return { type: client.type, body: await readFile(builtFile(`studio/${client.file}`)), policy: CLIENT_POLICY };
    const page = this.#page(query.get("page"));
    if (route === "api/state") return this.#state(page);
    if (route === "api/view") return json(this.#api.view(page, query.get("styled") === "true", query.get("remote") === "true"));
    if (route === "api/find") return json(this.#api.find(page, query.get("text") ?? ""));
    if (route === "api/suggestions") return json(await this.#api.suggestions(page));
    const body = route.startsWith("download/") ? this.#api.download(route.slice("download/".length)) : undefined;
    return body === undefined ? undefined : { type: "application/octet-stream", body };
  }

  /** The empty document in which the client builds a page, or a file that was saved beside the page. */
  #framed(origin: string, [index, ...path]: readonly string[], query: URLSearchParams): Reply {
    const page = this.#page(index);
    if (path.join("") === "") {
      const sources = `data: ${origin}/${this.#frameKey}/${query.get("remote") === "true" ? " http: https:" : ""}`;
      return { type: "text/html; charset=utf-8", body: page.quirks ? "<html>" : "<!doctype html>", policy: framePolicy(sources) };
    }
    const file = this.#api.files.pathOf(page);
    const asset = file === undefined ? undefined : assetBeside(file, path.join("/"));
    if (!asset) return refusal(404, "there is nothing here");
    return { type: asset.type, body: readFileBytes(asset.path, { bytes: LIMITS.pageBytes, code: "limit-file-size" }) };
  }
}
