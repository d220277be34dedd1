import type { Problem } from "../protocol.ts";

/** A request that the server turned down, or that never reached it. */
export class Refusal extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

const GONE: Problem = { code: "studio-gone", message: "The studio does not answer", hint: "Is selby still running in the terminal?" };

/** Paths are relative, so each request carries the token that is in the studio's address. */
export async function request(path: string, body?: unknown): Promise<Response> {
  const init = body === undefined ? {} : { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, init).catch(() => {
    throw new Refusal(GONE);
  });
  if (!response.ok) throw new Refusal((await response.json()) as Problem);
  return response;
}

export async function ask<T>(path: string, query: Readonly<Record<string, string | number | boolean>>, body?: unknown): Promise<T> {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  return (await (await request(`api/${path}?${search.toString()}`, body)).json()) as T;
}
