import { share } from "../common/collections.ts";
import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { isAbsent, isExampleList, isExampleRecord } from "../induce/data.ts";
import { induce } from "../induce/induce.ts";
import type { Example, ExampleData, InduceOptions, Induction } from "../induce/types.ts";
import { discover, inOwnOrder } from "./discover.ts";

type Fields = Readonly<Record<string, ExampleData>>;

const FEW_RECORDS = 3;
const WELL_FILLED = 0.8;
/** Nobody asked for a discovered field, so one that only a long search would give is not worth the wait. */
const EFFORT = 0.15;

function isRecordList(value: ExampleData): value is readonly Fields[] {
  return isExampleList(value) && isExampleRecord(value[0]);
}

/**
 * Discovery may misread a record or two, and no selector gives a column that holds such a mistake.
 * This shows only the first values of each well-filled column that was not learnt. A list that was lost whole shows only its first records.
 */
function relaxed(name: string, records: readonly Fields[], learnt: ReadonlySet<string>): readonly Fields[] | undefined {
  if (!learnt.has(`${name}[]`)) return records.slice(0, FEW_RECORDS);
  const isFilled = (key: string): boolean => share(records, (record) => !isAbsent(record[key] ?? null)) > WELL_FILLED;
  const lost = Object.keys(records[0] ?? {}).filter(
    (key) => !learnt.has(`${name}[].${key}`) && !learnt.has(`${name}[].${key}[]`) && isFilled(key),
  );
  const shows = (key: string, value: ExampleData, at: number): boolean => !lost.includes(key) || (at < FEW_RECORDS && !isAbsent(value));
  const fewer = records.map((record, at) => Object.fromEntries(Object.entries(record).filter(([key, value]) => shows(key, value, at))));
  return lost.length > 0 ? fewer : undefined;
}

/** Examples that ask less of what was not learnt, if there are any. */
function easier([first, ...others]: readonly Example[], { fields }: Induction): Example[] | undefined {
  if (!first || !isExampleRecord(first.data)) return undefined;
  const learnt = new Set(fields.map(({ path }) => path));
  for (const [name, value] of Object.entries(first.data)) {
    const records = isRecordList(value) ? relaxed(name, value, learnt) : undefined;
    if (records) {
      return [{ ...first, data: { ...first.data, [name]: records }, complete: first.complete && learnt.has(`${name}[]`) }, ...others];
    }
  }
  // A link that only its place tells from the others is still better for a crawl than none.
  const paged = others.filter(({ data }) => !isExampleRecord(data) || data.next_page !== null);
  return !learnt.has("next_page") && paged.length < others.length ? [first, ...paged] : undefined;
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
  const examples = await discover(samples, options.signal);
  if (examples.length === 0) return { fields: [], diagnostics: [] };
  const settings = { ...options, samples: inOwnOrder(samples), effort: EFFORT };
  const first = await induce(examples, settings);
  const fewer = easier(examples, first);
  const second = fewer && (await induce(fewer, settings));
  const induction = second && second.fields.length > first.fields.length ? second : first;
  return { ...induction, diagnostics: induction.diagnostics.map(asWarning) };
}
