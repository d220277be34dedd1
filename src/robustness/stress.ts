import { pause } from "../common/pause.ts";
import type { Page } from "../dom/tree.ts";
import type { Program } from "../runtime/program.ts";
import { traceOn } from "../runtime/trace.ts";
import type { Family } from "../search/select.ts";
import type { ChangedPage } from "./changes/edits.ts";
import { CHANGE_KINDS, changePage, type ChangeKind } from "./changes/kinds.ts";
import { byMethod, FAMILIES, familySelectors, type Method } from "./families.ts";
import { judgeReadings, judgeSelector } from "./judge.ts";
import { sharesOf, type Shares, type Verdict } from "./shares.ts";
import { goalsOf, truthOn } from "./truth.ts";

interface StressOptions {
  readonly struct?: string;
  readonly seed: number;
  /** How many times each kind of change is made. */
  readonly rounds: number;
  /** Runs the schema's work on one page. It is where a host sets its time limit. */
  readonly limit?: <T>(work: () => T) => T;
  readonly signal?: AbortSignal;
}

/** How one method fared with one field on one changed page. */
export interface Trial {
  readonly field: string;
  readonly change: ChangeKind;
  readonly method: Method;
  readonly verdict: Verdict;
}

export interface PageStress {
  readonly trials: readonly Trial[];
  readonly selectors: ReadonlyMap<string, Readonly<Record<Family, string>> | undefined>;
}

/** Changes a page in every way, several times, and judges each field that has a value on it. */
export async function stressPage(page: Page, program: Program, options: StressOptions): Promise<PageStress> {
  const { struct, seed, rounds, limit = (work) => work(), signal } = options;
  const truth = limit(() => truthOn(page, program, struct));
  const fields = [...truth.fields].map(([field, readings]) => ({ field, readings, goals: goalsOf(readings) }));
  const selectors = new Map<string, Record<Family, string> | undefined>();
  for (const { field, goals } of fields) selectors.set(field, await familySelectors(goals, signal));

  const judge = (change: ChangeKind, changed: ChangedPage): Trial[] => {
    const now = limit(() => traceOn(changed.page, program, struct).readings);
    return fields.flatMap(({ field, readings, goals }): Trial[] => {
      const css = selectors.get(field);
      const isList = field.includes("[]") || goals.length > 1;
      const beside = css
        ? FAMILIES.map((method) => ({ field, change, method, verdict: judgeSelector(css[method], goals, isList, changed) }))
        : [];
      return [{ field, change, method: "schema", verdict: judgeReadings(readings, now.get(field) ?? [], changed) }, ...beside];
    });
  };
  const trials: Trial[] = [];
  for (let round = 0; round < rounds && fields.length > 0; round++) {
    await pause(signal);
    for (const change of CHANGE_KINDS) {
      const changed = changePage(truth, change, `${seed} ${round} ${page.elements.length}`);
      if (changed) trials.push(...judge(change, changed));
    }
  }
  return { trials, selectors };
}

/** A method has no figures where it had no trial. */
export type Figures = Readonly<Record<Method, Shares | undefined>>;

export interface Stress {
  readonly total: Figures;
  readonly changes: readonly { readonly change: ChangeKind; readonly figures: Figures }[];
  readonly fields: readonly {
    readonly field: string;
    readonly figures: Figures;
    /** On the first page that has the field. */
    readonly selectors: Readonly<Record<Family, string>> | undefined;
    readonly changes: Stress["changes"];
  }[];
}

function figuresOf(trials: readonly Trial[]): Figures {
  return byMethod((wanted) => sharesOf([trials.filter(({ method }) => method === wanted)]));
}

function byChange(trials: readonly Trial[]): Stress["changes"] {
  return CHANGE_KINDS.map((kind) => ({ change: kind, figures: figuresOf(trials.filter(({ change }) => change === kind)) }));
}

export function summariseStress(pages: readonly PageStress[]): Stress {
  const trials = pages.flatMap((page) => page.trials);
  const fields = [...new Set(pages.flatMap(({ selectors }) => [...selectors.keys()]))].map((field) => {
    const own = trials.filter((trial) => trial.field === field);
    return {
      field,
      figures: figuresOf(own),
      selectors: pages.map(({ selectors }) => selectors.get(field)).find(Boolean),
      changes: byChange(own),
    };
  });
  return { total: figuresOf(trials), changes: byChange(trials), fields };
}
