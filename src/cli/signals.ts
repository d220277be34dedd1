export type Stop = "SIGINT" | "SIGTERM";

const missed: Stop[] = [];
let listener = (name: Stop): void => void missed.push(name);

/** From now on these signals do not end the process by themselves. */
export function catchSignals(): void {
  for (const name of ["SIGINT", "SIGTERM"] as const) process.on(name, () => listener(name));
}

/** Also passes on the signals that came before. */
export function onSignal(next: (name: Stop) => void): void {
  listener = next;
  for (const name of missed.splice(0)) next(name);
}
