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

/** Nodes are those of the page that the request names. */
export type Step =
  | { readonly do: "mark"; readonly node: number; readonly name?: string; readonly part?: string; readonly attribute?: string }
  | { readonly do: "reject"; readonly node: number; readonly name: string }
  | { readonly do: "rename"; readonly name: string; readonly to: string }
  | { readonly do: "retype"; readonly name: string; readonly type: "text" | "number" | "date" | "url" }
  | { readonly do: "take"; readonly name: string; readonly attribute?: string }
  | { readonly do: "narrow"; readonly name: string; readonly part: string }
  | { readonly do: "move"; readonly name: string; readonly by: number }
  | { readonly do: "pick"; readonly name: string; readonly selector: string }
  | { readonly do: "widen" | "drop"; readonly name: string }
  | { readonly do: "accept"; readonly names: readonly string[] }
  | { readonly do: "save"; readonly force: boolean }
  | { readonly do: "undo" | "redo" };

export interface Problem {
  readonly code: string;
  readonly message: string;
  readonly hint?: string;
}

/** How a field, or the records of a list, are found. */
export interface FindingView {
  readonly name: string;
  readonly choices: readonly { readonly selector: string; readonly cost: number; readonly reasons: readonly string[] }[];
  /** Elements of the page that is shown. */
  readonly matches: readonly number[];
  /** How many values or records those are. */
  readonly count: number;
  /** On how many of the open pages there is a match. */
  readonly pages: number;
  readonly risks: readonly string[];
  readonly problems: readonly Problem[];
}

export interface FieldView extends FindingView {
  readonly type: string;
  readonly attribute?: string;
  /** The attributes that every marked element has. */
  readonly attributes: readonly string[];
  /** The text of the last mark. */
  readonly example: string;
  readonly marks: readonly number[];
  readonly rejected: readonly number[];
}

export interface GroupView {
  readonly records?: FindingView;
  readonly fields: readonly FieldView[];
}

export interface TableView {
  /** Field names. */
  readonly columns: readonly string[];
  readonly rows: readonly { readonly page: number; readonly cells: readonly (string | null)[] }[];
  /** How many rows there are, those left out included. */
  readonly total: number;
}

export interface State {
  readonly pages: readonly string[];
  /** The page that the element indexes refer to. */
  readonly page: number;
  /** Where the frame loads a page from. */
  readonly frames: string;
  readonly groups: readonly GroupView[];
  readonly tables: readonly TableView[];
  readonly kdl: string;
  readonly problems: readonly Problem[];
  readonly question?: {
    readonly name: string;
    readonly page: number;
    readonly readings: readonly { readonly selector: string; readonly text: string }[];
  };
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  readonly unsaved: boolean;
  /** The file that saving writes, if the studio was given one. */
  readonly output?: string;
}

export interface SuggestionView {
  readonly name: string;
  readonly attribute?: string;
  readonly example: string;
  readonly nodes: readonly number[];
}

export interface HitView {
  readonly node: number;
  readonly attribute?: string;
  readonly context: string;
}
