import { isTraversal, parse, SelectorType, type Selector } from "css-what";
import { SelbyError } from "../diagnostics/diagnostic.ts";

/** What browsers know, plus `:contains`. css-select alone would also take jQuery's extras. */
const PSEUDO_CLASSES = new Set(
  `root scope empty not is where has contains checked disabled enabled required optional link any-link
   first-child last-child only-child first-of-type last-of-type only-of-type nth-child nth-last-child nth-of-type nth-last-of-type`.split(
    /\s+/,
  ),
);

function faultOf(tokens: readonly Selector[], relative: boolean): string | undefined {
  if (tokens.length === 0 || isTraversal(tokens.at(-1)!)) return "it is incomplete";
  if (!relative && isTraversal(tokens[0]!)) return "it starts with a combinator; write :scope before it";
  for (const token of tokens) {
    if (token.type === SelectorType.PseudoElement) return `::${token.name} selects no element`;
    if (token.type === SelectorType.Parent || token.type === SelectorType.ColumnCombinator) return "it has an unknown combinator";
    if (token.type === SelectorType.Attribute && token.action === "not") return "!= is not CSS; use :not([name=value])";
    if ("namespace" in token && token.namespace !== null) return "namespaces are not supported";
    if (token.type !== SelectorType.Pseudo) continue;
    if (!PSEUDO_CLASSES.has(token.name)) return `:${token.name} is not supported`;
    const inner = Array.isArray(token.data) ? token.data.map((branch) => faultOf(branch, token.name === "has")).find(Boolean) : undefined;
    if (inner) return inner;
  }
  return undefined;
}

/** How a schema says what Scrapy's `::text` and `::attr(name)` say, or an XPath that was given as CSS. */
function hintFor(css: string): string | undefined {
  const [, before, pseudo, name = ""] = /^(.*?)::(text|attr)\s*(?:\(\s*["']?([^"')\s]*)["']?\s*\))?\s*$/s.exec(css) ?? [];
  if (before === undefined) {
    return /^\(?\.{0,2}\//.test(css) ? "This looks like XPath. In a schema, write xpath in place of css." : undefined;
  }
  const steps = [before.trim() && `css ${JSON.stringify(before.trim())}`, pseudo === "text" ? "text" : `attr ${JSON.stringify(name)}`];
  return `A selector finds elements, and the next operation reads them. Write: ${steps.filter(Boolean).join("; ")}`;
}

export function invalidSelector(css: string, cause: unknown): SelbyError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  const hint = hintFor(css);
  return new SelbyError("selector-invalid", `${JSON.stringify(css)} is not a valid selector: ${reason}`, hint ? { hint } : {});
}

/** A selector list as css-what tokens, one array for each comma-separated branch. Throws `selector-invalid`. */
export function parseSelector(css: string): Selector[][] {
  let branches: Selector[][];
  try {
    branches = parse(css);
  } catch (cause) {
    throw invalidSelector(css, cause);
  }
  const fault = branches.length === 0 ? "it is empty" : branches.map((branch) => faultOf(branch, false)).find(Boolean);
  if (fault) throw invalidSelector(css, fault);
  return branches;
}
