// People show the records that have the rare fields, wherever those stand. These examples do the same.
import { ranked, sum } from "../../src/common/collections.ts";
import { isAbsent, isExampleList, isExampleRecord } from "../../src/induce/data.ts";
import type { Case, LabelledPage } from "../../src/robustness/cases.ts";
import type { Json } from "../../src/schema/tree.ts";

const MIN_RECORDS = 4;

function filledKeys(record: Json): string[] {
  return Object.entries(record ?? {}).flatMap(([key, value]) => (isAbsent(value) || value === false ? [] : key));
}

/** The records with the rarest fields that no earlier pick has; of equals, those nearest to a third and two thirds of the list. */
function rarest(records: readonly Json[], count: number): Json[] {
  const keys = records.map(filledKeys);
  const picked: number[] = [];
  for (let pick = 1; pick <= count; pick++) {
    const shown = new Set(picked.flatMap((at) => keys[at] ?? []));
    const rarity = (key: string): number => (shown.has(key) ? 0 : records.length / keys.filter((own) => own.includes(key)).length);
    const offCentre = (at: number): number => Math.abs(at / records.length - pick / (count + 1));
    const free = [...records.keys()].filter((at) => at > 0 && !picked.includes(at));
    picked.push(...ranked(free, (at) => sum(keys[at] ?? [], rarity) - offCentre(at) / 100).slice(0, 1));
  }
  return records.filter((_, at) => picked.includes(at));
}

function withMiddleRecords(shown: Json, truth: Json | undefined, count: number): Json {
  if (Array.isArray(truth) && isExampleList(shown)) {
    return truth.length >= MIN_RECORDS && isExampleRecord(truth[0]) ? rarest(truth, count) : shown;
  }
  if (!isExampleRecord(shown) || !isExampleRecord(truth)) return shown;
  const whole = truth as Readonly<Record<string, Json>>;
  return Object.fromEntries(Object.entries(shown).map(([key, value]) => [key, withMiddleRecords(value as Json, whole[key], count)]));
}

/** A case's examples, with `count` records from the middle of each list of records in place of its first ones. */
export function middleExamples({ examples, expected }: Case, count: number): LabelledPage[] {
  return examples.map(({ page, data }) => ({
    page,
    data: withMiddleRecords(data, expected.find((labelled) => labelled.page.name === page.name)?.data, count),
  }));
}
