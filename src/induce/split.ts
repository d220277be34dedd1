import { contains, type Element } from "../dom/tree.ts";
import { applyOps } from "../schema/apply.ts";
import { isPortable } from "../schema/portable.ts";
import { block, op, type Op } from "../schema/tree.ts";
import { NORMALIZE } from "../locate/sources.ts";
import { locate, type Wanted } from "../locate/spots.ts";
import type { Spot } from "../locate/text-spots.ts";
import { leavesOf, mismatches } from "./data.ts";
import type { Lesson, ListTask, Shown, Way } from "./rule.ts";
import { valueWays } from "./value-ways.ts";
import { costOf, feature } from "../weights/features.ts";

const SEPARATORS = [",", ";", "|", "·", "•", "/", "、", "，"];
const MAX_HOLDERS = 8;
/** Commas between longer parts are those of a sentence. */
const MAX_PART_LENGTH = 60;
const DROP_LABEL = op("re-sub", "^[^:]{1,40}:", "");

function splitting(separator: string): Op[] {
  return [op("split", separator), NORMALIZE, block("filter", op("ne", ""))];
}

/** The pipelines that might turn a spot's element into a list of strings. */
function readings({ attribute, source }: Spot): Op[][] {
  const text = source === "after" ? op("text", "after") : op("text");
  const start = attribute === undefined ? text : op("attr", attribute);
  const inline = SEPARATORS.flatMap((separator) => [[], [DROP_LABEL]].map((label) => [start, ...label, ...splitting(separator)]));
  return source === "text" ? [...inline, [op("text", "block"), ...splitting("\n")]] : inline;
}

/** The parts that a pipeline cuts an element into, if they start with the example's items. */
function partsOf(reading: readonly Op[], element: Element, { data }: Shown): string[] | undefined {
  const parts = applyOps(reading, element) as string[] | undefined;
  const isList = reading[0]!.args[0] === "block" || parts?.every(({ length }) => length <= MAX_PART_LENGTH);
  return isList && mismatches(data, parts).length === 0 ? parts : undefined;
}

/** Lists whose items share one element, with commas or line breaks between them. The element is then found as for one value. */
export async function splitWays(task: ListTask, lesson: Lesson): Promise<Way[]> {
  const spotsOf = ({ scope, data }: Shown): Spot[] =>
    leavesOf(data)
      .slice(0, 1)
      .flatMap((item) => locate(item, scope, lesson.site));
  const [first, ...rest] = task.shown.toSorted((a, b) => b.data.length - a.data.length);
  const holders = spotsOf(first!).filter(({ whole, source }) => !whole && source !== "pruned");
  const options = holders.slice(0, MAX_HOLDERS).flatMap((spot) => readings(spot).map((reading) => ({ reading, holder: spot.element })));
  const found = options.find(
    ({ reading, holder }) => (!lesson.portable || isPortable(reading)) && (partsOf(reading, holder, first!)?.length ?? 0) > 1,
  );
  if (!found) return [];
  const { reading, holder } = found;

  const wholeText = (scope: Element, element: Element): Shown<Wanted> => ({
    scope,
    data: applyOps(reading.slice(0, 1), element) as string,
  });
  const others = rest.flatMap((example): Shown<Wanted | null>[] => {
    const spot = spotsOf(example).find(({ element }) => partsOf(reading, element, example));
    if (example.data.length === 0) return [{ scope: example.scope, data: null }];
    return spot ? [wholeText(example.scope, spot.element)] : [];
  });
  const ways = await valueWays({ ...task, shown: [wholeText(first!.scope, holder), ...others] }, lesson, false);
  // With one item to go by, another element with the same text is no sign of a list.
  const isHolder = ({ goal }: Way): boolean => first!.data.length > 1 || contains(goal, holder) || contains(holder, goal);
  return ways
    .filter(isHolder)
    .map((way) => ({ ...way, reading, features: [...way.features, feature("split")], cost: costOf([...way.features, feature("split")]) }));
}
