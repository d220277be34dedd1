import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Entry } from "../input/entries.ts";
import type { Json } from "../schema/tree.ts";
import type { Dispatcher } from "./dispatch.ts";
import type { Fill } from "./fill.ts";
import type { BatchFolder } from "./folder.ts";
import type { Inventory, StoredPage } from "./inventory.ts";
import type { Fault, Learnt } from "./jobs.ts";

export type LabelledRef = Pick<Entry, "ref" | "data">;

export interface BatchPage extends StoredPage {
  /** In the input, from 0. */
  readonly place: number;
}

export interface Group {
  readonly name: string;
  readonly pages: readonly BatchPage[];
  readonly labelled: readonly (StoredPage & { readonly label: Json })[];
}

/** What the stages of one batch share. */
export interface Run {
  readonly folder: BatchFolder;
  readonly inventory: Inventory;
  readonly dispatcher: Dispatcher;
  readonly progress: Progress;
  readonly fail: (page: Pick<BatchPage, "name" | "place">, error: Fault) => void;
}

export interface Failure {
  readonly page: string;
  readonly error: Fault;
}

export interface GroupResult {
  readonly name: string;
  /** Paths from the output folder. */
  readonly schema: string;
  readonly data: string;
  readonly pages: readonly string[];
  readonly origin: Learnt["origin"] | "edited";
  readonly fill: Fill;
}

export interface BatchResult {
  readonly groups: readonly GroupResult[];
  readonly failed: readonly Failure[];
  readonly jobs: Dispatcher["jobs"];
}

/** Whoever watches a batch. */
export interface Progress {
  /** A stage of `total` steps begins; the number of pages in a WARC file is not known beforehand. */
  start(stage: string, unit: string, total?: number): void;
  step(): void;
  warn(diagnostic: Diagnostic): void;
}
