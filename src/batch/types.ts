import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { PageOptions, PageRef } from "../input/pages.ts";
import type { SchemaOptions } from "../input/schema-file.ts";
import type { Dispatcher } from "./dispatch.ts";
import type { Fill } from "./fill.ts";
import type { BatchFolder } from "./folder.ts";
import type { Inventory, StoredPage } from "./inventory.ts";
import type { Fault, Label, Learnt } from "./jobs.ts";

export interface BatchOptions extends PageOptions, SchemaOptions {
  readonly output: string;
  /** Learn anew each schema that has not been edited. */
  readonly relearn?: boolean;
}

export interface BatchInput {
  /** The PAGE arguments, from which `pages` comes together with `--pages`. */
  readonly named: readonly string[];
  readonly pages: AsyncIterable<PageRef>;
  readonly examples: readonly (Partial<Label> & { readonly ref: PageRef })[];
}

export interface BatchPage extends StoredPage {
  /** In the input, from 0. */
  readonly place: number;
}

export interface Group {
  readonly name: string;
  readonly pages: readonly BatchPage[];
  readonly labelled: readonly (StoredPage & { readonly label: Label })[];
}

/** What the stages of one batch share. */
export interface Run {
  readonly options: BatchOptions;
  readonly folder: BatchFolder;
  readonly inventory: Inventory;
  readonly dispatcher: Dispatcher;
  readonly progress: Progress;
  readonly fail: (page: Pick<BatchPage, "name" | "place">, error: Fault) => void;
}

export interface Failure {
  readonly page: string;
  readonly error: Fault;
  /** The page's row from an earlier run is still in its group's data. */
  readonly kept?: true;
}

export type PlacedFailure = Failure & Pick<BatchPage, "place">;

/** A page's line of data. The line itself is in the journal, under `key`. */
export interface Row extends Pick<BatchPage, "name" | "place"> {
  readonly key: string;
}

export type Origin = Learnt["origin"] | "edited";

export interface GroupResult {
  readonly name: string;
  /** Paths from the output folder. */
  readonly schema: string;
  readonly data: string;
  readonly pages: readonly string[];
  readonly origin: Origin;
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
