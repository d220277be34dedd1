import { contains, type Element } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import { isPortable } from "../../schema/portable.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import { NORMALIZE } from "../../locate/sources.ts";
import { locate, type ExampleValue } from "../../locate/occurrences.ts";
import type { Occurrence } from "../../locate/text-occurrences.ts";
import { leavesOf, mismatches } from "../data.ts";
import type { InductionContext, ListTask, Labelled, Candidate } from "../rule.ts";
import { valueCandidates } from "./value.ts";
import { costOf, feature } from "../../weights/features.ts";

const SEPARATORS = [",", ";", "|", "·", "•", "/", "、", "，"];
const MAX_HOLDERS = 8;
/** Commas between longer parts are those of a sentence. */
const MAX_PART_LENGTH = 60;
const DROP_LABEL = op("re-sub", "^[^:]{1,40}:", "");

function splitting(separator: string): Op[] {
  return [op("split", separator), NORMALIZE, block("filter", op("ne", ""))];
}

/** The pipelines that might turn an occurrence's element into a list of strings. */
function readings({ attribute, source }: Occurrence): Op[][] {
  const text = source === "after" ? op("text", "after") : op("text");
  const start = attribute === undefined ? text : op("attr", attribute);
  const inline = SEPARATORS.flatMap((separator) => [[], [DROP_LABEL]].map((label) => [start, ...label, ...splitting(separator)]));
  return source === "text" ? [...inline, [op("text", "block"), ...splitting("\n")]] : inline;
}

/** The parts that a pipeline cuts an element into, if they start with the example's items. */
function partsOf(readOps: readonly Op[], element: Element, { data }: Labelled): string[] | undefined {
  const parts = applyOps(readOps, element) as string[] | undefined;
  const isList = readOps[0]!.args[0] === "block" || parts?.every(({ length }) => length <= MAX_PART_LENGTH);
  return isList && mismatches(data, parts).length === 0 ? parts : undefined;
}

/** Lists whose items share one element, with commas or line breaks between them. The element is then found as for one value. */
export async function splitCandidates(task: ListTask, context: InductionContext): Promise<Candidate[]> {
  const occurrencesOf = ({ scope, data }: Labelled): Occurrence[] =>
    leavesOf(data)
      .slice(0, 1)
      .flatMap((item) => locate(item, scope, context.site));
  const [first, ...rest] = task.examples.toSorted((a, b) => b.data.length - a.data.length);
  const holders = occurrencesOf(first!).filter(({ whole, source }) => !whole && source !== "pruned");
  const options = holders
    .slice(0, MAX_HOLDERS)
    .flatMap((occurrence) => readings(occurrence).map((readOps) => ({ readOps, holder: occurrence.element })));
  const found = options.find(
    ({ readOps, holder }) => (!context.portable || isPortable(readOps)) && (partsOf(readOps, holder, first!)?.length ?? 0) > 1,
  );
  if (!found) return [];
  const { readOps, holder } = found;

  const wholeText = (scope: Element, element: Element): Labelled<ExampleValue> => ({
    scope,
    data: applyOps(readOps.slice(0, 1), element) as string,
  });
  const others = rest.flatMap((example): Labelled<ExampleValue | null>[] => {
    const occurrence = occurrencesOf(example).find(({ element }) => partsOf(readOps, element, example));
    if (example.data.length === 0) return [{ scope: example.scope, data: null }];
    return occurrence ? [wholeText(example.scope, occurrence.element)] : [];
  });
  const candidates = await valueCandidates({ ...task, examples: [wholeText(first!.scope, holder), ...others] }, context, false);
  // With one item to go by, another element with the same text is no sign of a list.
  const isHolder = ({ goal }: Candidate): boolean => first!.data.length > 1 || contains(goal, holder) || contains(holder, goal);
  return candidates.filter(isHolder).map((candidate) => ({
    ...candidate,
    readOps,
    features: [...candidate.features, feature("split")],
    cost: costOf([...candidate.features, feature("split")]),
  }));
}
