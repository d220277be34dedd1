import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { isList, isRecord } from "../induce/data.ts";
import { induce } from "../induce/induce.ts";
import type { Example, ExampleData, InduceOptions, Induction } from "../induce/types.ts";
import { discover, inOwnOrder } from "./discover.ts";

type Fields = Readonly<Record<string, ExampleData>>;

const FEW_RECORDS = 3;

function withOnlyFullColumns(records: readonly Fields[]): Fields[] {
  const names = Object.keys(records[0]!).filter((name) => records.every((record) => record[name] !== null));
  return records.map((record) => Object.fromEntries(names.map((name) => [name, record[name]!])));
}

/** Discovery may misread a late record, or take a neighbour's values for optional fields. These examples ask less of the list `name`. */
function easier(example: Example, name: string): Example[] {
  const data = example.data as Fields;
  const records = data[name] as readonly Fields[];
  return [
    { ...example, data: { ...data, [name]: records.slice(0, FEW_RECORDS) }, complete: false },
    { ...example, data: { ...data, [name]: withOnlyFullColumns(records) } },
  ];
}

function columnsLearnt(name: string, { fields }: Induction): number {
  return fields.filter(({ path }) => path.startsWith(`${name}[].`)).length;
}

/** The name of the example's list of records, if most of its fields were not learnt. */
function lostList({ data }: Example, induction: Induction): string | undefined {
  const isLost = ([name, value]: [string, ExampleData]): boolean =>
    isList(value) && isRecord(value[0]) && columnsLearnt(name, induction) < Object.keys(value[0]).length / 2;
  return Object.entries(data as Fields).find(isLost)?.[0];
}

/** Nobody asked for a discovered field, so one that cannot be learnt is no failure, and there is no example to correct. */
function asWarning(diagnostic: Diagnostic): Diagnostic {
  if (diagnostic.level !== "error") return diagnostic;
  const { field, file } = diagnostic;
  const hint = "To have it, type a value or two with --field or --examples.";
  return warning("discovery-left-out", `${field} was found, but no selector gives it, so it is left out`, { hint, field, file });
}

/** Learns what discovery finds on pages of one template. There is no schema if nothing was both found and learnt. */
export async function learnUnlabelled(samples: readonly Page[], options: Omit<InduceOptions, "samples">): Promise<Induction> {
  const [first, ...others] = await discover(samples, options.signal);
  if (!first) return { fields: [], diagnostics: [] };
  const learn = (example: Example): Promise<Induction> => induce([example, ...others], { ...options, samples: inOwnOrder(samples) });
  let induction = await learn(first);
  const lost = lostList(first, induction);
  for (const example of lost === undefined ? [] : easier(first, lost)) {
    const retried = await learn(example);
    if (columnsLearnt(lost!, retried) > columnsLearnt(lost!, induction)) induction = retried;
    if (lostList(first, induction) === undefined) break;
  }
  return { ...induction, diagnostics: induction.diagnostics.map(asWarning) };
}
