import { share } from "../../../common/collections.ts";
import { isList, isRecord, member, type Json } from "../../../common/json.ts";
import { jsonValues } from "../../../dom/embedded/json.ts";
import { keysOf } from "../../../dom/embedded/values.ts";
import { escapeKey } from "../../../schema/json-path.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { isAbsent } from "../../data.ts";
import { opsOf, type Candidate } from "../../candidate.ts";
import type { Rule } from "../../rule.ts";
import { recordText, type Aligned, type JsonSearch } from "./json-alignment.ts";
import { resultIn, type JsonInput } from "./json-values.ts";

/** The keys that say what kind of thing a record is. */
const KIND_KEYS = ["__typename", "@type", "type", "kind"];

/** The share of a record's single fields that have a value in a member of the list. */
type Fill = (input: JsonInput) => number;

function valueIn(input: JsonInput): Json {
  return jsonValues(recordText(input))[0] ?? null;
}

/** Rows of cells may start with a row that names the columns. */
function withoutHeadings({ candidate, items }: Aligned, fill: Fill): Op[] | undefined {
  const [first] = items.unlabelled;
  const row = first && valueIn(first);
  if (!first || !isList(row) || fill(first) === 1 || !row.every((cell) => typeof cell === "string" && !/^\d/.test(cell))) return undefined;
  return [...candidate.readOps, block("filter", block("not", op("starts", JSON.stringify(row.slice(0, 1)).slice(0, -1))))];
}

/** Members that say that they are of another kind than the examples, and that lack the fields, are adverts or the like. */
function ofOneKind({ candidate: { readOps }, items }: Aligned, fill: Fill): Op[] | undefined {
  const last = readOps.at(-1);
  for (const key of KIND_KEYS) {
    const [own, second] = new Set(items.examples.map((example) => member(valueIn(example), key)));
    const others = items.unlabelled.filter((input) => member(valueIn(input), key) !== own);
    if (typeof own !== "string" || second !== undefined || others.length === 0) continue;
    if (last?.name !== "json-get-all" || others.some((input) => fill(input) > 0.5)) return undefined;
    return readOps.with(-1, { ...last, args: [`${String(last.args[0])}.[${key}=${escapeKey(own)}]`] });
  }
  return undefined;
}

/** Members that have none of the fields are told by a key that all the records have. */
function withSharedKey({ candidate, items }: Aligned, fill: Fill): Op[] | undefined {
  const empty = items.unlabelled.filter((input) => fill(input) === 0);
  const records = [...items.examples, ...items.unlabelled.filter((input) => !empty.includes(input))].map(valueIn);
  const [model] = records;
  const isSign = (key: string): boolean =>
    records.every((record) => member(record, key) !== undefined) && !empty.some((input) => recordText(input).includes(`"${key}":`));
  const sign = empty.length > 0 && isRecord(model) ? keysOf(model).find(isSign) : undefined;
  return sign === undefined ? undefined : [...candidate.readOps, block("filter", op("contains", `${JSON.stringify(sign)}:`))];
}

/** A list's candidate, with a filter for the members that are no records, if it has any. `item` is what was learnt of a record. */
export function withOnlyRecords(list: Aligned, item: Rule, { context }: JsonSearch): Candidate {
  const fields = item.kind === "object" ? [...item.members.values()].filter((rule) => rule.kind === "value") : [];
  const fill: Fill = (input) =>
    share(fields, (rule) => "alternatives" in rule && rule.alternatives.some((one) => !isAbsent(resultIn(opsOf(one), input, context))));
  // One field that some records lack says nothing of what they are.
  const readOps = fields.length > 1 ? (withoutHeadings(list, fill) ?? ofOneKind(list, fill) ?? withSharedKey(list, fill)) : undefined;
  return readOps ? { ...list.candidate, readOps } : list.candidate;
}
