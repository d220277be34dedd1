import { isTraversal, SelectorType, stringify, type AttributeSelector, type Selector } from "css-what";
import { parseSelector } from "../../selector/parse.ts";
import { refuse } from "./nodes.ts";

const COMBINATORS: Readonly<Record<string, string>> = { descendant: " ", child: " > ", adjacent: " + ", sibling: " ~ " };
const OPERATORS: Readonly<Record<string, string>> = { equals: "=", element: "~=", hyphen: "|=", start: "^=", end: "$=", any: "*=" };
const PLAIN_NAME = /^[A-Za-z_][\w-]*$/;
const MAX_BRANCHES = 64;

function plain(name: string): string {
  return PLAIN_NAME.test(name) ? name : refuse(`scrape-kdl's selectors cannot spell the name ${JSON.stringify(name)}`);
}

function printAttribute({ name, action, value, ignoreCase }: AttributeSelector): string {
  if (ignoreCase === true) refuse("scrape-kdl's selectors have no i flag");
  if (ignoreCase === "quirks" && PLAIN_NAME.test(value)) return (name === "id" ? "#" : ".") + value;
  if (!OPERATORS[action]) return `[${plain(name)}]`;
  const quote = value.includes('"') ? "'" : '"';
  if (value.includes(quote) || /[\\\n\r]/.test(value)) refuse("scrape-kdl's selectors have no escapes");
  return `[${plain(name)}${OPERATORS[action]}${quote}${value}${quote}]`;
}

function printToken(token: Selector): string {
  if (token.type === SelectorType.Tag) return plain(token.name);
  if (token.type === SelectorType.Attribute) return printAttribute(token);
  if (token.type !== SelectorType.Pseudo) return COMBINATORS[token.type] ?? "*";
  const { name, data } = token;
  if (name === "not" && Array.isArray(data)) {
    return data
      .flatMap(withoutIs)
      .map((inner) => (inner.some(isTraversal) ? refuse("scrape-kdl's :not takes no combinator") : `:not(${printBranch(inner)})`))
      .join("");
  }
  if (/^(first|last|only)-/.test(name) || name === "empty") return `:${name}`;
  if (name.startsWith("nth-") && typeof data === "string" && !data.includes(" of ")) return `:${name}(${data})`;
  return refuse(
    name === "contains" ? "scrape-kdl cannot find an element by its text" : `scrape-kdl's selectors have no :${name} like this one`,
  );
}

function printBranch(tokens: readonly Selector[]): string {
  return tokens.map(printToken).join("");
}

/** The branches that say the same without `:is`, where it holds only compounds that can take its place. */
function withoutIs(branch: readonly Selector[]): (readonly Selector[])[] {
  const at = branch.findIndex((token) => token.type === SelectorType.Pseudo && (token.name === "is" || token.name === "where"));
  const token = branch[at];
  if (token?.type !== SelectorType.Pseudo || !Array.isArray(token.data)) return [branch];
  const leads = at === 0 || isTraversal(branch[at - 1]!);
  if (!token.data.every((inner) => (at === 0 || !inner.some(isTraversal)) && (leads || inner[0]!.type === SelectorType.Attribute))) {
    return [branch];
  }
  const rests = withoutIs(branch.slice(at + 1));
  if (rests.length * token.data.length > MAX_BRANCHES) refuse("its selector has too many alternatives");
  return token.data.flatMap((inner) => rests.map((rest) => [...branch.slice(0, at), ...inner, ...rest]));
}

/**
 * A selector in scrape-kdl's subset, one text for each branch. `rows` is that of the records that it runs in, which takes
 * the place of `:scope`; `onScope` is called when it does, since that is exact only while records do not nest.
 */
export function toBranches(css: string, rows: readonly string[], onScope: () => void): string[] {
  return parseSelector(css)
    .flatMap(withoutIs)
    .flatMap((branch) => {
      const [first, combinator, ...rest] = branch;
      if (first?.type !== SelectorType.Pseudo || first.name !== "scope") return printBranch(branch);
      if (combinator?.type !== SelectorType.Child && combinator?.type !== SelectorType.Descendant) {
        refuse("scrape-kdl selects only inside a record");
      }
      if (rows[0] !== "html") {
        if (combinator.type === SelectorType.Descendant && !rest.some(isTraversal)) return printBranch(rest);
        onScope();
      }
      return rows.map((row) => row + printBranch(branch.slice(1)));
    });
}

/** For a selector that ends in `:has(x)`, the rest of it, and the selector that finds that `x` from the element. */
export function splitHas(css: string): { rest: string; inner: string } | undefined {
  const [branch, other] = parseSelector(css);
  const last = branch!.at(-1)!;
  if (other || last.type !== SelectorType.Pseudo || last.name !== "has" || !Array.isArray(last.data)) return undefined;
  const [inner, another] = last.data;
  const rest = branch!.slice(0, -1);
  if (another || rest.length === 0 || isTraversal(rest.at(-1)!)) return undefined;
  return { rest: stringify([rest]), inner: `:scope ${stringify([inner!]).trim()}` };
}
