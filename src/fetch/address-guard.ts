import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { buildConnector } from "undici";
import { SelbyError } from "../diagnostics/diagnostic.ts";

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

/** Connects to public addresses only. It judges the very address that it dials, so a name cannot change its answer in between. */
export function publicConnector(): buildConnector.connector {
  const connect = buildConnector({ lookup: publicLookup, timeout: 0 });
  return (target, done) => {
    // A literal address is never looked up.
    if (isIP(target.hostname) && !isPublicAddress(target.hostname)) done(refusal(target.hostname), null);
    else connect(target, done);
  };
}
