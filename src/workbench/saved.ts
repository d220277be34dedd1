import { z } from "zod";
import { groupBy } from "../common/collections.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import type { Element, Page } from "../dom/tree.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";
import { wholeText } from "./reading.ts";
import { rowsOf, type Moment } from "./result.ts";
import { fieldsOf, isRepeated, spotsOf, spotsOn, VALUE_TYPES, type Field, type Key, type Spot, type Work } from "./work.ts";

export const WORK_VERSION = 2;

const LOOK_LENGTH = 80;
const FEWEST_ITEMS = 2;

const index = z.int().nonnegative();
const savedSpot = z.object({
  /** An index into the work's pages, and one into that page's elements. */
  page: index,
  node: index,
  part: z.string().optional(),
  value: z.union([z.string(), z.number()]).optional(),
  record: z.int().optional(),
  implied: z.boolean().optional(),
  /** By this the node is found again on a page that has changed. */
  look: z.string().optional(),
});
const spots = z.array(savedSpot);
const named = {
  id: index,
  name: z.string(),
  chosen: z.string().optional(),
  rejected: spots,
  answers: z.array(z.object({ page: index, value: z.json() })).optional(),
};
const savedField = z.object({
  kind: z.literal("field"),
  ...named,
  type: z.enum([...VALUE_TYPES, "other"]),
  attribute: z.string().optional(),
  many: z.boolean(),
  followed: z.boolean().optional(),
  marks: spots,
});
const savedKey = z.union([savedField, z.object({ kind: z.literal("list"), ...named, fields: z.array(savedField) })]);
const common = {
  /** Digests of what was written, by which a later edit is noticed. */
  schema: z.string(),
  entries: z.string(),
  pages: z.array(z.object({ page: z.string(), name: z.string().optional(), url: z.string().optional(), digest: z.string() })),
};

/** The `work` key of the first entry. */
export const savedWork = z.object({
  version: z.literal(WORK_VERSION),
  ...common,
  /** So many entries at the start of the file are the user's own, and are kept as they are. */
  kept: index.optional(),
  keys: z.array(savedKey),
});

export type SavedWork = z.infer<typeof savedWork>;
type SavedKey = z.infer<typeof savedKey>;
type SavedField = z.infer<typeof savedField>;
type SavedSpot = z.infer<typeof savedSpot>;

const firstField = savedField
  .pick({ name: true, type: true, attribute: true, chosen: true, rejected: true })
  .extend({ spots: spots.min(1) });
const firstGroup = z.object({
  list: z.object({ name: z.string(), lead: z.string(), chosen: z.string().optional() }).optional(),
  fields: z.array(firstField).min(1),
});
const firstVersion = z.object({ version: z.literal(1), ...common, groups: z.array(firstGroup) });

/** Version 1 left forms to be worked out: a list had records if it had two fields, and its leading field's rejections were records. */
function keysOfGroup({ list, fields }: z.infer<typeof firstGroup>, nextId: () => number): SavedKey[] {
  const hasRecords = list !== undefined && fields.length > 1;
  const isSameRecord = (a: SavedSpot, b: SavedSpot): boolean => a.page === b.page && a.record === b.record;
  const marked = fields.flatMap((field) => field.spots);
  const lead = fields.find(({ name }) => name === list?.lead);
  const records = hasRecords ? (lead?.rejected.filter((spot) => !marked.some((mark) => isSameRecord(spot, mark))) ?? []) : [];
  const members = fields.map(({ spots: marks, rejected, ...field }): SavedField => {
    const repeats = marks.some((a) => marks.some((b) => a !== b && isSameRecord(a, b)));
    const many = hasRecords ? repeats : list !== undefined;
    return { kind: "field", id: nextId(), ...field, many, marks, rejected: rejected.filter((spot) => !records.includes(spot)) };
  });
  return hasRecords ? [{ kind: "list", id: nextId(), name: list.name, chosen: list.chosen, rejected: records, fields: members }] : members;
}

/** Reads saved work of any version. Throws `work-invalid`. */
export function parseWork(value: unknown, file: string): SavedWork {
  const { data } = z.union([savedWork, firstVersion]).safeParse(value);
  if (!data) {
    throw new SelbyError("work-invalid", `the marks in ${file} are damaged, or were saved by a later selby`, {
      file,
      hint: "Move that file away to open the schema without its marks.",
    });
  }
  if (data.version === WORK_VERSION) return data;
  let lastId = 0;
  const { groups, ...rest } = data;
  return { ...rest, version: WORK_VERSION, keys: groups.flatMap((group) => keysOfGroup(group, () => ++lastId)) };
}

function lookOf(element: Element): string {
  const shown = wholeText(element) || element.attrs.map(({ value }) => value).join(" ");
  return `${element.tag} ${shown}`.slice(0, LOOK_LENGTH);
}

export function savedKeys({ pages, keys }: Work): SavedKey[] {
  const spot = ({ element, ...rest }: Spot): SavedSpot => ({
    page: pages.indexOf(element.page),
    node: element.index,
    ...rest,
    look: lookOf(element),
  });
  const own = ({ rejected, answers }: Key): { rejected: SavedSpot[]; answers: SavedKey["answers"] } => ({
    rejected: rejected.map(spot),
    answers: answers?.map(({ page, value }) => ({ page: pages.indexOf(page), value: z.json().parse(value) })),
  });
  const field = (key: Field): SavedField => ({ ...key, ...own(key), marks: key.marks.map(spot) });
  return keys.map((key) => (key.kind === "field" ? field(key) : { ...key, ...own(key), fields: key.fields.map(field) }));
}

/** A saved page as it is found now. */
export interface Reopened {
  readonly page: Page;
  readonly changed: boolean;
}

/** Puts saved marks back on their pages. */
export class Restoration {
  /** By the index of a saved page, how many of its marks and answers found no place. */
  readonly lost: Map<number, number> = new Map();
  readonly #pages: readonly (Reopened | undefined)[];
  readonly #looks = new Map<Page, Map<string, Element[]>>();

  constructor(pages: readonly (Reopened | undefined)[]) {
    this.#pages = pages;
  }

  keys(saved: readonly SavedKey[]): Key[] {
    const field = (key: SavedField): Field => ({ ...key, ...this.#own(key), marks: this.#spots(key.marks) });
    return saved.map((key) => (key.kind === "field" ? field(key) : { ...key, ...this.#own(key), fields: key.fields.map(field) }));
  }

  #lose(page: number): [] {
    this.lost.set(page, (this.lost.get(page) ?? 0) + 1);
    return [];
  }

  #own({ rejected, answers }: SavedKey): { rejected: Spot[]; answers: Key["answers"] } {
    return {
      rejected: this.#spots(rejected),
      answers: answers?.flatMap(({ page: at, value }) => {
        const found = this.#pages[at];
        return found && !found.changed ? { page: found.page, value } : this.#lose(at);
      }),
    };
  }

  #spots(saved: readonly SavedSpot[]): Spot[] {
    return saved.flatMap(({ page, node, look, ...rest }) => {
      const found = this.#pages[page];
      const element = found && (found.changed ? this.#like(found.page, node, look) : found.page.elements[node]);
      return element ? { element, ...rest } : this.#lose(page);
    });
  }

  /** On a changed page, the node that looks as the marked one did: at its old place, or else the only one. */
  #like(page: Page, node: number, look: string | undefined): Element | undefined {
    const looks = this.#looks.get(page) ?? groupBy(page.elements, lookOf);
    this.#looks.set(page, looks);
    const alike = looks.get(look ?? "") ?? [];
    return alike.find((element) => element.index === node) ?? (alike.length === 1 ? alike[0] : undefined);
  }
}

/** How many of a list's items an entry shows: as far as the last mark, and one past the last rejection, so that the gap shows. */
function itemsShown({ result }: Moment, key: Key, page: Page): number {
  const upTo = (told: readonly Spot[]): number => {
    const last = spotsOn(page, told).at(-1)?.element.index ?? -1;
    return rowsOf(result, key, page).filter(({ elements: [first] }) => first && first.index <= last).length;
  };
  return Math.max(FEWEST_ITEMS, upTo(fieldsOf(key).flatMap(spotsOf)), upTo(key.rejected) + 1);
}

/** The entries of a page: what the schema gives for the keys that the user touched there. Answers are entries whose lists are whole. */
export function entriesOn(moment: Moment, page: Page): { data: Json; complete?: true }[] {
  const { work, result } = moment;
  const data = result.extractions.get(page)?.data ?? null;
  const valueOf = ({ name }: Key): Json => (isRecord(data) ? (data[name] ?? null) : data);
  const dataOf = (keys: readonly Key[], shown: (key: Key) => Json): Json[] =>
    keys.slice(0, 1).map((first) => (first.name === "" ? shown(first) : Object.fromEntries(keys.map((key) => [key.name, shown(key)]))));
  const answered = work.keys.filter(({ answers }) => answers?.some((answer) => answer.page === page));
  const marked = work.keys.filter((key) => !answered.includes(key) && spotsOn(page, spotsOf(key)).length > 0);
  const start = (key: Key): Json => {
    const value = valueOf(key);
    return isRepeated(key) && isList(value) ? value.slice(0, itemsShown(moment, key, page)) : value;
  };
  return [
    ...dataOf(marked, start).map((own) => ({ data: own })),
    ...dataOf(answered, valueOf).map((own) => ({ data: own, complete: true as const })),
  ];
}
