import type { Literal } from "../../common/json.ts";
import type { Element, Page } from "../../dom/tree.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import type { Op } from "../../schema/tree.ts";
import { costOf, type Feature } from "../../weights/features.ts";

/** Operations that turn an element or a text into a value, and their features. */
export interface Reader {
  readonly ops: readonly Op[];
  readonly features: readonly Feature[];
}

export interface ReadContext {
  /** An example's address. */
  readonly site: string | undefined;
  /** Whether the schema may use these operations. By default it may use all. */
  readonly admits?: (ops: readonly Op[]) => boolean;
  /** The words of the field's name and of the examples. */
  readonly vocabulary: Vocabulary;
  /** The example and sample pages, which show how the site writes its values. */
  readonly pages?: readonly Page[];
  /** Whether an example ends in an ellipsis, and so may be a text as the page cuts it. */
  readonly showsCutText?: boolean;
  /** The pages or records where an example shows the field as null. */
  readonly nullScopes?: readonly Element[];
}

/** A text that may hold a value, and where it came from. */
export interface TextToRead {
  readonly text: string;
  readonly page: Page;
  /** `attribute` is a text that is no place for a value, as a class is not; `machine` is one that is written for programs. */
  readonly kind: "prose" | "attribute" | "machine";
  /** The attribute that holds it, if one does. */
  readonly attribute?: string | undefined;
}

export function reader(features: readonly Feature[], ...ops: readonly Op[]): Reader {
  return { ops, features };
}

export function joined(first: Reader, second: Reader): Reader {
  return { ops: [...first.ops, ...second.ops], features: [...first.features, ...second.features] };
}

export function cheapestFirst(readers: readonly Reader[]): Reader[] {
  return readers.toSorted((a, b) => costOf(a.features) - costOf(b.features));
}

/** An operation with properties, without those that are not set. */
export function withProperties(step: Op, properties: Readonly<Record<string, Literal | undefined>>): Op {
  const set = Object.entries(properties).filter((entry): entry is [string, Literal] => entry[1] !== undefined);
  return set.length === 0 ? step : { ...step, props: Object.fromEntries(set) };
}

/** The pages that may show how values like one on `page` are written. */
export function evidencePages(page: Page, { pages = [] }: ReadContext): Page[] {
  return [...new Set([page, ...pages])];
}
