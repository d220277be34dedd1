import { groupBy } from "../common/collections.ts";
import { counted } from "../common/words.ts";
import { shellWord, type Finding } from "../output/report.ts";
import type { Failure, GroupResult } from "./types.ts";

export const FAILURES_ID = "failed-pages";
const FIELDS_NAMED = 5;

/** A finding about one group, with a few words for the table of groups. */
export interface GroupFinding extends Finding {
  readonly brief: string;
}

/** The report holds no path of its own, so that its folder can be moved. */
function studioCommand({ schema }: GroupResult, page: string | undefined): string {
  return `selby studio ${page === undefined || page === "-" ? "PAGE" : shellWord(page)} -o FOLDER/${schema}`;
}

/** By the code of a failure. */
const ADVICE: Readonly<Record<string, string>> = {
  "limit-page-size": "If you need such pages, run the batch again with a higher `--max-page-size`.",
  "limit-time": "If you need such pages, run the batch again with a higher `--page-timeout`.",
  "field-failed": "Correct that field in the group's schema, or end it with `fallback #null` if some pages lack it.",
};

function adviceFor(code: string): string {
  const general = code.startsWith("limit-")
    ? "Open the page to see whether it is damaged. If it is, save it again or leave it out."
    : "When the cause is gone, run the same command again. Finished work is not repeated.";
  return ADVICE[code] ?? general;
}

export function failureFindings(failed: readonly Failure[]): Finding[] {
  const kinds = [...groupBy(failed, ({ error }) => error.code)].sort(([, a], [, b]) => b.length - a.length);
  return kinds.map(([code, failures]) => {
    const kept = failures.filter((failure) => failure.kept).length;
    const data =
      kept === 0 ? "The data has no row for such a page." : `For ${kept} of them, the data still has the row from an earlier run.`;
    return {
      serious: true,
      problem: `${counted(failures.length, "page")} failed.`,
      detail: `${failures.length > 1 ? "The first reason" : "The reason"} is: ${failures[0]?.error.message}. ${data}`,
      advice: adviceFor(code),
      section: FAILURES_ID,
    };
  });
}

export function groupFindings(group: GroupResult): GroupFinding[] {
  const { name, origin, pages, fill } = group;
  const inStudio = (page: string | undefined): Pick<Finding, "command" | "section"> => ({
    command: studioCommand(group, page),
    section: name,
  });
  if (pages.length === 0) {
    const advice = "See the failed pages for the reason.";
    return [{ serious: true, brief: "every page failed", problem: `Every page of ${name} failed.`, advice, section: FAILURES_ID }];
  }
  if (origin === "title") {
    const problem = `No fields were found in ${name}, so its data has only page titles.`;
    const advice = "If you want data from these pages, open one in the studio and click on the values. Then run the batch again.";
    return [{ serious: pages.length > 1, brief: "no fields found", problem, advice, ...inStudio(pages[0]) }];
  }
  const findings: GroupFinding[] = [];
  if (fill.empty) {
    findings.push({
      serious: true,
      brief: `${counted(fill.empty.pages, "page")} gave nothing`,
      problem: `In ${name}, ${fill.empty.pages} of ${counted(pages.length, "page")} gave no value at all.`,
      detail: `The first is ${fill.empty.first}.`,
      advice: "Open it. If it does have data, mark the values on it, and run the batch again.",
      ...inStudio(fill.empty.first),
    });
  }
  const unfilled = [...fill.fields()].filter(([, { filled }]) => filled === 0).map(([path]) => path);
  if (unfilled.length > 0 && fill.empty?.pages !== pages.length) {
    const names = unfilled.slice(0, FIELDS_NAMED).join(", ") + (unfilled.length > FIELDS_NAMED ? " and others" : "");
    findings.push({
      serious: false,
      brief: `${counted(unfilled.length, "field")} always empty`,
      problem: `In ${name}, ${names} ${unfilled.length > 1 ? "are" : "is"} empty on every page.`,
      advice: "The site may have changed. Mark the value again, or delete the field from the schema.",
      ...inStudio(pages[0]),
    });
  }
  for (const { first, pages: count, message, hint } of fill.warnings.values()) {
    findings.push({
      serious: false,
      brief: `${counted(count, "page")} with a warning`,
      problem: `In ${name}, ${counted(count, "page")} had a warning.`,
      detail: `On ${first}: ${message}.`,
      advice: hint ?? "Compare that page with its row in the data.",
      section: name,
    });
  }
  return findings;
}

/** Discovery tells data from the site's fixed text by comparing pages, so it is less sure with one. */
export function isLone({ pages, origin }: GroupResult): boolean {
  return pages.length === 1 && origin === "discovered";
}

export function lonePageFindings(groups: readonly GroupResult[]): Finding[] {
  const lone = groups.filter(isLone);
  if (lone[0] === undefined) return [];
  return [
    {
      serious: false,
      problem: `${counted(lone.length, "group")} had only one page to learn from.`,
      detail: `The fields of such a group, like ${lone[0].name}, are less sure.`,
      advice: "Check the sample rows. If you can, add more pages of the same kind, and run the batch again with `--relearn`.",
      section: lone[0].name,
    },
  ];
}
