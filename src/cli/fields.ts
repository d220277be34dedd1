import { SelbyError } from "../diagnostics/diagnostic.ts";
import { LIMITS } from "../system/limits.ts";
import type { Json, Literal } from "../schema/tree.ts";

/** A key, or `EACH` for the `[]` of a list. */
type Step = string | typeof EACH;
const EACH = Symbol("[]");

type Draft = Literal | Draft[] | Map<string, Draft>;

/** A key runs up to `[]`, `=`, `:=` or a dot that has a word after it. A backslash makes the next character part of it. */
const KEY = /(?:\\[^]|(?!\[\]|:=|\.(?!\s|:?=|\[\]))[^=\\])+/y;

function mistake(field: string, problem: string, hint: string): SelbyError {
  return new SelbyError("usage", `--field ${JSON.stringify(field)} ${problem}`, { hint });
}

function literalOf(json: string, field: string): Literal {
  try {
    const value = JSON.parse(json) as Json;
    if (value === null || (typeof value !== "object" && Math.abs(Number(value)) !== Infinity) || typeof value === "string") return value;
  } catch {
    // Reported below, like JSON of another kind.
  }
  throw mistake(
    field,
    "has no number, null or quoted text after :=",
    "Write price:=12.5, or price=12,50 for text. A list is steps[]=…, once for each item.",
  );
}

function parseField(field: string): { path: Step[]; value: Literal } {
  const path: Step[] = [];
  let at = 0;
  const take = (text: string): boolean => field.startsWith(text, at) && (at += text.length) > 0;
  const malformed = (): SelbyError =>
    mistake(field, "is not NAME=VALUE", "Write title=Tart, price:=12.5, steps[]=Slice or teas[].name=Sencha.");
  do {
    KEY.lastIndex = at;
    const key = KEY.exec(field)?.[0] ?? "";
    if (key.trim() !== "") path.push(key.trimStart().replace(/\\([^])|\s+$/g, "$1"));
    else if (at > 0 || !field.startsWith("[]")) throw malformed();
    at += key.length;
    while (take("[]")) path.push(EACH);
  } while (take("."));
  if (path.length > LIMITS.nesting) throw new SelbyError("limit-nesting", `a --field is nested more than ${LIMITS.nesting} deep`);
  if (take(":=")) return { path, value: literalOf(field.slice(at), field) };
  if (take("=")) return { path, value: field.slice(at) };
  throw malformed();
}

/** Whether the path leads to a value that the draft already has. A list on the way always has room for more. */
function isTaken(draft: Draft | undefined, [step, ...rest]: readonly Step[]): boolean {
  if (draft === undefined || step === EACH) return false;
  return step === undefined || (draft instanceof Map && isTaken(draft.get(step), rest));
}

function place(draft: Draft | undefined, [step, ...rest]: readonly Step[], value: Literal, field: string): Draft {
  if (draft === undefined) return step === undefined ? value : place(step === EACH ? [] : new Map(), [step, ...rest], value, field);
  if (typeof step === "string" && draft instanceof Map) return draft.set(step, place(draft.get(step), rest, value, field));
  if (step !== EACH || !Array.isArray(draft)) {
    throw mistake(
      field,
      "clashes with an earlier --field",
      "Give each name once, as a value, a list or an object. For several values, write NAME[]=… each time.",
    );
  }
  draft.push(place(isTaken(draft.at(-1), rest) ? undefined : draft.pop(), rest, value, field));
  return draft;
}

function finish(draft: Draft): Json {
  if (Array.isArray(draft)) return draft.map(finish);
  return draft instanceof Map ? Object.fromEntries([...draft].map(([key, value]) => [key, finish(value)])) : draft;
}

/** The example data that `--field` options spell out. In a list of records, a repeated key starts the next record. */
export function parseFields(fields: readonly string[]): Json {
  let draft: Draft | undefined;
  for (const field of fields) {
    const { path, value } = parseField(field);
    draft = place(draft, path, value, field);
  }
  return draft === undefined ? {} : finish(draft);
}
