import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtFile } from "../src/system/built.ts";
import { renderTable, terminalOf, type Cell } from "../src/output/terminal.ts";

export const SELBY: readonly string[] = [process.execPath, builtFile("cli.js")];

export interface Cost {
  /** Seconds. The CPU time is that of all threads. */
  readonly wall: number;
  readonly cpu: number;
}

/** Runs a whole process, with its standard output in a file. It must end with one of the exit codes. */
export function measure(command: readonly string[], output: string = "/dev/null", codes: readonly number[] = [0]): Cost {
  const start = performance.now();
  // With a socket for its input, bash would run the user's .bashrc, and count that time too.
  const { status, stdout, stderr } = spawnSync("bash", ["--norc", "-c", '"$@" >"$0"; code=$?; times; exit $code', output, ...command], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const wall = (performance.now() - start) / 1000;
  if (!codes.includes(status ?? -1)) throw new Error(`${command.join(" ")} failed:\n${stderr.slice(-2000)}`);
  // bash counts milliseconds, where sh counts tens. The last two figures of `times` are the children's user and system time.
  const cpu = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)]
    .slice(-2)
    .reduce((sum, [, minutes, seconds]) => sum + Number(minutes) * 60 + Number(seconds), 0);
  return { wall, cpu };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export function medianCost(costs: readonly Cost[]): Cost {
  return { wall: median(costs.map(({ wall }) => wall)), cpu: median(costs.map(({ cpu }) => cpu)) };
}

/** A folder that goes when the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "selby-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

export function printTable(title: string, header: readonly string[], rows: readonly (readonly Cell[])[]): void {
  console.log(`${title}\n${renderTable(terminalOf(process.stdout), header, rows)}`);
}
