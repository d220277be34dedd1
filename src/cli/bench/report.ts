import { counted } from "../../common/words.ts";
import type { Scores } from "../../robustness/cases.ts";
import { FAMILIES, METHODS } from "../../robustness/families.ts";
import type { Score } from "../../robustness/score.ts";
import type { Shares, Verdict } from "../../robustness/shares.ts";
import type { Figures, Stress } from "../../robustness/stress.ts";

export interface Line {
  readonly name: string;
  /** One for each column of its table. */
  readonly shares: readonly (Shares | undefined)[];
  readonly isTotal?: true;
}

export interface Table {
  readonly title: string;
  /** Over the names, then over each column. */
  readonly header: readonly string[];
  readonly lines: readonly Line[];
  /** Selectors, by family. */
  readonly selectors?: readonly (readonly [string, string])[];
}

/** What `bench` shows, in a terminal and in HTML alike. */
export interface Report {
  readonly title: string;
  readonly notes: readonly string[];
  /** What each verdict is called here. */
  readonly words: Readonly<Record<Verdict, string>>;
  readonly headline: Readonly<Record<string, string>>;
  readonly tables: readonly Table[];
  /** Too long for a terminal. */
  readonly details: readonly Table[];
}

export interface Suite extends Scores {
  readonly corpus: string;
  readonly cases: readonly (Scores & { readonly name: string })[];
}

export const VERDICTS: readonly Verdict[] = ["right", "missing", "wrong"];

function line(name: string, figures: Figures): Line {
  return { name, shares: METHODS.map((method) => figures[method]) };
}

function changeTable(title: string, changes: Stress["changes"]): Table {
  return {
    title,
    header: ["change", ...METHODS],
    lines: changes.filter(({ figures }) => figures.schema).map(({ change, figures }) => line(change, figures)),
  };
}

function headlineOf(shares: Shares | undefined, words: Report["words"]): Record<string, string> {
  return Object.fromEntries(VERDICTS.map((verdict) => [words[verdict], shares ? `${shares[verdict]}%` : "-"]));
}

export function stressReport(
  file: string,
  { seed, pages, rounds }: Readonly<Record<"seed" | "pages" | "rounds", number>>,
  { total, fields, changes }: Stress,
): Report {
  const words = { right: "survives", missing: "null", wrong: "silently wrong" };
  const lines: Line[] = [...fields.map(({ field, figures }) => line(field, figures)), { ...line("all fields", total), isTotal: true }];
  const idle = changes.filter(({ figures }) => !figures.schema).map(({ change }) => change);
  return {
    title: `Robustness of ${file}`,
    notes: [
      `${counted(pages, "page")}, ${counted(rounds, "round")} of each change, seed ${seed}.`,
      "Beside the schema stand plain selectors for the same nodes.",
      ...(idle.length > 0 ? [`These found nothing to change: ${idle.join(", ")}.`] : []),
    ],
    words,
    headline: headlineOf(total.schema, words),
    tables: [{ title: "By field", header: ["field", ...METHODS], lines }, changeTable("By change", changes)],
    details: fields.map(({ field, selectors, changes: own }) => ({
      ...changeTable(field, own),
      selectors: selectors && FAMILIES.map((family) => [family, selectors[family]]),
    })),
  };
}

export function corpusReport(suites: readonly Suite[], total: Score | undefined): Report {
  const words = { right: "right", missing: "missing", wrong: "wrong" };
  const header = (first: string): string[] => [first, "schema, all fields", ...METHODS];
  const scored = (name: string, { all, figures }: Scores): Line => ({ name, shares: [all, ...line(name, figures).shares] });
  return {
    title: "Accuracy on labelled cases",
    notes: [
      "Learnt on each case's examples, and averaged over cases.",
      "The last four columns count only the fields that a plain selector can read.",
    ],
    words,
    headline: {
      ...headlineOf(total, words),
      "cases wholly right": `${total?.whole ?? 0} of ${suites.flatMap(({ cases }) => cases).length}`,
      F1: String(total?.f1 ?? "-"),
    },
    tables: [{ title: "By corpus", header: header("corpus"), lines: suites.map((suite) => scored(suite.corpus, suite)) }],
    details: suites.map(({ corpus, cases }) => ({
      title: corpus,
      header: header("case"),
      lines: cases.map((each) => scored(each.name, each)),
    })),
  };
}
