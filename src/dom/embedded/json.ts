import { isList, isRecord, type Json } from "../../common/json.ts";
import { readScript } from "./script.ts";
import { MAX_DATA_DEPTH, setMember } from "./values.ts";

const STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"`;
const TOKEN = new RegExp(String.raw`[\s,:]*(?:${STRING}|[{}[\]]|-?\d[\d.eE+-]*|true|false|null)`, "y");
/** A bracket after a name, a call or an index is a subscript. */
const OPENING = /\{|(?<![\w$)\]])\[/g;
/** An integer that a double may round, where a value stands. The digits of a fraction, or within a string, are safe. */
const LONG_INTEGER = /(?:^|[:,[])\s*-?\d{16}/;
const FLAW = new RegExp(String.raw`${STRING}|-?\d[\d.eE+-]*|,(?=\s*[}\]])`, "g");

/** The outermost stretches of balanced brackets that hold nothing but JSON's tokens, in one pass. */
function literalSpans(text: string): [start: number, end: number][] {
  const spans: [number, number][] = [];
  OPENING.lastIndex = 0;
  for (let opening = OPENING.exec(text); opening; opening = OPENING.exec(text)) {
    const open = [opening.index];
    let tooDeep = false;
    let resume = (TOKEN.lastIndex = opening.index + 1);
    for (let from = resume; open.length > 0 && TOKEN.test(text); from = TOKEN.lastIndex) {
      const last = text[TOKEN.lastIndex - 1];
      // If the script goes on with something else, what looked like a string may be code between two strings.
      resume = last === '"' ? from + 1 : TOKEN.lastIndex;
      if (last === "{" || last === "[") tooDeep ||= open.push(resume - 1) > MAX_DATA_DEPTH;
      if (last !== "}" && last !== "]") continue;
      const start = open.pop()!;
      while (spans.length > 0 && spans.at(-1)![0] > start) spans.pop();
      if (!tooDeep) spans.push([start, resume]);
    }
    OPENING.lastIndex = resume;
  }
  return spans;
}

/** Escapes raw line ends, drops trailing commas, and quotes integers that a double would round. */
function mend(token: string): string {
  if (token === ",") return "";
  if (token.startsWith('"')) {
    return token.replace(/\\[^"\\/bfnrtu]|\\.|[^ -\uffff]/g, (flaw) =>
      /^\\["\\/bfnrtu]/.test(flaw) ? flaw : JSON.stringify(flaw.at(-1)).slice(1, -1),
    );
  }
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

function tryParse(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** A text that is one JSON value and nothing else. */
export function parseJson(text: string): Json | undefined {
  if (/^\s*[{[]/.test(text) && literalSpans(text)[0]?.[0] !== text.search(/\S/)) return undefined;
  const value = tryParse(text);
  return value !== undefined && LONG_INTEGER.test(text) ? tryParse(text.replace(FLAW, mend)) : value;
}

function parseLiteral(text: string): Json | undefined {
  return (LONG_INTEGER.test(text) ? undefined : tryParse(text)) ?? tryParse(text.replace(FLAW, mend));
}

const MAX_CACHED_TEXTS = 256;
const MAX_CACHED_LENGTH = 8_000_000;

/** Remembers what the latest texts gave, since many fields may ask for one script. */
function cached<T>(read: (text: string) => T): (text: string) => T {
  const cache = new Map<string, T>();
  let length = 0;
  return (text) => {
    const known = cache.get(text);
    if (known !== undefined) return known;
    length += text.length;
    if (cache.size >= MAX_CACHED_TEXTS || length > MAX_CACHED_LENGTH) {
      cache.clear();
      length = text.length;
    }
    const found = read(text);
    cache.set(text, found);
    return found;
  };
}

function isShallow(value: Json, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth < MAX_DATA_DEPTH && Object.values(value).every((inner) => isShallow(inner, depth + 1));
}

/** Most data is one sound object or array, which needs neither a search for its end nor mending. */
function soundDocument(text: string): Json | undefined {
  const value = /^\s*[{[]/.test(text) && !LONG_INTEGER.test(text) ? tryParse(text) : undefined;
  return value !== undefined && isShallow(value, 0) ? value : undefined;
}

const literalsIn = cached((text) => {
  const whole = soundDocument(text);
  if (whole !== undefined) return [{ start: text.search(/\S/), end: text.trimEnd().length, value: whole }];
  return literalSpans(text).flatMap(([start, end]) => {
    const value = parseLiteral(text.slice(start, end));
    return value === undefined ? [] : [{ start, end, value }];
  });
});

/** Whether a text is one object or array, so that reading it as JavaScript would find no more. */
export function isOnlyJson(text: string): boolean {
  const [first] = /^\s*[{[]/.test(text) ? literalsIn(text) : [];
  return first !== undefined && first.end - first.start === text.trim().length;
}

const NUMBER_KEY = /[{,]\s*"(?=\d+"\s*:)/g;

/** JavaScript sorts keys that are numbers, so they are parsed with a mark before them. This takes the marks off, and notes the order. */
function unmarked(value: Json): Json {
  if (isList(value)) return value.map(unmarked);
  if (!isRecord(value)) return value;
  const object: Record<string, Json> = {};
  for (const [key, inner] of Object.entries(value)) {
    const isMarked = key.startsWith("\0") && /^.\d+$/.test(key);
    setMember(object, isMarked ? key.slice(1) : key, unmarked(inner));
  }
  return object;
}

const orderedValues = cached((text) =>
  literalsIn(text).map(({ start, end, value }) => {
    const marked = text.slice(start, end).replace(NUMBER_KEY, "$&\\u0000");
    return marked.length === end - start ? value : unmarked(parseLiteral(marked) ?? value);
  }),
);

/**
 * The objects and arrays in a text that is JSON, or a script with JSON literals.
 * `inOrder` keeps keys that are numbers in their written order, which is slower.
 */
export function jsonValues(text: string, inOrder = false): readonly Json[] {
  return inOrder ? orderedValues(text) : literalsIn(text).map(({ value }) => value);
}

const WRAPPING = /^(?:\s|<!--|<!\[CDATA\[|\/\/.*\n|\/\*.*?\*\/){0,200}/;

/**
 * As `jsonValues`, but a text that is one flawed document is read whole, comments and stray quotes and all, or not at all.
 * The sound objects inside it must not pass for the document.
 */
export const jsonDocuments: (text: string) => readonly Json[] = cached((text) => {
  const start = WRAPPING.exec(text)?.[0].length ?? 0;
  const isFlawed = /[{[]/.test(text[start] ?? "") && !literalsIn(text).some((literal) => literal.start === start);
  return isFlawed ? readScript(text.slice(start)).named.flatMap(([name, value]) => (name === "" ? [value] : [])) : jsonValues(text);
});
