import type { Truth } from "../truth.ts";
import { addWrappers, insertAdverts, insertSiblings } from "./additions.ts";
import { Dice } from "./dice.ts";
import { dropFields } from "./drops.ts";
import { applyEdits, Edits, type ChangedPage } from "./edits.ts";
import { moveRows } from "./moves.ts";
import { changeTags, rehashClasses, renameClasses, renewIds, stripAttributes } from "./names.ts";

type Change = (truth: Truth, dice: Dice, edits: Edits) => void;

const CHANGES = {
  wrappers: [addWrappers],
  siblings: [insertSiblings],
  adverts: [insertAdverts],
  "renamed-classes": [renameClasses],
  "rehashed-classes": [rehashClasses],
  "new-ids": [renewIds],
  "stripped-attributes": [stripAttributes],
  "changed-tags": [changeTags],
  "moved-rows": [moveRows],
  "dropped-fields": [dropFields],
  redesign: [addWrappers, insertSiblings, renameClasses, rehashClasses, renewIds, stripAttributes, changeTags, moveRows],
} as const satisfies Record<string, readonly Change[]>;

export type ChangeKind = keyof typeof CHANGES;
export const CHANGE_KINDS = Object.keys(CHANGES) as readonly ChangeKind[];

/** The page after one kind of change. Nothing, if the change found nothing to do. */
export function changePage(truth: Truth, kind: ChangeKind, seed: string): ChangedPage | undefined {
  const edits = new Edits();
  CHANGES[kind].forEach((change, at) => change(truth, new Dice(`${seed} ${kind} ${at}`), edits));
  return edits.count > 0 ? applyEdits(truth.page, edits) : undefined;
}
