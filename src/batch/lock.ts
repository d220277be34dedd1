import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const BEAT_MS = 500;
const MISSED_BEATS = 8;

function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Process ids mean something only on one machine, and in one container of it. */
function thisSystem(): string {
  return `${hostname()} ${orNothing(() => readlinkSync("/proc/self/ns/pid")) ?? ""}`;
}

function stateAndStart(pid: number): (string | undefined)[] {
  if (process.platform === "linux") {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return [fields[0], fields[19]];
  }
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  const [state, ...start] = execFileSync("ps", ["-o", "stat=,lstart=", "-p", String(pid)], { encoding: "utf8", env })
    .trim()
    .split(/\s+/);
  return [state, start.join(" ")];
}

/**
 * Tells a living process, running or suspended, from every other. Its id alone would not: ids are used again, and a killed
 * process keeps its own until it is reaped. Windows does not say when a process started, so there the id has to do.
 */
function identityOf(pid: number): string | undefined {
  if (process.platform === "win32") return orNothing(() => process.kill(pid, 0)) ? String(pid) : undefined;
  const [state = "Z", start] = orNothing(() => stateAndStart(pid)) ?? [];
  return state.startsWith("Z") ? undefined : `${pid} ${start}`;
}

let signature: string | undefined;

/** What this process writes in a lock. */
function ownSignature(): string {
  if (signature === undefined) {
    const identity = identityOf(process.pid);
    signature = identity === undefined ? String(process.pid) : `${identity}\n${thisSystem()}`;
  }
  return signature;
}

function holderOf(path: string): string | undefined {
  return orNothing(() => readFileSync(path, "utf8"));
}

async function isAlive(holder: string, path: string): Promise<boolean> {
  const [identity = "", system] = holder.split("\n");
  if (system === thisSystem()) return identityOf(Number.parseInt(identity)) === identity;
  // A holder on another system shows that it lives by touching the file.
  const touched = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const first = touched();
  for (let beat = 0; beat < MISSED_BEATS && touched() === first; beat++) await sleep(BEAT_MS);
  return (touched() ?? first) !== first;
}

function create(path: string): boolean {
  try {
    writeFileSync(path, ownSignature(), { flag: "wx" });
    return true;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw cause;
  }
}

/** A process that was suspended can have lost its lock to one on another system, which cannot tell that it lives. */
export function holdsLock(path: string): boolean {
  return holderOf(path) === ownSignature();
}

/** What gives back each lock that this process holds. */
const releases = new Map<string, () => void>();

export function releaseLock(path: string): void {
  releases.get(path)?.();
}

/** Takes a lock file until it is released or this process ends, unless a living process has it. */
export async function takeLock(path: string): Promise<boolean> {
  while (!create(path)) {
    const holder = holderOf(path);
    if (await isAlive(holder ?? "", path)) return false;
    if (holderOf(path) === holder) rmSync(path, { force: true });
  }
  const beat = setInterval(() => utimes(path, new Date(), new Date(), () => {}), BEAT_MS).unref();
  const release = (): void => {
    clearInterval(beat);
    process.off("exit", release);
    releases.delete(path);
    if (holdsLock(path)) rmSync(path, { force: true });
  };
  releases.set(path, release);
  process.on("exit", release);
  return true;
}
