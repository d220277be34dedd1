/** A place in a file. Lines and columns count from 1. */
export interface Span {
  readonly file?: string;
  readonly line: number;
  readonly col: number;
}

/** Something to tell the user: what happened, where, and what to do next. */
export interface Diagnostic extends Partial<Span> {
  /** Stable, kebab-case, and listed in `docs/diagnostics.md`. */
  readonly code: string;
  readonly level: "error" | "warning";
  readonly message: string;
  readonly hint?: string;
  /** The path of the field concerned, such as `teas[].price`. */
  readonly field?: string;
}

export type DiagnosticDetails = Omit<Diagnostic, "code" | "level" | "message">;

export function error(code: string, message: string, details: DiagnosticDetails = {}): Diagnostic {
  return { code, level: "error", message, ...details };
}

export function warning(code: string, message: string, details: DiagnosticDetails = {}): Diagnostic {
  return { code, level: "warning", message, ...details };
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ level }) => level === "error");
}

/** Bad input that ends the work at hand. Anything else that is thrown is a bug. */
export class SelbyError extends Error {
  override readonly name = "SelbyError";
  readonly code: string;
  readonly diagnostic: Diagnostic;
  /** Everything to report, when one pass found several faults. */
  readonly diagnostics: readonly Diagnostic[];

  constructor(code: string, message: string, details: DiagnosticDetails = {}, all?: readonly Diagnostic[]) {
    super(message);
    this.code = code;
    this.diagnostic = error(code, message, details);
    this.diagnostics = all ?? [this.diagnostic];
  }
}

/** Diagnostics, of which at least one is an error, as something to throw. */
export function failureOf(diagnostics: readonly Diagnostic[]): SelbyError {
  const first = diagnostics.find(({ level }) => level === "error")!;
  return new SelbyError(first.code, first.message, first, diagnostics);
}
