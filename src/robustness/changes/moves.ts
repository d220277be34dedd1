import { childElements, type Node } from "../../dom/tree.ts";
import type { Truth } from "../truth.ts";
import { templatePlaceOf, type Dice } from "./dice.ts";
import type { Edits } from "./edits.ts";
import { columnTables, holdsValue, isContainer, looseRows, rowsOf, type Row } from "./rows.ts";

const MOVED = 0.4;

/** The parent's children, with each of two rows in the other's place. */
function swap(edits: Edits, one: Row, other: Row): void {
  const parent = one[0]!.parent!;
  const places = new Map<Node, Row>([...one, ...other].map((element) => [element, []]));
  places.set(one[0]!, other).set(other[0]!, one);
  const children = parent.children.flatMap<Node>((child) => places.get(child) ?? child);
  edits.orders.set(parent, children);
}

function pickTwo<T>(dice: Dice, slot: number, firsts: readonly T[], seconds: readonly T[]): [T, T] | undefined {
  const one = dice.pick(slot, firsts);
  const rest = seconds.filter((second) => second !== one);
  const other = dice.pick(`other ${slot}`, rest);
  return one !== undefined && other !== undefined ? [one, other] : undefined;
}

export function moveRows(truth: Truth, dice: Dice, edits: Edits): void {
  for (const parent of truth.page.elements) {
    if (truth.countRead(parent) === 0 || !isContainer(truth, parent) || !dice.chance(templatePlaceOf(parent), MOVED)) continue;
    const all = rowsOf(truth, parent);
    const rows = looseRows(truth, all);
    // Two lone children may be a label and its value, and what stands among a list's items may head them.
    if (all.length < 3 || rows.length < all.length) continue;
    const movable = rows.filter(([head]) => head!.tag !== "tr" || childElements(head!).some(({ tag }) => tag === "td"));
    const valued = movable.filter((row) => holdsValue(truth, row));
    const pair = pickTwo(dice, templatePlaceOf(parent), valued, movable);
    if (pair) swap(edits, ...pair);
  }
  for (const lines of columnTables(truth)) {
    const slot = templatePlaceOf(lines[0]![0]!);
    const last = lines.at(-1)!.map((cell): Row => [cell]);
    const columns = looseRows(truth, last).map((row) => last.indexOf(row));
    const pair = dice.chance(slot, MOVED) ? pickTwo(dice, slot, columns, columns) : undefined;
    if (pair) for (const cells of lines) swap(edits, [cells[pair[0]]!], [cells[pair[1]]!]);
  }
}
