// What the programs that score selectors on labelled cases share.
import { basename, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Element } from "../src/dom/tree.ts";
import { caseFolders, loadCase } from "../src/input/cases.ts";
import { learnCase, type Case, type LabelledPage, type LearntCase } from "../src/robustness/cases.ts";
import { valuesOf, type Column } from "../src/robustness/score.ts";
import type { Shares } from "../src/robustness/shares.ts";
import { readerOf, type Target } from "../src/robustness/targets.ts";
import { op } from "../src/schema/tree.ts";
import { findText } from "../src/locate/find.ts";

/** The corpus folders on the command line, by their names. */
export function corpora(): [name: string, folder: string][] {
  const folders = process.argv.slice(2);
  if (folders.length === 0) throw new Error("Name one or more folders of labelled cases.");
  return folders.map((folder) => [basename(resolve(folder)), folder]);
}

/** Each case, learnt from its first example page alone: that is all that a selector generator can be shown. */
export async function* learntCases(corpus: string): AsyncGenerator<[Case, LearntCase]> {
  for (const folder of caseFolders(corpus)) {
    const whole = await loadCase(folder);
    const labelled = { ...whole, examples: whole.examples.slice(0, 1) };
    yield [labelled, await learnCase(labelled)];
  }
}

/** Every node whose whole text or attribute is a single-valued field's value. The one that a person would point at comes first. */
export function holdersOf(field: string, column: Column, { page, data }: LabelledPage): Target[] {
  const [value] = valuesOf(column(data));
  if (field.includes("[]") || typeof value !== "string") return [];
  return findText(page, value)
    .filter(({ embedded }) => !embedded)
    .flatMap(({ element, attribute }) => {
      const pipelines =
        attribute === undefined
          ? [[op("text")], [op("text", "block")]]
          : [[op("attr", attribute)], [op("attr", attribute), op("resolve-url")]];
      const read = pipelines.map((ops) => readerOf(ops, undefined)).find((reader) => isDeepStrictEqual(reader([element]), [value]));
      return read ? { field, goals: [element], isList: false, read } : [];
    });
}

export function areSame(found: readonly Element[], goals: readonly Element[]): boolean {
  return found.length === goals.length && found.every((element, at) => element === goals[at]);
}

export function triple(shares: Shares | undefined): string {
  return shares ? [shares.right, shares.wrong, shares.missing].map((share) => share.toFixed(0)).join(" / ") : "-";
}
