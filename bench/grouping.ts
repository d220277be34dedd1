// How well pages are grouped by template, against the case that each belongs to: tsx bench/grouping.ts CORPUS...
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { groupBy, sum } from "../src/common/collections.ts";
import { fingerprint, type Fingerprint } from "../src/discover/templates/fingerprint.ts";
import { groupByTemplate } from "../src/discover/templates/group.ts";
import { listPages } from "../src/input/listing.ts";
import { loadPage } from "../src/input/pages.ts";
import { printTable } from "./measure.ts";

interface Labelled {
  readonly site: string;
  readonly print: Fingerprint;
}

/** Grouping is given fingerprints alone: no name and no address. */
async function pagesOf(corpus: string): Promise<Labelled[]> {
  const pages: Labelled[] = [];
  for (const site of readdirSync(corpus, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    for await (const ref of listPages([join(corpus, site.name, "pages")])) {
      pages.push({ site: site.name, print: fingerprint(await loadPage(ref)) });
    }
  }
  return pages;
}

/** Pairs of equal labels. */
function pairs(labels: readonly string[]): number {
  return sum([...groupBy(labels, (label) => label).values()], ({ length }) => (length * (length - 1)) / 2);
}

function score(corpus: string, pages: readonly Labelled[]): (string | number)[] {
  // The hash of a page's texts is as good as a seeded shuffle.
  const shuffled = pages.toSorted((a, b) => a.print.texts.reduce((x, y) => x ^ y, 0) - b.print.texts.reduce((x, y) => x ^ y, 0));
  const groups = groupByTemplate(shuffled.map(({ print }) => print));
  const placed = groups.flatMap(({ members }, group) => members.map((page) => ({ group, site: shuffled[page]!.site })));
  const right = pairs(placed.map(({ group, site }) => `${group} ${site}`));
  const found = pairs(placed.map(({ group }) => String(group)));
  const wanted = pairs(placed.map(({ site }) => site));
  const shares = [right / found, right / wanted, (2 * right) / (found + wanted)].map((share) => share.toFixed(3));
  return [corpus, pages.length, new Set(pages.map(({ site }) => site)).size, groups.length, ...shares];
}

const rows = [];
for (const corpus of process.argv.slice(2)) rows.push(score(corpus, await pagesOf(corpus)));
printTable("Pairs of pages that share a group", ["corpus", "pages", "cases", "groups", "precision", "recall", "F1"], rows);
