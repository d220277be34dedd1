import { draft } from "../../dom/adapter.ts";
import { memo } from "../../dom/memo.ts";
import { isCell } from "../../dom/table.ts";
import { commonAncestor, type Element } from "../../dom/tree.ts";
import type { Reading } from "../../runtime/reading.ts";
import { textLength } from "../../page/text-index.ts";
import type { Truth } from "../truth.ts";
import type { Dice } from "./dice.ts";
import type { Edits } from "./edits.ts";
import { hasOwnText, rowsOf, type Row } from "./rows.ts";

const FIELDS_DROPPED = 0.4;
const RECORDS_AFFECTED = 0.3;
/** A box with this little text beside a value holds only its label or unit. */
const MAX_AROUND = 40;
const PAGE_PARTS = new Set(["html", "head", "body"]);

/** The element that holds a value, its label and no other value. Nothing, if the value cannot go without harm to another. */
function holderOf(truth: Truth, { elements, path }: Reading): Element | undefined {
  const core = commonAncestor(elements);
  const isOwn = (element: Element): boolean => truth.countRead(element) === elements.length && !PAGE_PARTS.has(element.tag);
  // Other fields may read the very same elements, as a link's text and its address do, and then go too.
  const sharers = truth.readers.get(elements[0]!)!;
  const goTogether = sharers.every((other) => truth.fields.has(other.path) && other.elements.length === elements.length);
  const isInherited = sharers.filter((other) => other.path === path).length > 1;
  if (!core.parent || !isOwn(core) || !goTogether || isInherited || truth.isInValue(core.parent)) return undefined;
  let holder = core;
  while (isOwn(holder.parent!) && textLength(holder.parent!) - textLength(core) <= MAX_AROUND) holder = holder.parent!;
  return holder;
}

export function dropFields(truth: Truth, dice: Dice, edits: Edits): void {
  const rowsIn = memo((parent: Element) => new Map(rowsOf(truth, parent).flatMap((row) => row.map((element) => [element, row] as const))));
  const withLabel = (holder: Element): Row => {
    const row = rowsIn(holder.parent!).get(holder)!;
    return row.length === 2 && row[1] === holder && truth.countRead(row[0]!) === 0 ? row : [holder];
  };
  for (const [path, readings] of truth.fields) {
    if (!dice.chance(path, FIELDS_DROPPED)) continue;
    readings.forEach((reading, record) => {
      const isChosen = readings.length === 1 || dice.chance(`${path} ${record}`, RECORDS_AFFECTED);
      const holder = isChosen && reading.elements.length > 0 ? holderOf(truth, reading) : undefined;
      // A table keeps the cell, and leaves it empty.
      if (holder && isCell(holder)) edits.removed.set(holder, draft(holder.tag, holder.namespace, [...holder.attrs]));
      // Among bare text, the element may be a mere label, and the value would stay behind.
      else if (holder && !hasOwnText(holder.parent!)) for (const element of withLabel(holder)) edits.removed.set(element, undefined);
    });
  }
}
