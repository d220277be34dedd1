import { isTraversal, SelectorType, type Selector } from "css-what";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { parseSelector } from "./parse.ts";

const PLAIN_PSEUDOS = new Set("root contains first-child last-child only-child nth-child nth-last-child".split(" "));

function isCompound(tokens: readonly Selector[]): boolean {
  return !tokens.some(isTraversal);
}

/** cssselect is right only for `:has(tag)`, `:has(.c)`, `:has(tag.c)` and `:has(> tag)`. */
function isPlainHas(tokens: readonly Selector[]): boolean {
  const kinds = tokens.map((token) =>
    token.type === SelectorType.Attribute && token.name === "class" && token.ignoreCase === "quirks" ? "class" : token.type,
  );
  return ["tag", "class", "tag class", "child tag"].includes(kinds.join(" "));
}

/** `compound` is the tokens around this one, and `before` the combinator that leads to them. */
function isPortableToken(token: Selector, compound: readonly Selector[], before: Selector | undefined): boolean {
  if (token.type === SelectorType.Attribute) return token.ignoreCase === null || token.ignoreCase === "quirks";
  if (token.type === SelectorType.Tag) return token.name.toLowerCase() !== "tbody";
  if (token.type !== SelectorType.Pseudo) return true;
  const { name, data } = token;
  if (name.endsWith("-of-type")) return compound[0]?.type === SelectorType.Tag;
  if (!Array.isArray(data)) return PLAIN_PSEUDOS.has(name) && (name === "contains" || !data?.includes(" of "));
  if (name === "has") return data.length === 1 && isPlainHas(data[0]!) && before?.type !== SelectorType.Adjacent;
  const simple = data.every(
    (inner) =>
      isCompound(inner) && inner.every((each) => !("data" in each && Array.isArray(each.data)) && isPortableToken(each, inner, undefined)),
  );
  return simple && (name === "not" ? data.length === 1 : name === "is" && compound.length === 1);
}

function isPortableBranch(branch: readonly Selector[]): boolean {
  const [first, second] = branch;
  const scoped =
    first?.type === SelectorType.Pseudo &&
    first.name === "scope" &&
    (second?.type === SelectorType.Child || second?.type === SelectorType.Descendant);
  const compounds: { before?: Selector; tokens: Selector[] }[] = [{ tokens: [] }];
  for (const token of branch.slice(Number(scoped))) {
    if (isTraversal(token)) compounds.push({ before: token, tokens: [] });
    else compounds.at(-1)!.tokens.push(token);
  }
  return compounds.every(({ before, tokens }) => tokens.every((token) => isPortableToken(token, tokens, before)));
}

/** Whether all of ssc-gen's backends read the selector as selby does. Their parser implies no `tbody`, so naming one is not. */
export function isPortableSelector(css: string): boolean {
  try {
    return parseSelector(css).every(isPortableBranch);
  } catch (cause) {
    if (cause instanceof SelbyError) return false;
    throw cause;
  }
}
