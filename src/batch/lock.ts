import { readFileSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const BEAT_MS = 500;
const MISSED_BEATS = 8;

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (cause) {
    return (cause as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A process id alone proves nothing: ids are used again, and a killed process keeps its own until it is reaped. */
async function isHeld(path: string): Promise<boolean> {
  const touched = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const first = touched();
  if (first === undefined || !isRunning(Number(readFileSync(path, "utf8")))) return false;
  for (let beat = 0; beat < MISSED_BEATS && touched() === first; beat++) await sleep(BEAT_MS);
  return (touched() ?? first) !== first;
}

/** Takes a lock file until this process ends, unless a living process has it. */
export async function takeLock(path: string): Promise<boolean> {
  const create = (): boolean => {
    try {
      writeFileSync(path, String(process.pid), { flag: "wx" });
      return true;
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw cause;
    }
  };
  while (!create()) {
    if (await isHeld(path)) return false;
    rmSync(path, { force: true });
  }
  setInterval(() => utimes(path, new Date(), new Date(), () => {}), BEAT_MS).unref();
  process.on("exit", () => rmSync(path, { force: true }));
  return true;
}
