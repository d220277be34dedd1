import { didYouMean } from "../../diagnostics/closest.ts";
import { memo } from "../../dom/memo.ts";
import { asBoolean, asNumber, asString, FUNCTIONS, type Context, type XFunction, type XType, type XValue } from "./functions.ts";
import { rootOf, stringOf, type XNode } from "./nodes.ts";
import { filtered, isPositional, nodeSet, siblingCounter, stepFrom, type CompiledStep, type Predicate } from "./steps.ts";
import { invalidXPath, type Expression, type Operator, type Step } from "./syntax.ts";

/** An expression whose type is known before it runs, as every one in XPath 1.0 is. */
export interface Compiled {
  readonly type: XType;
  run(this: void, context: Context): XValue;
  /** Its value as a boolean. A path stops at its first node. */
  holds(this: void, context: Context): boolean;
}

type Of<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;
type Nodes = (context: Context) => readonly XNode[];
type Scalar = string | number | boolean;

const ARITHMETIC: Readonly<Partial<Record<Operator, (a: number, b: number) => number>>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  div: (a, b) => a / b,
  mod: (a, b) => a % b,
};

const CONTEXT_NODE: Expression = { kind: "path", from: "context", steps: [] };

function compiled(type: XType, run: Compiled["run"]): Compiled {
  return { type, run, holds: (context) => asBoolean(run(context)) };
}

function compareScalars(operator: Operator, a: Scalar, b: Scalar): boolean {
  const [x, y] = [asNumber(a), asNumber(b)];
  if (operator === "<" || operator === "<=") return x < y || (operator === "<=" && x === y);
  if (operator === ">" || operator === ">=") return x > y || (operator === ">=" && x === y);
  let isEqual = typeof a === "string" && typeof b === "string" ? a === b : x === y;
  if (typeof a === "boolean" || typeof b === "boolean") isEqual = asBoolean(a) === asBoolean(b);
  return isEqual === (operator === "=");
}

/** A comparison with a node-set holds if it holds for any of its nodes. */
function compare(operator: Operator, left: XValue, right: XValue): boolean {
  const scalars = (value: XValue, other: XValue): readonly Scalar[] => {
    if (typeof value !== "object") return [value];
    return typeof other === "boolean" ? [value.length > 0] : value.map(stringOf);
  };
  const rights = scalars(right, left);
  return scalars(left, right).some((a) => rights.some((b) => compareScalars(operator, a, b)));
}

/** Whether an expression calls a function in its own context, as opposed to that of a predicate inside it. */
function calls(expression: Expression, name: string): boolean {
  if (expression.kind === "call") return expression.name === name || expression.args.some((arg) => calls(arg, name));
  return expression.kind === "binary" && (calls(expression.left, name) || calls(expression.right, name));
}

/** The last position at which a predicate such as `[2]` or `[position() < 3]` can hold. */
function reachOf(predicate: Expression): number {
  const isBound =
    predicate.kind === "binary" &&
    ["=", "<", "<="].includes(predicate.operator) &&
    predicate.left.kind === "call" &&
    predicate.left.name === "position";
  const bound = isBound ? predicate.right : predicate;
  return bound.kind === "literal" && typeof bound.value === "number" ? bound.value : Infinity;
}

/** `//a` is short for two steps, the first of which is every node of the page. Where it means the same, it becomes one. */
function shortened(steps: readonly CompiledStep[]): CompiledStep[] {
  const result: CompiledStep[] = [];
  for (const step of steps) {
    const last = result.at(-1);
    const isDoubleSlash = last?.axis === "descendant-or-self" && last.test.type === "node" && last.predicates.length === 0;
    if (isDoubleSlash && step.axis === "child" && !isPositional(step)) result.splice(-1, 1, { ...step, axis: "descendant" });
    else result.push(step);
  }
  return result;
}

class Compiler {
  readonly #xpath: string;

  constructor(xpath: string) {
    this.#xpath = xpath;
  }

  compile(expression: Expression): Compiled {
    switch (expression.kind) {
      case "literal":
        return compiled(typeof expression.value === "number" ? "number" : "string", () => expression.value);
      case "call":
        return this.#siblingCount(expression) ?? this.#call(expression);
      case "binary":
        return this.#binary(expression);
      case "union": {
        const parts = expression.parts.map((part) => this.#nodes(part, "|"));
        return compiled("nodes", (context) => nodeSet(parts.flatMap((part) => part(context))));
      }
      case "filter": {
        const [nodes, predicates] = [this.#nodes(expression.of, "[…]"), expression.predicates.map((each) => this.#predicate(each))];
        return compiled("nodes", (context) => [...predicates.reduce<Iterable<XNode>>(filtered, nodes(context))]);
      }
      case "path":
        return this.#path(expression);
    }
  }

  #nodes(expression: Expression, user: string): Nodes {
    const { type, run } = this.compile(expression);
    if (type !== "nodes") throw invalidXPath(this.#xpath, `${user} needs nodes, but gets a ${type}`);
    return run as Nodes;
  }

  #predicate(expression: Expression): Predicate {
    const { type, run, holds } = this.compile(expression);
    return {
      usesPosition: type === "number" || calls(expression, "position"),
      usesSize: calls(expression, "last"),
      reach: reachOf(expression),
      holds: type === "number" ? (context) => run(context) === context.position : holds,
    };
  }

  #step(step: Step): CompiledStep {
    return { ...step, predicates: step.predicates.map((predicate) => this.#predicate(predicate)) };
  }

  #path({ from, steps: written }: Of<"path">): Compiled {
    const steps = shortened(written.map((step) => this.#step(step)));
    const follow = (nodes: readonly XNode[], part = steps): readonly XNode[] =>
      part.reduce((found, step) => nodeSet(stepFrom(found, step)), nodes);
    if (from === "root") {
      // It gives the same nodes wherever it is asked, and a list asks once for each record.
      const fromRoot = memo((root: XNode) => follow([root]));
      return compiled("nodes", ({ node }) => fromRoot(rootOf(node)));
    }
    const start: Nodes = from === "context" ? ({ node }) => [node] : this.#nodes(from, "/");
    const [earlier, last] = [steps.slice(0, -1), steps.at(-1)];
    return {
      type: "nodes",
      run: (context) => follow(start(context)),
      holds: (context) => !last || !stepFrom(follow(start(context), earlier), last).next().done,
    };
  }

  #binary({ operator, ...operands }: Of<"binary">): Compiled {
    const [left, right] = [this.compile(operands.left), this.compile(operands.right)];
    if (operator === "or") return compiled("boolean", (context) => left.holds(context) || right.holds(context));
    if (operator === "and") return compiled("boolean", (context) => left.holds(context) && right.holds(context));
    const calculate = ARITHMETIC[operator];
    if (calculate) return compiled("number", (context) => calculate(asNumber(left.run(context)), asNumber(right.run(context))));
    return compiled("boolean", (context) => compare(operator, left.run(context), right.run(context)));
  }

  #siblingCount({ name, args: [path, other] }: Of<"call">): Compiled | undefined {
    const [step, later] = name === "count" && !other && path?.kind === "path" && path.from === "context" ? path.steps : [];
    const count = step?.axis.endsWith("-sibling") && !later && siblingCounter(this.#step(step));
    return count ? compiled("number", ({ node }) => count(node)) : undefined;
  }

  #argument(expression: Expression, type: XFunction["takes"][number] | undefined, user: string): Compiled["run"] {
    if (type === "nodes") return this.#nodes(expression, `${user}()`);
    const { run, holds } = this.compile(expression);
    if (type === "string") return (context) => asString(run(context));
    if (type === "number") return (context) => asNumber(run(context));
    return type === "boolean" ? holds : run;
  }

  #call({ name, args }: Of<"call">): Compiled {
    const known = FUNCTIONS.get(name);
    if (!known) throw invalidXPath(this.#xpath, `there is no function ${name}(). ${didYouMean(name, [...FUNCTIONS.keys()]) ?? ""}`.trim());
    const { takes, gives, count: [least, most] = [takes.length, takes.length] } = known;
    if (args.length < least || args.length > most) {
      throw invalidXPath(this.#xpath, `${name}() has too ${args.length < least ? "few" : "many"} arguments`);
    }
    const given = args.length === 0 && takes.length > 0 ? [CONTEXT_NODE] : args;
    const runs = given.map((arg, at) => this.#argument(arg, takes[at] ?? takes.at(-1), name));
    return compiled(gives, (context) =>
      known.run(
        runs.map((run) => run(context)),
        context,
      ),
    );
  }
}

/** Throws `selector-invalid` for an unknown function, or for a value where nodes are needed. */
export function compileXPath(expression: Expression, xpath: string): Compiled {
  return new Compiler(xpath).compile(expression);
}
