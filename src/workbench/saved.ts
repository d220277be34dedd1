import { z } from "zod";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import type { Json } from "../schema/tree.ts";
import { itemsOf, valueAt, type Extraction } from "./result.ts";
import { hasRecords, keyOf, spotsOn, VALUE_TYPES, type Group, type Spot, type Work } from "./work.ts";

export const WORK_VERSION = 1;

const index = z.int().nonnegative();
const savedSpot = z.object({ page: index, node: index, part: z.string().optional(), record: index.optional() });
const savedField = z.object({
  name: z.string(),
  type: z.enum(VALUE_TYPES),
  attribute: z.string().optional(),
  chosen: z.string().optional(),
  spots: z.array(savedSpot).min(1),
  rejected: z.array(savedSpot),
});
const savedList = z.object({ name: z.string(), lead: z.string(), chosen: z.string().optional() });

/** The `work` key of the first entry. A spot is an index into `pages`, and one into that page's elements. */
export const savedWork = z.object({
  version: z.literal(WORK_VERSION),
  /** Digests of what was written, by which a later edit is noticed. */
  schema: z.string(),
  entries: z.string(),
  pages: z.array(z.object({ page: z.string(), url: z.string().optional(), digest: z.string() })),
  groups: z.array(z.object({ list: savedList.optional(), fields: z.array(savedField).min(1) })),
});

export type SavedWork = z.infer<typeof savedWork>;
type SavedSpot = z.infer<typeof savedSpot>;

export function savedGroups({ pages, groups }: Work): SavedWork["groups"] {
  const saved = ({ element, ...rest }: Spot): SavedSpot => ({ page: pages.indexOf(element.page), node: element.index, ...rest });
  return groups.map(({ list, fields }) => ({
    list,
    fields: fields.map((field) => ({ ...field, spots: field.spots.map(saved), rejected: field.rejected.map(saved) })),
  }));
}

export function restoredGroups({ groups }: SavedWork, pages: readonly (Page | undefined)[], file: string): Group[] {
  const restored = ({ page, node, ...rest }: SavedSpot): Spot => {
    const element = pages[page]?.elements[node];
    if (!element) throw new SelbyError("work-invalid", `${file} marks a node that its pages do not have`, { file });
    return { element, ...rest };
  };
  return groups.map(({ list, fields }) => ({
    list,
    fields: fields.map((field) => ({ ...field, spots: field.spots.map(restored), rejected: field.rejected.map(restored) })),
  }));
}

const FEWEST_ITEMS = 2;

/** A list's first items: as far as the last mark, and one past the last rejection, so that the gap shows. */
function firstItems(group: Group, extraction: Extraction): Json[] {
  const { items, elements } = itemsOf(group, extraction);
  const upTo = (spots: readonly Spot[]): number => {
    const last = spotsOn(extraction.page, spots).at(-1);
    return last ? elements.filter((element) => element.index <= last.element.index).length : 0;
  };
  return items.slice(0, Math.max(FEWEST_ITEMS, ...group.fields.flatMap(({ spots, rejected }) => [upTo(spots), upTo(rejected) + 1])));
}

/** The data of a page's entry: what the schema gives for the keys that the user touched there. */
export function entryData({ groups }: Work, extraction: Extraction): Json | undefined {
  const { page, data } = extraction;
  const touched = groups.filter(({ fields }) => fields.some(({ spots, rejected }) => spotsOn(page, [...spots, ...rejected]).length > 0));
  const pairs = touched.flatMap((group): [string, Json][] => {
    const value = valueAt(data, keyOf(group));
    const isLearnt = value !== null || (!hasRecords(group) && spotsOn(page, group.fields[0]!.spots).length === 0);
    return isLearnt ? [[keyOf(group), group.list ? firstItems(group, extraction) : value]] : [];
  });
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}
