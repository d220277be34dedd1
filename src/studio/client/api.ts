import type { Notice } from "../protocol.ts";

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

/** A request that the server turned down, or that never reached it. */
export class Refusal extends Error {
  readonly notice: Notice;

  constructor(notice: Notice) {
    super(notice.message);
    this.notice = notice;
  }
}

export const GONE: Notice = {
  code: "studio-gone",
  level: "error",
  message: "the studio has stopped",
  hint: "Your work is kept. Run the same command again, and open the address that it prints.",
};

export function noticeOf(thrown: unknown): Notice {
  return thrown instanceof Refusal ? thrown.notice : { code: "internal", level: "error", message: String(thrown) };
}

/** Paths are relative, so each request carries the token that is in the studio's address. */
export function addressOf(route: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `api/${route}?${new URLSearchParams(pairs).toString()}`;
}

async function request<T>(address: string, init: RequestInit): Promise<T> {
  const response = await fetch(address, init).catch(() => {
    init.signal?.throwIfAborted();
    throw new Refusal(GONE);
  });
  if (response.ok) return (await response.json()) as T;
  // A studio that refuses this tab's token is a later one on the same port.
  throw new Refusal(response.status === 403 ? GONE : ((await response.json()) as Notice));
}

export function get<T>(route: string, query: Query, signal?: AbortSignal): Promise<T> {
  return request(addressOf(route, query), { signal });
}

export function post<T>(route: string, query: Query, body: object, signal?: AbortSignal): Promise<T> {
  return request(addressOf(route, query), { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal });
}
