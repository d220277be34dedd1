import { brief } from "../common/words.ts";
import { warning, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { isElement, isList, type Scope, type Step, type Value } from "../schema/operations/rule.ts";
import { selectorsOf } from "../schema/operations/elements.ts";
import type { Output } from "../schema/outline.ts";
import { shapeOf, type Shape } from "../schema/shape.ts";
import { allOps, type Field, type Json, type Op, type Struct } from "../schema/tree.ts";
import { selectAll } from "../selector/query.ts";
import { isEmptyValue } from "./empty.ts";

/** What the schema alone says of one field's values. */
export interface Expectation {
  /** Whether every page should have a value. */
  readonly isRequired: boolean;
  readonly shape: Shape | undefined;
  /** Whether the field turns text into a number or a date. */
  readonly converts: boolean;
  /** Where the field should have one match: its first selector, and what reads a match. */
  readonly single: { readonly css: string; readonly read: Step } | undefined;
}

export const SHAPE_NAMES: Readonly<Record<Shape, string>> = { url: "a link", date: "a date", number: "a number", text: "plain text" };

/** Only so many further matches are read, so that a loose selector stays cheap. */
const MAX_MATCHES = 5;
/** A longer text that holds no number or date is prose, in which absence is usual. */
const MAX_UNREAD_LENGTH = 100;
const HEALTH = "The site may have changed; selby health shows the field on many pages.";

/** A pipeline with its first choice in place of a `first-of` at its start. */
function firstChoice(ops: readonly Op[]): readonly Op[] {
  const firstTry = ops[0]?.name === "first-of" ? ops[0].children?.[0]?.children : undefined;
  return firstTry ? [...firstTry, ...ops.slice(1)] : ops;
}

export function expectationOf(
  { field, type, isList: givesList }: Output,
  struct: Struct,
  compile: (ops: readonly Op[]) => Step,
): Expectation {
  const expect = field.props?.expect ?? struct.props?.expect;
  const names = allOps(field.ops).map(({ name }) => name);
  const isFlag = names.includes("to-bool");
  const nests = type.structs !== undefined && type.structs.length > 0;
  const [first, ...rest] = firstChoice(field.ops);
  const isSingle = (expect === "one" || expect === "optional") && !isFlag && !nests;
  const [css] = isSingle && first?.name === "css" ? selectorsOf(first) : [];
  return {
    // The fields of a nested struct speak for themselves, but those of an empty list are never read.
    isRequired: (expect === "one" || expect === "first") && !isFlag && (givesList || !nests),
    shape: field.props?.shape as Shape | undefined,
    converts: !isFlag && names.some((name) => name.startsWith("to-")),
    single: css === undefined ? undefined : { css, read: compile(rest) },
  };
}

/** What another match of a field's selector would give, if that differs from the field's value. */
function rivalOf({ single }: Expectation, input: Value, value: Value, { page, site, shared }: Scope): Value | undefined {
  if (!single || !isElement(input)) return undefined;
  return selectAll(input, single.css)
    .slice(1, MAX_MATCHES)
    .map((match) => single.read(match, { page, site, shared }))
    .find((other) => !isEmptyValue(other as Json) && JSON.stringify(other) !== JSON.stringify(value));
}

/** How one field fared on one page. */
interface Seen {
  readonly isRequired: boolean;
  filled: number;
  byFirstChoice: number;
  /** The first of each warning about a single value, by its code. */
  readonly warnings: Map<string, Diagnostic>;
}

/** Compares one page's values with what the schema expects. Each warning is given once for a field, however many records show it. */
export class PageWatch {
  readonly #fields = new Map<string, Seen>();

  note(path: string, expectation: Expectation, input: Value, value: Value, scope: Scope): void {
    const seen = this.#fields.get(path) ?? { isRequired: expectation.isRequired, filled: 0, byFirstChoice: 0, warnings: new Map() };
    this.#fields.set(path, seen);
    const warn = (code: string, message: string, hint: string): void => {
      if (!seen.warnings.has(code)) seen.warnings.set(code, warning(code, `${path} ${message}`, { field: path, hint }));
    };
    if (scope.caught || isEmptyValue(value as Json)) {
      const { unread = "" } = scope;
      if (expectation.converts && unread.length <= MAX_UNREAD_LENGTH && /\p{Nd}/u.test(unread)) {
        const hint = "Add this page as an example, with the value that the field should have, or with null if it has none.";
        warn("field-unreadable", `is empty because ${brief(unread)} could not be converted`, hint);
      }
      return;
    }
    seen.filled++;
    if (!scope.link) seen.byFirstChoice++;
    const { shape } = expectation;
    if (shape && !seen.warnings.has("field-odd")) {
      const items: readonly Value[] = isList(value) ? value : [value];
      const odd = items.find((item) => typeof item === "string" && item !== "" && shapeOf(item) !== shape);
      if (odd !== undefined) warn("field-odd", `gives ${brief(odd)}, which does not look like ${SHAPE_NAMES[shape]}`, HEALTH);
    }
    const rival = scope.link || seen.warnings.has("field-ambiguous") ? undefined : rivalOf(expectation, input, value, scope);
    if (rival !== undefined) {
      const hint = "If the first match is the right one, give the field the property expect=first. If not, add this page as an example.";
      warn("field-ambiguous", `has several matches: it gives ${brief(value)}, and not ${brief(rival)}`, hint);
    }
  }

  /** The warnings, in the order of the fields. */
  warnings(): Diagnostic[] {
    const found: Diagnostic[] = [];
    for (const [field, { isRequired, filled, byFirstChoice, warnings }] of this.#fields) {
      found.push(...warnings.values());
      if (filled > 0 && byFirstChoice === 0) {
        found.push(
          warning("field-later-link", `${field} comes from a fallback selector: its first selector has no match`, { field, hint: HEALTH }),
        );
      } else if (isRequired && filled === 0 && warnings.size === 0) {
        const hint = "If some pages lack it, give the field the property expect=optional. If the site has changed, try selby repair.";
        found.push(warning("field-missing", `${field} has no value on this page`, { field, hint }));
      }
    }
    return found;
  }
}

/** The `expect` that a field needs in order to give none of these warnings, if its own does not do. */
export function relaxedExpect(path: string, field: Field, struct: Struct, warnings: readonly Diagnostic[]): string | undefined {
  const has = (code: string): boolean => warnings.some((found) => found.code === code && found.field === path);
  const expect = field.props?.expect ?? struct.props?.expect;
  if (!has("field-missing") && !has("field-ambiguous")) return undefined;
  if (expect !== "one" || (has("field-missing") && has("field-ambiguous"))) return "any";
  return has("field-missing") ? "optional" : "first";
}
