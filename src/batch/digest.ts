import { createHash } from "node:crypto";

export const DIGEST_LENGTH = 32;

/** A short name for some content. Bytes, if there are any, come last. */
export function digestOf(facts: readonly unknown[], bytes: Uint8Array = new Uint8Array()): string {
  return createHash("sha256").update(JSON.stringify(facts)).update(bytes).digest("hex").slice(0, DIGEST_LENGTH);
}
