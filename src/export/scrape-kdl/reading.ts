import type { Node } from "kdljs";
import { textArgument } from "../../schema/operations/rule.ts";
import type { Op } from "../../schema/tree.ts";
import { apply, node, refuse } from "./nodes.ts";
import { BLOCK_TEXT } from "./transforms.ts";

const REASONS: Readonly<Record<string, string>> = {
  "css-all": "scrape-kdl reads only the first match, and cannot choose among several",
  filter: "scrape-kdl cannot filter elements",
  css: "scrape-kdl has one selector for a field, and cannot go on from its first match",
};

export function refuseOp(op: Op): never {
  const written = op.name === "text" || op.name === "raw" ? `${op.name} ${textArgument(op)}`.trim() : op.name;
  return refuse(REASONS[op.name] ?? `scrape-kdl has nothing like ${written}`);
}

/** The nodes that take a value from the selected element. */
export function readerOf(op: Op): Node[] {
  const mode = textArgument(op);
  if (op.name === "text" && mode === "") return [node("value", ["text"])];
  if (op.name === "text" && mode === "block") return [node("value", ["html"]), ...BLOCK_TEXT];
  if (op.name === "raw" && mode === "inner") return [node("value", ["html"])];
  if (op.name === "attr") {
    if (op.args.length > 1) refuse("scrape-kdl reads one attribute for a field");
    return [node("value", ["attr"], { name: mode.toLowerCase() }), ...(mode === "class" ? [apply("normalize-whitespace")] : [])];
  }
  if (op.name !== "to-bool") refuseOp(op);
  return [
    node("value", ["text"]),
    apply("regex-replace", { pattern: "^.*", flags: "s", replacement: "true", count: 1 }),
    apply("parse-bool"),
  ];
}

/** The transforms that take any string and give one. */
const NEVER_FAILS = /^(trim|normalize-whitespace|lowercase|uppercase|replace|regex-replace|substring|prepend|append)$/;

/**
 * The fields of records that must hold a match of `selector`, where a row that fails is skipped. That says `:has` exactly
 * if one field is required that fails just when there is no match, and no other field can fail.
 */
export function requiring(members: readonly Node[], selector: string): Node[] {
  const failsOnlyUnmatched = ({ name, properties, children: [select, value, ...transforms] }: Node): boolean =>
    name === "field" &&
    !("default" in properties) &&
    select!.values[0] === selector &&
    value!.values[0] !== "attr" &&
    transforms.every(({ values }) => NEVER_FAILS.test(String(values[0])));
  const witness = members.find(failsOnlyUnmatched);
  if (!witness || members.some((member) => member !== witness && (member.properties.required || member.name === "collection"))) {
    refuse("scrape-kdl's selectors have no :has, and no field reads the text of just what it asks for");
  }
  return members.map((member) => (member === witness ? { ...member, properties: { ...member.properties, required: true } } : member));
}
