export { SelbyError, type Diagnostic } from "./diagnostics/diagnostic.ts";
export type { Json } from "./schema/tree.ts";
