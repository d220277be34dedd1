import { isList, isRecord, member } from "../../common/json.ts";
import { impliedStep, isAside, isSupporting, typesOf } from "../../dom/embedded/linked-data.ts";
import { childrenOf, keysOf } from "../../dom/embedded/values.ts";
import { memo } from "../../dom/memo.ts";
import { MARKUP, wordsOf } from "../../lexicon/index.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import { escapeKey } from "../../schema/json-path.ts";
import { op } from "../../schema/tree.ts";
import { feature, type Feature } from "../../weights/features.ts";
import { withProperties } from "../readers/reader.ts";
import { isCollection, isId, lineTo, type JsonNode } from "./json-nodes.ts";
import type { JsonSource } from "./json-sources.ts";
import { cheapest, type Route } from "./route.ts";

/** Some steps of a JSON path. */
interface Steps {
  readonly texts: readonly string[];
  readonly features: readonly Feature[];
}

const NO_STEP: Steps = { texts: [], features: [] };
const KEY = feature("jsonKey");
const MAX_PATHS = 6;
const MAX_SUFFIX_KEYS = 3;
const MAX_LABEL_LENGTH = 40;
/** A pair of a name and a value has little else in it. */
const MAX_PAIR_KEYS = 6;

function step(text: string, ...features: Feature[]): Steps {
  return { texts: [text], features };
}

/** The cheapest ways to take one choice after another. */
function combined(choices: readonly (readonly Steps[])[]): Steps[] {
  const append = (first: Steps, next: Steps): Steps => ({
    texts: [...first.texts, ...next.texts],
    features: [...first.features, ...next.features],
  });
  const extend = (paths: Steps[], options: readonly Steps[]): Steps[] => paths.flatMap((path) => options.map((next) => append(path, next)));
  return choices.reduce((paths: Steps[], options) => cheapest(extend(paths, options), MAX_PATHS), [NO_STEP]);
}

/** `Book:*` for `Book:12`, and `search(*` for a cached query with its arguments. */
function keyPattern(key: string): string | undefined {
  const stem = /^[\w$]*\p{L}[\w$]*?[:(]/u.exec(key)?.[0] ?? /^[\p{L}_-]{3,}[-_/]/u.exec(key)?.[0];
  return stem === undefined || stem === key ? undefined : `${escapeKey(stem)}*`;
}

function says(key: unknown, words: ReadonlySet<string>): boolean {
  return wordsOf(String(key)).some((word) => words.has(word));
}

/** Whether an array's member is a name with a value, so that its place in the array means nothing. */
function isPair({ value }: JsonNode, next: JsonNode | undefined): boolean {
  if (isList(value)) return value.length === 2 && typeof value[0] === "string" && next?.step === 1;
  const names = isRecord(value) ? keysOf(value).filter((key) => key !== next?.step) : [];
  return names.length < MAX_PAIR_KEYS && says(next?.step, MARKUP.pairValue) && names.some((key) => says(key, MARKUP.pairName));
}

/** The steps that pick an array's member by what it is called, as `[name=Rooms]` does. */
function byLabel(item: JsonNode, next: JsonNode | undefined, vocabulary: Vocabulary | undefined): Steps[] {
  const siblings = childrenOf(item.parent?.value ?? null).slice(0, 200);
  return (isRecord(item.value) ? keysOf(item.value) : ["0", "1"]).flatMap((key) => {
    const label = member(item.value, key);
    if (typeof label !== "string" || key === String(next?.step) || label.length > MAX_LABEL_LENGTH || !/\p{L}/u.test(label)) return [];
    if (siblings.filter((other) => member(other, key) === label).length > 1) return [];
    const text = `[${escapeKey(key).replaceAll("=", "\\=")}=${escapeKey(label.trim())}]`;
    if (vocabulary?.coverage([label])) return step(text, KEY);
    const isName = isPair(item, next) && (isList(item.value) || says(key, MARKUP.pairName));
    return vocabulary?.repeatsValue(label) ? [] : step(text, KEY, feature("jsonLabel"), ...(isName ? [] : [feature("position", 1, label)]));
  });
}

function byKey(key: string, { parent }: JsonNode): Steps[] {
  if (key === "@value" || key === "@list") return [NO_STEP, step(key, KEY)];
  // A framework's tree of elements changes with the page's layout.
  if (!isId(key)) return [step(escapeKey(key), feature("jsonKey", key === "children" ? 6 : 1))];
  const pattern = keyPattern(key);
  const hasLike = Object.keys(parent?.value ?? {}).some((other) => other !== key && (!pattern || keyPattern(other) === pattern));
  return [step(pattern ?? "{*}", KEY, feature("firstOfSeveral", Number(hasLike))), step(escapeKey(key), KEY, feature("perPage", 1, key))];
}

/** The steps that lead from a node's parent to that one node. `next` follows it on the way down. */
function stepsToOne(node: JsonNode, next: JsonNode | undefined, vocabulary: Vocabulary | undefined): Steps[] {
  const { step: place, lookUp = "", parent } = node;
  if (place === undefined) return [step(`>${escapeKey(lookUp)}`, KEY, KEY)];
  if (typeof place === "string") return byKey(place, node);
  // In a row or a tuple, a place is what a key is in an object.
  const isTuple = parent?.parent === undefined || typeof parent.step === "number";
  const isShifting = isPair(node, next) || (place > 0 && !isTuple);
  const position = isShifting ? feature("position", 1, String(place)) : feature("jsonKey", place > 0 ? 1 : 0.1);
  // A key on an array is that of the first member that has it.
  const skipping = typeof next?.step === "string" ? [{ texts: [], features: isPair(node, next) ? [position] : [] }] : [];
  return [...skipping, ...byLabel(node, next, vocabulary), step(String(place), position)];
}

/** The step that takes every member of a node's parent that is like it. */
function stepToAll({ step: place, parent }: JsonNode): Steps {
  if (typeof place !== "string") return step("*");
  const pattern = place.includes(":") ? keyPattern(place) : undefined;
  if (pattern) return step(pattern, KEY);
  return isCollection(parent?.value) ? step("{*}") : step("{*}", feature("position", 1, "{*}"));
}

/** Whether a node is one of several objects with the same keys, as the sections of a menu are. */
function isGroup({ value, step: place, parent }: JsonNode): boolean {
  // Objects under names, such as `results` and `recommended`, are different things however alike they are.
  if (!isRecord(value) || (typeof place === "string" && !isId(place))) return false;
  const keys = keysOf(value).slice(0, 3);
  const siblings = childrenOf(parent?.value ?? null).slice(0, 20);
  return siblings.some((other) => other !== value && keys.every((key) => member(other, key) !== undefined));
}

/** The paths down a line of nodes. With `many` they lead to all that are like its last, by taking every member of a collection. */
function pathsAlong(line: readonly JsonNode[], many: boolean, toOne: (node: JsonNode) => Steps[]): Steps[] {
  const last = line.findLast(({ lookUp }) => lookUp === undefined);
  if (!many || !last) return many ? [] : combined(line.map(toOne));
  const isValue = typeof line.at(-1)?.value !== "object";
  const members = line.filter((node) => node === last || isCollection(node.parent?.value) || String(node.step).includes(":"));
  // A record is a member of the last collection. A value may be repeated by any. Groups of items are one list.
  const choices = [
    ...(members.length > 1 ? [members, members.slice(-2)] : []),
    ...members
      .slice(isValue ? -4 : -1)
      .map((one) => [one])
      .reverse(),
  ];
  const paths = choices.flatMap((taken) => {
    const joining = { texts: [], features: [feature("joinedLists", taken.slice(0, -1).filter((node) => !isGroup(node)).length)] };
    return combined([...line.map((node) => (taken.includes(node) ? [stepToAll(node)] : toOne(node))), [joining]]);
  });
  // One value may be the only item of a list: JSON-LD leaves the brackets out.
  return isValue && typeof last.step === "string" ? [...paths, ...combined([...line.map(toOne), [step("*", KEY)]])] : paths;
}

/** Where a path may start on the way to a node: at the top, at a typed thing, or anywhere with `**`. */
interface Start extends Steps {
  readonly node: JsonNode;
  readonly type?: string | undefined;
}

function startsAbove(line: readonly JsonNode[]): Start[] {
  const aside = line.findIndex((node) => isAside(String(node.step)));
  const things = line.slice(0, aside).filter(({ value, hops }) => typesOf(value).length > 0 && !hops);
  const typed = things.map((node, nesting): Start => {
    const [type = ""] = typesOf(node.value);
    const features = [
      feature("innerSubject", nesting),
      feature("firstOfSeveral", Number(nesting > 0 && typeof node.step === "number")),
      feature("supportingThing", Number(isSupporting(type))),
    ];
    return { node, type, texts: [], features };
  });
  if (typed.length > 0) return typed;
  const keyed = line
    .slice(2)
    .flatMap(({ step: key, parent }) => (typeof key === "string" && !isId(key) && parent?.hops === 0 ? parent : []));
  const anywhere = keyed.slice(-MAX_SUFFIX_KEYS).map((node, at, { length }) => {
    return { node, ...step("**", feature("anywhere"), feature("looseKey", MAX_SUFFIX_KEYS - length + at)) };
  });
  return [...line.slice(0, 1).map((node) => ({ node, ...NO_STEP })), ...anywhere];
}

/** What the last two keys or labels of a path say about it. */
function namingFeatures(source: JsonSource, { type }: Start, { texts }: Steps, vocabulary: Vocabulary | undefined): Feature[] {
  const keys = texts.filter((text) => !/^(?:\d+|\*|\{\*\})$/.test(text)).map((text) => text.replace(/^\[.*?=/, ""));
  const coverage = vocabulary?.coverage([...(source.name?.split(".").slice(-1) ?? []), ...keys].slice(-2));
  // In a page's plain scripts, a path of one key or none fits many literals.
  const isLoose = source.route.ops.at(-1)?.args[0] === "script" && type === undefined;
  return [
    feature("looseKey", isLoose ? 2 * Math.max(0, 2 - keys.length) : 0),
    ...(coverage === undefined ? [] : [feature("unnamed", coverage > 0 ? (1 - coverage) / 10 : 1)]),
  ];
}

function routesBy(texts: readonly string[], type: string | undefined, many: boolean, features: readonly Feature[]): Route[] {
  const whole = [withProperties(op(many ? "json-get-all" : "json-get", texts.join(".")), { type })];
  const list = texts.findIndex((text) => text === "*" || text === "{*}");
  if (!many || texts[0] !== "**" || list < 0) return [{ ops: whole, features }];
  // `**` goes on to every list of that name, where mostly the first is meant.
  const first = [op("json-get", texts.slice(0, list).join(".")), op("json-get-all", texts.slice(list).join("."))];
  return [
    { ops: first, features },
    { ops: whole, features: [...features, KEY] },
  ];
}

/** In JSON-LD, the step that also reads the value where another page writes a thing or an array for it. */
function impliedAfter({ value, step: place, parent }: JsonNode, many: boolean): string | undefined {
  const implied = typeof value === "object" ? undefined : impliedStep(String(typeof place === "number" ? parent?.step : place));
  return implied === "0" && (many || typeof place === "number") ? undefined : implied;
}

/** The routes from a source to one of its nodes or, with `many`, to all the nodes like it. `vocabulary` has the words of the field. */
export function routesTo(source: JsonSource, node: JsonNode, many: boolean, vocabulary?: Vocabulary): Route[] {
  if (!node.parent) {
    // `script-data` and `attr` give the roots themselves, as a list.
    const givesRoots = (source.route.ops.at(-1)?.name ?? "css-all") !== "css-all";
    const features = namingFeatures(source, { node, ...NO_STEP }, NO_STEP, vocabulary);
    return givesRoots ? [{ ops: many ? [] : [op("first")], features }] : [];
  }
  const line = lineTo(node);
  const toOne = memo((inner: JsonNode) => stepsToOne(inner, line[line.indexOf(inner) + 1], vocabulary));
  // The paths of a record's fields start at the record.
  const starts: Start[] = source.store ? [{ node: line[0] ?? node, ...NO_STEP }] : startsAbove(line);
  return starts.flatMap((start) => {
    const isLinked = start.type !== undefined || (source.store && source.isLinkedData);
    const implied = isLinked ? impliedAfter(node, many) : undefined;
    const paths = pathsAlong(line.slice(line.indexOf(start.node) + 1), many, toOne);
    return (implied === undefined ? [[]] : [[implied], []]).flatMap((ending) =>
      paths.flatMap((path) => {
        const features = [...start.features, ...path.features, ...namingFeatures(source, start, path, vocabulary)];
        return routesBy([...start.texts, ...path.texts, ...ending], start.type, many, features);
      }),
    );
  });
}
