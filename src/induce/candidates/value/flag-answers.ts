import { ranked } from "../../../common/collections.ts";
import { memoByText } from "../../../dom/memo.ts";
import { normalizeSpace } from "../../../dom/text.ts";
import { ancestors, attribute, childElements, classNames, descendants, type Element } from "../../../dom/tree.ts";
import { Mark } from "../../../locate/mark.ts";
import { reader, type Reader } from "../../../locate/readers/reader.ts";
import { NORMALIZE } from "../../../locate/readers/sources.ts";
import { regionOf } from "../../../page/boilerplate.ts";
import { lineOf, outermost } from "../../../page/content.ts";
import { isMarkedLabel, labelOf } from "../../../page/labels.ts";
import { textLength } from "../../../page/text-index.ts";
import { vocabularyOf, type Vocabulary } from "../../../page/vocabulary.ts";
import { escapeRegex } from "../../../schema/regex.ts";
import { block, op } from "../../../schema/tree.ts";
import { answerIn, isAboutAvailability } from "../../../schema/values/flags.ts";
import { costOf, feature } from "../../../weights/features.ts";
import { READER_WEIGHTS } from "../../../weights/readers.ts";
import { admits } from "../../portable.ts";
import { resultOf } from "../../results.ts";
import { hasFeature, opsOf, type Candidate } from "../../candidate.ts";
import { scopesOf, type InductionContext, type Task } from "../../task.ts";
import { valueCandidates } from "./value.ts";

const MAX_SIGNS = 5;
const MAX_LOCATORS = 4;
const MAX_TEXT_LENGTH = 40;
const NAMING_ATTRIBUTES = ["alt", "title", "aria-label", "content", "href", "src", "class", "name", "type"];

/** An element whose text or icon may be a flag's value, and how well it goes with the field's name, from 0 to 1. */
interface Sign {
  readonly mark: Mark;
  readonly likeness: number;
}

function markOf(element: Element): Mark | undefined {
  if (textLength(element) > 0) return new Mark(element, lineOf(element));
  const name = NAMING_ATTRIBUTES.find((each) => attribute(element, each)?.trim());
  return name === undefined ? undefined : new Mark(element, normalizeSpace(attribute(element, name) ?? ""), name);
}

function isShortLeaf(element: Element): boolean {
  if (textLength(element) === 0) return element.tag === "svg" || (element.end - element.index === 1 && element.parent?.tag !== "svg");
  return textLength(element) <= MAX_TEXT_LENGTH && childElements(element).every((child) => textLength(child) === 0);
}

function likenessOf(element: Element, vocabulary: Vocabulary): number {
  const holders = [element, ...ancestors(element).slice(0, 2)].filter((each) => textLength(each) <= 2 * MAX_TEXT_LENGTH);
  const labels = holders.flatMap((each) => [
    labelOf(each) ?? "",
    ...classNames(each),
    attribute(each, "name") ?? "",
    attribute(each, "itemprop") ?? "",
  ]);
  if (isAboutAvailability(lineOf(element))) labels.push("stock available");
  return vocabulary.coverage([lineOf(element), attribute(element, "alt") ?? "", ...labels]) ?? 0;
}

/** The likeliest signs in a scope. In a record, and with examples of both kinds, a text need not be named to be one. */
function signsIn(scope: Element, vocabulary: Vocabulary, takesAny: boolean): Sign[] {
  const leaves = descendants(scope).filter(
    (element) => isShortLeaf(element) && (regionOf(element) === "content" || attribute(element, "itemprop")),
  );
  const signs = leaves.flatMap((element) => {
    const [mark, likeness, answers] = [markOf(element), likenessOf(element, vocabulary), answerIn(element) !== undefined];
    return mark && (likeness > 0 || (takesAny && (answers || scope.parent)))
      ? { mark, likeness, score: likeness + Number(answers) / 2 }
      : [];
  });
  return ranked(signs, ({ score }) => score).slice(0, MAX_SIGNS);
}

/** The readers that turn a sign into true or false. `isTrue` is what it means in the example. */
function flagReaders({ mark, likeness }: Sign, isTrue: boolean, vocabulary: Vocabulary, showsBoth: boolean): Reader[] {
  const { element, attribute: name, value } = mark;
  const answer = answerIn(element);
  const byAnswer = answer === undefined ? [] : [reader([feature("flagByAnswer")], answer === isTrue ? op("to-flag") : op("to-flag", "no"))];
  // A label such as "Remote:" is there whatever follows it.
  const isOwnWord = likeness > 0 && (vocabulary.coverage([String(value)]) ?? 0) > 0 && !isMarkedLabel(element);
  if (!isTrue || !(showsBoth || isOwnWord || answer !== undefined)) return byAnswer;
  const text = String(value);
  const test = /\d/.test(text) && name === undefined ? op("re", `^${escapeRegex(text).replace(/\d+/g, "\\d+")}$`) : op("eq", text);
  return [
    ...byAnswer,
    reader([feature("flagByText")], name === undefined ? op("text") : op("attr", name), NORMALIZE, block("assert", test), op("to-bool")),
  ];
}

/** A context in which a text counts as an example's value, so that no selector quotes it. */
function withValue(context: InductionContext, value: string): InductionContext {
  const vocabulary = memoByText((name): Vocabulary => {
    const [known, added] = [context.vocabulary(name || undefined), vocabularyOf(undefined, [value])];
    return {
      ...known,
      opensValue: (text) => known.opensValue(text) || added.opensValue(text),
      repeatsValue: (text) => known.repeatsValue(text) || added.repeatsValue(text),
      quotes: (text) => known.quotes(text) || added.quotes(text),
    };
  });
  return { ...context, vocabulary: (name = "") => vocabulary(name) };
}

/** Whether a flag that goes by one text is true in several scopes. A text that only one record has may be its title. */
function recurs(candidate: Candidate, task: Task, context: InductionContext): boolean {
  return scopesOf(task).filter((scope) => resultOf(candidate, scope, context) === true).length > 1;
}

/** The candidates for a flag that an element states: "In stock", "Yes", a tick. The element is found as for a value. */
export async function answerCandidates(task: Task, vocabulary: Vocabulary, context: InductionContext): Promise<Candidate[]> {
  const model = task.examples.find(({ data }) => data === true) ?? task.examples.find(({ data }) => data === false);
  if (!model) return [];
  const showsBoth = task.examples.some(({ data }) => (data === true) !== model.data);
  const unlabelled = scopesOf(task).filter((scope) => scope !== model.scope);
  const candidates: Candidate[] = [];
  for (const sign of signsIn(model.scope, vocabulary, showsBoth)) {
    const readers = flagReaders(sign, model.data === true, vocabulary, showsBoth);
    const located =
      readers.length === 0
        ? []
        : await valueCandidates(
            { ...task, examples: [{ scope: model.scope, data: sign.mark }], unlabelled },
            withValue(context, String(sign.mark.value)),
            false,
          );
    const flags = located.slice(0, MAX_LOCATORS).flatMap((found) =>
      readers.map(({ ops, features: own }): Candidate => {
        const finding = found.features.filter(
          ({ name }) => !(name in READER_WEIGHTS) && !name.startsWith("unlikeValue") && name !== "unnamed",
        );
        const features = [...finding, ...own, feature("otherFlag", 1 - sign.likeness)];
        return { ...found, readOps: ops, features, cost: costOf(features) };
      }),
    );
    const isRightFlag = (flag: Candidate): boolean =>
      admits(opsOf(flag), context) &&
      task.examples.every(({ scope, data }) => (resultOf(flag, scope, context) === true) === (data === true));
    const isLikely = (flag: Candidate): boolean => sign.likeness > 0 || hasFeature(flag, "flagByAnswer") || recurs(flag, task, context);
    candidates.push(...flags.filter((flag) => isRightFlag(flag) && isLikely(flag)));
  }
  // Of several unnamed signs that fit, any one would be a guess.
  const isGuess =
    candidates.every((each) => hasFeature(each, "otherFlag")) && new Set(candidates.map(({ goal }) => outermost(goal))).size > 1;
  return isGuess ? [] : candidates;
}
