import type { Element, Page } from "../dom/tree.ts";
import type { InductionContext } from "../induce/task.ts";
import type { SchemaEditor } from "./edit/editor.ts";
import type { Run } from "./edit/runner.ts";

/** What one repair works with throughout. */
export interface RepairContext {
  readonly editor: SchemaEditor;
  readonly induction: InductionContext;
  /** Whether a new page is a later save of an old one. */
  readonly isSamePage: (old: Page, page: Page) => boolean;
}

/** One struct, and the scopes that its fields run in: pages, records, or the elements that a field hands on. */
export interface StructContext extends RepairContext {
  readonly path: string;
  readonly run: Run;
  readonly oldScopes: readonly Element[];
  readonly newScopes: readonly Element[];
}
