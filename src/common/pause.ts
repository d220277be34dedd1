import { setImmediate } from "node:timers/promises";

/** Lets the event loop turn, so that a signal can arrive. Throws the signal's reason if it has. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  if (!signal) return;
  await setImmediate();
  signal.throwIfAborted();
}
