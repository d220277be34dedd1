import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser, LaunchOptions } from "playwright-core";
import { SelbyError } from "../../diagnostics/diagnostic.ts";

type Install = Pick<LaunchOptions, "channel" | "executablePath">;

/** Playwright knows where each system keeps these. */
const CHANNELS = ["chrome", "msedge"];
const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
const MAC_CHROMIUM = "/Applications/Chromium.app/Contents/MacOS/Chromium";

function onPath(program: string): string[] {
  return (process.env.PATH ?? "").split(delimiter).flatMap((folder) => (folder ? join(folder, program) : []));
}

/** The browsers to try, in order. */
function installs(): Install[] {
  const named = process.env.SELBY_BROWSER;
  const paths = named ? [named, ...onPath(named)] : [...PROGRAMS.flatMap(onPath), MAC_CHROMIUM];
  const found = paths.filter((path) => existsSync(path)).map((executablePath) => ({ executablePath }));
  return [...(named ? [] : CHANNELS.map((channel) => ({ channel }))), ...found.slice(0, 1)];
}

function missing(): SelbyError {
  const named = process.env.SELBY_BROWSER;
  const problem = named ? `SELBY_BROWSER names ${named}, which does not exist` : "no browser was found to render the page";
  return new SelbyError("browser-missing", problem, {
    hint: "Install Chrome, Edge or Chromium (on Debian: apt install chromium), or set SELBY_BROWSER to the path of one.",
  });
}

function wouldNotStart({ message }: Error): SelbyError {
  const hint = /no usable sandbox|sandboxing failed/i.test(message)
    ? "This system does not let its sandbox start. Install Chrome or the chromium-sandbox package, or allow user namespaces."
    : "Check that it starts by itself, or set SELBY_BROWSER to another one.";
  return new SelbyError("browser-failed", `the browser did not start: ${message.split("\n")[0]}`, { hint });
}

/** Starts the user's browser with an empty profile. `proxy` gets the requests that the browser makes for itself. */
export async function launchBrowser(proxy: string): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  const options: LaunchOptions = {
    proxy: { server: proxy },
    // Chromium refuses to start its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    // WebRTC's UDP would pass any proxy.
    args: ["--webrtc-ip-handling-policy=disable_non_proxied_udp", "--disable-quic", "--disable-gpu"],
    // Signals are the host's to handle. The browser ends with the process.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  for (const install of installs()) {
    try {
      return await chromium.launch({ ...options, ...install });
    } catch (cause) {
      if (!install.channel || !/is not (found|supported)/.test(String(cause))) throw wouldNotStart(cause as Error);
    }
  }
  throw missing();
}
