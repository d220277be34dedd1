import { sizeOf } from "../discover/content.ts";
import { inFrame } from "../discover/frame.ts";
import { firstOf, repeatedGroups } from "../discover/groups.ts";
import { signatureOf } from "../discover/markup.ts";
import { mainRecords } from "../discover/records.ts";
import { groupBy, ranked, share, spread, sum } from "../discover/tally.ts";
import { memo } from "../dom/memo.ts";
import { contains, type Element, type Page } from "../dom/tree.ts";
import { learn } from "../induce/learn.ts";
import type { Way } from "../induce/rule.ts";
import type { Stage } from "./finding.ts";
import type { Lead } from "./relocate.ts";
import { markedRecord, NO_SELECTOR, relocateAll, type ValueField } from "./values.ts";

/** A run of like elements that could be a list's records, with the fields that were found in them. */
export interface RecordsLead {
  readonly roots: readonly Element[];
  readonly leads: ReadonlyMap<ValueField, Lead>;
  readonly score: number;
  readonly evidence: readonly string[];
}

const MAX_GROUPS = 10;
const MAX_PROBED = 8;
/** Scores are per field. No one field may outweigh the lack of others. */
const MOST_PER_FIELD = 14;
const MAIN_LIST = 3;
const MARGIN = 1.5;

const mainRoots = memo((page: Page) => mainRecords(page)?.roots ?? []);
const groupsOn = memo(repeatedGroups);

function overlap(one: readonly Element[], other: readonly Element[]): boolean {
  return share(spread(one, MAX_PROBED), (root) => other.some((rival) => root.index < rival.end && rival.index < root.end)) > 0.5;
}

function groupsIn(scopes: readonly Element[], old: readonly Element[]): (readonly Element[])[] {
  const { page } = scopes[0]!;
  const placeOf = (root: Element): string => `${signatureOf(root.parent!)} > ${signatureOf(firstOf(root))}`;
  // What the old page repeated elsewhere, such as teasers, is not where its records went.
  const elsewhere = new Set(groupsOn(old[0]!.page).filter((group) => !overlap(group, old)).map(([root]) => placeOf(root!)).filter((place) => place.includes(".")));
  const isLikely = (roots: readonly Element[]): boolean => roots.length > 0 && !elsewhere.has(placeOf(roots[0]!)) && (inFrame(firstOf(old[0]!)) || !inFrame(firstOf(roots[0]!)));
  const within = (roots: readonly Element[]): Element[] => roots.filter((root) => scopes.some((scope) => scope !== root && contains(scope, firstOf(root))));
  const groups = groupsOn(page).map(within).filter(isLikely);
  const largest = ranked(groups, (roots) => Math.sqrt(sum(roots, sizeOf)) * Math.log2(1 + Math.min(roots.length, 16))).slice(0, MAX_GROUPS);
  return [...[within(mainRoots(page))].filter(isLikely), ...largest];
}

async function weigh(roots: readonly Element[], isMain: boolean, fields: readonly ValueField[], inner: Stage): Promise<RecordsLead> {
  const found = await relocateAll(new Map(fields.map((field) => [field, spread(roots, MAX_PROBED)])), new Map(), inner);
  const leads = new Map([...found].flatMap(([field, result]) => (typeof result === "string" ? [] : [[field, result.lead] as const])));
  const score = sum([...leads.values()], (lead) => Math.min(MOST_PER_FIELD, lead.score)) / fields.length + (isMain ? MAIN_LIST : 0) + Math.log2(roots.length) / 2;
  const evidence = [`${leads.size} of its ${fields.length} fields were found in these records`, ...(isMain ? ["they are the page's main list, as the old ones were"] : [])];
  return { roots, leads, score, evidence };
}

/** Where a list's records are now, on the first page of the scopes; or why that cannot be said. `inner` holds the old records. */
export async function findRecords(given: readonly ValueField[], scopes: readonly Element[], inner: Stage): Promise<RecordsLead | string> {
  const fields = given.filter(({ subjects }) => subjects.length > 0);
  const old = inner.old.filter(({ page }) => page === inner.old[0]!.page);
  const { page } = scopes[0]!;
  const wasMain = overlap(old, mainRoots(old[0]!.page));
  const weighed: RecordsLead[] = [];
  for (const roots of fields.length > 0 ? groupsIn(scopes.filter((scope) => scope.page === page), old) : []) {
    weighed.push(await weigh(roots, wasMain && roots[0] === mainRoots(page)[0] && roots.length === mainRoots(page).length, fields, inner));
  }
  const [best, ...rest] = ranked(weighed.filter(({ leads }) => leads.size >= fields.length / 2), ({ score }) => score);
  if (!best) return "no list on the new pages has its fields";
  return rest.some(({ score, roots }) => score > best.score - MARGIN && !overlap(roots, best.roots)) ? "two lists on the new pages are about as likely" : best;
}

/** The inducer's way to the records, from marks on the fields that were found. */
export async function wayToRecords({ roots, leads }: RecordsLead, scopes: readonly Element[], { path, lesson }: Stage): Promise<Way | string> {
  const marked = groupBy(spread(roots, MAX_PROBED), (root) => scopes.find((scope) => scope.page === root.page && contains(scope, firstOf(root)))!);
  const shown = [...marked].map(([scope, own]) => ({ scope, data: own.map((root) => markedRecord(leads, root)) }));
  const name = /([^.]*)\[\]$/.exec(path)?.[1] || undefined;
  const rule = await learn({ path: path.replace(/\[\]$/, ""), name, shown, others: spread(scopes.filter((scope) => !marked.has(scope)), MAX_PROBED) }, { ...lesson, complete: false });
  return rule.kind === "records" ? rule.chain[0]! : NO_SELECTOR;
}
