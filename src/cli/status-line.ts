import { printable, truncate, type Terminal } from "../output/terminal.ts";

/** Work that is done sooner than this shows nothing. */
const QUIET_MS = 2000;
const REDRAW_MS = 250;
const ERASE_LINE = "\r\x1b[K";

/** A line on standard error with the step under way and the seconds so far, for work whose length is not known. Only a terminal gets it. */
export class StatusLine {
  step = "working";
  readonly #command: string;
  readonly #terminal: Terminal;
  #timer: NodeJS.Timeout | undefined;
  #isDrawn = false;

  constructor(command: string, terminal: Terminal) {
    this.#command = command;
    this.#terminal = terminal;
  }

  /** Counts from now. */
  start(): void {
    this.stop();
    if (!process.stderr.isTTY || process.env.TERM === "dumb") return;
    const started = performance.now();
    this.#timer = setInterval(() => this.#draw(performance.now() - started), REDRAW_MS).unref();
  }

  /** Makes room for other output. The line comes back below it. */
  erase(): void {
    if (this.#isDrawn) process.stderr.write(ERASE_LINE);
    this.#isDrawn = false;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.erase();
  }

  #draw(elapsedMs: number): void {
    if (elapsedMs < QUIET_MS) return;
    const text = `${this.#command} (${Math.floor(elapsedMs / 1000)} s): ${printable(this.step)}`;
    process.stderr.write(ERASE_LINE + truncate(text, this.#terminal.width - 1));
    this.#isDrawn = true;
  }
}
