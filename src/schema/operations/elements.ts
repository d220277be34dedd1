import { innerHtml, outerHtml } from "../../dom/html.ts";
import { memo } from "../../dom/memo.ts";
import { cellUnder, isRow, rowCells } from "../../dom/table.ts";
import { blockText, normalizeSpace, ownText, textAfter, textOf } from "../../dom/text.ts";
import { ancestors, attribute, childElements, isStandIn, type Element, type Page } from "../../dom/tree.ts";
import { original, siblingRuns, without } from "../../dom/views.ts";
import { matches, selectAll, selectFirst } from "../../selector/query.ts";
import { xpathAll, xpathResult } from "../../selector/xpath/query.ts";
import type { Op } from "../tree.ts";
import { cleanText, figuresText } from "../values/clean-text.ts";
import { isElement, isList, mapping, noteLink, textArgument, textProperty, type Operation, type Step, type Value } from "./rule.ts";

function onElement(run: (element: Element) => Value | undefined): Step {
  return (input) => (isElement(input) ? run(input) : undefined);
}

/** Whether an operation takes a selector's first match, and so fails where there is none. */
export function isFirstMatch({ name }: Op): boolean {
  return name === "css" || name === "xpath";
}

/** The selectors of `css`, `xpath` or their `-all` forms, in the order in which they are tried. */
export function selectorsOf(op: Op): string[] {
  return op.children?.map(({ name }) => name) ?? [textArgument(op)];
}

function selecting(op: Op, select: (scope: Element, selector: string) => Value | undefined): Step {
  const selectors = selectorsOf(op);
  return (input, scope) => {
    if (!isElement(input)) return undefined;
    let found;
    for (let link = 0; link < selectors.length; link++) {
      found = select(input, selectors[link]!);
      if (found === undefined || (isList(found) && found.length === 0)) continue;
      if (op.children) noteLink(scope, link);
      break;
    }
    return found;
  };
}

/** What `xpath` and `xpath-all` share. Their type follows from the XPath, which may select attributes or texts too. */
const XPATH_RULE = {
  args: ["xpath"],
  block: "selectors",
  takes: ["element"],
  fault: (op) => (new Set(selectorsOf(op).map(xpathResult)).size > 1 ? "needs XPaths that all give the same type" : undefined),
  refine: (op, type) => ({ ...type, base: xpathResult(selectorsOf(op)[0] ?? ".") }),
} satisfies Partial<Operation>;

/** Each selector's matches on a page, so that the records of a long list share one search. */
const matchesOn = memo((_: Page) => new Map<string, Element[]>());

function preceding(element: Element, css: string): Element | undefined {
  const known = matchesOn(element.page);
  const found = known.get(css) ?? known.set(css, selectAll(element.page.document, css)).get(css)!;
  const start = element.index + Number(isStandIn(element));
  let [low, high] = [0, found.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (found[middle]!.index < start) low = middle + 1;
    else high = middle;
  }
  while (low > 0 && found[low - 1]!.end > start) low--;
  return found[low - 1];
}

function rowOf(element: Element): Element | undefined {
  if (isRow(element)) return element;
  return (isStandIn(element) ? childElements(element).find(isRow) : undefined) ?? ancestors(element).find(isRow);
}

function compileCell({ args }: Op): Step {
  const [column] = args;
  const headings = args.map(String);
  return onElement((element) => {
    const row = rowOf(original(element));
    return row && (typeof column === "number" ? rowCells(row)[column - 1] : cellUnder(row, headings));
  });
}

/** As in ssc-gen, the names in `class` come with single spaces between them. */
export function attributeValue(element: Element, name: string): string | undefined {
  const value = attribute(element, name);
  return value && name === "class" ? normalizeSpace(value) : value;
}

function compileAttr({ args }: Op): Step {
  const names = args.map((name) => String(name).toLowerCase());
  const read = mapping(isElement, (element) =>
    names.length === 1 ? attributeValue(element, names[0]!) : names.map((name) => attributeValue(element, name) ?? ""),
  );
  return (input, scope) => {
    const values = read(input, scope);
    return isList(values) ? (values as (string | string[])[]).flat().filter(Boolean) : values;
  };
}

const TEXTS: Readonly<Record<string, (element: Element) => string>> = {
  own: ownText,
  block: blockText,
  clean: cleanText,
  figures: figuresText,
  after: (label) => textAfter(original(label)),
};

export const ELEMENT_OPERATIONS: Readonly<Record<string, Operation>> = {
  css: {
    usage: 'css "selector", css { "a"; "b" }',
    summary: "The first match; no match fails. A block takes the first selector that matches.",
    args: ["selector"],
    block: "selectors",
    takes: ["element"],
    gives: "element",
    compile: (op) => selecting(op, selectFirst),
  },
  "css-all": {
    usage: 'css-all "selector", css-all { "a"; "b" }',
    summary: "Every match, in document order. A block takes the first selector that matches.",
    args: ["selector"],
    block: "selectors",
    takes: ["element"],
    gives: "element[]",
    compile: (op) => selecting(op, selectAll),
  },
  "css-remove": {
    usage: 'css-remove "selector"',
    summary: "The element without the matches. Other fields still see them.",
    args: ["selector"],
    takes: ["element"],
    gives: "element",
    compile: (op) => onElement((element) => without(element, new Set(selectAll(element, textArgument(op))))),
  },
  xpath: {
    ...XPATH_RULE,
    usage: 'xpath "path", xpath { "a"; "b" }',
    summary: "As `css`, with [XPath](#xpath). An attribute or a text gives a string.",
    gives: "element",
    compile: (op) => selecting(op, (scope, xpath) => xpathAll(scope, xpath, 1)[0]),
  },
  "xpath-all": {
    ...XPATH_RULE,
    usage: 'xpath-all "path", xpath-all { "a"; "b" }',
    summary: "As `css-all`, with XPath.",
    gives: "element[]",
    compile: (op) => selecting(op, (scope, xpath) => xpathAll(scope, xpath) as Value),
  },
  "xpath-remove": {
    usage: 'xpath-remove "path"',
    summary: "As `css-remove`, with XPath.",
    args: ["xpath"],
    takes: ["element"],
    gives: "element",
    fault: (op) => (xpathResult(textArgument(op)) === "element" ? undefined : "needs an XPath that selects elements"),
    compile: (op) => onElement((element) => without(element, new Set(xpathAll(element, textArgument(op)).filter(isElement)))),
  },
  closest: {
    usage: 'closest "selector"',
    summary: "The nearest ancestor that matches.",
    args: ["selector"],
    takes: ["element"],
    gives: "element",
    extension: true,
    compile: (op) => onElement((element) => ancestors(original(element)).find((above) => matches(above, textArgument(op)))),
  },
  preceding: {
    usage: 'preceding "selector"',
    summary: "The nearest match that ends before the element starts, such as the heading above a record.",
    args: ["selector"],
    takes: ["element"],
    gives: "element",
    extension: true,
    compile: (op) => onElement((element) => preceding(original(element), textArgument(op))),
  },
  cell: {
    usage: 'cell "Heading" "Subheading"..., cell 2',
    summary: "The row's cell under those headings, or in that column, counted from 1. Row and column spans count.",
    args: ["literal"],
    repeats: true,
    takes: ["element"],
    gives: "element",
    extension: true,
    fault: ({ args }) =>
      args.every((arg) => typeof arg === "string") || (args.length === 1 && Number.isInteger(args[0]) && Number(args[0]) > 0)
        ? undefined
        : "takes headings, or one column number from 1",
    compile: compileCell,
  },
  "with-siblings": {
    usage: 'with-siblings until="selector"',
    summary: "Joins each element with the siblings after it, up to the next one in the list or a match of `until`.",
    props: { until: "selector" },
    takes: ["element[]"],
    gives: "element[]",
    extension: true,
    compile(op) {
      const until = textProperty(op, "until");
      const stops = (sibling: Element): boolean => until !== undefined && matches(sibling, until);
      return (input) => (isList(input) && input.every(isElement) ? siblingRuns(input as Element[], stops) : undefined);
    },
  },
  text: {
    usage: "text, text own, text block, text after, text clean, text figures",
    summary:
      "Descendant text, untrimmed. Extensions: `own` leaves out child elements, `block` breaks lines as a browser does, `after` is the bare text that follows the element, and [`clean` and `figures`](values.md#clean-text) leave out struck-out text, badges and footnote marks.",
    args: [Object.keys(TEXTS)],
    required: 0,
    takes: ["element*"],
    gives: "string",
    extension: ({ args }) => args.length > 0,
    compile: (op) => mapping(isElement, TEXTS[textArgument(op)] ?? textOf),
  },
  attr: {
    usage: 'attr "name"...',
    summary: "An attribute's value; a missing one fails. Several names give a list. A list leaves out empty values.",
    args: ["string"],
    repeats: true,
    takes: ["element*"],
    gives: "string",
    refine: ({ args }, type) => ({ ...type, list: type.list || args.length > 1 }),
    compile: compileAttr,
  },
  raw: {
    usage: "raw, raw outer, raw inner",
    summary: "The element's HTML, by default with its own tags.",
    args: [["outer", "inner"]],
    required: 0,
    takes: ["element*"],
    gives: "string",
    compile: (op) => mapping(isElement, textArgument(op) === "inner" ? innerHtml : outerHtml),
  },
};
