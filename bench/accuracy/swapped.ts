// The suites' own examples were in view while selby was developed. Their other pages give examples that were not.
import { isList, isRecord, type Json } from "../../src/common/json.ts";
import { isAbsent } from "../../src/induce/data.ts";
import type { Case, LabelledPage } from "../../src/robustness/cases.ts";

/** As a user would show the data: each list by its first two items. */
function shown(data: Json): Json {
  if (isList(data)) return data.slice(0, 2).map(shown);
  return isRecord(data) ? Object.fromEntries(Object.entries(data).map(([key, value]) => [key, shown(value)])) : data;
}

function only(data: Json, isKept: (key: string, value: Json) => boolean): Json {
  return isRecord(data) ? Object.fromEntries(Object.entries(data).filter(([key, value]) => isKept(key, value))) : data;
}

/** The case with its last other page as the example. Lists are left out where the old example, which is now scored, shows only their start. */
export function swapped(labelled: Case): Case | undefined {
  const { examples, expected } = labelled;
  const isAmong = (entries: Case["examples"], { page }: LabelledPage): boolean => entries.some((other) => other.page.name === page.name);
  const model = expected.findLast((entry) => !isAmong(examples, entry));
  if (!model) return undefined;
  const earlier = examples.filter((entry) => !isAmong(expected, entry));
  const data = only(shown(model.data), (_, value) => !isAbsent(value) && (earlier.length === 0 || !isList(value)));
  const others = [...earlier, ...expected.filter((entry) => entry !== model)];
  const scored = others.map(({ page, data: own }) => ({ page, data: only(own, (key) => isRecord(data) && key in data) }));
  return isAbsent(data) ? undefined : { ...labelled, examples: [{ page: model.page, data }], expected: scored };
}
