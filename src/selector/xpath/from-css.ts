import { isTraversal, SelectorType, type AttributeSelector, type PseudoSelector, type Selector } from "css-what";
import { parse as parseFormula } from "nth-check";
import { invalidSelector, parseSelector } from "../parse.ts";

/** XPath 1.0 has no escapes, so a text with both kinds of quote is glued from parts. */
function literal(text: string): string {
  if (!text.includes('"')) return `"${text}"`;
  return text.includes("'") ? `concat("${text.replaceAll('"', `", '"', "`)}")` : `'${text}'`;
}

const PLAIN_NAME = /^[a-z_][\w.-]*$/i;

/** Elements outside the HTML namespace do not answer to a bare name test in a browser. */
const FOREIGN = new Set("svg g use path symbol defs circle rect line polygon polyline ellipse text tspan desc math".split(" "));

/** lxml puts SVG's names in lower case, and a browser keeps their capitals. */
function nameTest(nameFunction: string, name: string): string {
  return [...new Set([name, name.toLowerCase()])].map((spelling) => `${nameFunction}()=${literal(spelling)}`).join(" or ");
}

function attributeTest({ name, action, value }: AttributeSelector): string {
  const attr = PLAIN_NAME.test(name) && name === name.toLowerCase() ? `@${name}` : `@*[${nameTest("name", name)}]`;
  switch (action as string) {
    case "exists":
      return attr;
    case "element":
      return `contains(concat(" ", normalize-space(${attr}), " "), ${literal(` ${value} `)})`;
    case "start":
      return `starts-with(${attr}, ${literal(value)})`;
    case "end":
      return `substring(${attr}, string-length(${attr}) - ${Array.from(value).length - 1})=${literal(value)}`;
    case "any":
      return `contains(${attr}, ${literal(value)})`;
    case "hyphen":
      return `starts-with(concat(${attr}, "-"), ${literal(`${value}-`)})`;
    default:
      return `${attr}=${literal(value)}`;
  }
}

function nthTest(siblings: string, formula: string): string {
  const [step, offset] = parseFormula(formula);
  const past = `(count(${siblings}) + ${1 - offset})`;
  return step === 0 ? `count(${siblings})=${offset - 1}` : `${past} mod ${step}=0 and ${past} * ${step}>=0`;
}

function pseudoTest({ name, data }: PseudoSelector, nodeTest: string): string {
  const before = `preceding-sibling::${name.endsWith("of-type") ? nodeTest : "*"}`;
  const after = before.replace("preceding", "following");
  if (Array.isArray(data)) {
    const any = data.map((branch) => (name === "has" ? forward(branch, ".") : `self::${backward(branch)}`)).join(" or ");
    return name === "not" ? `not(${any})` : any;
  }
  if (name === "contains") return `contains(., ${literal((data ?? "").replace(/^(["'])(.*)\1$/s, "$2"))})`;
  if (name.startsWith("nth-")) return nthTest(name.includes("last") ? after : before, data ?? "");
  if (name.startsWith("first-")) return `not(${before})`;
  if (name.startsWith("last-")) return `not(${after})`;
  if (name.startsWith("only-")) return `not(${before} or ${after})`;
  if (name === "root") return "not(parent::*)";
  throw invalidSelector(`:${name}`, "it has no XPath form");
}

function nodeTestOf(tag: string | undefined): string {
  if (tag === undefined) return "*";
  if (PLAIN_NAME.test(tag) && !FOREIGN.has(tag) && tag === tag.toLowerCase()) return tag;
  return `*[${nameTest(tag.includes(":") ? "name" : "local-name", tag)}]`;
}

function compoundTest(tokens: readonly Selector[]): string {
  const nodeTest = nodeTestOf(tokens.find((token) => token.type === SelectorType.Tag)?.name);
  const tests = tokens.flatMap((token) => {
    if (token.type === SelectorType.Attribute) return attributeTest(token);
    if (token.type !== SelectorType.Pseudo) return [];
    const place = typeof token.data === "string" ? token.data : "";
    // Straight after the node test, a number is the place among siblings with that tag.
    return token.name === "nth-of-type" && tokens.length === 2 && Number(place) > 0 ? `position()=${place}` : pseudoTest(token, nodeTest);
  });
  return nodeTest + tests.map((test) => `[${test}]`).join("");
}

function compounds(branch: readonly Selector[]): { combinator: SelectorType; tokens: Selector[] }[] {
  const found = isTraversal(branch[0]!) ? [] : [{ combinator: SelectorType.Descendant, tokens: [] as Selector[] }];
  for (const token of branch) {
    if (isTraversal(token)) found.push({ combinator: token.type, tokens: [] });
    else found.at(-1)!.tokens.push(token);
  }
  return found;
}

/** Off the child axis a position counts other nodes, so it is spelt out there. */
function offAxis(test: string): string {
  return test.replace(
    /^(.*)\[position\(\)=(\d+)\]$/s,
    (_, node: string, place: string) => `${node}[count(preceding-sibling::${node})=${Number(place) - 1}]`,
  );
}

function forward(branch: readonly Selector[], start: string): string {
  return compounds(branch).reduce((path, { combinator, tokens }) => {
    const test = compoundTest(tokens);
    if (combinator === SelectorType.Adjacent) return `${path}/following-sibling::*[1]/self::${offAxis(test)}`;
    if (combinator === SelectorType.Sibling) return `${path}/following-sibling::${offAxis(test)}`;
    const fromRoot = path === "" && test === "html";
    return path + (combinator === SelectorType.Child || fromRoot ? "/" : "//") + test.replace(/\[position\(\)=(\d+)\]$/, "[$1]");
  }, start);
}

const BACKWARD_AXES: Partial<Record<SelectorType, string>> = {
  [SelectorType.Child]: "parent::",
  [SelectorType.Adjacent]: "preceding-sibling::*[1]/self::",
  [SelectorType.Sibling]: "preceding-sibling::",
};

function backward(branch: readonly Selector[]): string {
  return compounds(branch).reduce(
    (left, { combinator, tokens }) => offAxis(compoundTest(tokens)) + (left && `[${BACKWARD_AXES[combinator] ?? "ancestor::"}${left}]`),
    "",
  );
}

/** The XPath 1.0 expression that selects the same elements of a document. */
export function toXPath(css: string): string {
  return parseSelector(css)
    .map((branch) => forward(branch, ""))
    .join(" | ");
}
