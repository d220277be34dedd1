import { dateSteps } from "../../locate/readers/dates.ts";
import { joinedText, joiningOf, YEAR_IN_TEXT } from "../../locate/occurrences/joined.ts";
import { reader } from "../../locate/readers/reader.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import { costOf, feature, scaled } from "../../weights/features.ts";
import type { ValueTask } from "../candidates/value/seeds.ts";
import { valueCandidates } from "../candidates/value/value.ts";
import { rank } from "../rank/rank.ts";
import { isRight } from "../results.ts";
import { opsOf, type Candidate } from "../candidate.ts";
import { readContext, type InductionContext } from "../task.ts";

const ONLY_YEAR = op("re", YEAR_IN_TEXT.source);

function prefixed(separator: string): Op {
  return op("fmt", `${separator}{{}}`);
}

/** The candidate for a value that is joined from several places, each of which is learnt as a value of its own. */
export async function joinedCandidates(task: ValueTask, context: InductionContext): Promise<Candidate[]> {
  const joinable = task.examples.flatMap(({ scope, data }) => {
    if (typeof data !== "string") return [];
    const joining = joiningOf(data, scope);
    return joining ? { scope, value: data, joining } : [];
  });
  const [model] = joinable;
  if (!model) return [];
  const { parts, separators, isDate } = model.joining;
  const alike = joinable.filter(({ joining }) => joining.parts.length === parts.length);
  const isUniform = new Set(separators).size === 1;

  const found: Candidate[] = [];
  const tries: Op[] = [];
  for (const [at, { onlyYear }] of parts.entries()) {
    const partTask = { ...task, examples: alike.map(({ scope, joining }) => ({ scope, data: joining.parts[at]?.text ?? null })) };
    const [best] = rank(await valueCandidates(partTask, context, false), partTask, context);
    if (!best) return [];
    const separator = isUniform ? undefined : separators[at - 1];
    found.push(best);
    tries.push(block("try", ...opsOf(best), ...(onlyYear ? [ONLY_YEAR] : []), ...(separator ? [prefixed(separator)] : [])));
  }
  const joining = [block("all-of", ...tries), op("join", isUniform ? (separators[0] ?? "") : "")];
  const endings = isDate ? dateSteps(joinedText(model.joining), model.value, model.scope.page, readContext(task, context)) : [reader([])];
  const candidates = endings.map(({ ops, features: own }): Candidate => {
    const features = [
      feature("joinedParts"),
      ...own,
      ...scaled(
        found.flatMap((part) => part.features),
        1 / found.length,
      ),
    ];
    const selector = found.map((part) => part.selector).join(" and ");
    return {
      selector,
      findOps: [],
      readOps: [...joining, ...ops],
      features,
      cost: costOf(features),
      paths: [],
      goal: found[0]?.goal ?? model.scope,
    };
  });
  return candidates
    .filter((candidate) => task.examples.every((example) => isRight(candidate, example, context)))
    .sort((a, b) => a.cost - b.cost);
}
