import { notify } from "../system/notices.ts";
import { Client } from "./client.ts";
import type { Download, NetworkOptions } from "./options.ts";
import { SessionScope } from "./session-scope.ts";

export type { Download, NetworkOptions };

const scopes = new Map<string, SessionScope>();
const clients = new Map<string, { readonly client: Client; downloads: number }>();

function remembered<T>(known: Map<string, T>, settings: readonly unknown[], make: () => T): T {
  const key = JSON.stringify(settings);
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/**
 * Downloads a page for a command, in a browser if the options say so. A command's downloads share a client,
 * so all of them heed a server's wait, and the session stays with one origin.
 */
export async function download(address: string, options: NetworkOptions): Promise<Download> {
  const { allowPrivateHosts, privateOrigin, timeout, maxBody, userAgent, sessionFile, sessionOrigin, render, waitFor, scroll } = options;
  const session = [sessionFile, sessionOrigin];
  const scope = remembered(scopes, session, () => new SessionScope(options, notify));
  const settings = [...session, allowPrivateHosts, privateOrigin, timeout, maxBody, userAgent, render, waitFor, scroll];
  const shared = remembered(clients, settings, () => ({ client: new Client(options, { scope }), downloads: 0 }));
  shared.downloads++;
  try {
    return await shared.client.download(address);
  } finally {
    // Nothing says which download is a command's last, and a thread that is ended would leave the browser's profile behind.
    if (--shared.downloads === 0) await shared.client.closeBrowser();
  }
}
