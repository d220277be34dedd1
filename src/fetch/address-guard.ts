import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { NetworkOptions } from "./options.ts";

/** The only IPv6 block that is handed out for the internet. Outside it lie old spellings of IPv4 addresses, such as `::/96`. */
const GLOBAL_UNICAST = ipaddr.parseCIDR("2000::/3");

/** Whether an IP address belongs to the open internet. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_UNICAST));
}

function refusal(host: string): SelbyError {
  return new SelbyError("url-private", `${host} is not a public address`, { hint: "If you trust it, pass --allow-private-hosts." });
}

const publicLookup: LookupFunction = (host, options, done) => {
  lookup(host, options, (fault, found, family) => {
    if (fault) return done(fault, found, family);
    const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
    done(addresses.every(isPublicAddress) ? null : refusal(host), found, family);
  });
};

export interface Target {
  /** A name or an IP address, without brackets. */
  readonly host: string;
  readonly port: number;
}

export function targetOf({ hostname, port, protocol }: URL): Target {
  return { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || (protocol === "https:" ? 443 : 80)) };
}

/**
 * What to give `net.connect` so that it dials only what the options allow. Throws `url-private`, or makes the connection fail with it.
 * The very address that is dialled is judged, so a name cannot change its answer in between.
 */
export function guarded(target: Target, { allowPrivateHosts, privateOrigin = [] }: NetworkOptions): Target & { lookup?: LookupFunction } {
  const named = privateOrigin.map((origin) => targetOf(new URL(origin)));
  if (allowPrivateHosts || named.some(({ host, port }) => host === target.host && port === target.port)) return target;
  // A literal address is never looked up.
  if (isIP(target.host) && !isPublicAddress(target.host)) throw refusal(target.host);
  return { ...target, lookup: publicLookup };
}
