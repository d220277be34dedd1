import { SelbyError } from "../diagnostics/diagnostic.ts";
import { reasonOf } from "../system/reason.ts";

/** An answer that is no success, for a caller that treats statuses differently. */
export class StatusError extends SelbyError {
  readonly status: number;

  constructor(status: number, message: string = `the server answered with status ${status}`, file?: string) {
    super("http-status", message, { file });
    this.status = status;
  }
}

export function checkedUrl(address: string, base?: URL): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  // A redirect's target is not quoted, since a server may echo a secret in it.
  const subject = base ? "the target of a redirect" : "the address";
  if (!url || !/^https?:$/.test(url.protocol)) throw new SelbyError("url-invalid", `${subject} is not a valid http or https URL`);
  if (url.username || url.password) {
    throw new SelbyError("url-invalid", `${subject} holds a user name or a password`, {
      hint: "Put an Authorization header in --session-file.",
    });
  }
  return url;
}

export function timedOut(seconds: number): SelbyError {
  return new SelbyError("limit-timeout", `it took longer than ${seconds} s`, { hint: "--timeout raises the limit." });
}

/** Whatever ended a download, as an error that names its address. */
export function failureFor(address: string, thrown: unknown): SelbyError {
  const file = address.replace(/(?<=^\w+:\/\/)[^/]*@/, "");
  const about = (problem: string): string => `cannot fetch ${file}: ${problem}`;
  if (thrown instanceof StatusError) return new StatusError(thrown.status, about(thrown.message), file);
  if (thrown instanceof SelbyError) return new SelbyError(thrown.code, about(thrown.message), { file, hint: thrown.diagnostic.hint });
  const cause = (thrown instanceof AggregateError ? thrown.errors[0] : thrown) as NodeJS.ErrnoException;
  return new SelbyError("http-failed", about(cause.code === "ECONNRESET" ? "the connection broke off" : reasonOf(cause)), { file });
}
