import { isIP } from "node:net";
import { Redis } from "ioredis";
import { SelbyError } from "../../diagnostics/diagnostic.ts";

/** How long a server may take to answer at first, or to come back after the connection has broken. */
export const CONNECT_MS = 10_000;

const TRY_AGAIN = "Check the server and its address, then run the command again. Finished work is kept.";

/** Names the server without its password. */
export function queueFault(url: string, reason: string, hint: string = TRY_AGAIN): SelbyError {
  return new SelbyError("queue-unavailable", `cannot use Redis at ${new URL(url).host}: ${reason}`, { hint });
}

function requireSuitable(url: string, info: string): void {
  if (/^cluster_enabled:1/m.test(info)) {
    throw queueFault(url, "it is part of a cluster", "Use a single Redis server. A batch keeps about 100 MB in it at most.");
  }
  const [, policy = "noeviction"] = /^maxmemory_policy:(\S+)/m.exec(info) ?? [];
  if (policy !== "noeviction") {
    const reason = `its maxmemory-policy is ${policy}, under which it may delete jobs, and the queue needs noeviction`;
    throw queueFault(url, reason, "Run: redis-cli config set maxmemory-policy noeviction");
  }
}

/** Fails at once if there is no server or it cannot hold a queue. A connection that breaks later is made again. */
export async function connect(url: string): Promise<Redis> {
  // The message leaves the address out, as it may hold a password.
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) throw new SelbyError("usage", "--redis needs an address such as redis://host:6379");
  const { protocol, hostname } = new URL(url);
  // Hosted servers share an address, and choose by the name that the client sends. Node sends none by itself.
  const isNamed = protocol === "rediss:" && !isIP(hostname.replace(/^\[|\]$/g, ""));
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, ...(isNamed && { tls: { servername: hostname } }) });
  const refused = new Promise<never>((_, reject) => {
    redis.on("error", reject);
    setTimeout(() => reject(new Error("it does not answer")), CONNECT_MS).unref();
  });
  try {
    requireSuitable(url, await Promise.race([redis.connect().then(() => redis.info()), refused]));
    return redis;
  } catch (cause) {
    redis.disconnect();
    if (cause instanceof SelbyError) throw cause;
    throw queueFault(url, (cause as Error).message || String((cause as NodeJS.ErrnoException).code));
  }
}
