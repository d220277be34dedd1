import { setTimeout as sleep } from "node:timers/promises";
import { SelbyError, warning } from "../diagnostics/diagnostic.ts";
import { LIMITS } from "../system/limits.ts";
import type { Report } from "../system/notices.ts";
import type { Answer } from "./connections.ts";
import { Gate, type Pace } from "./gate.ts";

/** Too many requests, and a server or gateway that is unavailable for now. */
export const PASSING_STATUSES: ReadonlySet<number> = new Set([429, 502, 503, 504]);
const PASSING_FAULTS = new Set(["ECONNRESET", "ECONNABORTED", "EPIPE", "ETIMEDOUT", "EAI_AGAIN"]);
/** Without a `Retry-After`, the pause before the second try. It doubles with each try. */
const FIRST_PAUSE_SECONDS = 0.5;
/** When so many pages in a row have used up their tries, the server is down, and each page gets one try until it is back. */
const OUTAGE_PAGES = 3;
/** A shorter wait is over before anybody wonders. */
const NOTICED_SECONDS = 5;

type Attempt = { readonly answer: Answer } | { readonly fault: unknown };

/** The seconds that `Retry-After` asks for. A date is read on the server's own clock, which may differ from ours. */
function waitAskedBy({ headers }: Answer): number | undefined {
  const value = headers["retry-after"]?.[0]?.trim() ?? "";
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value);
  const seconds = (Date.parse(value) - (Date.parse(headers.date?.[0] ?? "") || Date.now())) / 1000;
  return seconds >= 0 ? seconds : undefined;
}

function mayPass(attempt: Attempt): boolean {
  if ("answer" in attempt) return PASSING_STATUSES.has(attempt.answer.status);
  return PASSING_FAULTS.has((attempt.fault as NodeJS.ErrnoException).code ?? "");
}

/** One origin's patience: its pace, the waits that it asks for, and the further tries after a fault that may pass. */
export class Origin {
  readonly gate: Gate;
  readonly #name: string;
  readonly #report: Report;
  #failedInRow = 0;
  /** The end of a wait that is too long to sit out, and the error of each page until then. */
  #closed: { readonly until: number; readonly fault: SelbyError } | undefined;

  constructor(name: string, pace: Pace, report: Report) {
    this.#name = name;
    this.gate = new Gate(pace);
    this.#report = report;
  }

  /** Makes a request in its turn, and gives the last try's answer or throws its fault. */
  async ask(ticket: number, signal: AbortSignal, request: () => Promise<Answer>): Promise<Answer> {
    for (let tries = 1; ; tries++) {
      const pause = FIRST_PAUSE_SECONDS * 2 ** (tries - 1);
      const attempt = await this.gate.pass(ticket, signal, () => this.#attempt(request, pause));
      const isLast = tries >= LIMITS.tries || this.#failedInRow >= OUTAGE_PAGES;
      if (isLast || !mayPass(attempt)) {
        this.#failedInRow = mayPass(attempt) ? this.#failedInRow + 1 : 0;
        if ("answer" in attempt) return attempt.answer;
        throw attempt.fault;
      }
      if ("fault" in attempt || this.#waitAfter(attempt.answer, pause) === undefined) await sleep(pause * 1000, undefined, { signal });
    }
  }

  /** How long the whole origin is left alone. A 503 without `Retry-After` may be about one page only. */
  #waitAfter(answer: Answer, pause: number): number | undefined {
    if (!PASSING_STATUSES.has(answer.status)) return undefined;
    return waitAskedBy(answer) ?? (answer.status === 429 ? 2 * pause : undefined);
  }

  async #attempt(request: () => Promise<Answer>, pause: number): Promise<Attempt> {
    if (this.#closed && performance.now() < this.#closed.until) throw this.#closed.fault;
    const attempt: Attempt = await request().then(
      (answer) => ({ answer }),
      (fault: unknown) => ({ fault }),
    );
    if ("answer" in attempt) this.#heed(attempt.answer, pause);
    return attempt;
  }

  #heed(answer: Answer, pause: number): void {
    const seconds = this.#waitAfter(answer, pause);
    if (seconds === undefined) return;
    const asked = `answered with status ${answer.status}, and asks for a wait of ${Math.ceil(seconds)} s`;
    if (seconds > LIMITS.waitSeconds) {
      const hint = `selby waits up to ${LIMITS.waitSeconds} s. Try again later.`;
      this.#closed = { until: performance.now() + seconds * 1000, fault: new SelbyError("http-status", `the server ${asked}`, { hint }) };
      throw this.#closed.fault;
    }
    if (seconds >= NOTICED_SECONDS && !this.gate.isHeld) this.#report(warning("http-waiting", `${this.#name} ${asked}`));
    this.gate.hold(seconds);
  }
}
