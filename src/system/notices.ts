import type { Diagnostic } from "../diagnostics/diagnostic.ts";

export type Report = (diagnostic: Diagnostic) => void;

let listener: Report | undefined;

/** Names who hears this thread's notices. */
export function hearNotices(report: Report): void {
  listener = report;
}

/** A warning that belongs to no result and cannot wait for one, such as that a server has asked for a pause. */
export function notify(diagnostic: Diagnostic): void {
  listener?.(diagnostic);
}
