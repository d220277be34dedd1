import { normalizeSpace } from "../../../dom/text.ts";
import { contains, type Element } from "../../../dom/tree.ts";
import { locate, valueOf, type ExampleValue } from "../../../locate/occurrences/occurrences.ts";
import { NORMALIZE } from "../../../locate/readers/sources.ts";
import type { Occurrence } from "../../../locate/occurrences/text.ts";
import { means, NAME_WORDS, wordsFor, wordsOfLanguage } from "../../../lexicon/index.ts";
import type { Vocabulary } from "../../../page/vocabulary.ts";
import { applyOps } from "../../../schema/apply.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { languageOf } from "../../../schema/values/language.ts";
import { feature } from "../../../weights/features.ts";
import { leavesOf, mismatches } from "../../data.ts";
import { admits } from "../../portable.ts";
import { withFeatures, type Candidate } from "../../candidate.ts";
import type { InductionContext, Labelled, ListTask } from "../../task.ts";
import { valueCandidates } from "../value/value.ts";

const SEPARATORS = [",", ";", "|", "·", "•", "/", "、", "，"];
const MAX_HOLDERS = 8;
/** Commas between longer parts are those of a sentence. */
const MAX_PART_LENGTH = 60;
const DROP_LABEL = op("re-sub", "^[^:]{1,40}:", "");

function splitting(separator: string): Op[] {
  return [op("split", separator), NORMALIZE, block("filter", op("ne", ""))];
}

/** The words that open a byline, such as "By" or "Written by". */
function bylineOpening(line: string): string | undefined {
  const words = line.split(" ");
  const endsInBy = (last: string): boolean => means(last, "by") && /^\p{Ll}/u.test(last);
  const length = [3, 2, 1].find((count) => means(words.slice(0, count).join(" "), "by") || (count > 1 && endsInBy(words[count - 1] ?? "")));
  return length === undefined ? undefined : `${words.slice(0, length).join(" ")} `;
}

/** The last two names of a list are parted by a word, which then counts as a comma. */
function conjunctionAsComma(text: string, { page }: Element): Op {
  const inText = [...wordsFor("and")].filter((word) => text.includes(` ${word} `));
  const usual = wordsOfLanguage(languageOf(page))?.and ?? "and";
  return op("re-sub", String.raw`\s(?:${[...new Set([usual, ...inText, "&"])].join("|")})\s`, ",");
}

/** A way to turn an element into a list of strings. */
interface Splitting {
  readonly readOps: readonly Op[];
  /** Whether the text is known to list people, and so is a list even where it has one name. */
  readonly listsPeople: boolean;
}

/** The likeliest come first. "Rock and Roll" is one tag, so "and" parts items only for people, or where nothing else fits. */
function splittings({ attribute, source, element }: Occurrence, firstItem: string, vocabulary: Vocabulary): Splitting[] {
  const start = attribute === undefined ? op("text", ...(source === "after" ? ["after"] : [])) : op("attr", attribute);
  const text = String(applyOps([start], element));
  const by = bylineOpening(normalizeSpace(text));
  // A list of names may open with other words too, such as "With".
  const [lead = ""] = normalizeSpace(text).split(firstItem);
  const isOpening = /^(?:\p{L}+ ){1,2}$/u.test(lead) && ![...wordsFor("and")].some((word) => lead.endsWith(` ${word} `));
  const without = (prefix: string | undefined): Op[][] => (prefix === undefined ? [] : [[NORMALIZE, op("rm-prefix", prefix)]]);
  const openings = [[], [DROP_LABEL], ...without(by)];
  const listsPeople = by !== undefined || NAME_WORDS.people.some((word) => vocabulary.named(word).length > 0);
  const bySign = SEPARATORS.flatMap((separator) => openings.map((opening) => [start, ...opening, ...splitting(separator)]));
  const byWord = [...openings, ...without(isOpening ? lead : undefined)].map((opening) => [
    start,
    ...opening,
    conjunctionAsComma(text, element),
    ...splitting(","),
  ]);
  const byLine = source === "text" ? [[op("text", "block"), ...splitting("\n")]] : [];
  const unworded = [...bySign, ...byLine].map((readOps) => ({ readOps, listsPeople: false }));
  const worded = byWord.map((readOps) => ({ readOps, listsPeople: by !== undefined }));
  return listsPeople && !/[;|·•]/.test(text) ? [...worded, ...unworded] : [...unworded, ...worded];
}

/** The parts that a pipeline cuts an element into, if they start with the example's items. */
function partsOf(readOps: readonly Op[], element: Element, { data }: Labelled): string[] | undefined {
  const parts = applyOps(readOps, element) as string[] | undefined;
  const areItems = readOps[0]?.args[0] === "block" || parts?.every(({ length }) => length <= MAX_PART_LENGTH);
  return areItems && mismatches(data, parts).length === 0 ? parts : undefined;
}

/** Lists whose items share one element, with commas or line breaks between them. The element is then found as for one value. */
export async function splitCandidates(task: ListTask, context: InductionContext): Promise<Candidate[]> {
  const occurrencesOf = ({ scope, data }: Labelled): Occurrence[] =>
    leavesOf(data)
      .slice(0, 1)
      .flatMap((item) => locate(item, scope, context.site));
  const [first, ...rest] = task.examples.toSorted((a, b) => b.data.length - a.data.length);
  if (!first) return [];
  const holders = occurrencesOf(first).filter(({ whole, source }) => !whole && source !== "pruned");
  const firstItem = leavesOf(first.data).slice(0, 1).map(valueOf).join();
  const options = holders
    .slice(0, MAX_HOLDERS)
    .flatMap((occurrence) =>
      splittings(occurrence, firstItem, context.vocabulary(task.name)).map((each) => ({ ...each, holder: occurrence.element })),
    );
  const found = options.find(
    ({ readOps, holder, listsPeople }) =>
      admits(readOps, context) && (partsOf(readOps, holder, first)?.length ?? 0) > (listsPeople ? 0 : 1),
  );
  if (!found) return [];
  const { readOps, holder } = found;

  const wholeText = (scope: Element, element: Element): Labelled<ExampleValue> => ({
    scope,
    data: applyOps(readOps.slice(0, 1), element) as string,
  });
  const laterExamples = rest.flatMap((example): Labelled<ExampleValue | null>[] => {
    const occurrence = occurrencesOf(example).find(({ element }) => partsOf(readOps, element, example));
    if (example.data.length === 0) return [{ scope: example.scope, data: null }];
    return occurrence ? [wholeText(example.scope, occurrence.element)] : [];
  });
  const candidates = await valueCandidates({ ...task, examples: [wholeText(first.scope, holder), ...laterExamples] }, context, false);
  // With one item to go by, another element with the same text is no sign of a list.
  const isHolder = ({ goal }: Candidate): boolean => first.data.length > 1 || contains(goal, holder) || contains(holder, goal);
  return candidates.filter(isHolder).map((candidate) => withFeatures({ ...candidate, readOps }, [feature("split")]));
}
