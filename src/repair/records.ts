import { groupBy, ranked, share, spread, sum } from "../common/collections.ts";
import { sizeOf } from "../discover/content.ts";
import { inFrame } from "../discover/frame.ts";
import { firstOf, repeatedGroups } from "../discover/groups.ts";
import { signatureOf } from "../discover/markup.ts";
import { mainRecords } from "../discover/records.ts";
import { memo } from "../dom/memo.ts";
import { contains, type Element, type Page } from "../dom/tree.ts";
import { learn } from "../induce/learn.ts";
import { opsOf, rulesIn, type Way } from "../induce/rule.ts";
import type { Stage } from "./finding.ts";
import { follow, type Lead } from "./relocate.ts";
import { isNothing } from "./subject.ts";
import { markedRecord, NO_SELECTOR, relocateAll, type ValueField } from "./values.ts";
import { elementsOf } from "./workpiece.ts";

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

function overlap(one: readonly Element[], other: readonly Element[]): boolean {
  return share(spread(one, MAX_PROBED), (root) => other.some((rival) => root.index < rival.end && rival.index < root.end)) > 0.5;
}

function groupsIn(scopes: readonly Element[], old: readonly Element[]): (readonly Element[])[] {
  const { page } = scopes[0]!;
  const placeOf = (root: Element): string => `${signatureOf(root.parent!)} > ${signatureOf(firstOf(root))}`;
  // What the old page repeated elsewhere, such as teasers, is not where its records went.
  const elsewhere = new Set(
    groupsOn(old[0]!.page)
      .filter((group) => !overlap(group, old))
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
  const found = await relocateAll(new Map(fields.map((field) => [field, spread(roots, MAX_PROBED)])), new Map(), inner);
  const leads = new Map([...found].flatMap(([field, result]) => (typeof result === "string" ? [] : [[field, result.lead] as const])));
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
  const { page } = scopes[0]!;
  const wasMain = overlap(old, mainRoots(old[0]!.page));
  const weighed: RecordsLead[] = [];
  for (const roots of fields.length > 0
    ? groupsIn(
        scopes.filter((scope) => scope.page === page),
        old,
      )
    : []) {
    weighed.push(await weigh(roots, wasMain && roots[0] === mainRoots(page)[0] && roots.length === mainRoots(page).length, fields, inner));
  }
  const [best, ...rest] = ranked(
    weighed.filter(({ leads }) => leads.size >= fields.length / 2),
    ({ score }) => score,
  );
  if (!best) return "no list on the new pages has its fields";
  return rest.some(({ score, roots }) => score > best.score - MARGIN && !overlap(roots, best.roots))
    ? "two lists on the new pages are about as likely"
    : best;
}

/** Whether a record holds half of the fields that were found, as a header row or a banner does not. */
function isFilled(root: Element, { leads }: RecordsLead): boolean {
  return share([...leads.values()], (lead) => follow(lead, root) !== undefined) >= 0.5;
}

/** How well a selection is the filled records of a lead's page, and on other pages gives records that hold the fields. From 0 to 1. */
function fitOf(
  read: (scope: Element) => readonly Element[],
  wanted: readonly Element[],
  scopes: readonly Element[],
  fills: (record: Element) => boolean,
): number {
  const { page } = wanted[0]!;
  const here = scopes.filter((scope) => scope.page === page).flatMap(read);
  const elsewhere = spread(
    scopes.filter((scope) => scope.page !== page),
    MAX_PROBED,
  ).flatMap((scope) => spread(read(scope), MAX_PROBED));
  const counts = Math.min(here.length, wanted.length) / Math.max(here.length, wanted.length);
  return counts * (1 - share(elsewhere, (record) => !fills(record)) / 2);
}

/** The inducer's way to the records, from marks on the fields that were found. */
export async function wayToRecords(lead: RecordsLead, scopes: readonly Element[], { path, lesson, run }: Stage): Promise<Way | string> {
  const roots = lead.roots.filter((root) => isFilled(root, lead));
  const marked = groupBy(spread(roots, MAX_MARKED), (root) =>
    scopes.find((scope) => scope.page === root.page && contains(scope, firstOf(root)))!,
  );
  const shown = [...marked].map(([scope, own]) => ({ scope, data: own.map((root) => markedRecord(lead.leads, root)) }));
  const name = /([^.]*)\[\]$/.exec(path)?.[1] || undefined;
  const task = {
    path: path.replace(/\[\]$/, ""),
    name,
    shown,
    others: spread(
      scopes.filter((scope) => !marked.has(scope)),
      MAX_PROBED,
    ),
  };
  const rule = await learn(task, { ...lesson, complete: roots.length <= MAX_MARKED });
  if (rule.kind !== "records") return NO_SELECTOR;
  const members = rulesIn(rule.item).flatMap((inner) => (inner.kind === "value" || inner.kind === "values" ? inner.chain[0]! : []));
  const fills = (record: Element): boolean => share(members, (way) => !isNothing(run(opsOf(way), record).value)) >= 0.5;
  const fits = new Map(rule.ways.map((way) => [way, fitOf((scope) => elementsOf(way.finding, scope, run), roots, scopes, fills)]));
  const [best] = ranked(rule.ways, (way) => fits.get(way)!);
  return fits.get(best!)! >= LEAST_FIT ? best! : "its records were found, but no selector takes them alone";
}
