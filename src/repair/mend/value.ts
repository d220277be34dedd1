import { ranked, share } from "../../common/collections.ts";
import { memo } from "../../dom/memo.ts";
import type { Element } from "../../dom/tree.ts";
import { opsOf, type Candidate } from "../../induce/candidate.ts";
import type { ExampleRecord } from "../../induce/data.ts";
import { learn } from "../../induce/decide/learn.ts";
import type { ExampleData } from "../../induce/types.ts";
import { isTidyText } from "../../locate/readers/sources.ts";
import { keyOf } from "../../schema/keys.ts";
import { printOps } from "../../schema/print.ts";
import type { Op } from "../../schema/tree.ts";
import { REPAIR_SHARES, SELECTOR_COSTS } from "../../weights/repair.ts";
import { readsMarkup, valueRead } from "../diagnose/old-field.ts";
import { NO_SELECTOR, type Refusal } from "../finding.ts";
import { evidenceOf, studied, type Match } from "../match/match.ts";
import { placeOf, shownLabel } from "../match/setting.ts";
import { exclusionOf } from "../match/traits.ts";
import { twinOf } from "../match/twins.ts";
import { foldedText, type PageValue } from "../page-value.ts";
import { misreadsOldPages, textKey, type Start } from "./start.ts";

function exampleOf({ isList, marks }: PageValue): ExampleData {
  return isList ? marks : (marks[0] ?? null);
}

/** What was found of some fields in one scope, as an example. */
export function markedRecord(found: readonly Match[], scope: Element): ExampleRecord {
  const cells = found.flatMap(({ field: { field }, values }) =>
    values.filter((value) => value.scope === scope).map((value) => [keyOf(field), exampleOf(value)] as const),
  );
  return Object.fromEntries(cells);
}

/** The inducer's candidates for a match. If no one selector fits all its values, the first value has to do. */
async function candidatesFor(
  { field: { field, path, context }, values }: Match,
  scopes: readonly Element[],
): Promise<readonly Candidate[]> {
  for (const count of new Set([values.length, 1])) {
    const examples = values.slice(0, count).map((value) => ({ scope: value.scope, data: exampleOf(value), complete: true }));
    const unlabelled = studied(scopes).filter((scope) => !examples.some((example) => example.scope === scope));
    const rule = await learn({ path: path.replace(/\[\]$/, ""), name: keyOf(field), examples, unlabelled }, context.induction);
    if (rule.kind === "value" || rule.kind === "values") return rule.candidates;
  }
  return [];
}

function tidies(step: Op | undefined): boolean {
  return step !== undefined && /^(?:normalize-space|trim|filter \{ ne "" \})$/.test(printOps([step]));
}

/**
 * How a candidate's element is read in the old pipeline, which changes as little as it can. The old reader stays where it gives the same
 * text, keeps the markup, or leaves out struck prices and footnotes. Tidying goes where the pipeline does it later, or never did.
 */
function readerFor(candidate: Candidate, { field }: Match, scopes: readonly Element[]): readonly Op[] {
  const { reader, start, carried, rest, context } = field;
  const { findOps, readOps } = candidate;
  const end = readOps.findLastIndex((step) => !tidies(step));
  const [filters, own, tidying] = [readOps.slice(0, end), readOps[end], readOps.slice(end + 1)];
  const isPlain = own?.name === "text" && own.args.length === 0;
  if (reader && readsMarkup(reader)) return [reader];
  if (reader && isTidyText(reader) && isPlain) return [...filters, reader];
  const givesSame = (other: Op): boolean =>
    scopes.every((scope) => textKey([...findOps, ...filters, other], scope, context.run) === textKey(opsOf(candidate), scope, context.run));
  const reading = reader && own?.name === "text" && givesSame(reader) ? [...filters, reader] : readOps.slice(0, end + 1);
  const isTidy = tidies(carried[0] ?? rest[0]) || printOps(reading) === printOps(start.slice(-1));
  return isTidy ? reading : [...reading, ...tidying];
}

/** In what share of the scopes a candidate reads something that the match does not, or that is unlike the old values. */
function strayShare(candidate: Candidate, { field, values }: Match, scopes: readonly Element[]): number {
  const read = scopes.flatMap((scope) => valueRead(opsOf(candidate), scope, field.context.run) ?? []);
  const markedBeside = (value: PageValue): PageValue | undefined => values.find(({ scope }) => scope === value.scope);
  const [label] = values.map(shownLabel);
  // In a record that lacks the field, a box round it gives its neighbour's text.
  const isNeighbour = (value: PageValue): boolean =>
    value.scope.parent !== undefined && !markedBeside(value) && !values.some((marked) => placeOf(marked) === placeOf(value));
  const isAnother = (value: PageValue): boolean => {
    const marked = markedBeside(value);
    const twin = isNeighbour(value) && twinOf(value.scope, field.context.oldScopes);
    if (exclusionOf(value, field) !== undefined || (twin && !field.valueIn(twin))) return true;
    const hasOtherLabel = label !== undefined && (shownLabel(value) ?? label) !== label;
    return !value.isList && (marked ? !foldedText(marked).includes(foldedText(value)) : hasOtherLabel);
  };
  // Few records are on sale and few pages lack a row, so one such reading is too many.
  if (read.some(isAnother)) return 1;
  return share(studied(scopes), (scope) => {
    const texts = read.find((value) => value.scope === scope)?.texts ?? [];
    const marked = values.find((value) => value.scope === scope)?.texts;
    if (marked) return Math.abs(texts.length - marked.length) > marked.length / 5;
    if (read.some((value) => value.scope === scope && isNeighbour(value))) return true;
    return share(texts, (text) => field.distance(text) >= REPAIR_SHARES.otherKind) > 0.5;
  });
}

/** The best start for a field that is now at a match. */
export async function startFor(match: Match, scopes: readonly Element[]): Promise<Start | Refusal> {
  const { start, carried, context } = match.field;
  const opsFor = memo((candidate: Candidate) => [...candidate.findOps, ...readerFor(candidate, match, scopes), ...carried]);
  const strays = memo((candidate: Candidate) => strayShare(candidate, match, scopes));
  const costOf = (candidate: Candidate): number =>
    candidate.cost +
    SELECTOR_COSTS.strays.weight * strays(candidate) +
    SELECTOR_COSTS.misreadsOldPages.weight * Number(misreadsOldPages(start, opsFor(candidate), scopes, context));
  const [best] = ranked(await candidatesFor(match, scopes), (candidate) => -costOf(candidate));
  if (!best) return NO_SELECTOR;
  if (strays(best) > REPAIR_SHARES.strays) return "a likely value was found, but its selector also reads other things";
  return { ops: opsFor(best), selector: best.selector, evidence: evidenceOf(match), doubt: match.doubt };
}
