import { SelbyError } from "../../diagnostics/diagnostic.ts";

const AXES = [
  "ancestor",
  "ancestor-or-self",
  "attribute",
  "child",
  "descendant",
  "descendant-or-self",
  "following",
  "following-sibling",
  "parent",
  "preceding",
  "preceding-sibling",
  "self",
] as const;
const NODE_TYPES = ["node", "text", "comment", "processing-instruction"] as const;
/** From the loosest to the tightest. */
const OPERATORS = [["or"], ["and"], ["=", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "div", "mod"]] as const;

export type Axis = (typeof AXES)[number];
export type Operator = (typeof OPERATORS)[number][number];
/** A name is in lower case, and may be `*`. */
export type NodeTest = { readonly type: "name"; readonly name: string } | { readonly type: (typeof NODE_TYPES)[number] };

export interface Step {
  readonly axis: Axis;
  readonly test: NodeTest;
  readonly predicates: readonly Expression[];
}

export type Expression =
  | { readonly kind: "literal"; readonly value: string | number }
  | { readonly kind: "call"; readonly name: string; readonly args: readonly Expression[] }
  | { readonly kind: "binary"; readonly operator: Operator; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "union"; readonly parts: readonly Expression[] }
  | { readonly kind: "filter"; readonly of: Expression; readonly predicates: readonly Expression[] }
  | { readonly kind: "path"; readonly from: "root" | "context" | Expression; readonly steps: readonly Step[] };

/** The parser and the evaluator both recurse, and this keeps them far from the stack's end. */
const MAX_TOKENS = 2000;
const MAX_NESTING = 64;

const NAME = String.raw`[\p{L}_][\p{L}\p{N}\p{M}_.·-]*`;
const TOKEN = new RegExp(String.raw`"[^"]*"|'[^']*'|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|${NAME}(?::${NAME})?|//|::|\.\.|[!<>]=|\S`, "gu");
const IS_NAME = /^[\p{L}_]/u;

export function invalidXPath(xpath: string, reason: string): SelbyError {
  return new SelbyError("selector-invalid", `${JSON.stringify(xpath)} is not valid XPath 1.0: ${reason}`);
}

function anyNode(axis: Axis): Step {
  return { axis, test: { type: "node" }, predicates: [] };
}

/** Recursive descent over the grammar of XPath 1.0. Whether `div` or `*` is a name or an operator follows from where it stands. */
class Parser {
  readonly #xpath: string;
  readonly #tokens: readonly string[];
  #at = 0;
  #nesting = 0;

  constructor(xpath: string) {
    this.#xpath = xpath;
    this.#tokens = xpath.match(TOKEN) ?? [];
  }

  parse(): Expression {
    if (this.#tokens.length > MAX_TOKENS) throw invalidXPath(this.#xpath, `it has more than ${MAX_TOKENS} parts`);
    const expression = this.#expression();
    if (this.#peek() !== "") throw this.#unexpected("the end");
    return expression;
  }

  #peek(ahead = 0): string {
    return this.#tokens[this.#at + ahead] ?? "";
  }

  #take<T extends string>(...options: readonly T[]): T | undefined {
    const found = options.find((option) => option === this.#peek());
    if (found) this.#at++;
    return found;
  }

  #expect(token: string): void {
    if (!this.#take(token)) throw this.#unexpected(token);
  }

  #unexpected(wanted: string): SelbyError {
    const token = this.#peek();
    if (token === "$") return invalidXPath(this.#xpath, "a schema has no variables");
    if (token === '"' || token === "'") return invalidXPath(this.#xpath, "a quote is not closed");
    return invalidXPath(this.#xpath, token === "" ? `it ends where ${wanted} should be` : `${token} stands where ${wanted} should be`);
  }

  #expression(): Expression {
    if (++this.#nesting > MAX_NESTING) throw invalidXPath(this.#xpath, `it nests more than ${MAX_NESTING} deep`);
    const expression = this.#binary(0);
    this.#nesting--;
    return expression;
  }

  #binary(level: number): Expression {
    const operators: readonly Operator[] | undefined = OPERATORS[level];
    if (!operators) return this.#unary();
    let left = this.#binary(level + 1);
    for (let operator = this.#take(...operators); operator; operator = this.#take(...operators)) {
      left = { kind: "binary", operator, left, right: this.#binary(level + 1) };
    }
    return left;
  }

  #unary(): Expression {
    if (this.#take("-")) return { kind: "binary", operator: "*", left: { kind: "literal", value: -1 }, right: this.#unary() };
    const first = this.#path();
    const parts = [first];
    while (this.#take("|")) parts.push(this.#path());
    return parts.length === 1 ? first : { kind: "union", parts };
  }

  #path(): Expression {
    const primary = this.#primary();
    if (primary) {
      const predicates = this.#predicates();
      const from: Expression = predicates.length > 0 ? { kind: "filter", of: primary, predicates } : primary;
      const steps = this.#laterSteps();
      return steps.length > 0 ? { kind: "path", from, steps } : from;
    }
    const isStep = (token: string): boolean => IS_NAME.test(token) || ["*", "@", ".", ".."].includes(token);
    if (!isStep(this.#peek(1)) && this.#take("/")) return { kind: "path", from: "root", steps: [] };
    if (this.#peek().startsWith("/")) return { kind: "path", from: "root", steps: this.#laterSteps() };
    return { kind: "path", from: "context", steps: [this.#step(), ...this.#laterSteps()] };
  }

  #primary(): Expression | undefined {
    const token = this.#peek();
    if (this.#take("(")) {
      const inner = this.#expression();
      this.#expect(")");
      return inner;
    }
    if (/^(["'].|\.?\d)/s.test(token)) {
      this.#at++;
      return { kind: "literal", value: /^["']/.test(token) ? token.slice(1, -1) : Number(token) };
    }
    if (!IS_NAME.test(token) || this.#peek(1) !== "(" || NODE_TYPES.some((type) => type === token)) return undefined;
    this.#at += 2;
    const args = this.#peek() === ")" ? [] : [this.#expression()];
    while (this.#take(",")) args.push(this.#expression());
    this.#expect(")");
    return { kind: "call", name: token, args };
  }

  /** The steps that each follow a `/` or a `//`. */
  #laterSteps(): Step[] {
    const steps: Step[] = [];
    for (let slash = this.#take("/", "//"); slash; slash = this.#take("/", "//")) {
      if (slash === "//") steps.push(anyNode("descendant-or-self"));
      steps.push(this.#step());
    }
    return steps;
  }

  #step(): Step {
    if (this.#take(".")) return anyNode("self");
    if (this.#take("..")) return anyNode("parent");
    return { axis: this.#axis(), test: this.#test(), predicates: this.#predicates() };
  }

  #axis(): Axis {
    if (this.#peek(1) !== "::") return this.#take("@") ? "attribute" : "child";
    const axis = this.#take(...AXES);
    if (!axis) throw this.#unexpected("an axis");
    this.#at++;
    return axis;
  }

  #test(): NodeTest {
    const type = this.#peek(1) === "(" ? this.#take(...NODE_TYPES) : undefined;
    if (type) {
      this.#at++;
      this.#expect(")");
      return { type };
    }
    const name = this.#peek();
    if (name !== "*" && !IS_NAME.test(name)) throw this.#unexpected("a name");
    this.#at++;
    return { type: "name", name: name.toLowerCase() };
  }

  #predicates(): Expression[] {
    const predicates: Expression[] = [];
    while (this.#take("[")) {
      predicates.push(this.#expression());
      this.#expect("]");
    }
    return predicates;
  }
}

/** Throws `selector-invalid`. */
export function parseXPath(xpath: string): Expression {
  return new Parser(xpath).parse();
}
