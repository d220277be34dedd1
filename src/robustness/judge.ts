import { isDeepStrictEqual } from "node:util";
import { normalizeSpace, textOf } from "../dom/text.ts";
import { attribute, type Element } from "../dom/tree.ts";
import { isEmptyValue } from "../runtime/empty.ts";
import type { Reading } from "../runtime/reading.ts";
import type { ChangedPage } from "./changes/edits.ts";
import { verdictOf, type Verdict } from "./shares.ts";
import { matchesOn } from "./targets.ts";

/** A field must give its old values, in order. One that was dropped may be empty, or come from another place that still has it. */
export function judgeReadings(old: readonly Reading[], now: readonly Reading[], { twins }: ChangedPage): Verdict {
  const agrees = ({ value, elements }: Reading, at: number): boolean => {
    const mayBeEmpty = isEmptyValue(value) || elements.some((element) => !twins.has(element));
    return isDeepStrictEqual(value, now[at]?.value) || (mayBeEmpty && isEmptyValue(now[at]?.value));
  };
  const isEmpty = now.every(({ value }) => isEmptyValue(value));
  return verdictOf((isEmpty || now.length === old.length) && old.every(agrees), isEmpty);
}

const VALUE_ATTRIBUTES = ["content", "href", "src", "datetime"];

/** What can be read from an element. Two with the same content are as good as each other. */
function contentOf(element: Element): string {
  return [normalizeSpace(textOf(element)), ...VALUE_ATTRIBUTES.map((name) => attribute(element, name) ?? "")].join("\n").trim();
}

/** A selector must find the field's elements that are left, in order: its first match, or for a list all. Blank matches give no value, and do not count. */
export function judgeSelector(css: string, goals: readonly Element[], isList: boolean, { page, twins }: ChangedPage): Verdict {
  const wanted = goals.flatMap((goal) => twins.get(goal) ?? []);
  const known = new Set(wanted);
  const got = matchesOn(page, css, isList).filter((element) => known.has(element) || contentOf(element) !== "");
  const equals = (elements: readonly Element[]): boolean =>
    got.length === elements.length &&
    got.every((element, at) => element === elements[at] || contentOf(element) === contentOf(elements[at]!));
  return verdictOf(equals(wanted) || equals(goals), got.length === 0);
}
