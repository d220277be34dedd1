import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket, type TcpNetConnectOpts } from "node:net";
import { pipeline } from "node:stream";
import type { Target } from "../address-guard.ts";

/** SOCKS 5, from RFC 1928. */
const VERSION = 5;
const [NO_AUTHENTICATION, CONNECT, HOST_NAME] = [0, 1, 3];
const [GRANTED, REFUSED] = [0, 2];

export interface Proxy {
  /** For the browser's proxy setting. */
  readonly server: string;
  close(): void;
}

export interface ProxyRules {
  /** How to dial a target. It refuses by throwing. */
  dial(target: Target): TcpNetConnectOpts;
  onFault?(target: Target, fault: unknown): void;
}

async function take(socket: Socket, length: number): Promise<Buffer> {
  for (;;) {
    const bytes = socket.read(length) as Buffer | null;
    if (bytes) return bytes;
    await once(socket, "readable");
  }
}

/** Chromium leaves lookups to the proxy, and so sends every host as a name, IP addresses too. */
async function targetAskedBy(browser: Socket): Promise<Target> {
  await take(browser, (await take(browser, 2)).readUInt8(1));
  browser.write(Uint8Array.of(VERSION, NO_AUTHENTICATION));
  const [version, command, , kind, length = 0] = await take(browser, 5);
  if (version !== VERSION || command !== CONNECT || kind !== HOST_NAME) throw new TypeError("not a browser's request");
  const rest = await take(browser, length + 2);
  return { host: rest.toString("latin1", 0, length), port: rest.readUInt16BE(length) };
}

function reply(status: number): Uint8Array {
  return Uint8Array.of(VERSION, status, 0, 1, 0, 0, 0, 0, 0, 0);
}

async function relay(browser: Socket, rules: ProxyRules): Promise<void> {
  const target = await targetAskedBy(browser);
  try {
    const server = connect(rules.dial(target));
    browser.once("close", () => server.destroy());
    await once(server, "connect");
    browser.write(reply(GRANTED));
    pipeline(browser, server, browser, () => {});
  } catch (fault) {
    rules.onFault?.(target, fault);
    browser.end(reply(REFUSED));
  }
}

/**
 * A proxy on loopback through which a browser makes all its connections. Intercepting requests in the browser is not enough:
 * it misses WebSockets, workers and redirects, and never learns which IP address a name leads to.
 */
export async function startProxy(rules: ProxyRules): Promise<Proxy> {
  const sockets = new Set<Socket>();
  const listener = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => socket.destroy());
    relay(socket, rules).catch(() => socket.destroy());
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return {
    server: `socks5://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
