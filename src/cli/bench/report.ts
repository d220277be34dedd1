import { ranked } from "../../common/collections.ts";
import { counted } from "../../common/words.ts";
import type { ReportPage } from "../../output/report.ts";
import type { Scores } from "../../robustness/cases.ts";
import { FAMILIES, METHODS } from "../../robustness/families.ts";
import type { Score } from "../../robustness/score.ts";
import type { Shares, Verdict } from "../../robustness/shares.ts";
import type { Figures, Stress } from "../../robustness/stress.ts";
import { CHANGES, corpusFindings, harmOf, stressFindings, type Subject } from "./findings.ts";

export interface Line {
  readonly name: string;
  /** What the name means, for a reader who has not met it. */
  readonly meaning?: string;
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
export interface Report extends Pick<ReportPage, "title" | "introduction" | "findings" | "allWell"> {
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
    lines: changes
      .filter(({ figures }) => figures.schema)
      .map(({ change, figures }) => ({ ...line(change, figures), meaning: CHANGES[change] })),
  };
}

function headlineOf(shares: Shares | undefined, words: Report["words"]): Record<string, string> {
  return Object.fromEntries(VERDICTS.map((verdict) => [words[verdict], shares ? `${shares[verdict]}%` : "-"]));
}

export function stressReport(
  subject: Subject,
  { seed, pages, rounds }: Readonly<Record<"seed" | "pages" | "rounds", number>>,
  { total, changes, ...stress }: Stress,
  unmeasured: readonly string[],
): Report {
  const words = { right: "still right", missing: "empty", wrong: "wrong" };
  const fields = ranked(stress.fields, ({ figures }) => harmOf(figures.schema));
  const lines: Line[] = [
    ...stress.fields.map(({ field, figures }) => line(field, figures)),
    ...unmeasured.map((name) => ({ name, shares: METHODS.map(() => undefined) })),
    { ...line(unmeasured.length > 0 ? "all tested fields" : "all fields", total), isTotal: true },
  ];
  const idle = changes.filter(({ figures }) => !figures.schema).map(({ change }) => CHANGES[change]);
  return {
    title: `How ${subject.file} copes when the site changes`,
    introduction: `selby changed copies of ${counted(pages, "page")} in ways that sites change, such as renaming classes and moving rows. \
It ran the schema on each copy, and compared every field with what it gave before. Real redesigns are often harsher, \
so use the figures to compare fields, not as a forecast.`,
    findings: stressFindings(subject, fields, unmeasured),
    allWell:
      "Every field stayed right on nearly all of the changed pages. To notice a real change, run selby health on fresh pages from time to time.",
    notes: [
      `${counted(pages, "page")}, ${counted(rounds, "round")} of each change, seed ${seed}.`,
      "The last three columns show how one plain selector would do in place of the schema.",
      ...(idle.length > 0 ? [`These pages offer no way to test what happens when ${idle.join("; or when ")}.`] : []),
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
    introduction:
      "A case is some pages of one site with their right values. selby learnt a schema from each case's examples, and its output was compared with those values.",
    findings: corpusFindings(suites.flatMap(({ cases }) => cases)),
    allWell: "Every value in every case is right.",
    notes: [
      "The figures are averages over the cases. F1 gives part credit for a list that is partly right.",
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
