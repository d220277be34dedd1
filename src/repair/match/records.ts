import { ranked, share, spread, sum } from "../../common/collections.ts";
import { mainRecords } from "../../discover/records.ts";
import { contains, overlaps, type Element, type Page } from "../../dom/tree.ts";
import { inBoilerplate, isAdvert } from "../../page/boilerplate.ts";
import { sizeOf } from "../../page/content.ts";
import { firstOf, repeatsOn, type Repeat } from "../../page/repeats.ts";
import { kindOf } from "../../page/similarity.ts";
import { scoreBy } from "../../weights/discovery.ts";
import { LIST_MATCH_WEIGHTS, MATCH_THRESHOLDS, REPAIR_SHARES } from "../../weights/repair.ts";
import type { OldField } from "../diagnose/old-field.ts";
import type { Refusal } from "../finding.ts";
import { fieldsFoundIn, shareFound, type Match } from "./match.ts";
import { twinOf } from "./twins.ts";

/** A repeat that could be a list's records, with the fields that were found in it. */
export interface RecordsMatch {
  readonly records: Repeat;
  /** The adverts among them, which are not in `records`. */
  readonly adverts: readonly Element[];
  readonly found: readonly Match[];
  readonly score: number;
  readonly evidence: readonly string[];
}

const MAX_REPEATS = 6;
const NO_LIST = "no list on the new pages has its fields";

function mainList(page: Page): Repeat {
  const found = mainRecords(page);
  return (found?.isComplete ? found.roots : found?.extent) ?? [];
}

function mostlyOverlap(one: Repeat, other: Repeat): boolean {
  return share(spread(one, 8), (member) => other.some((rival) => overlaps(member, rival))) > 0.5;
}

function markupOf(repeat: Repeat): string {
  const members = repeat.slice(0, 1).map(firstOf);
  return members.flatMap((member) => [member.parent ?? member, member].map(kindOf)).join(" > ");
}

/** The main list within the scopes of one page, and their other large repeats. */
function repeatsIn(page: Page, scopes: readonly Element[], oldPage: Page, old: Repeat): Repeat[] {
  // What the old page repeated elsewhere, such as teasers, is not where its records went.
  const elsewhere = new Set(repeatsOn(oldPage).flatMap((repeat) => (mostlyOverlap(repeat, old) ? [] : markupOf(repeat))));
  const isLikely = (repeat: Repeat): boolean =>
    repeat.length > 0 &&
    !(markupOf(repeat).includes(".") && elsewhere.has(markupOf(repeat))) &&
    (old.some(inBoilerplate) || !repeat.every(inBoilerplate));
  const within = (repeat: Repeat): Repeat =>
    repeat.filter((member) => scopes.some((scope) => scope.page === page && scope !== member && contains(scope, firstOf(member))));
  const bulk = (repeat: Repeat): number => Math.sqrt(sum(repeat, sizeOf)) * Math.log2(1 + Math.min(repeat.length, 16));
  const largest = ranked(repeatsOn(page).map(within).filter(isLikely), bulk).slice(0, MAX_REPEATS);
  return [...[within(mainList(page))].filter(isLikely), ...largest];
}

/** Where the records that had some fields are now, on the page of the first scope. */
export async function matchRecords(fields: readonly OldField[], scopes: readonly Element[]): Promise<RecordsMatch | Refusal> {
  const oldRecords = fields[0]?.context.oldScopes ?? [];
  const [page, oldPage] = [scopes[0]?.page, oldRecords[0]?.page];
  if (!page || !oldPage) return NO_LIST;
  const old = oldRecords.filter((record) => record.page === oldPage);
  const main = mostlyOverlap(old, mainList(oldPage)) ? mainList(page) : [];
  const matches: RecordsMatch[] = [];
  for (const repeat of repeatsIn(page, scopes, oldPage, old)) {
    const adverts = old.some(isAdvert) || repeat.every(isAdvert) ? [] : repeat.filter(isAdvert);
    const records = repeat.filter((member) => !adverts.includes(member));
    const found = await fieldsFoundIn(records, fields);
    const isMain = repeat[0] === main[0] && repeat.length === main.length;
    const twins = new Set(records.flatMap((record) => twinOf(record, oldRecords) ?? []));
    const isSame = found.length > 0 && twins.size > 1 && twins.size >= REPAIR_SHARES.sameRecords * old.length;
    // Teasers and promotions have a title and a picture too, so another list than the main one must have more of the fields.
    const hasFields = isMain ? shareFound(found, fields) >= 0.5 : found.length > fields.length / 2;
    if (!isSame && !hasFields) continue;
    const fieldsFound = sum(found, ({ score }) => Math.min(1, score / MATCH_THRESHOLDS.certain)) / fields.length;
    const score = scoreBy(LIST_MATCH_WEIGHTS, { fieldsFound, mainList: isMain, doublings: Math.log2(records.length) });
    const evidence = [
      `${found.length} of ${LIST_MATCH_WEIGHTS.fieldsFound.because}`,
      ...(isSame ? [`${twins.size} of them were on the old pages`] : []),
      ...(isMain ? [LIST_MATCH_WEIGHTS.mainList.because] : []),
    ];
    matches.push({ records, adverts, found, score, evidence });
  }
  const [best, ...rest] = ranked(matches, ({ score }) => score);
  if (!best) return NO_LIST;
  const isRival = ({ score, records }: RecordsMatch): boolean =>
    score > best.score - MATCH_THRESHOLDS.recordsMargin && !mostlyOverlap(records, best.records);
  return rest.some(isRival) ? "two lists on the new pages are about equally likely" : best;
}
