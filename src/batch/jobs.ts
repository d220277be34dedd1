import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { DataEntry } from "../output/formats.ts";
import type { PageBytes } from "../input/pages.ts";
import type { Json } from "../schema/tree.ts";

export interface JobPage extends PageBytes {
  readonly name: string;
}

/** The data that an example wants from its page. */
export interface Label {
  readonly data: Json;
  readonly complete?: boolean;
}

/** What to do with a job's pages. */
export type Task =
  | { readonly kind: "fingerprint" }
  /** Each label names its page by its place. The pages after those are samples. */
  | { readonly kind: "learn"; readonly labels: readonly (Label & { readonly page: number })[] }
  /** How well each of these checked trees fits the pages. */
  | { readonly kind: "fit"; readonly schemas: readonly string[] }
  /** `schema` is a checked tree, as JSON. */
  | { readonly kind: "extract"; readonly schema: string };

/** A job holds all that it needs, and doing it twice does no harm, so it can run anywhere. `seconds` is the limit for one page. */
export type Job = Task & { readonly pages: readonly JobPage[]; readonly seconds: number };

export interface Learnt {
  readonly kdl: string;
  readonly origin: "examples" | "discovered" | "title";
  readonly warnings: readonly Diagnostic[];
}

export interface Results {
  readonly fingerprint: { readonly print: string; readonly host?: string };
  readonly learn: Learnt;
  /** For each schema, the share of its fields that have a value on some page. */
  readonly fit: readonly number[];
  readonly extract: DataEntry;
}

export interface Fault {
  readonly code: string;
  readonly message: string;
}

export type Reply<T = unknown> = { readonly value: T } | { readonly error: Fault };

/** Where jobs run. A job's own failure is a reply; `run` throws only when no job can run. */
export interface Runner {
  /** How many jobs it should be given at once. */
  readonly width: number;
  run(job: Job): Promise<Reply>;
  close(): Promise<void>;
}

/** Even a bug fails only the page that met it. */
export function faultOf(cause: unknown): Fault {
  return cause instanceof SelbyError ? { code: cause.code, message: cause.message } : { code: "internal", message: String(cause) };
}

/** For a group in which nothing else was found. */
export function titleOnly(warnings: readonly Diagnostic[]): Learnt {
  const kdl = 'struct Page {\n  title { css "title"; text; normalize-space; fallback #null }\n}\n';
  return { kdl, origin: "title", warnings };
}
