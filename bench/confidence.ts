// Usage: npm run bench:confidence -- [--write] [--shared FOLDER] SUITE...
// Fits the model of doubt on labelled cases, and prints how well it does on sites that it was not fitted on.
// With --write, it puts the weights fitted on all of them into src/weights/doubts.ts.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { groupBy, share, sum } from "../src/common/collections.ts";
import { induce } from "../src/induce/induce.ts";
import type { Assessment } from "../src/induce/rank/confidence.ts";
import { priorSignals, type Signals } from "../src/induce/rank/signals.ts";
import { caseFolders, loadCase } from "../src/input/cases.ts";
import type { Case } from "../src/robustness/cases.ts";
import { printSchema } from "../src/schema/print.ts";
import { DOUBT_WEIGHTS, PRIOR_WEIGHTS } from "../src/weights/doubts.ts";
import { addTo, descend, dot, foldOf, type Weights } from "./accuracy/fitting.ts";
import { distinctPages, outputOf } from "./accuracy/modes.ts";
import { loadScorer, type Cell } from "./accuracy/scorer.ts";

/** One field on one page. */
interface Row {
  readonly site: string;
  readonly signals: Signals<string>;
  readonly isMiss: boolean;
}

const FOLDS = 10;
const BANDS = [0, 0.02, 0.05, 0.1, 0.2, 0.5, 1];
const TABLE = "src/weights/doubts.ts";

const { values: options, positionals: suites } = parseArgs({
  allowPositionals: true,
  options: { write: { type: "boolean" }, shared: { type: "string", default: fileURLToPath(new URL("../../shared", import.meta.url)) } },
});
if (suites.length === 0) throw new Error("Name one or more folders of labelled cases.");
const score = await loadScorer(options.shared);

function hasOtherLength({ wanted, got }: Cell): boolean {
  return Array.isArray(wanted) && Array.isArray(got) && wanted.length !== got.length;
}

/** A list of records is a miss if it has other records, and its columns then say nothing of their own. */
function isMiss({ rule, page }: Assessment, cells: readonly Cell[]): boolean | undefined {
  const { path } = rule.task;
  const own = cells.filter(
    (cell) => cell.page === page.name && (cell.field === path || (rule.kind === "records" && cell.field.startsWith(path))),
  );
  if (own.length === 0) return undefined;
  if (rule.kind === "records") return own.some(hasOtherLength);
  return /\[\]./.test(path) && own.some(hasOtherLength) ? undefined : own.some(({ verdict }) => verdict !== "right");
}

async function rowsOf({ name: site, examples, expected }: Case): Promise<{ seen: Row; unseen: Row | undefined }[]> {
  const { schema, review } = await induce(examples, { samples: distinctPages(expected) });
  if (!schema || !review) return [];
  const cells = score(examples, expected, await outputOf(printSchema(schema), expected));
  return (await review()).assessments.flatMap((assessment) => {
    const missed = isMiss(assessment, cells);
    if (missed === undefined) return [];
    const isExample = examples.some(({ page }) => page.source === assessment.page.source);
    const unseen = isExample ? undefined : { site, signals: priorSignals(assessment.rule), isMiss: missed };
    return { seen: { site, signals: assessment.signals, isMiss: missed }, unseen };
  });
}

function chance({ signals }: Row, weights: Weights): number {
  return 1 / (1 + Math.exp(-dot(signals, weights)));
}

/** Logistic regression. No sign may lower the doubt, since each is also given as the reason for a question. */
function fit(rows: readonly Row[], names: readonly string[]): Weights {
  const start = Object.fromEntries(names.map((name) => [name, name === "always" ? -4 : 1]));
  const gradientOf = (weights: Weights): Weights => {
    const gradient: Weights = {};
    for (const row of rows) addTo(gradient, row.signals, chance(row, weights) - Number(row.isMiss));
    return gradient;
  };
  return descend(start, gradientOf, 0.5, (name) => (name === "always" ? -Infinity : 0));
}

function report(title: string, all: readonly Row[], names: readonly string[]): Weights {
  const rows = all.map((row) => ({ ...row, signals: Object.fromEntries(Object.entries(row.signals).filter(([, amount]) => amount)) }));
  const heldOut = [...groupBy(rows, ({ site }) => foldOf(site, FOLDS))].flatMap(([fold, own]) => {
    const weights = fit(
      rows.filter(({ site }) => foldOf(site, FOLDS) !== fold),
      names,
    );
    return own.map((row) => ({ isMiss: row.isMiss, doubt: chance(row, weights) }));
  });
  const [misses, hits] = [heldOut.filter((row) => row.isMiss), heldOut.filter((row) => !row.isMiss)];
  const auc = sum(misses, (miss) => sum(hits, (hit) => (Math.sign(miss.doubt - hit.doubt) + 1) / 2)) / misses.length / hits.length;
  console.log(`${title}: ${rows.length} cells, ${misses.length} not right, AUC ${auc.toFixed(3)}`);
  console.table(
    BANDS.slice(1).map((high, at) => {
      const band = heldOut.filter(({ doubt }) => doubt > (BANDS[at] ?? 0) && doubt <= high);
      const predicted = sum(band, ({ doubt }) => doubt) / Math.max(1, band.length);
      return {
        "doubt up to": high,
        cells: band.length,
        predicted: predicted.toFixed(3),
        observed: share(band, (row) => row.isMiss).toFixed(3),
      };
    }),
  );
  const weights = fit(rows, names);
  for (const name of names) {
    const flagged = rows.filter(({ signals }) => (signals[name] ?? 0) >= 0.2);
    console.log(`  ${name}: ${weights[name]?.toFixed(1)} (${flagged.filter((row) => row.isMiss).length} of ${flagged.length} not right)`);
  }
  return weights;
}

const rows: Awaited<ReturnType<typeof rowsOf>> = [];
for (const folder of suites.flatMap(caseFolders)) rows.push(...(await rowsOf(await loadCase(folder))));
const tables = [
  report(
    "Pages that were seen",
    rows.map(({ seen }) => seen),
    Object.keys(DOUBT_WEIGHTS),
  ),
  report(
    "Before a page is seen",
    rows.flatMap(({ unseen }) => unseen ?? []),
    Object.keys(PRIOR_WEIGHTS),
  ),
];
if (options.write) {
  const parts = readFileSync(TABLE, "utf8").split(/(?=export const)/);
  const withWeights = (part: string, weights: Weights = {}): string =>
    part.replace(/(?<=(\w+): \{\s+weight: )[-\d.]+/g, (old, name: string) => String(Number(weights[name]?.toFixed(1) ?? old)));
  writeFileSync(TABLE, parts.map((part, at) => withWeights(part, tables[at - 1])).join(""));
}
