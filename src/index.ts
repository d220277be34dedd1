export { SelbyError, type Diagnostic } from "./diagnostics/diagnostic.ts";
export type { Json } from "./schema/tree.ts";
export {
  compile,
  health,
  type CompileOptions,
  type CompileResult,
  type HealthOptions,
  type Program,
  type RunOptions,
} from "./library/compile.ts";
export type { HealthResult } from "./library/health.ts";
export type { PlainDoubt as Doubt, Question } from "./library/questions.ts";
export { infer, type Inference, type InferredField, type InferOptions } from "./library/inference.ts";
export { readPages, type ReadPage, type ReadPagesOptions } from "./library/read-pages.ts";
export { repair, type Repair, type RepairOptions } from "./library/repair.ts";
export { select, type Selection, type SelectOptions } from "./library/selection.ts";
export { crawl, fetchPage, type CrawlOptions, type FetchOptions } from "./crawl/library.ts";
export type { FoundSchema } from "./crawl/options.ts";
export type { ResultEntry } from "./output/formats.ts";
export type { RankedSelector as Candidate } from "./search/select.ts";
export type { Change } from "./repair/edit/changes.ts";
export type { FieldRepair } from "./repair/report.ts";
export type { ExampleInput, PageInput } from "./library/page.ts";
export type { Exported, ExportOptions } from "./export/export.ts";
export type { FieldHealth, HealthReport } from "./runtime/health.ts";
export type { RunResult } from "./runtime/program.ts";
export type { Loader } from "./schema/load.ts";
export type { CustomOperation } from "./schema/operations/table.ts";
