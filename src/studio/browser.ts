import { spawn } from "node:child_process";

const OPENERS: Readonly<Record<string, string>> = { darwin: "open", win32: "explorer" };

/** Asks the desktop to open an address. Where there is none, the printed address is enough. */
export function openBrowser(address: string): void {
  spawn(OPENERS[process.platform] ?? "xdg-open", [address], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
