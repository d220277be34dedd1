import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";

/** What to report of anything that was thrown. */
export function diagnosticsOf(thrown: unknown): readonly Diagnostic[] {
  if (thrown instanceof SelbyError) return thrown.diagnostics;
  if (process.env.SELBY_DEBUG) console.error(thrown);
  return [error("internal", String(thrown), { hint: "This is a bug in selby. SELBY_DEBUG=1 shows where it happened." })];
}
