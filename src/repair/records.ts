import { groupBy, ranked, share, spread, sum } from "../common/collections.ts";
import { sizeOf } from "../discover/content.ts";
import { inFrame } from "../discover/frame.ts";
import { firstOf, repeatedGroups } from "../discover/groups.ts";
import { signatureOf } from "../discover/markup.ts";
import { mainRecords } from "../discover/records.ts";
import { memo } from "../dom/memo.ts";
import { contains, type Element, type Page } from "../dom/tree.ts";
import { learn } from "../induce/decide/learn.ts";
import { opsOf, rulesIn, type Candidate } from "../induce/rule.ts";
import { NO_SELECTOR, type Stage } from "./finding.ts";
import { follow, type Lead } from "./leads.ts";
import { overlaps } from "./nodes.ts";
import { leadsIn, type ValueField } from "./relocate.ts";
import { elementsOf, isNothing, type Run } from "./run.ts";
import { markedRecord } from "./values.ts";

/** A run of like elements that could be a list's records, with the fields that were found in them. */
export interface RecordsLead {
  readonly roots: readonly Element[];
  readonly leads: ReadonlyMap<ValueField, Lead>;
  readonly score: number;
  readonly evidence: readonly string[];
}

const MAX_GROUPS = 10;
const MAX_PROBED = 8;
const MAX_MARKED = 200;
const LEAST_FIT = 0.85;
/** Scores are per field. No one field may outweigh the lack of others. */
const MOST_PER_FIELD = 14;
const MAIN_LIST = 3;
const MARGIN = 1.5;

const mainRoots = memo((page: Page) => mainRecords(page)?.roots ?? []);
const groupsOn = memo(repeatedGroups);

function mostlyOverlap(one: readonly Element[], other: readonly Element[]): boolean {
  return share(spread(one, MAX_PROBED), (root) => other.some((rival) => overlaps(root, rival))) > 0.5;
}

function groupsIn(scopes: readonly Element[], old: readonly Element[]): (readonly Element[])[] {
  const { page } = scopes[0]!;
  const placeOf = (root: Element): string => `${signatureOf(root.parent!)} > ${signatureOf(firstOf(root))}`;
  // What the old page repeated elsewhere, such as teasers, is not where its records went.
  const elsewhere = new Set(
    groupsOn(old[0]!.page)
      .filter((group) => !mostlyOverlap(group, old))
      .map(([root]) => placeOf(root!))
      .filter((place) => place.includes(".")),
  );
  const isLikely = (roots: readonly Element[]): boolean =>
    roots.length > 0 && !elsewhere.has(placeOf(roots[0]!)) && (inFrame(firstOf(old[0]!)) || !inFrame(firstOf(roots[0]!)));
  const within = (roots: readonly Element[]): Element[] =>
    roots.filter((root) => scopes.some((scope) => scope !== root && contains(scope, firstOf(root))));
  const groups = groupsOn(page).map(within).filter(isLikely);
  const largest = ranked(groups, (roots) => Math.sqrt(sum(roots, sizeOf)) * Math.log2(1 + Math.min(roots.length, 16))).slice(0, MAX_GROUPS);
  return [...[within(mainRoots(page))].filter(isLikely), ...largest];
}

async function weigh(roots: readonly Element[], isMain: boolean, fields: readonly ValueField[], inner: Stage): Promise<RecordsLead> {
  const leads = await leadsIn(spread(roots, MAX_PROBED), fields, inner);
  const score =
    sum([...leads.values()], (lead) => Math.min(MOST_PER_FIELD, lead.score)) / fields.length +
    (isMain ? MAIN_LIST : 0) +
    Math.log2(roots.length) / 2;
  const evidence = [
    `${leads.size} of its ${fields.length} fields were found in these records`,
    ...(isMain ? ["they are the page's main list, as the old ones were"] : []),
  ];
  return { roots, leads, score, evidence };
}

/** Where a list's records are now, on the first page of the scopes; or why that cannot be said. `inner` holds the old records. */
export async function findRecords(given: readonly ValueField[], scopes: readonly Element[], inner: Stage): Promise<RecordsLead | string> {
  const fields = given.filter(({ subjects }) => subjects.length > 0);
  const old = inner.old.filter(({ page }) => page === inner.old[0]!.page);
  const here = scopes.filter(({ page }) => page === scopes[0]!.page);
  const main = mostlyOverlap(old, mainRoots(old[0]!.page)) ? mainRoots(here[0]!.page) : [];
  const weighed: RecordsLead[] = [];
  for (const roots of fields.length > 0 ? groupsIn(here, old) : []) {
    weighed.push(await weigh(roots, roots[0] === main[0] && roots.length === main.length, fields, inner));
  }
  const [best, ...rest] = ranked(weighed, ({ score }) => score).filter(({ leads }) => leads.size >= fields.length / 2);
  if (!best) return "no list on the new pages has its fields";
  return rest.some(({ score, roots }) => score > best.score - MARGIN && !mostlyOverlap(roots, best.roots))
    ? "two lists on the new pages are about as likely"
    : best;
}

/** Whether a record holds half of the fields that were found, as a header row or a banner does not. */
function isFilled(root: Element, { leads }: RecordsLead): boolean {
  return share([...leads.values()], (lead) => follow(lead, root) !== undefined) >= 0.5;
}

/** What a way to the records is held to. */
interface Wish {
  /** The records of the lead's page. */
  readonly roots: readonly Element[];
  readonly scopes: readonly Element[];
  readonly fills: (record: Element) => boolean;
  readonly isOutsider: (record: Element) => boolean;
}

/** How well a way gives the wished records, and on other pages records in the same place that hold the fields. From 0 to 1. */
function fitOf({ findOps: finding }: Candidate, { roots, scopes, fills, isOutsider }: Wish, run: Run): number {
  const read = (scope: Element): Element[] => elementsOf(finding, scope, run);
  const here = scopes.filter(({ page }) => page === roots[0]!.page).flatMap(read);
  const otherScopes = scopes.filter(({ page }) => page !== roots[0]!.page);
  const elsewhere = spread(otherScopes, MAX_PROBED).map(read);
  if ([here, ...elsewhere].flat().some(isOutsider)) return 0;
  const probed = elsewhere.flatMap((records) => spread(records, MAX_PROBED));
  const counts = Math.min(here.length, roots.length) / Math.max(here.length, roots.length);
  const holders = new Set(roots.map(({ parent }) => signatureOf(parent!)));
  return counts * (1 - share(probed, (record) => !fills(record) || !holders.has(signatureOf(record.parent!))) / 2);
}

/** The inducer's way to the records, from marks on the fields that were found. */
export async function wayToRecords(
  lead: RecordsLead,
  scopes: readonly Element[],
  isOutsider: Wish["isOutsider"],
  { path, lesson, run }: Stage,
): Promise<Candidate | string> {
  const roots = lead.roots.filter((root) => isFilled(root, lead) && !isOutsider(root));
  if (roots.length === 0) return NO_SELECTOR;
  const scopeOf = (root: Element): Element => scopes.find((scope) => scope.page === root.page && contains(scope, firstOf(root)))!;
  const marked = groupBy(spread(roots, MAX_MARKED), scopeOf);
  const shown = [...marked].map(([scope, own]) => ({
    scope,
    complete: roots.length <= MAX_MARKED,
    data: own.map((root) => markedRecord(lead.leads, root)),
  }));
  const unmarked = scopes.filter((scope) => !marked.has(scope));
  const name = /([^.]*)\[\]$/.exec(path)?.[1] || undefined;
  const task = { path: path.replace(/\[\]$/, ""), name, examples: shown, unlabelled: spread(unmarked, MAX_PROBED) };
  const rule = await learn(task, lesson);
  if (rule.kind !== "records") return NO_SELECTOR;
  const members = rulesIn(rule.item).flatMap((inner) => (inner.kind === "value" || inner.kind === "values" ? inner.alternatives[0]! : []));
  const fills = (record: Element): boolean => share(members, (way) => !isNothing(run(opsOf(way), record).value)) >= 0.5;
  const fit = memo((way: Candidate) => fitOf(way, { roots, scopes, fills, isOutsider }, run));
  const best = ranked(rule.candidates, fit)[0]!;
  return fit(best) >= LEAST_FIT ? best : "its records were found, but no selector takes them alone";
}
