import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser, LaunchOptions } from "playwright-core";
import { SelbyError } from "../../diagnostics/diagnostic.ts";

const PROGRAMS = ["google-chrome", "google-chrome-stable", "microsoft-edge", "chromium", "chromium-browser"];
const MAC_APPLICATIONS = ["Google Chrome", "Microsoft Edge", "Chromium"];
const WINDOWS_PROGRAMS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];

function within(folders: readonly (string | undefined)[], file: string): string[] {
  return folders.flatMap((folder) => (folder ? join(folder, file) : []));
}

/** Playwright could look for Chrome and Edge itself, but each look that fails leaves two temporary folders behind. */
function findBrowser(): string | undefined {
  const { SELBY_BROWSER: named, PATH = "", LOCALAPPDATA, PROGRAMFILES, "PROGRAMFILES(X86)": programFiles32 } = process.env;
  const onPath = (program: string): string[] => within(PATH.split(delimiter), program);
  const usual = [
    ...PROGRAMS.flatMap(onPath),
    ...MAC_APPLICATIONS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...WINDOWS_PROGRAMS.flatMap((program) => within([LOCALAPPDATA, PROGRAMFILES, programFiles32], program)),
  ];
  return (named ? [named, ...onPath(named)] : usual).find((path) => existsSync(path));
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
  const executablePath = findBrowser();
  if (executablePath === undefined) throw missing();
  const { chromium } = await import("playwright-core");
  const options: LaunchOptions = {
    executablePath,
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
  try {
    return await chromium.launch(options);
  } catch (cause) {
    throw wouldNotStart(cause as Error);
  }
}
