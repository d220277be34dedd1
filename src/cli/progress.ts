import { SingleBar } from "cli-progress";
import type { Progress } from "../batch/types.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";

/** A line on standard error for the stage under way, with its rate and time left. Only a terminal gets it. */
export class ProgressBar implements Progress {
  #bar: SingleBar | undefined;
  #started = 0;
  #done = 0;
  readonly #report: (diagnostic: Diagnostic) => void;

  constructor(report: (diagnostic: Diagnostic) => void) {
    this.#report = report;
    // A signal would else leave the line on the screen.
    process.on("exit", () => this.stop());
  }

  warn(diagnostic: Diagnostic): void {
    if (this.#bar) process.stderr.write("\r\x1b[K");
    this.#report(diagnostic);
  }

  start(stage: string, unit: string, total?: number): void {
    this.stop();
    if (!process.stderr.isTTY) return;
    const format =
      total === undefined ? "{stage} {value} {unit}  {rate}/s" : "{stage} {bar} {value}/{total} {unit}  {rate}/s  {eta_formatted} left";
    this.#bar = new SingleBar({
      format,
      barsize: 20,
      barCompleteChar: "█",
      barIncompleteChar: "░",
      clearOnComplete: true,
      etaBuffer: 500,
      linewrap: true,
    });
    [this.#started, this.#done] = [performance.now(), 0];
    this.#bar.start(total ?? Number.MAX_SAFE_INTEGER, 0, { stage: stage.padEnd(10), unit, rate: 0 });
  }

  step(): void {
    const rate = (++this.#done * 1000) / (performance.now() - this.#started);
    this.#bar?.update(this.#done, { rate: rate.toFixed(rate < 10 ? 1 : 0) });
  }

  stop(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }
}
