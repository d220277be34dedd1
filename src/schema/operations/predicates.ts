import { isHeadingLike } from "../../dom/heading.ts";
import { textOf } from "../../dom/text.ts";
import { selectFirst } from "../../selector/query.ts";
import { xpathHolds } from "../../selector/xpath/query.ts";
import { compileRegex } from "../regex.ts";
import type { Literal, Op } from "../tree.ts";
import { attributeValue } from "./elements.ts";
import { isElement, isList, isString, textArgument, type Predicate, type Test, type Value } from "./rule.ts";

type TextTest = (text: string) => boolean;

const COMPARISONS = {
  eq: { says: "is one of the texts", test: (texts) => (text) => texts.includes(text) },
  ne: { says: "is none of the texts", test: (texts) => (text) => !texts.includes(text) },
  starts: { says: "starts with one of the texts", test: (texts) => (text) => texts.some((part) => text.startsWith(part)) },
  ends: { says: "ends with one of the texts", test: (texts) => (text) => texts.some((part) => text.endsWith(part)) },
  contains: { says: "contains one of the texts", test: (texts) => (text) => texts.some((part) => text.includes(part)) },
  re: {
    says: "has a match",
    test:
      ([source]) =>
      (text) =>
        compileRegex(source!).first.test(text),
  },
} satisfies Record<string, { says: string; test(texts: readonly string[]): TextTest }>;

type Comparison = keyof typeof COMPARISONS;

/** A comparison of the string itself, of an element's text, or of the attribute that the first argument names. */
function comparing(subject: "string" | "text" | "attr", comparison: Comparison): Predicate {
  const { says, test } = COMPARISONS[comparison];
  const named = subject === "attr";
  return {
    usage: `${subject === "string" ? "" : `${subject}-`}${comparison}${named ? ' "name"' : ""} ${comparison === "re" ? '"regex"' : '"text"...'}`,
    summary: `The ${{ string: "string", text: "element's untrimmed text", attr: "attribute is not empty, and" }[subject]} ${says}.`,
    args: [...(named ? (["string"] as const) : []), comparison === "re" ? "regex" : "string"],
    ...(comparison !== "re" && { repeats: true }),
    takes: [subject === "string" ? "string" : "element"],
    compile(op) {
      const holds: TextTest = test(op.args.slice(Number(named)).map(String));
      const name = textArgument(op).toLowerCase();
      const read = (input: Value): string | undefined => {
        if (!isElement(input)) return undefined;
        return named ? attributeValue(input, name) || undefined : textOf(input);
      };
      return (input) => {
        const text = subject === "string" ? input : read(input);
        return isString(text) && holds(text);
      };
    },
  };
}

function lengthOf(value: Value): number {
  if (isString(value)) return Array.from(value).length;
  return isList(value) ? value.length : NaN;
}

function equality(comparison: "eq" | "ne"): Predicate {
  const ofTexts = comparing("string", comparison);
  const isLength = (args: readonly Literal[]): boolean => args.length === 1 && Number.isInteger(args[0]);
  return {
    ...ofTexts,
    summary: `${ofTexts.summary} Given one integer instead, it tests the string's length.`,
    args: ["literal"],
    fault: ({ args }) => (isLength(args) || args.every(isString) ? undefined : "takes texts, or one length"),
    compile: (op) => (isLength(op.args) ? (input) => (lengthOf(input) === op.args[0]) === (comparison === "eq") : ofTexts.compile(op)),
  };
}

function measuring(usage: string, says: string, holds: (length: number, bounds: readonly number[]) => boolean): Predicate {
  return {
    usage,
    summary: `The length is ${says}.`,
    args: usage
      .split(" ")
      .slice(1)
      .map(() => "integer"),
    ...(usage.endsWith("...") && { repeats: true }),
    takes: ["list", "string"],
    assertOnly: true,
    compile:
      ({ args }) =>
      (input) =>
        holds(lengthOf(input), args as number[]),
  };
}

function matchingMembers(name: string, quantifier: "some" | "every"): Predicate {
  return {
    usage: `${name} "regex"`,
    summary: `${quantifier === "some" ? "Some" : "Every"} string has a match.`,
    args: ["regex"],
    takes: ["string[]"],
    assertOnly: true,
    compile(op) {
      const { first } = compileRegex(textArgument(op));
      return (input) => isList(input) && (input as readonly Value[])[quantifier]((item) => isString(item) && first.test(item));
    },
  };
}

function combining(name: string, summary: string, combine: (tests: readonly Test[], input: Value) => boolean): Predicate {
  return {
    usage: `${name} { predicates }`,
    summary,
    block: "predicates",
    takes: ["any"],
    compile({ children = [] }) {
      const tests = children.map((child) => PREDICATES.get(child.name)!.compile(child));
      return (input) => combine(tests, input);
    },
  };
}

const CONTAINS = comparing("string", "contains");

export const PREDICATES: ReadonlyMap<string, Predicate> = new Map(
  Object.entries<Predicate>({
    eq: equality("eq"),
    ne: equality("ne"),
    starts: comparing("string", "starts"),
    ends: comparing("string", "ends"),
    contains: {
      ...CONTAINS,
      summary: `${CONTAINS.summary} For a list, one of the texts is a member.`,
      takes: ["string", "string[]"],
      compile(op) {
        const inText = CONTAINS.compile(op);
        return (input) => (isList(input) ? input.some((item) => op.args.includes(item as Literal)) : inText(input));
      },
    },
    re: comparing("string", "re"),
    css: {
      usage: 'css "selector"',
      summary: "The element holds a match.",
      args: ["selector"],
      takes: ["element"],
      compile: (op) => (input) => isElement(input) && selectFirst(input, textArgument(op)) !== undefined,
    },
    xpath: {
      usage: 'xpath "path"',
      summary: "The XPath has a match from the element, or is true.",
      args: ["xpath"],
      takes: ["element"],
      compile: (op) => (input) => isElement(input) && xpathHolds(input, textArgument(op)),
    },
    "is-heading": {
      usage: "is-heading",
      summary: "The element reads as a heading: it is short, and is all bold or ends in a colon. ssc-gen lacks it.",
      takes: ["element"],
      compile: () => (input) => isElement(input) && isHeadingLike(input),
    },
    "has-attr": {
      usage: 'has-attr "name"...',
      summary: "One of the attributes is there and not empty.",
      args: ["string"],
      repeats: true,
      takes: ["element"],
      compile:
        ({ args }) =>
        (input) =>
          isElement(input) && args.some((name) => attributeValue(input, String(name).toLowerCase())),
    },
    ...Object.fromEntries(
      (["eq", "ne", "starts", "ends", "contains", "re"] as const).map((name) => [`attr-${name}`, comparing("attr", name)]),
    ),
    ...Object.fromEntries((["starts", "ends", "contains", "re"] as const).map((name) => [`text-${name}`, comparing("text", name)])),
    "len-eq": measuring("len-eq 3...", "one of the numbers", (length, bounds) => bounds.includes(length)),
    "len-ne": measuring("len-ne 3...", "none of the numbers", (length, bounds) => !bounds.includes(length)),
    "len-gt": measuring("len-gt 3", "above the number", (length, [bound]) => length > bound!),
    "len-ge": measuring("len-ge 3", "at least the number", (length, [bound]) => length >= bound!),
    "len-lt": measuring("len-lt 3", "below the number", (length, [bound]) => length < bound!),
    "len-le": measuring("len-le 3", "at most the number", (length, [bound]) => length <= bound!),
    "len-range": measuring("len-range 1 5", "strictly between the numbers", (length, [low, high]) => low! < length && length < high!),
    "re-any": matchingMembers("re-any", "some"),
    "re-all": matchingMembers("re-all", "every"),
    and: combining("and", "All hold.", (tests, input) => tests.every((test) => test(input))),
    or: combining("or", "At least one holds.", (tests, input) => tests.some((test) => test(input))),
    not: combining("not", "Not all hold.", (tests, input) => !tests.every((test) => test(input))),
  }),
);

/** Whether all the predicates of a block hold. */
export function compileTests(children: readonly Op[] = []): Test {
  return PREDICATES.get("and")!.compile({ name: "and", args: [], children });
}
