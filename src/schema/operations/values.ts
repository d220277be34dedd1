import { member } from "../../common/json.ts";
import { parseJson } from "../../dom/embedded/json.ts";
import type { Json, Op } from "../tree.ts";
import { compileTests } from "./predicates.ts";
import { isElement, isList, isString, noteLink, textArgument, textProperty, type Operation, type Step, type Value } from "./rule.ts";

/** Python's sequences: a list, or a string's characters. */
function members(input: Value): readonly Value[] | undefined {
  if (isString(input)) return Array.from(input);
  return isList(input) ? input : undefined;
}

function picking(usage: string, summary: string, place?: number): Operation {
  return {
    usage,
    summary,
    args: place === undefined ? ["integer"] : [],
    takes: ["list", "string"],
    gives: "member",
    compile:
      ({ args }) =>
      (input) =>
        members(input)?.at(place ?? Number(args[0])),
  };
}

function isTruthy(value: Value): boolean {
  return typeof value === "object" && value !== null ? isElement(value) || Object.keys(value).length > 0 : Boolean(value);
}

function compileFirstOf({ children = [] }: Op, compileBlock: (ops: readonly Op[]) => Step): Step {
  const tries = children.map((attempt) => compileBlock(attempt.children ?? []));
  return (input, scope) => {
    const { link, read, caught } = scope;
    let empty: Value | undefined;
    for (let at = 0; at < tries.length; at++) {
      const value = tries[at]!(input, scope);
      if (isList(value) && value.length === 0) empty = value;
      else if (value !== undefined && value !== null && value !== "") {
        noteLink(scope, at);
        return value;
      }
      Object.assign(scope, { link, read, caught });
    }
    return empty;
  };
}

export const VALUE_OPERATIONS: Readonly<Record<string, Operation>> = {
  first: picking("first", "The first member; an empty list fails.", 0),
  last: picking("last", "The last member.", -1),
  index: picking("index 2", "The member at that index, counted from 0. A negative one counts from the end."),
  slice: {
    usage: "slice 1 -1",
    summary: "The members from the first index up to, but not including, the second.",
    args: ["integer", "integer"],
    takes: ["list", "string"],
    gives: "same",
    compile:
      ({ args }) =>
      (input) => {
        const part = members(input)?.slice(Number(args[0]), Number(args[1]));
        return isString(input) ? (part as string[]).join("") : (part as Value | undefined);
      },
  },
  len: {
    usage: "len",
    summary: "The number of members or characters.",
    takes: ["list", "string"],
    gives: "int",
    compile: () => (input) => members(input)?.length,
  },
  unique: {
    usage: "unique keep-order=#true",
    summary: "Each string once. The order is always kept.",
    props: { "keep-order": "boolean" },
    takes: ["string[]"],
    gives: "same",
    compile: () => (input) => (isList(input) ? [...new Set(input as Json[])] : undefined),
  },
  join: {
    usage: 'join "separator"',
    summary: "The strings with the separator between them.",
    args: ["text"],
    takes: ["string[]"],
    gives: "string",
    compile: (op) => (input) => (isList(input) && input.every(isString) ? input.join(textArgument(op)) : undefined),
  },
  filter: {
    usage: "filter { predicates }",
    summary: "The members for which all the predicates hold.",
    block: "predicates",
    takes: ["list"],
    gives: "same",
    compile({ children }) {
      const holds = compileTests(children);
      return (input) => (isList(input) ? ((input as readonly Value[]).filter(holds) as Value) : undefined);
    },
  },
  assert: {
    usage: 'assert "message" { predicates }',
    summary: "Fails unless all the predicates hold. The message is optional.",
    args: ["string"],
    required: 0,
    block: "predicates",
    takes: ["any"],
    gives: "same",
    compile({ children }) {
      const holds = compileTests(children);
      return (input) => (holds(input) ? input : undefined);
    },
  },
  match: {
    usage: "match { predicates }",
    summary: "Starts a field of a table: takes the first row whose label fits, and gives its `@value`.",
    block: "predicates",
    takes: ["any"],
    gives: "same",
    // The table has chosen the row by the time that the pipeline runs.
    compile: () => (input) => input,
  },
  "to-bool": {
    usage: "to-bool",
    summary: 'Whether there is something: `""`, `0`, `[]` and a `css` with no match are false, and `"false"` is true.',
    takes: ["any"],
    gives: "bool",
    compile: () => isTruthy,
  },
  jsonify: {
    usage: 'jsonify Name path="a.0.b"',
    summary: "Parses JSON and follows the optional path. `Name` is that of a `json` node.",
    args: ["string"],
    props: { path: "string" },
    takes: ["string"],
    gives: "json",
    compile(op) {
      const path = textProperty(op, "path")?.split(".").filter(Boolean) ?? [];
      return (input) => (isString(input) ? path.reduce(member, parseJson(input)) : undefined);
    },
  },
  nested: {
    usage: "nested Name",
    summary: "Runs a struct that is declared above, with the value as its document.",
    args: ["string"],
    takes: ["element", "string"],
    gives: "struct",
    refine: (op, type) => ({ ...type, structs: [textArgument(op)] }),
    compile: (op) => (input, scope) => scope.nest?.(textArgument(op), input),
  },
  "first-of": {
    usage: "first-of { try { operations }; try { operations } }",
    summary:
      'The result of the first pipeline that neither fails nor gives null, `""` or `[]`. If there is none, it fails, unless one of them gave `[]`.',
    block: "tries",
    takes: ["any"],
    gives: "same",
    extension: true,
    compile: compileFirstOf,
  },
  "all-of": {
    usage: "all-of { try { operations }; try { operations } }",
    summary: "The strings that the pipelines give, as a list for `join`. One that fails or gives nothing is left out; if all do, it fails.",
    block: "tries",
    takes: ["any"],
    gives: "string[]",
    extension: true,
    compile({ children = [] }, compileBlock) {
      const parts = children.map((part) => compileBlock(part.children ?? []));
      return (input, scope) => {
        const texts = parts.map((part) => part(input, scope)).filter((text): text is string => isString(text) && text !== "");
        return texts.length > 0 ? texts : undefined;
      };
    },
  },
  fallback: {
    usage: "fallback #null, fallback {}",
    summary: "The result if any operation before it fails. `{}` is the empty list.",
    args: ["literal"],
    required: 0,
    block: "empty",
    takes: ["any"],
    gives: "same",
    // With no failure there is nothing to do.
    compile: () => (input) => input,
  },
};

export function fallbackValue({ args }: Op): Json {
  return args.length === 0 ? [] : args[0]!;
}
