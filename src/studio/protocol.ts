/** What the studio's server and its browser client say to each other. Both compile this file, so it imports nothing. */

/** A node of a page, flat and in document order. `parent` and `id` are indexes into the page's elements; the root's parent is -1. */
export type ViewNode =
  | { readonly parent: number; readonly text: string }
  | {
      readonly parent: number;
      readonly id: number;
      readonly tag: string;
      readonly namespace: string;
      readonly attributes: readonly (readonly [name: string, value: string])[];
    };

/** What the user points at, on the page that the request names. */
export interface Place {
  readonly node: number;
  readonly attribute?: string;
  /** A part of the text, chosen by dragging. */
  readonly part?: string;
  /** A value in the data that the node embeds. */
  readonly value?: string;
}

/** A change to the work. `key` is the id of a field or a list. */
export type Step =
  /** Takes an offer at a place: without `offer`, the likeliest that fits the name. */
  | { readonly do: "take"; readonly place: Place; readonly offer?: string; readonly name?: string }
  | { readonly do: "rename"; readonly key: number; readonly name: string }
  | { readonly do: "retype"; readonly key: number; readonly type: string }
  | { readonly do: "read"; readonly key: number; readonly attribute?: string }
  | { readonly do: "narrow"; readonly key: number; readonly part: string }
  | { readonly do: "move"; readonly key: number; readonly by: number }
  | { readonly do: "pick"; readonly key: number; readonly selector: string }
  | { readonly do: "widen" | "drop" | "follow"; readonly key: number }
  | { readonly do: "accept"; readonly names: readonly string[] }
  | { readonly do: "answer"; readonly question: string; readonly option: number }
  | { readonly do: "open"; readonly address: string; readonly render: boolean }
  /** `revision` is that of the state which the tab shows. `file` names the schema if the studio has none yet. */
  | { readonly do: "save"; readonly revision: number; readonly force: boolean; readonly file?: string }
  | { readonly do: "undo" | "redo" | "revert" | "sample" };

export interface Notice {
  readonly code: string;
  readonly level: "error" | "warning";
  readonly message: string;
  readonly hint?: string;
}

export interface StepReply {
  readonly notices: readonly Notice[];
  /** A page that the step has opened, to turn to. */
  readonly page?: number;
}

export interface OfferView {
  readonly id: string;
  readonly kind: "start" | "add" | "reject";
  readonly label: string;
  readonly detail?: string;
  readonly key?: number;
  /** The name proposed for the field that it starts. */
  readonly name?: string;
  readonly nodes: readonly number[];
  readonly likely: boolean;
}

/** A field or a list of records. Its nodes are those of the page that is shown. */
export interface KeyView {
  readonly id: number;
  readonly name: string;
  readonly selector: string;
  /** In how many of its list's records, or else on how many of the pages, it has a value. */
  readonly filled: number;
  readonly total: number;
  /** The id of the table that shows it. */
  readonly table: number;
  readonly matches: readonly number[];
  readonly rejected: readonly number[];
}

export interface FieldView extends KeyView {
  readonly kind: "field";
  readonly type: string;
  readonly many: boolean;
  readonly attribute?: string;
  /** The attributes that it could read in place of the text. */
  readonly attributes: readonly string[];
  /** The text of its last mark. */
  readonly example: string;
  readonly marks: readonly number[];
}

export interface ListView extends KeyView {
  readonly kind: "list";
  readonly fields: readonly FieldView[];
}

export interface PageView {
  readonly id: number;
  readonly name: string;
  readonly marks: number;
}

/** The table of the single fields has the id 0. Any other has the id of its list. */
export interface TableSummary {
  readonly id: number;
  readonly name: string;
  readonly rows: number;
}

/** A reason to look at a field on a page, or without a field at the whole page. */
export interface Doubt {
  readonly page: number;
  readonly key?: number;
  readonly reason: string;
}

export interface Saving {
  /** `conflict` says that the file has been changed in a way that selby could not take in. */
  readonly state: "empty" | "unsaved" | "saved" | "conflict";
  readonly file?: string;
}

export interface CrawlView {
  /** Whether the open pages have an address to start from. */
  readonly hasAddress: boolean;
  readonly hasNext: boolean;
  /** The fields that hold an address in each record. */
  readonly links: readonly { readonly key: number; readonly name: string; readonly followed: boolean }[];
  readonly command?: string;
}

export interface State {
  /** It grows with every change, whichever tab made it. */
  readonly revision: number;
  /** The pages of the schema that is being worked on. */
  readonly pages: readonly PageView[];
  /** The page that node indexes refer to. There is none until one is open. */
  readonly page?: number;
  /** The node of that page's headline, where it opens while no field has a match. */
  readonly headline?: number;
  /** Once detail pages are open: the first page of either schema, and which is being worked on. */
  readonly sides?: { readonly list: number; readonly detail: number; readonly shown: "list" | "detail" };
  /** Where the frame loads a page from. */
  readonly frames: string;
  readonly keys: readonly (FieldView | ListView)[];
  readonly types: readonly string[];
  readonly tables: readonly TableSummary[];
  readonly kdl: string;
  /** What the studio has to say by itself. Each has a number, and the newest comes last. */
  readonly news: readonly (Notice & { readonly id: number })[];
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  readonly saving: Saving;
  readonly crawl: CrawlView;
}

export interface CellView {
  /** Null where there is no value. */
  readonly text: string | null;
  readonly node?: number;
}

export interface RowView {
  readonly page: number;
  /** The record. */
  readonly node?: number;
  /** None for a page on which the list is empty. */
  readonly cells: readonly CellView[];
}

export interface TableView {
  readonly id: number;
  /** The ids of its fields. */
  readonly columns: readonly number[];
  readonly rows: readonly RowView[];
}

export interface QuestionView {
  readonly id: string;
  readonly page: number;
  readonly key: number;
  readonly reason: string;
  /** The first is what the schema gives now. */
  readonly options: readonly { readonly text: string; readonly nodes: readonly number[] }[];
}

/** What selby is unsure of. It takes longer than a step, so it is asked for by itself. */
export interface Review {
  readonly questions: readonly QuestionView[];
  readonly doubts: readonly Doubt[];
}

export interface ChoiceView {
  readonly selector: string;
  readonly reasons: readonly string[];
  readonly used: boolean;
}

export interface SuggestionView {
  readonly name: string;
  readonly example: string;
  readonly count: number;
  readonly nodes: readonly number[];
}

export interface HitView {
  readonly place: Place;
  /** Where it stands, in words that tell it from the other hits. */
  readonly where: string;
  readonly context: string;
}

/** What a short crawl gave. */
export interface CrawlReport {
  readonly pages: readonly {
    readonly kind: "list" | "detail";
    readonly address: string;
    readonly records: number;
    /** The start of its data. */
    readonly sample: string;
    readonly error?: string;
  }[];
}
