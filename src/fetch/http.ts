import { MIMEType } from "node:util";
import { Agent, fetch, type Response } from "undici";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { publicConnector } from "./address-guard.ts";
import { LIMITS } from "../system/limits.ts";
import { collect } from "../system/read.ts";
import { reasonOf } from "../system/reason.ts";
import { readSession } from "./session.ts";
import { VERSION } from "../system/version.ts";

export interface NetworkOptions {
  readonly allowPrivateHosts?: boolean;
  /** Seconds for one page, with its redirects and its body. */
  readonly timeout?: number;
  /** Bytes of a body, after it is unpacked. */
  readonly maxBody?: number;
  readonly userAgent?: string;
  readonly sessionFile?: string;
  /** The only origins that get the session, for when somebody other than the user names the addresses. */
  readonly sessionOrigins?: readonly string[];
}

export interface Download {
  readonly bytes: Uint8Array;
  /** Where the redirects ended. */
  readonly url: string;
  readonly charset?: string;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

function checkedUrl(address: string, base?: URL): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  // A redirect's target is not quoted, since a server may echo a secret in it.
  const subject = base ? "the target of a redirect" : "the address";
  if (!url || !/^https?:$/.test(url.protocol)) throw new SelbyError("url-invalid", `${subject} is not a valid http or https URL`);
  if (url.username || url.password) {
    throw new SelbyError("url-invalid", `${subject} holds a user name or a password`, {
      hint: "Put an Authorization header in --session-file.",
    });
  }
  return url;
}

function charsetOf(response: Response): string | undefined {
  try {
    return new MIMEType(response.headers.get("content-type") ?? "").params.get("charset") ?? undefined;
  } catch {
    return undefined;
  }
}

async function follow(
  asked: URL,
  options: NetworkOptions,
  session: Record<string, string>,
  init: { dispatcher: Agent; signal: AbortSignal },
): Promise<Download> {
  const common = { "user-agent": options.userAgent ?? `selby/${VERSION}`, accept: "text/html,application/xhtml+xml,*/*;q=0.8" };
  const trusted = options.sessionOrigins?.includes(asked.origin) ?? true;
  let url = asked;
  for (let hop = 0; hop <= LIMITS.redirects; hop++) {
    const response = await fetch(url, {
      ...init,
      redirect: "manual",
      headers: trusted && url.origin === asked.origin ? { ...common, ...session } : common,
    });
    if (response.ok) {
      const limit = {
        bytes: options.maxBody ?? LIMITS.pageBytes,
        code: "limit-body-size",
        hint: "--max-body raises the limit, up to 32 MiB.",
      };
      const bytes = response.body ? await collect(response.body, "the body", limit) : new Uint8Array();
      return { bytes, url: url.href, charset: charsetOf(response) };
    }
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (!REDIRECTS.has(response.status) || location === null) {
      throw new SelbyError("http-status", `the server answered with status ${response.status}`);
    }
    // Header values arrive as Latin-1, and servers send UTF-8.
    url = checkedUrl(Buffer.from(location, "latin1").toString(), url);
  }
  throw new SelbyError("limit-redirects", `it redirects more than ${LIMITS.redirects} times`);
}

function explain(thrown: unknown, signal: AbortSignal, seconds: number): SelbyError {
  const cause = (thrown as Error).cause ?? thrown;
  if (cause instanceof SelbyError) return cause;
  if (signal.aborted) return new SelbyError("limit-timeout", `it took longer than ${seconds} s`, { hint: "--timeout raises the limit." });
  return new SelbyError("http-failed", reasonOf(cause instanceof AggregateError ? cause.errors[0] : cause));
}

/** Read once for each piece of work, since the file may be a pipe. */
const sessions = new Map<string, Promise<Record<string, string>>>();

function sessionOf(file: string): Promise<Record<string, string>> {
  if (!sessions.has(file)) sessions.set(file, readSession(file));
  return sessions.get(file)!;
}

/** Downloads a page. The session's headers go only to the origin that was asked for. */
export async function download(address: string, options: NetworkOptions): Promise<Download> {
  const session = options.sessionFile === undefined ? {} : await sessionOf(options.sessionFile);
  const seconds = options.timeout ?? LIMITS.requestSeconds;
  const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
  // undici's own timers are off, so that the signal is the one deadline.
  const dispatcher = new Agent({
    connect: options.allowPrivateHosts ? { timeout: 0 } : publicConnector(),
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  try {
    return await follow(checkedUrl(address), options, session, { dispatcher, signal });
  } catch (thrown) {
    const { code, message, hint } = explain(thrown, signal, seconds).diagnostic;
    const file = address.replace(/(?<=^\w+:\/\/)[^/]*@/, "");
    throw new SelbyError(code, `cannot fetch ${file}: ${message}`, { file, hint });
  } finally {
    await dispatcher.destroy();
  }
}
