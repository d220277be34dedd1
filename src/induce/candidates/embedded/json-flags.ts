import { ranked, share } from "../../../common/collections.ts";
import { localName } from "../../../dom/embedded/linked-data.ts";
import type { JsonSource } from "../../../locate/embedded/json-sources.ts";
import { keyAbove, type JsonNode } from "../../../locate/embedded/json-nodes.ts";
import { reader } from "../../../locate/readers/reader.ts";
import { block, op, type Op } from "../../../schema/tree.ts";
import { feature } from "../../../weights/features.ts";
import { hasFeature, opsOf, type Candidate } from "../../candidate.ts";
import type { InductionContext } from "../../task.ts";
import { byCost, candidateOf, resultIn, routesIn, type JsonExample, type JsonTask } from "./json-values.ts";

const MAX_TRIED = 60;
const MAX_CANDIDATES = 8;
/** The offers that schema.org says can be bought now. */
const IN_STOCK = ["InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly"];

/** The test that holds for a node's value, or for its opposite, with the words that it goes by. */
function flagTests({ value }: JsonNode, isTrue: boolean): { test: Op; word: string }[] {
  if (typeof value === "boolean") return [{ test: op("eq", String(value === isTrue)), word: "" }];
  if (typeof value === "number") return (value !== 0) === isTrue ? [{ test: op("ne", "0"), word: "" }] : [];
  if (typeof value !== "string" || !/^\S{1,60}(?: \S+){0,2}$/.test(value)) return [];
  const word = localName(value);
  if (/schema\.org\//.test(value) && (word === "InStock") === isTrue) return [{ test: op("ends", ...IN_STOCK), word: "InStock" }];
  return isTrue ? [{ test: word === value ? op("eq", value) : op("ends", word), word }] : [];
}

/** The candidates for a flag: a JSON value that is true, not zero, or one word of several. */
export function flagsInJson(sources: readonly JsonSource[], model: JsonExample, given: JsonTask, context: InductionContext): Candidate[] {
  const vocabulary = context.vocabulary(given.task.name);
  const showsBoth = new Set(given.examples.map(({ data }) => data === true)).size > 1;
  const coverage = (node: JsonNode, word: string): number => vocabulary.coverage([keyAbove(node) ?? "", word]) ?? 0;
  const tests = sources.flatMap((source) =>
    source.nodes.flatMap((node) =>
      flagTests(node, model.data === true).flatMap(({ test, word }) => {
        const isOpposite = typeof node.value === "boolean" && node.value !== (model.data === true);
        const named = coverage(node, word);
        // Without the field's name, only examples of both kinds can tell a flag from any other key.
        const isLikely = named > 0.5 ? showsBoth || !isOpposite : showsBoth && (named > 0 || typeof node.value === "boolean");
        return isLikely ? { source, node, test, named } : [];
      }),
    ),
  );
  const candidates = ranked(tests, ({ named }) => named)
    .slice(0, MAX_TRIED / 2)
    .flatMap(({ source, node, test, named }) => {
      const reading = reader([feature("otherFlag", 1 - named)], block("assert", test), op("to-bool"));
      return routesIn(source, node, false, given, context).map((route) => candidateOf(source, route, reading));
    });
  const isRight = (candidate: Candidate): boolean =>
    share(given.examples, (example) => (resultIn(opsOf(candidate), example, context) === true) === (example.data === true)) === 1;
  const found = byCost(candidates).slice(0, MAX_TRIED).filter(isRight);
  const isGuess =
    found.every((candidate) => hasFeature(candidate, "otherFlag")) &&
    new Set(found.map(({ selector }) => selector.split(/[. ]/).at(-1))).size > 1;
  return isGuess ? [] : found.slice(0, MAX_CANDIDATES);
}
