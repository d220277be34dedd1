export { SelbyError, type Diagnostic } from "./diagnostics/diagnostic.ts";
export type { Json } from "./schema/tree.ts";
export { compile, health, type CompileOptions, type CompileResult, type HealthOptions, type Program, type RunOptions } from "./library/compile.ts";
export type { PageInput } from "./library/page.ts";
export type { Exported, ExportOptions } from "./export/export.ts";
export type { FieldHealth, HealthReport } from "./runtime/health.ts";
export type { RunResult } from "./runtime/program.ts";
export type { Loader } from "./schema/load.ts";
export type { CustomOperation } from "./schema/operations/table.ts";
