import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import { NO_REVIEW, type Review } from "../induce/review.ts";
import type { Program } from "../runtime/program.ts";
import { isFilled, isWithin, type Trace } from "../runtime/trace.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";
import { isRefusal, type Finding } from "./finding.ts";

/** A list shows this many of its items, so that the others can be doubted. */
const SHOWN_ITEMS = 8;

/** The parts of an output that hold some paths, with each list cut to its first items. */
function shownPart(value: Json, paths: readonly string[], path = ""): Json {
  if (isList(value)) return value.slice(0, SHOWN_ITEMS).map((item) => shownPart(item, paths, `${path}[]`));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([key, inner]): [string, Json][] => {
    const own = path === "" ? key : `${path}.${key}`;
    const isWanted = paths.some((mended) => [own, `${own}[]`].some((step) => isWithin(mended, step) || isWithin(step, mended)));
    return isWanted ? [[key, shownPart(inner, paths, own)]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * How sure selby is of the mended fields. The old examples say nothing of the new design, so what the schema gives on one new page
 * is taken as an example, and is reviewed on the other pages and records as `infer` would review it.
 */
export async function reviewMends(
  paths: readonly string[],
  traces: readonly Trace[],
  program: Program,
  signal?: AbortSignal,
): Promise<Review> {
  const shown = traces.find((trace) => paths.every((path) => isFilled(path, trace))) ?? traces[0];
  if (paths.length === 0 || shown?.value === undefined) return NO_REVIEW;
  const samples: Page[] = traces.map(({ page }) => page).filter((page) => page !== shown.page);
  const { review } = await induce([{ page: shown.page, data: shownPart(shown.value, paths) }], { samples, signal });
  const found = (await review?.(program)) ?? NO_REVIEW;
  // Repair has chosen the records of that page itself, from more than its first few.
  const isOpen = ({ page, field }: { page: Page; field: string }): boolean => page !== shown.page || !field.endsWith("[]");
  return { ...found, doubts: found.doubts.filter(isOpen), questions: found.questions.filter(isOpen) };
}

/** One warning for each mended field that may be wrong: because its match was close, or because the review doubts it on some page. */
export function doubtWarnings(findings: readonly Finding[], { doubts }: Review): Diagnostic[] {
  const hint = "Check its values. If they are wrong, show the right one with selby infer --into.";
  return findings.flatMap(({ path: field, at, mend }) => {
    if (isRefusal(mend)) return [];
    const doubt = doubts.find((each) => each.field === field);
    const reason = mend.doubt ?? (doubt && `On ${doubt.page.name}: ${doubt.reason}`);
    return reason === undefined
      ? []
      : warning("repair-uncertain", `${field} was repaired, but may be wrong. ${reason}`, { ...at.span, field, hint });
  });
}
