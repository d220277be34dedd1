import { ranked } from "../../common/collections.ts";
import { shellWord, type Finding } from "../../output/report.ts";
import type { Scores } from "../../robustness/cases.ts";
import type { ChangeKind } from "../../robustness/changes/kinds.ts";
import type { Shares, Verdict } from "../../robustness/shares.ts";
import type { Stress } from "../../robustness/stress.ts";

/** Each kind of change, in words that can follow "when". */
export const CHANGES: Readonly<Record<ChangeKind, string>> = {
  wrappers: "elements are wrapped in new ones",
  siblings: "new rows or blocks are added",
  adverts: "adverts are inserted",
  "renamed-classes": "CSS classes are renamed",
  "rehashed-classes": "generated class names, such as css-1x2y3z, change",
  "new-ids": "ids change",
  "stripped-attributes": "data attributes and microdata are removed",
  "changed-tags": "tags change, such as h2 to h3",
  "moved-rows": "rows, blocks or columns swap places",
  "dropped-fields": "some values are missing from the page",
  redesign: "most of these changes come at once",
};

/** In percent. A wrong value does more harm than an empty one, so less of it is borne. */
export const TOO_OFTEN = { wrong: 5, missing: 10 } as const;

/** Whole percentages. A rare fault is never rounded away. */
export function percent(share: number): string {
  return String(share > 0 && share < 100 ? Math.min(99, Math.max(1, Math.round(share))) : share);
}

/** 1 or more for figures that need attention. */
export function harmOf(shares: Shares | undefined): number {
  return shares ? Math.max(shares.wrong / TOO_OFTEN.wrong, shares.missing / TOO_OFTEN.missing) : 0;
}

function worstChange(changes: Stress["changes"], verdict: Verdict): string {
  const single = changes.filter(({ change, figures }) => change !== "redesign" && (figures.schema?.[verdict] ?? 0) > 0);
  const [worst] = ranked(single, ({ figures }) => figures.schema?.[verdict] ?? 0);
  return `It happens most when ${worst ? CHANGES[worst.change] : "several things change at once"}.`;
}

/** The schema that was tested, and one of its pages. */
export interface Subject {
  readonly file: string;
  readonly page: string;
}

function fieldFinding({ field, figures, changes, selectors }: Stress["fields"][number], studio: string): Finding | undefined {
  const { schema: shares, relative } = figures;
  if (!shares || harmOf(shares) < 1) return undefined;
  if (shares.wrong < TOO_OFTEN.wrong) {
    return {
      serious: false,
      problem: `The field ${field} came out empty on ${percent(shares.missing)}% of the changed pages.`,
      detail: worstChange(changes, "missing"),
      advice: "Run `selby health` on fresh pages from time to time. It notices an empty field, and `selby repair` can then fix it.",
    };
  }
  const better = selectors && harmOf(relative) < harmOf(shares) / 2 ? ` In these tests, \`${selectors.relative}\` did much better.` : "";
  return {
    serious: true,
    problem: `The field ${field} gave a wrong value, with no warning, on ${percent(shares.wrong)}% of the changed pages.`,
    detail: worstChange(changes, "wrong"),
    advice: `Give it a selector that uses a label beside the value, or a class that only the value has, rather than a position.${better}`,
    command: studio,
  };
}

export function stressFindings({ file, page }: Subject, fields: Stress["fields"], unmeasured: readonly string[]): Finding[] {
  const studio = `selby studio ${shellWord(page)} -o ${shellWord(file)}`;
  const empty = unmeasured.map((field) => ({
    serious: true,
    problem: `The field ${field} has no value on any of these pages.`,
    detail: "It could not be tested, and the figures below leave it out.",
    advice: "If the pages show this value, the field is broken: mark it again in the studio. If not, add a page that has it.",
    command: studio,
  }));
  return [...empty, ...fields.flatMap((field) => fieldFinding(field, studio) ?? [])];
}

export function corpusFindings(cases: readonly (Scores & { readonly name: string })[]): Finding[] {
  return ranked(cases, ({ all }) => harmOf(all)).flatMap(({ name, all }): Finding[] => {
    if (!all || all.right === 100) return [];
    const faults = (["wrong", "missing"] as const).filter((verdict) => all[verdict] > 0);
    return [
      {
        serious: all.wrong > 0,
        problem: `In ${name}, ${faults.map((verdict) => `${percent(all[verdict])}% of the values are ${verdict}`).join(" and ")}.`,
        advice:
          "Learn from the case's examples.json, run the schema on its pages, and compare with expected.json. A page that differs makes a good second example.",
      },
    ];
  });
}
