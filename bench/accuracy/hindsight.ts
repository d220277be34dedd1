import { groupBy, ranked, share, sum } from "../../src/common/collections.ts";
import { candidateVariant } from "../../src/induce/decide/options.ts";
import { outputOf } from "../../src/induce/results.ts";
import { learnRule } from "../../src/induce/induce.ts";
import { TEMPERATURE } from "../../src/induce/rank/rank.ts";
import { fieldsIn } from "../../src/induce/rule.ts";
import type { Case } from "../../src/robustness/cases.ts";
import { WEIGHTS } from "../../src/weights/features.ts";
import { addTo, descend, dot, foldOf, type Weights } from "./fitting.ts";
import { distinctPages } from "./modes.ts";
import type { Cell, Scorer } from "./scorer.ts";

/** A candidate, run on the test pages. */
interface Tried {
  readonly selector: string;
  readonly amounts: Weights;
  /** Those of its field, and for a list of records those of all its columns. */
  readonly cells: readonly Cell[];
  readonly right: number;
}

/** One field's candidates, in the order of their rank. */
export interface TriedField {
  readonly site: string;
  readonly path: string;
  readonly candidates: readonly Tried[];
}

function rightShare(cells: readonly Cell[]): number {
  return share(cells, ({ verdict }) => verdict === "right");
}

export async function tryCandidates({ name, examples, expected }: Case, withSamples: boolean, score: Scorer): Promise<TriedField[]> {
  const { rule, context } = await learnRule(examples, { samples: withSamples ? distinctPages(expected) : [] });
  return fieldsIn(rule).map((field) => {
    const { path } = field.task;
    const candidates = field.candidates.map((candidate): Tried => {
      const variant = candidateVariant(field, candidate, 1, context);
      const output = expected.map(({ page }) => ({ page, data: outputOf(rule, page.document, context, variant) }));
      const cells = score(examples, expected, output).filter(
        (cell) => cell.field === path || (field.kind === "records" && cell.field.startsWith(path)),
      );
      const amounts: Weights = {};
      for (const { name, amount } of candidate.features) amounts[name] = (amounts[name] ?? 0) + amount;
      return { selector: candidate.selector, amounts, cells, right: rightShare(cells) };
    });
    return { site: name, path, candidates };
  });
}

/** A case's cells, had each field taken its best candidate; and for each field that is not right, why. */
export function withHindsight(cells: readonly Cell[], fields: readonly TriedField[]): { cells: Cell[]; causes: string[] } {
  const causes: string[] = [];
  const best = [...groupBy(cells, ({ field }) => field)].flatMap(([field, own]) => {
    if (rightShare(own) === 1) return own;
    const tried = fields.flatMap(({ candidates }) =>
      candidates.map((candidate, rank) => ({ ...candidate, rank, cells: candidate.cells.filter((cell) => cell.field === field) })),
    );
    const [winner] = ranked(tried, (candidate) => rightShare(candidate.cells));
    const isRight = winner !== undefined && rightShare(winner.cells) === 1;
    causes.push(isRight ? `${field}: outranked; ${winner.selector} is right, in place ${winner.rank + 1}` : `${field}: no right candidate`);
    return winner && rightShare(winner.cells) > rightShare(own) ? winner.cells : own;
  });
  return { cells: best, causes };
}

/** Moves the weights so that, under a softmax over cost, the candidates that are most right become likelier. */
function fitted(fields: readonly TriedField[], start: Weights): Weights {
  const gradientOf = (weights: Weights): Weights => {
    const gradient: Weights = {};
    for (const { candidates } of fields) {
      const most = Math.max(...candidates.map(({ right }) => right));
      const odds = candidates.map((candidate) => ({ ...candidate, odds: Math.exp(-dot(candidate.amounts, weights) / TEMPERATURE) }));
      const [all, good] = [sum(odds, (each) => each.odds), sum(odds, (each) => (each.right === most ? each.odds : 0))];
      for (const each of odds) {
        addTo(gradient, each.amounts, ((each.right === most ? each.odds / good : 0) - each.odds / all) / TEMPERATURE);
      }
    }
    return gradient;
  };
  return descend(start, gradientOf, 0.05, () => -Infinity);
}

const FOLDS = 5;

/** Fits the weights with folds by site, and compares them with the shipped ones on the fields where the choice matters. */
export function reportFit(all: readonly TriedField[]): void {
  const fields = all.filter(({ candidates }) => new Set(candidates.map(({ right }) => right)).size > 1);
  const shipped = Object.fromEntries(Object.entries(WEIGHTS).map(([name, { weight }]) => [name, weight]));
  const rightWith = (weights: Weights, some: readonly TriedField[]): number =>
    sum(some, ({ candidates }) => ranked(candidates, ({ amounts }) => -dot(amounts, weights))[0]?.right ?? 0);
  const heldOut = sum([...groupBy(fields, ({ site }) => foldOf(site, FOLDS)).values()], (fold) =>
    rightWith(
      fitted(
        fields.filter((field) => !fold.includes(field)),
        shipped,
      ),
      fold,
    ),
  );
  const percent = (right: number): string => ((100 * right) / fields.length).toFixed(1);
  console.log(`${fields.length} fields whose candidates differ. Right with the shipped weights: ${percent(rightWith(shipped, fields))}%.`);
  console.log(`Right with weights fitted on the other sites: ${percent(heldOut)}%. The largest changes, fitted on all:`);
  const changes = ranked(Object.entries(fitted(fields, shipped)), ([name, weight]) => Math.abs(weight - (shipped[name] ?? 0)));
  for (const [name, weight] of changes.slice(0, 15)) console.log(`  ${name}: ${shipped[name]} to ${weight.toFixed(1)}`);
}
