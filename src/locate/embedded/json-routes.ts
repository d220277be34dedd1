import { share } from "../../common/collections.ts";
import { isList, isRecord, member, type Json } from "../../common/json.ts";
import { impliedStep, isAside, isSupporting, typesOf } from "../../dom/embedded/linked-data.ts";
import { childrenOf, keysOf } from "../../dom/embedded/values.ts";
import { memo } from "../../dom/memo.ts";
import { MARKUP, wordsOf } from "../../lexicon/index.ts";
import { tokenKind } from "../../page/names.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import { escapeKey } from "../../schema/json-path.ts";
import { op, type Op } from "../../schema/tree.ts";
import { costOf, feature, type Feature } from "../../weights/features.ts";
import { lineTo, type JsonNode } from "./json-nodes.ts";

/** A way from a source's text to one of its nodes, or to all the nodes like it. */
export interface Route {
  readonly ops: readonly Op[];
  /** The same for people. */
  readonly label: string;
  readonly features: readonly Feature[];
  /** The keys and labels nearest to the node. */
  readonly names: readonly string[];
}

/** A part of a path. */
interface Segment {
  readonly steps: readonly string[];
  readonly features: readonly Feature[];
  readonly names: readonly string[];
}

const NOTHING: Segment = { steps: [], features: [], names: [] };
const MAX_SEGMENTS = 6;
const MAX_SUFFIX_KEYS = 3;
const MAX_LABEL_LENGTH = 40;
/** A pair of a name and a value has little else in it. */
const MAX_PAIR_KEYS = 6;

function segment(step: string, features: readonly Feature[] = [], ...names: string[]): Segment {
  return { steps: [step], features, names };
}

function isId(key: string): boolean {
  // Nuxt names a page's data after its route, as in `product-12` or `/teas/sencha`.
  if (/^\/|\p{L}{3}[-:/]\d/u.test(key)) return true;
  return /^\d+$/.test(key) || (/\d/.test(key) && tokenKind(key) !== "word" && !/^[a-z_]+\d{1,2}$/i.test(key)) || /[({]/.test(key);
}

/** Whether an object's keys are ids and not the names of fields: its values are alike, or each repeats its own key. */
export const isMap: (value: Json & object) => boolean = memo((value) => {
  const keys = isRecord(value) ? keysOf(value).slice(0, 20) : [];
  const [first] = keys.map((key) => member(value, key));
  const names = isRecord(first) ? keysOf(first) : [];
  const isAlike = (key: string): boolean =>
    names.length > 1 && share(names, (name) => member(member(value, key), name) !== undefined) > 0.6;
  const repeatsKey = (key: string): boolean => childrenOf(member(value, key) ?? null).some((inner) => inner === key);
  return keys.length > 0 && (share(keys, isId) > 0.6 || share(keys, repeatsKey) > 0.6 || (keys.length > 2 && keys.every(isAlike)));
});

/** `Book:*` for `Book:12`, and `search(*` for a cached query with its arguments. */
function keyPattern(key: string): string | undefined {
  const stem = /^[\w$]*\p{L}[\w$]*?[:(]/u.exec(key)?.[0] ?? /^[\p{L}_-]{3,}[-_/]/u.exec(key)?.[0];
  return stem === undefined || stem === key ? undefined : `${escapeKey(stem)}*`;
}

/** The steps that take every member of a node's parent that is like it. */
function everySegments({ step, parent }: JsonNode): Segment[] {
  if (typeof step === "number") return [segment("*")];
  const holder = parent?.value;
  if (step === undefined || !isRecord(holder)) return [];
  const pattern = step.includes(":") ? keyPattern(step) : undefined;
  return pattern ? [segment(pattern, [feature("jsonKey")])] : [segment("{*}", isMap(holder) ? [] : [feature("position", 1, "{*}")])];
}

/** The steps that pick an array's member by what it is called, as `[name=Rooms]` does. */
function labelSegments(item: JsonNode, next: JsonNode | undefined, vocabulary: Vocabulary | undefined): Segment[] {
  const siblings = childrenOf(item.parent?.value ?? null).slice(0, 200);
  const keys = isRecord(item.value) ? keysOf(item.value) : ["0", "1"];
  return keys.flatMap((key) => {
    const label = member(item.value, key);
    if (typeof label !== "string" || key === String(next?.step) || label.length > MAX_LABEL_LENGTH || !/\p{L}/u.test(label)) return [];
    const isNamed = (vocabulary?.coverage([label]) ?? 0) > 0;
    if ((!isNamed && vocabulary?.repeatsValue(label)) || siblings.filter((other) => member(other, key) === label).length > 1) return [];
    const isPair = isPairAt(item, next) && (isList(item.value) || wordsOf(key).some((word) => MARKUP.pairName.has(word)));
    const features = [
      feature("jsonKey"),
      ...(isNamed || isPair ? [] : [feature("position", 1, label)]),
      ...(isNamed ? [] : [feature("jsonLabel")]),
    ];
    return segment(`[${escapeKey(key).replaceAll("=", "\\=")}=${escapeKey(label.trim())}]`, features, label);
  });
}

/** Whether an array's member is a name with a value, so that its place in the array means nothing. */
function isPairAt({ value }: JsonNode, next: JsonNode | undefined): boolean {
  if (isList(value)) return value.length === 2 && typeof value[0] === "string" && next?.step === 1;
  const says = (key: string, words: ReadonlySet<string>): boolean => wordsOf(key).some((word) => words.has(word));
  const keys = isRecord(value) ? keysOf(value) : [];
  const key = String(next?.step);
  return keys.length <= MAX_PAIR_KEYS && says(key, MARKUP.pairValue) && keys.some((other) => other !== key && says(other, MARKUP.pairName));
}

/** The steps that lead from a node's parent to that one node. */
function oneSegments(node: JsonNode, next: JsonNode | undefined, vocabulary: Vocabulary | undefined): Segment[] {
  const { step, lookUp, parent } = node;
  if (step === undefined) return [segment(`>${escapeKey(lookUp ?? "")}`, [feature("jsonKey", 2)], lookUp ?? "")];
  if (typeof step === "string") {
    if (step === "@value" || step === "@list") return [NOTHING, segment(step, [feature("jsonKey")])];
    const pattern = isId(step) ? keyPattern(step) : undefined;
    // A framework's tree of elements changes with the page's layout.
    const own = segment(
      escapeKey(step),
      [feature("jsonKey", step === "children" ? 6 : 1), ...(isId(step) ? [feature("perPage", 1, step)] : [])],
      step,
    );
    const alike =
      isId(step) && isRecord(parent?.value)
        ? keysOf(parent.value).filter((key) => pattern === undefined || keyPattern(key) === pattern)
        : [];
    return isId(step)
      ? [segment(pattern ?? "{*}", [feature("jsonKey"), feature("firstOfSeveral", Number(alike.length > 1))], step), own]
      : [own];
  }
  const isPair = isPairAt(node, next);
  // In a row or a tuple, a place is what a key is in an object.
  const isTuple = isList(parent?.value) && (parent.parent === undefined || typeof parent.step === "number");
  const isShifting = isPair || (step > 0 && !isTuple);
  const features = isShifting ? [feature("position", 1, String(step))] : [feature("jsonKey", step > 0 ? 1 : 0.1)];
  const skipped = typeof next?.step === "string" ? [{ ...NOTHING, features: isPair ? features : [] }] : [];
  return [...skipped, ...labelSegments(node, next, vocabulary), segment(String(step), features)];
}

/** The cheapest ways to take one choice after another. */
function combined(choices: readonly (readonly Segment[])[]): Segment[] {
  return choices.reduce<Segment[]>(
    (starts, options) =>
      starts
        .flatMap((start) =>
          options.map(({ steps, features, names }) => ({
            steps: [...start.steps, ...steps],
            features: [...start.features, ...features],
            names: [...start.names, ...names],
          })),
        )
        .sort((a, b) => costOf(a.features) - costOf(b.features))
        .slice(0, MAX_SEGMENTS),
    [NOTHING],
  );
}

/** Where a path may start on the way to a node: at the top, at a typed thing, or anywhere with `**`. */
interface RouteStart {
  readonly at: number;
  readonly type?: string | undefined;
  readonly isAnywhere?: boolean;
  readonly features: readonly Feature[];
}

function startsOn(line: readonly JsonNode[], last: number, inRecord: boolean): RouteStart[] {
  if (inRecord) return [{ at: 0, features: [] }];
  const places = [...line.keys()].slice(0, last);
  const aside = line.findIndex(({ step }) => isAside(String(step)));
  const typed = places.filter((at) => typesOf(line[at]?.value).length > 0 && !line[at]?.hops && (aside < 0 || at < aside));
  if (typed.length > 0) {
    return typed.map((at, nesting) => {
      const [type = ""] = typesOf(line[at]?.value);
      return {
        at,
        type,
        features: [
          feature("innerSubject", nesting),
          feature("firstOfSeveral", Number(nesting > 0 && typeof line[at]?.step === "number")),
          ...(isSupporting(type) ? [feature("supportingThing")] : []),
        ],
      };
    });
  }
  const keyed = places.filter(
    (at) => at > 0 && typeof line[at + 1]?.step === "string" && !isId(String(line[at + 1]?.step)) && !line[at]?.hops,
  );
  const anywhere = keyed.slice(-MAX_SUFFIX_KEYS).map((at, _, all): RouteStart => {
    const keys = all.filter((other) => other >= at).length;
    return { at, isAnywhere: true, features: [feature("anywhere"), feature("looseKey", MAX_SUFFIX_KEYS - keys)] };
  });
  return [{ at: 0, features: [] }, ...anywhere];
}

function routeOf({ type, isAnywhere, features }: RouteStart, { steps, names, features: own }: Segment, many: boolean): Route[] {
  const props = type === undefined ? {} : { props: { type } };
  const path = [...(isAnywhere ? ["**"] : []), ...steps].join(".");
  const route = { label: [type, path].filter(Boolean).join(" "), features: [...features, ...own], names: names.slice(-2) };
  const whole = { ...route, ops: [{ ...op(many ? "json-get-all" : "json-get", path), ...props }] };
  const list = steps.findIndex((step) => step === "*" || step === "{*}");
  if (!many || !isAnywhere || list < 0) return [whole];
  // `**` goes on to every list of that name, where mostly the first is meant.
  const first = [op("json-get", ["**", ...steps.slice(0, list)].join(".")), op("json-get-all", steps.slice(list).join("."))];
  return [
    { ...route, ops: first },
    { ...whole, features: [...route.features, feature("jsonKey")] },
  ];
}

/** In JSON-LD, the step that also reads the value where another page writes a thing or an array for it. */
function withImpliedStep(segments: readonly Segment[], node: JsonNode, many: boolean): Segment[] {
  const key = typeof node.step === "number" ? node.parent?.step : node.step;
  const step = typeof key === "string" && typeof node.value !== "object" ? impliedStep(key) : undefined;
  const isPlace = step === "0" && (many || typeof node.step === "number");
  return step === undefined || isPlace ? [...segments] : [...segments.map((own) => ({ ...own, steps: [...own.steps, step] })), ...segments];
}

/** Whether a node is one of several objects with the same keys, as the sections of a menu are. */
function isGroup(node: JsonNode | undefined): boolean {
  // Objects under names, such as `results` and `recommended`, are different things however alike they are.
  const own = typeof node?.step === "string" && !isId(node.step) ? undefined : node?.value;
  const siblings = childrenOf(node?.parent?.value ?? null).slice(0, 20);
  return (
    isRecord(own) &&
    siblings.some(
      (other) =>
        other !== own &&
        keysOf(own)
          .slice(0, 3)
          .every((key) => member(other, key) !== undefined),
    )
  );
}

export interface RouteOptions {
  /** Lead to all the nodes like it, by taking every member of a collection on the way. */
  readonly many?: boolean;
  /** The words of the field's name and of the examples. */
  readonly vocabulary?: Vocabulary | undefined;
  /** The node's root is one record of a list, where every path starts. */
  readonly inRecord?: boolean;
  readonly isLinkedData?: boolean;
}

export function routesTo(node: JsonNode, { many = false, vocabulary, inRecord = false, isLinkedData = false }: RouteOptions = {}): Route[] {
  const line = lineTo(node);
  const one = line.map((inner, at) => oneSegments(inner, line[at + 1], vocabulary));
  const every = line.map(everySegments);
  const isCollection = (at: number): boolean => {
    const holder = line[at - 1]?.value;
    return isList(holder) || (isRecord(holder) && (isMap(holder) || String(line[at]?.step).includes(":") || at === line.length - 1));
  };
  const lists = many ? [...line.keys()].filter(isCollection) : [];
  const spelt = (from: number, wild: readonly number[]): Segment[] =>
    combined(line.map((_, at) => (wild.includes(at) ? every[at] : one[at]) ?? []).slice(from + 1));
  const isValue = typeof node.value !== "object";
  return startsOn(line, many && !isValue ? line.length - 1 : Math.max(1, line.length - 1), inRecord).flatMap((start) => {
    const below = lists.filter((at) => at > start.at);
    // One value may be the only item of a list: JSON-LD leaves the brackets out.
    const lone = isValue && typeof node.step === "string" ? combined([spelt(start.at, []), [segment("*", [feature("jsonKey")])]]) : [];
    // The node is a record, and so a member of the last collection, or a value, which any collection may repeat.
    const singles = isValue ? below.slice(-4) : below.filter((at) => at === line.length - 1);
    const sets = [...singles.map((at) => [at]), ...(below.length > 1 && singles.length > 0 ? [below.slice(-2), below] : [])];
    // Groups of items are one list.
    const joining = (wild: readonly number[]): Segment[] => {
      const idle = wild.slice(0, -1).filter((at) => !isGroup(line[at]));
      return combined([spelt(start.at, wild), [{ ...NOTHING, features: [feature("joinedLists", idle.length)] }]]);
    };
    const segments = many ? [...sets.toReversed().flatMap(joining), ...lone] : spelt(start.at, []);
    const isLinked = start.type !== undefined || (inRecord && isLinkedData);
    return (isLinked ? withImpliedStep(segments, node, many) : segments).flatMap((path) => routeOf(start, path, many));
  });
}
