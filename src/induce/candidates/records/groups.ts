// A day with its events looks like one record for as long as the examples have one event a day.
import { isCell, isRow } from "../../../dom/table.ts";
import { ancestors, childElements, commonAncestor, contains, isStandIn, type Element } from "../../../dom/tree.ts";
import { hasText, lineOf } from "../../../page/content.ts";
import { fieldNamedBy, wordsOf } from "../../../lexicon/index.ts";
import { areBuiltAlike, hasRecordTag, isBare, kindOf } from "../../../page/similarity.ts";
import { typeOf } from "../../../page/value-types.ts";
import { elementsOf } from "../../results.ts";
import type { Rule, ValueRule } from "../../rule.ts";
import type { InductionContext } from "../../task.ts";

interface KeyedRule {
  readonly key: string;
  readonly rule: ValueRule;
}

/** What a record's fields read, where its first fields head a group and the others are one entry of that group. */
interface Division {
  readonly heading: readonly Element[];
  readonly entry: Element;
}

function divide(record: Element, first: readonly KeyedRule[], rest: readonly KeyedRule[], context: InductionContext): Division | undefined {
  const [heading = [], own = []] = [first, rest].map((fields) => fields.flatMap(({ rule }) => elementsOf(rule, record, context)));
  if (heading.length === 0 || own.length === 0) return undefined;
  const inner = commonAncestor(own);
  const boxes = [inner, ...ancestors(inner)].filter((box) => box.index > record.index && !heading.some((part) => contains(box, part)));
  const entry = boxes.find(hasRecordTag) ?? boxes.find((box) => recursIn(record, box)) ?? boxes.at(-1);
  return entry && { heading, entry };
}

function recursIn(record: Element, entry: Element): boolean {
  // The links in a table's row are mostly one record's documents.
  const standsAlone = !isBare(entry) || hasRecordTag(entry) || entry.tag === "dd" || (entry.tag === "a" && !isRow(record));
  if (!entry.parent || isCell(entry) || !standsAlone) return false;
  const isAlike = (other: Element): boolean => kindOf(other) === kindOf(entry) && areBuiltAlike(other, entry);
  return childElements(entry.parent).some((other) => other !== entry && contains(record, other) && hasText(other) && isAlike(other));
}

/** A title with two authors is still one record. A date, or a heading above a run of items, heads a group. */
function headsGroup(record: Element, { heading, entry }: Division, first: readonly KeyedRule[], ownFields: number): boolean {
  const isDate = (element: Element): boolean => typeOf(lineOf(element)) === "date" || /^(?:[12]?\d|3[01])$/.test(lineOf(element));
  const namesDate = ({ key }: KeyedRule): boolean => wordsOf(key).some((word) => word.endsWith("day") || fieldNamedBy(word) === "date");
  return heading.every(isDate) || first.every(namesDate) || (isStandIn(record) && (hasRecordTag(entry) || ownFields > 1));
}

/** The keys that belong to a group, if some of the records that `item` reads hold several entries, and no example does. */
export function groupKeys(item: Rule, context: InductionContext): string[] | undefined {
  const [example] = item.task.examples;
  if (item.kind !== "object" || !example) return undefined;
  const fields = [...item.members].flatMap(([key, rule]) => (rule.kind === "value" ? { key, rule } : []));
  if (fields.length < item.members.size) return undefined;
  const placeOf = ({ rule }: KeyedRule): number => elementsOf(rule, example.scope, context)[0]?.index ?? Infinity;
  fields.sort((a, b) => placeOf(a) - placeOf(b));
  for (let count = 1; count < fields.length; count++) {
    const [first, rest] = [fields.slice(0, count), fields.slice(count)];
    const holdsSeveral = (record: Element): boolean => {
      const division = divide(record, first, rest, context);
      return division !== undefined && recursIn(record, division.entry) && headsGroup(record, division, first, rest.length);
    };
    if (item.task.unlabelled.some(holdsSeveral) && !item.task.examples.some(({ scope }) => holdsSeveral(scope))) {
      return first.map(({ key }) => key);
    }
  }
  return undefined;
}
