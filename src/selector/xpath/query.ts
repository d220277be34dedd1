import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { memoByText } from "../../dom/memo.ts";
import { childElements, type Element } from "../../dom/tree.ts";
import { compileXPath, type Compiled } from "./compile.ts";
import type { Context } from "./functions.ts";
import { stringOf, type XNode } from "./nodes.ts";
import { parseXPath, type Expression } from "./syntax.ts";

/** What an XPath gives. Attributes, texts and comments come as their strings. */
export type XPathResult = "element" | "string" | "float" | "bool";

interface Query extends Compiled {
  /** It has none if its nodes may be elements as well as others. */
  readonly result: XPathResult | undefined;
}

const SCALAR_RESULTS = { string: "string", number: "float", boolean: "bool" } as const;

function resultOfNodes(expression: Expression): XPathResult | undefined {
  if (expression.kind === "filter") return resultOfNodes(expression.of);
  if (expression.kind === "union") {
    const [first, ...others] = expression.parts.map(resultOfNodes);
    return others.every((result) => result === first) ? first : undefined;
  }
  if (expression.kind !== "path") return "element";
  const last = expression.steps.findLast(({ axis, test }) => axis !== "self" || test.type !== "node");
  if (!last) return typeof expression.from === "string" ? "element" : resultOfNodes(expression.from);
  if (last.axis === "attribute") return "string";
  if (last.test.type === "name" || last.axis === "parent" || last.axis === "ancestor") return "element";
  return last.test.type === "node" ? undefined : "string";
}

const queryOf = memoByText((xpath): Query => {
  const expression = parseXPath(xpath);
  const compiled = compileXPath(expression, xpath);
  return { ...compiled, result: compiled.type === "nodes" ? resultOfNodes(expression) : SCALAR_RESULTS[compiled.type] };
}, 5000);

/** As in lxml, a path from the whole page starts at its root element, so `body/h1` matches. */
function contextOf(scope: Element): Context {
  return { node: (scope.tag === "#document" && childElements(scope)[0]) || scope, position: 1, size: 1 };
}

/** Throws `selector-invalid` unless the XPath can be run. */
export function validateXPath(xpath: string): void {
  queryOf(xpath);
}

/** The type of what `xpathAll` lists. Throws `selector-invalid` if there is no one type. */
export function xpathResult(xpath: string): XPathResult {
  const { result } = queryOf(xpath);
  if (result) return result;
  const hint = "End it with * for elements, or with text() for texts.";
  throw new SelbyError("selector-invalid", `${JSON.stringify(xpath)} may select both elements and texts`, { hint });
}

function valueOf(node: XNode, result: XPathResult | undefined): Element | string {
  return node.type === "element" && result !== "string" ? node : stringOf(node);
}

/** The first matches in document order. A function's value is the one match, unless it is an empty string or no finite number. */
export function xpathAll(scope: Element, xpath: string, limit: number = Infinity): (Element | string | number | boolean)[] {
  const { run, result } = queryOf(xpath);
  const value = run(contextOf(scope));
  if (typeof value === "object") return value.slice(0, limit).map((node) => valueOf(node, result));
  return value === "" || (typeof value === "number" && !Number.isFinite(value)) ? [] : [value];
}

/** Whether the XPath has a match, or is true. */
export function xpathHolds(scope: Element, xpath: string): boolean {
  return queryOf(xpath).holds(contextOf(scope));
}
