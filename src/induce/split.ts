import { blockText } from "../dom/text.ts";
import { contains } from "../dom/tree.ts";
import { applyOps } from "../schema/apply.ts";
import { block, op, type Op } from "../schema/tree.ts";
import { total } from "../search/costs.ts";
import { fold } from "../values/fold.ts";
import { NORMALIZE } from "../values/sources.ts";
import { locate, valueOf, type Wanted } from "../values/spots.ts";
import type { ListTask } from "./members.ts";
import type { Lesson, Way } from "./rule.ts";
import { valueWays } from "./value-ways.ts";

const SEPARATORS = [",", ";", "|", "·", "•", "/", "、", "，"];
const SPLIT = { cost: 6, reason: "the items are cut out of one text" };

function splitting(separator: string): Op[] {
  return [op("split", separator), NORMALIZE, block("filter", op("ne", ""))];
}

/** The pipelines that might turn an element into a list of strings. */
function readings(attribute: string | undefined, source: string): Op[][] {
  const start = attribute === undefined ? (source === "after" ? op("text", "after") : op("text")) : op("attr", attribute);
  const lines = attribute === undefined && source === "text" ? [[op("text", "block"), ...splitting("\n")]] : [];
  return [
    ...SEPARATORS.flatMap((separator) => [
      [start, ...splitting(separator)],
      [start, op("re-sub", "^[^:]{1,40}:", ""), ...splitting(separator)],
    ]),
    ...lines,
  ];
}

/** Lists whose items share one element, with commas or line breaks between them. The element is then found as for one value. */
export async function splitWays(task: ListTask, lesson: Lesson): Promise<Way[]> {
  const holdersOf = ({ scope, data }: ListTask["shown"][number]) =>
    locate(data[0] as Wanted, scope, lesson.site)
      .filter(({ whole, source }) => !whole && source !== "pruned")
      .slice(0, 8);
  const startsList = (read: unknown, items: ListTask["shown"][number]["data"]): boolean =>
    Array.isArray(read) &&
    items.every((item, at) => typeof read[at] === "string" && fold(read[at]) === fold(String(valueOf(item as Wanted))));

  const [first] = task.shown.toSorted((a, b) => b.data.length - a.data.length);
  const found = holdersOf(first!).flatMap(({ element, attribute, source }) =>
    readings(attribute, source)
      .filter(
        (ops) => (applyOps(ops, element) as unknown[] | undefined)?.[1] !== undefined && startsList(applyOps(ops, element), first!.data),
      )
      .map((ops) => ({ ops, element })),
  );
  const reading = found[0]?.ops;
  if (!reading || (lesson.portable && reading[0]!.args.length > 0 && reading[0]!.name === "text")) return [];

  const shown = [first!, ...task.shown.filter((example) => example !== first)].flatMap((example) => {
    if (example.data.length === 0) return { scope: example.scope, data: null };
    const elements = locate(example.data[0] as Wanted, example.scope, lesson.site).map(({ element }) => element);
    const holder = example === first ? found[0]!.element : elements.find((element) => startsList(applyOps(reading, element), example.data));
    const whole = holder && (reading[0]!.args[0] === "block" ? blockText(holder) : applyOps(reading.slice(0, 1), holder));
    return typeof whole === "string" ? { scope: example.scope, data: whole } : [];
  });
  const ways = await valueWays({ ...task, shown }, lesson, false);
  const isHolder = ({ goal }: Way): boolean =>
    contains(goal, found[0]!.element) || contains(found[0]!.element, goal) || first!.data.length > 1;
  return ways.filter(isHolder).map((way) => ({ ...way, reading, charges: [...way.charges, SPLIT], cost: total([...way.charges, SPLIT]) }));
}
