/** How URLs are fetched, named as the command line's flags are. */
export interface NetworkOptions {
  /** Also fetch from addresses that are not public. */
  readonly allowPrivateHosts?: boolean;
  /** Origins that may be fetched although their addresses are not public. */
  readonly privateOrigin?: readonly string[];
  /** Seconds for one page, with its redirects and its body. Waiting for the server to allow a request does not count. */
  readonly timeout?: number;
  /** Bytes of a body, after it is unpacked. */
  readonly maxBody?: number;
  readonly userAgent?: string;
  /** A JSON file of headers and cookies. */
  readonly sessionFile?: string;
  /** The origins that get the session. By default, that of the first URL. */
  readonly sessionOrigin?: readonly string[];
  /** Run the page's scripts in a browser, and take what they leave. */
  readonly render?: boolean;
  /** A CSS selector that must match before a rendered page is taken. */
  readonly waitFor?: string;
  /** How many times, at most, a rendered page is scrolled to its end. */
  readonly scroll?: number;
}

export interface Download {
  readonly bytes: Uint8Array;
  /** Where the redirects ended. */
  readonly url: string;
  /** The media type, in lower case and without parameters. */
  readonly type?: string;
  readonly charset?: string;
}

export function isRendered({ render, waitFor, scroll }: NetworkOptions): boolean {
  return render === true || waitFor !== undefined || scroll !== undefined;
}
