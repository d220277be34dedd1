export interface Pace {
  /** Requests at once. */
  readonly width: number;
  /** Seconds from one request, or its answer, to the next request. */
  readonly delay: number;
}

interface Waiter {
  readonly ticket: number;
  readonly enter: () => void;
}

/** After a server has asked for a pause, requests go one at a time until so many have ended. */
const CAUTIOUS_REQUESTS = 20;

/** Paces the requests to one origin. The lowest ticket goes first, so a page that is tried again does not lose its place. */
export class Gate {
  #pace: Pace;
  #waiting: Waiter[] = [];
  #running = 0;
  #cautious = 0;
  #lastActive = -Infinity;
  #heldUntil = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(pace: Pace) {
    this.#pace = pace;
  }

  get isHeld(): boolean {
    return performance.now() < this.#heldUntil;
  }

  /** Keeps to one request at a time from now on, with at least this pause. */
  slowTo(delay: number): void {
    this.#pace = { width: 1, delay: Math.max(delay, this.#pace.delay) };
  }

  /** Lets no request start for a while. */
  hold(seconds: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, performance.now() + seconds * 1000);
    this.#cautious = CAUTIOUS_REQUESTS;
  }

  async pass<T>(ticket: number, signal: AbortSignal, request: () => Promise<T>): Promise<T> {
    await this.#turn(ticket, signal);
    try {
      return await request();
    } finally {
      this.#running--;
      this.#cautious--;
      this.#lastActive = performance.now();
      // The caller goes first, since it may come straight back with the same ticket.
      setImmediate(() => this.#admit());
    }
  }

  #turn(ticket: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting = this.#waiting.filter((waiter) => waiter.ticket !== ticket);
        this.#admit();
        reject(signal.reason);
      };
      const enter = (): void => {
        signal.removeEventListener("abort", leave);
        resolve();
      };
      signal.addEventListener("abort", leave, { once: true });
      this.#waiting.splice(this.#waiting.findLastIndex((waiter) => waiter.ticket < ticket) + 1, 0, { ticket, enter });
      this.#admit();
    });
  }

  #admit(): void {
    clearTimeout(this.#timer);
    while (this.#waiting.length > 0 && this.#running < (this.#cautious > 0 ? 1 : this.#pace.width)) {
      const wait = Math.max(this.#heldUntil, this.#lastActive + this.#pace.delay * 1000) - performance.now();
      if (wait > 0) return void (this.#timer = setTimeout(() => this.#admit(), Math.ceil(wait)));
      this.#running++;
      this.#lastActive = performance.now();
      this.#waiting.shift()?.enter();
    }
  }
}
