import type { Element, Page } from "../../dom/tree.ts";
import type { Json, Literal, Op } from "../tree.ts";
import type { Base, Type, TypePattern } from "../types.ts";

export type Value = Json | Element | readonly Element[];

/** What one run of a pipeline can reach, and what it notes on its way. */
export interface Scope {
  readonly page: Page;
  /** The address of another page of the site. */
  readonly site: string | undefined;
  /** The values of `@init`. */
  readonly shared?: ReadonlyMap<string, Value>;
  nest?(struct: string, input: Value): Value | undefined;
  /** The last operation that failed. */
  failed?: Op | undefined;
  /** The last text on which an operation failed. */
  unread?: string | undefined;
  caught?: boolean;
  /** The furthest link of a selector block or a `first-of` that fired, from 0. */
  link?: number | undefined;
  /** The last elements that the pipeline held. */
  read?: Element | readonly Element[] | undefined;
  /** A link that `resolve-url` could not make absolute. */
  unresolved?: string | undefined;
}

/** Gives `undefined` when it fails, which hands over to the fallback. */
export type Step = (input: Value, scope: Scope) => Value | undefined;
export type Test = (input: Value) => boolean;

/** A scalar define stands in for a `selector`, `xpath`, `regex` or `text`, but never for a `string`. A list gives the allowed words. */
export type ArgumentKind = "selector" | "xpath" | "regex" | "text" | "string" | "integer" | "boolean" | "literal" | readonly string[];

/** How a node is written. */
export interface Signature {
  readonly args?: readonly ArgumentKind[];
  /** How many of the arguments must be there; by default, all. */
  readonly required?: number;
  /** The last argument may be repeated. */
  readonly repeats?: true;
  readonly props?: Readonly<Record<string, ArgumentKind>>;
  /** Selectors and pairs stand in place of the arguments. */
  readonly block?: "selectors" | "pairs" | "predicates" | "tries" | "empty";
}

interface Rule extends Signature {
  /** For the manual and for hints. */
  readonly usage: string;
  readonly summary: string;
  readonly takes: readonly TypePattern[];
  /** Whether ssc-gen lacks it. */
  readonly extension?: true | ((op: Op) => boolean);
  /** What is wrong with arguments that fit the signature. It may also throw a `SelbyError`. */
  fault?(op: Op): string | undefined;
}

export interface Operation extends Rule {
  /** `same` is the input's type, and `member` that of one of its members. */
  readonly gives: Base | `${Base}[]` | "same" | "member";
  /** Where the arguments change the type. */
  refine?(op: Op, type: Type): Type;
  compile(op: Op, compileBlock: (ops: readonly Op[]) => Step): Step;
}

export interface Predicate extends Rule {
  /** It stands only in an `assert`. */
  readonly assertOnly?: true;
  compile(op: Op): Test;
}

export function isElement(value: Value | undefined): value is Element {
  return typeof value === "object" && value !== null && (value as Element).type === "element" && "page" in value;
}

export function isList(value: Value | undefined): value is readonly Json[] | readonly Element[] {
  return Array.isArray(value);
}

export function isString(value: Value | undefined): value is string {
  return typeof value === "string";
}

export function textArgument({ args }: Op, at = 0): string {
  return String(args[at] ?? "");
}

export function textProperty({ props }: Pick<Op, "props">, name: string): string | undefined {
  const value: Literal | undefined = props?.[name];
  return typeof value === "string" ? value : undefined;
}

/** A step for one value of a kind, or for a list of them. One failing member fails it. */
export function mapping<T extends Value>(fits: (value: Value) => value is T, run: (input: T, scope: Scope) => Value | undefined): Step {
  return (input, scope) => {
    if (!isList(input)) return fits(input) ? run(input, scope) : undefined;
    const results: Value[] = [];
    for (const item of input) {
      const result = fits(item) ? run(item, scope) : undefined;
      if (result === undefined) return undefined;
      results.push(result);
    }
    return results as Value;
  };
}

export function noteLink(scope: Scope, link: number): void {
  scope.link = Math.max(scope.link ?? 0, link);
}
