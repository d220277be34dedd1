import { Buffer } from "node:buffer";
import { isList, isRecord, member, type Json } from "../../common/json.ts";
import { Scanner } from "./scanner.ts";
import { childrenOf, MAX_DATA_DEPTH, setMember } from "./values.ts";

/** What a script says in so many words. Nothing is run: whatever would have to be computed is absent, or null in a list or object. */
export interface ScriptData {
  /**
   * In order, each literal that is assigned to a name, pushed on to it or passed to it. A call with several arguments gives
   * their list. A literal that stands alone, as JSON does, has the empty name.
   */
  readonly named: readonly (readonly [name: string, value: Json])[];
  /** Its strings that have a `<` in them. */
  readonly angled: readonly string[];
}

/** A piece of an expression. */
interface Operand {
  /** Missing where it is code. */
  readonly value?: Json | undefined;
  /** The dotted name that it is written as. */
  readonly name?: string;
  /** For `a.b` and `a[0]`: the `a`, and the key if it is known. */
  readonly owner?: Operand;
  readonly key?: string | undefined;
  /** For a function that returns a literal. */
  readonly body?: { readonly start: number; readonly parameters: readonly string[] };
}

const CODE: Operand = {};
const GLOBALS = new Set(["window", "self", "globalThis", "this"]);
const CONSTANTS: Readonly<Record<string, Json>> = { true: true, false: false, null: null, undefined: null };
/** After these, a bracket or a slash starts something new. */
const KEYWORDS = new Set("var let const if else for while do switch case catch in of typeof throw await yield export".split(" "));
const OPERATOR = /=>|[=!]==?|(?:\|\||&&|\?\?|\*\*|<<|>>>?|[-+*/%&|^<>])=?|\?/y;
const ASSIGNMENT = /=(?![=>])/y;
const DEFAULTING = /\?\?=|\|\|=/y;
const MEMBER = /\??\.(?![\d.])/y;
const PREFIX = /[-+!~]|\.\.\./y;
const PARAMETERS = /\([\w$,\s]*\)(?=\s*\{)/y;
const CLOSERS = ")]}";

function attempt(convert: () => Json | undefined): Json | undefined {
  try {
    return convert();
  } catch {
    return undefined;
  }
}

/** The calls that only take a wrapping off their text. */
const DECODERS: Readonly<Record<string, (text: string) => Json | undefined>> = {
  "JSON.parse": (text) => readLiteral(text),
  "$.parseJSON": (text) => readLiteral(text),
  "jQuery.parseJSON": (text) => readLiteral(text),
  "Symbol.for": (text) => text,
  decodeURIComponent: (text) => attempt(() => decodeURIComponent(text)),
  decodeURI: (text) => attempt(() => decodeURI(text)),
  atob: (text) => Buffer.from(text, "base64").toString(),
  Number: (text) => (/^-?\d{1,15}(?:\.\d+)?$/.test(text) ? Number(text) : undefined),
  parseFloat: (text) => (/^-?\d{1,15}(?:\.\d+)?$/.test(text) ? Number(text) : undefined),
  parseInt: (text) => (/^-?\d{1,15}$/.test(text) ? Number(text) : undefined),
};

function isBlank(value: Json): boolean {
  return value === null || value === "" || (typeof value === "object" && childrenOf(value).length === 0);
}

function keyText(value: Json | undefined): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

/** Reads a script once, front to back. It knows brackets, operators and calls, and takes a block for an object without keys. */
class ScriptReader {
  readonly named: [string, Json][] = [];
  readonly angled: string[] = [];
  private readonly scanner: Scanner;
  private readonly variables = new Map<string, Json | undefined>();
  private readonly recorded = new Set<Json>();
  private depth = 0;
  /** How often the limit of depth was met. A literal that met it is not whole. */
  private cuts = 0;
  /** The literal that the latest `return` gave. */
  private returned: Json | undefined;
  /** How many more characters may be read a second time, or be made by joining strings. */
  private allowance: number;

  constructor(text: string, lenient: boolean) {
    this.scanner = new Scanner(text, lenient);
    this.allowance = 2 * text.length;
  }

  read(): void {
    for (let next = this.scanner.peek(); next !== ""; next = this.scanner.peek()) {
      const { value } = this.expression();
      if (next === "{" || next === "[") this.record("", value);
      if (CLOSERS.includes(next)) this.scanner.at++;
    }
  }

  private record(name: string, value: Json | undefined): void {
    if (value === undefined || this.recorded.has(value)) return;
    if (typeof value === "object" && value !== null) this.recorded.add(value);
    this.named.push([name, value]);
  }

  private expression(): Operand {
    const isString = /["'`]/.test(this.scanner.peek());
    let left = this.operand();
    for (let next = this.scanner.peek(); !",:;".includes(next) && !CLOSERS.includes(next); next = this.scanner.peek()) {
      if (this.scanner.take(ASSIGNMENT)) return this.assign(left, this.nested(() => this.expression()).value);
      if (this.scanner.take(DEFAULTING)) {
        const { value } = this.nested(() => this.expression());
        return left.value === undefined ? this.assign(left, value) : left;
      }
      const operator = this.scanner.take(OPERATOR);
      if (operator === undefined) break;
      left = { value: this.operation(left.value, operator) };
    }
    if (isString && typeof left.value === "string" && left.value.includes("<")) this.angled.push(left.value);
    return left;
  }

  private operation(left: Json | undefined, operator: string): Json | undefined {
    if (operator === "?" || operator === "+=") {
      this.nested(() => this.expression());
      if (operator === "?" && this.scanner.took(":")) this.nested(() => this.expression());
      return undefined;
    }
    const right = this.operand().value;
    if (operator === "=>" && typeof right === "object") this.record(operator, right);
    // `x = x || []` is how a script starts a list that others add to.
    if (operator === "||" || operator === "??") return [left, right].find((value) => isList(value) || isRecord(value));
    if (operator !== "+" || typeof left !== "string" || typeof right !== "string") return undefined;
    this.allowance -= right.length;
    return this.allowance >= 0 && left.length < this.scanner.text.length ? left + right : undefined;
  }

  private assign({ name, owner, key }: Operand, value: Json | undefined): Operand {
    const holder = owner?.value;
    if (isList(holder) && value !== undefined && (key === undefined || /^\d+$/.test(key))) {
      (holder as Json[])[Math.min(Number(key ?? Infinity), holder.length)] = value;
    } else if (isRecord(holder) && key !== undefined && value !== undefined) setMember(holder, key, value);
    else if (name !== undefined) {
      this.variables.set(name, value);
      this.record(name, value);
    } else if (owner?.name !== undefined) this.record(owner.name, value);
    return { value };
  }

  private nested(read: () => Operand): Operand {
    if (this.depth >= MAX_DATA_DEPTH) {
      this.cuts++;
      return CODE;
    }
    this.depth++;
    const operand = read();
    this.depth--;
    return operand;
  }

  /** A literal or a name, with the members, subscripts and calls that follow it. */
  private operand(isNew = false): Operand {
    const { scanner } = this;
    const word = scanner.name();
    if (word !== undefined && KEYWORDS.has(word)) return CODE;
    let operand = word === undefined ? this.literal() : this.word(word);
    for (let next = scanner.peek(); next === "." || next === "?" || next === "[" || next === "("; next = scanner.peek()) {
      if (scanner.take(MEMBER)) operand = this.memberOf(operand, scanner.name());
      else if (scanner.took("[")) operand = this.memberOf(operand, keyText(this.list("]")?.[0]?.value));
      else if (scanner.took("(")) operand = this.call(operand, this.list(")"), isNew);
      else break;
    }
    return operand;
  }

  private literal(): Operand {
    const { scanner } = this;
    const next = scanner.peek();
    if (next === "" || CLOSERS.includes(next)) return CODE;
    if (/["'`]/.test(next)) return { value: scanner.string() };
    if (scanner.took("{")) return this.object();
    if (scanner.took("[")) return { value: this.list("]")?.map(({ value = null }) => value) };
    if (scanner.took("(")) return this.list(")")?.at(-1) ?? CODE;
    const number = scanner.number();
    if (number !== undefined) return { value: number };
    const prefix = scanner.take(PREFIX);
    if (prefix !== undefined) return this.prefixed(prefix);
    if (next === "/") scanner.skipRegex();
    else scanner.at++;
    return CODE;
  }

  private prefixed(prefix: string): Operand {
    const isDigits = /\d/.test(this.scanner.peek());
    const { value } = this.nested(() => this.operand());
    if (prefix === "-" && isDigits && typeof value === "string") return { value: `-${value}` };
    if (typeof value !== "number") return CODE;
    return { value: { "-": -value, "+": value, "!": value === 0 }[prefix] };
  }

  private word(word: string): Operand {
    if (Object.hasOwn(CONSTANTS, word)) return { value: CONSTANTS[word] };
    if (this.scanner.peek() === ":") return { name: word, value: this.variables.get(word) };
    if (word === "function") return this.functionLiteral();
    if (word === "new") return this.nested(() => this.operand(true));
    if (word === "void") return { ...this.nested(() => this.operand()), value: null };
    if (word !== "return" && word !== "default") return { name: word, value: this.variables.get(word) };
    const { value } = this.nested(() => this.expression());
    this.returned = typeof value === "object" ? value : undefined;
    this.record(word, this.returned);
    return CODE;
  }

  private memberOf(owner: Operand, key: string | undefined): Operand {
    if (key === undefined || /^\d/.test(key)) return { owner, key, value: key === undefined ? undefined : member(owner.value, key) };
    const name = owner.name === undefined || owner.name.length > 200 || GLOBALS.has(owner.name) ? key : `${owner.name}.${key}`;
    const isBare = owner.name !== undefined && GLOBALS.has(owner.name);
    return { owner, key, name, value: member(owner.value, key) ?? (name === key && !isBare ? undefined : this.variables.get(name)) };
  }

  /** What stands between the commas, up to a closing bracket. Nothing, if the bracket is not there. */
  private list(closer: string): Operand[] | undefined {
    const { scanner, cuts } = this;
    const items: Operand[] = [];
    let isAfterComma = true;
    const whole = this.nested(() => {
      for (let next = scanner.peek(); next !== "" && !CLOSERS.includes(next); next = scanner.peek()) {
        const isComma = scanner.took(",");
        if (isAfterComma) items.push(isComma ? CODE : this.expression());
        else if (!isComma) {
          this.expression();
          items[items.length - 1] = CODE;
        }
        isAfterComma = isComma;
      }
      return { value: scanner.took(closer) };
    });
    return whole.value === true && cuts === this.cuts ? items : undefined;
  }

  private object(): Operand {
    const { scanner, cuts } = this;
    return this.nested(() => {
      const object: Record<string, Json> = {};
      for (let next = scanner.peek(); next !== "" && !CLOSERS.includes(next); next = scanner.peek()) {
        if (scanner.took(",") || scanner.took(";")) continue;
        const { name, value, owner } = this.expression();
        const key = name ?? keyText(value);
        if (scanner.took(":")) {
          const given = this.expression().value;
          if (key !== undefined) setMember(object, key, given ?? null);
        } else if (name !== undefined && !owner && value !== undefined) setMember(object, name, value);
      }
      return scanner.took("}") && cuts === this.cuts ? { value: object } : CODE;
    });
  }

  private functionLiteral(): Operand {
    const { scanner } = this;
    scanner.name();
    const parameters = scanner.take(PARAMETERS)?.match(/[\w$]+/g) ?? [];
    if (scanner.peek() !== "{") return CODE;
    const body = { start: scanner.at, parameters };
    return this.resultOf(body, []) === undefined ? CODE : { body };
  }

  /** Reads a function's body, which starts here, with its parameters standing for some values. */
  private resultOf({ parameters }: NonNullable<Operand["body"]>, values: readonly (Json | undefined)[]): Json | undefined {
    const outer = parameters.map((name) => this.variables.get(name));
    parameters.forEach((name, at) => this.variables.set(name, values[at]));
    this.returned = undefined;
    this.literal();
    parameters.forEach((name, at) => this.variables.set(name, outer[at]));
    const { returned } = this;
    this.returned = undefined;
    return returned;
  }

  private call(callee: Operand, given: readonly Operand[] | undefined, isNew: boolean): Operand {
    if (!given) return CODE;
    const values = given.map(({ value = null }) => value);
    const [first] = values;
    const { name = "", owner, key, body } = callee;
    if (body) return { value: this.calledAtOnce(body, values) };
    if (Object.hasOwn(DECODERS, name)) return { value: typeof first === "string" ? DECODERS[name]?.(first) : given[0]?.value };
    if (name === "Object.freeze") return { value: first };
    if (name === "Array") return { value: values.length === 1 && typeof first === "number" ? [] : values };
    if (name === "Object" && values.length === 0) return { value: {} };
    // In `[…].forEach(…)`, the method is the only name that the literal has.
    if (key !== undefined && owner?.name === undefined && isList(owner?.value)) this.record(key, owner.value);
    const passed = values.length === 1 ? first : values;
    if (key === "push" && owner) {
      for (const value of values) this.assign({ owner }, value ?? undefined);
    } else if (name !== "" && values.some((value) => value !== null)) {
      // A variable that is passed on has its own name already, and a constructor's arguments get the name of what it makes.
      if (passed !== undefined && !this.recorded.has(passed)) this.named.push([name, passed]);
    }
    return isNew && values.length > 0 ? { value: passed } : CODE;
  }

  /** Nuxt 2 and others write each repeated value once, as an argument of a function that returns the data. */
  private calledAtOnce(body: NonNullable<Operand["body"]>, values: readonly Json[]): Json | undefined {
    const { scanner, named, angled } = this;
    const [end, namedCount, angledCount] = [scanner.at, named.length, angled.length];
    if (end - body.start > this.allowance) return undefined;
    this.allowance -= end - body.start;
    scanner.at = body.start;
    const result = this.resultOf(body, values);
    scanner.at = end;
    named.length = namedCount;
    angled.length = angledCount;
    if (result !== undefined) this.recorded.delete(result);
    return result;
  }
}

const STARTS_AS_JSON =
  /^(?:\s|<!--|\/\/ ?<!\[CDATA\[|\/\* ?<!\[CDATA\[ ?\*\/|<!\[CDATA\[)*(?:\[\s*)?\{\s*(?:(?:\/\/.*\n|\/\*.*\*\/)\s*){0,20}"/;

/** Whether a text starts as a JSON document does, perhaps inside a comment or CDATA marks. */
export function startsAsJson(text: string): boolean {
  return STARTS_AS_JSON.test(text.slice(0, 2000));
}

export function readScript(text: string): ScriptData {
  const reader = new ScriptReader(text, startsAsJson(text));
  reader.read();
  return { named: reader.named.filter(([, value]) => !isBlank(value)), angled: reader.angled };
}

/** The object or array that a text is, in JavaScript's spelling or in JSON with the slips that people make. */
export function readLiteral(text: string): Json | undefined {
  const reader = new ScriptReader(text, startsAsJson(text));
  reader.read();
  return reader.named.find(([name]) => name === "")?.[1];
}
