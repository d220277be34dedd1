import { ancestors, childElements, commonAncestor, descendants, type Element } from "../../dom/tree.ts";
import { isTidyText, NORMALIZE } from "../../locate/readers/sources.ts";
import { applyOps } from "../../schema/apply.ts";
import { block, op, type Field, type Op } from "../../schema/tree.ts";
import { isAnchor, tagAtom } from "../../search/atom.ts";
import { YEAR } from "../../search/labels.ts";
import { nameAtoms } from "../../search/names.ts";
import { stepsCss } from "../../search/path.ts";
import { selectFirst } from "../../selector/query.ts";
import { labelStepOf } from "../candidates/locator.ts";
import { elementsOf } from "../results.ts";
import type { ObjectRule, Rule, ValueRule } from "../rule.ts";
import { scopesOf, type InductionContext } from "../task.ts";
import { valueEnding } from "./pipeline.ts";

/** A value that stands beside its label. */
interface LabelledRow {
  readonly rule: ValueRule;
  readonly text: string;
  readonly label: Element;
  /** The selector for the value, from the label's next sibling on. */
  readonly onward: string;
  readonly source: readonly Op[];
  readonly refinement: readonly Op[];
}

function labelledRow(rule: Rule): LabelledRow | undefined {
  if (rule.kind !== "value") return undefined;
  const [candidate, fallback] = rule.alternatives;
  const path = candidate?.paths[0];
  const step = path && labelStepOf(path);
  if (!step || fallback || candidate.findOps[0]?.name !== "css-all") return undefined;

  const { readOps, goal } = candidate;
  const { text } = step.label;
  const read = readOps.findIndex((each) => each.name === "normalize-space" || isTidyText(each)) + 1;
  const followsLabel = step.combinator === "+" && step.at < path.steps.length - 1;
  if (read === 0 || !followsLabel || YEAR.test(text)) return undefined;
  const onward = stepsCss(path.steps.slice(step.at + 1));
  const label = [goal, ...ancestors(goal)]
    .map(({ previous }) => previous)
    .find((element) => element && selectFirst(element, `:scope + ${onward}`) === goal);
  return label && { rule, text, label, onward, source: readOps.slice(0, read), refinement: readOps.slice(read) };
}

/** A table has one way to read its values' text. It is that of the most careful row, if the others give the same by it. */
function sharedSource(rows: readonly LabelledRow[], context: InductionContext): readonly Op[] | undefined {
  const sources = rows.map(({ source }) => source);
  const shared = sources.find((source) => source.some(isTidyText)) ?? sources[0] ?? [];
  const agrees = ({ rule, source, refinement }: LabelledRow): boolean =>
    scopesOf(rule.task)
      .flatMap((scope) => elementsOf(rule, scope, context))
      .every(
        (element) => applyOps([...shared, ...refinement], element, context) === applyOps([...source, ...refinement], element, context),
      );
  return rows.every(agrees) ? shared : undefined;
}

/** A selector whose first match is the element or a near ancestor, by a name if one has a name. */
function containerOf(inner: Element, scope: Element, context: InductionContext): string | undefined {
  const holders = [inner, ...ancestors(inner)].filter(({ index, tag }) => index > scope.index && tag !== "tbody").slice(0, 3);
  const finds = (holder: Element, css: string): boolean => selectFirst(scope, css) === holder;
  const named = holders.flatMap((holder) =>
    nameAtoms(holder, context.vocabulary(undefined)).filter((atom) => isAnchor(atom) && finds(holder, atom.css)),
  );
  const isOnly = (holder: Element): boolean => !descendants(scope).some((other) => other !== holder && other.tag === holder.tag);
  const bare = [inner, ...ancestors(inner)].find((holder) => holder.index > scope.index && holder.tag !== "tbody" && isOnly(holder));
  return named[0]?.css ?? (bare && tagAtom(bare).css);
}

/** The special fields of a table struct, and each member's own pipeline, when all members are labelled rows of one container. */
export function asTable(
  { members, task }: ObjectRule,
  context: InductionContext,
): { specials: Field[]; pipelines: Map<Rule, Op[]> } | undefined {
  const rows = [...members.values()].flatMap((rule) => labelledRow(rule) ?? []);
  const [model] = rows;
  const scope = task.examples.find((example) => example.scope.page === model?.label.page)?.scope;
  const row = model?.label.parent;
  if (!scope || !row) return undefined;
  const isLike = ({ onward, label }: LabelledRow): boolean =>
    onward === model.onward && label.tag === model.label.tag && label.page === model.label.page;
  const labels = new Set(rows.map(({ text }) => text));
  if (context.portable || labels.size < Math.max(2, members.size) || !rows.every(isLike)) return undefined;
  const container = containerOf(commonAncestor(rows.map(({ label }) => label)), scope, context);
  const source = sharedSource(rows, context);
  if (container === undefined || !source) return undefined;

  const labelTag = tagAtom(model.label).css;
  const isWrapped = rows.every(({ label }) => label.parent && childElements(label.parent).length === 2) && row.tag !== "div";
  const inRow = model.label.next?.tag === model.label.tag ? `${labelTag} + ${model.onward}` : model.onward;
  const value = isWrapped ? inRow : `:scope + ${model.onward}`;
  const specials = [
    { name: "@table", ops: [op("css", container)] },
    { name: "@rows", ops: [op("css-all", isWrapped ? tagAtom(row).css : labelTag)] },
    { name: "@match", ops: [...(isWrapped ? [op("css", labelTag)] : []), op("text"), NORMALIZE, op("trim", ":： "), op("fallback", "")] },
    { name: "@value", ops: [op("css", value), ...source] },
  ];
  const pipelineOf = ({ rule, text, refinement }: LabelledRow): Op[] => [
    block("match", op("eq", text)),
    ...refinement,
    ...valueEnding(rule, context),
  ];
  return { specials, pipelines: new Map(rows.map((labelled) => [labelled.rule, pipelineOf(labelled)])) };
}
