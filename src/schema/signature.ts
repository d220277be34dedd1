import { didYouMean } from "../diagnostics/closest.ts";
import { error, SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { validateSelector } from "../selector/query.ts";
import { validateXPath } from "../selector/xpath/query.ts";
import { kindAt } from "./defines.ts";
import type { ArgumentKind, Signature } from "./operations/rule.ts";
import { compileRegex } from "./regex.ts";
import type { Literal, Op } from "./tree.ts";

export type Written = Signature & { readonly usage?: string; fault?(op: Op): string | undefined };

/** What an argument should have been, if it is not. Throws for a bad selector or regex. */
function expectation(value: Literal, kind: ArgumentKind): string | undefined {
  if (typeof kind !== "string") return kind.includes(value as string) ? undefined : `one of ${kind.join(", ")}`;
  if (kind === "literal") return undefined;
  if (kind === "integer") return Number.isSafeInteger(value) ? undefined : "a whole number";
  if (kind === "boolean") return typeof value === "boolean" ? undefined : "#true or #false";
  if (typeof value !== "string") return "a string";
  if (kind === "selector") validateSelector(value);
  if (kind === "xpath") validateXPath(value);
  if (kind === "regex") compileRegex(value);
  return undefined;
}

function blockFault({ args, children }: Op, { block }: Signature): string | undefined {
  if (block === "predicates" || block === "tries") return children?.length ? undefined : "needs a block with something in it";
  if (!children) return undefined;
  if (!block) return "takes no block";
  if (args.length > 0) return "takes arguments or a block, not both";
  if (block === "empty") return children.length === 0 ? undefined : "takes only an empty block";
  const fits = (line: Op): boolean =>
    !line.children && !line.props && line.args.length === Number(block === "pairs") && line.args.every((arg) => typeof arg === "string");
  return children.length > 0 && children.every(fits)
    ? undefined
    : `needs ${block === "pairs" ? "two strings" : "one selector"} on each line of its block`;
}

function argumentFault(op: Op, signature: Signature): string | undefined {
  const { args: kinds = [], required = kinds.length, block } = signature;
  if (op.children && (block === "selectors" || block === "pairs")) return undefined;
  if (op.args.length < required) return `needs ${required === 1 ? "an argument" : `${required} arguments`}`;
  for (const [at, value] of op.args.entries()) {
    const kind = kindAt(signature, at);
    if (!kind) return `has an extra argument, ${JSON.stringify(value)}; is a ; missing before it?`;
    const expected = expectation(value, kind);
    if (expected) return `needs ${expected}, not ${JSON.stringify(value)}`;
  }
  return undefined;
}

function propertyFault({ props = {} }: Op, { props: kinds = {} }: Signature): string | undefined {
  for (const [key, value] of Object.entries(props)) {
    if (!Object.hasOwn(kinds, key)) return `has no property ${key}. ${didYouMean(key, Object.keys(kinds)) ?? ""}`.replace(/\. $/, "");
    const expected = expectation(value, kinds[key]!);
    if (expected) return `needs ${expected} as ${key}, not ${JSON.stringify(value)}`;
  }
  return undefined;
}

/** What is wrong with how a node is written: its arguments, properties, block, selectors and regexes. */
export function checkSignature(op: Op, signature: Written): Diagnostic[] {
  const hint = signature.usage && `Write it as: ${signature.usage}`;
  const attempt = (span: Op["span"], find: () => string | undefined): Diagnostic[] => {
    try {
      const fault = find();
      return fault ? [error("argument-invalid", `${op.name} ${fault}`, { ...span, hint })] : [];
    } catch (cause) {
      if (cause instanceof SelbyError) return [{ hint, ...cause.diagnostic, ...span }];
      throw cause;
    }
  };
  const faults = attempt(
    op.span,
    () => blockFault(op, signature) ?? argumentFault(op, signature) ?? propertyFault(op, signature) ?? signature.fault?.(op),
  );
  if (faults.length > 0 || signature.block !== "selectors") return faults;
  return (
    op.children?.flatMap(({ name, span }) => attempt(span ?? op.span, () => expectation(name, kindAt(signature, 0) ?? "selector"))) ?? []
  );
}
