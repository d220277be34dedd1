const GAP = /\s+|(?:\/\/|<!--(?!\s*[{[])).*|<!--|-->|<!\[CDATA\[|\/\*[^]*?(?:\*\/|$)/y;
const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*/uy;
const NUMBER = /0[xob][\da-f]+|(?:\d[\d_]*\.?\d*|\.\d+)(?:e[+-]?\d+)?n?/iy;
const REGEX_PART = /[^/\\[\n]+|\\.|\[(?:[^\]\\\n]|\\.){0,1000}\]?/y;
const STRING_RUNS: Readonly<Record<string, RegExp>> = { '"': /[^"\\\n]*/y, "'": /[^'\\\n]*/y, "`": /[^`\\]*/y };
/** In hand-made JSON, a quote ends its string only before what may follow a string. */
const AFTER_STRING = /[ \t]*(?:$|[\r\n:}\]]|\/[/*]|,\s*(?:$|["'{}[\]/]|-?\d|true|false|null|[\w@$]+\s*:)|"[^"\n]{0,100}"\s*:)/y;

const ESCAPE = /\\(?:u\{([\da-f]{1,6})\}|u([\da-f]{4})|x([\da-f]{2})|(\r\n|[^]))/gi;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", v: "\v", 0: "\0", "\n": "", "\r\n": "" };

function unescaped(body: string): string {
  return body.replace(ESCAPE, (whole, point?: string, unit?: string, byte?: string, letter?: string) => {
    if (letter !== undefined) return ESCAPED[letter] ?? letter;
    const code = Number.parseInt(point ?? unit ?? byte ?? "", 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

/** JavaScript's tokens, one at a time. Whatever the text holds, each character is passed a bounded number of times. */
export class Scanner {
  at = 0;
  readonly text: string;
  /** Whether strings may hold raw line ends and quotes, as those of hand-made JSON do. */
  private readonly lenient: boolean;

  constructor(text: string, lenient: boolean) {
    this.text = text;
    this.lenient = lenient;
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  /** The next character after white space and comments; empty at the end. */
  peek(): string {
    for (;;) {
      const next = this.text[this.at] ?? "";
      const mayBeGap = next <= " " || next > "~" || next === "/" || next === "<" || next === "-";
      if (!mayBeGap || !this.skip(GAP)) return next;
    }
  }

  /** Takes the next token, if a sticky pattern matches it. */
  take(pattern: RegExp): string | undefined {
    this.peek();
    const start = this.at;
    return this.skip(pattern) ? this.text.slice(start, this.at) : undefined;
  }

  took(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  name(): string | undefined {
    return this.take(NAME);
  }

  /** An integer that a double would round comes as its digits. */
  number(): number | string | undefined {
    const digits = this.take(NUMBER)?.replace(/_|n$/g, "");
    if (digits === undefined) return undefined;
    return /^\d+$/.test(digits) && !Number.isSafeInteger(Number(digits)) ? digits : Number(digits);
  }

  /** The string that starts here. One that never ends, or a template with code in it, is passed and gives nothing. */
  string(): string | undefined {
    const quote = this.text[this.at++] ?? "";
    const run = STRING_RUNS[quote];
    const start = this.at;
    while (run && this.skip(run) && this.at < this.text.length) {
      const stop = this.text[this.at++];
      if (stop === "\\") this.at++;
      else if (stop === "\n" && !this.lenient) return undefined;
      else if (stop === quote && this.endsString()) {
        const body = this.text.slice(start, this.at - 1);
        if (quote === "`" && body.includes("${")) return undefined;
        return body.includes("\\") ? unescaped(body) : body;
      }
    }
    this.at = this.text.length;
    return undefined;
  }

  private endsString(): boolean {
    AFTER_STRING.lastIndex = this.at;
    return !this.lenient || AFTER_STRING.test(this.text);
  }

  /** Passes a regex literal, whose quotes and brackets mean nothing. */
  skipRegex(): void {
    this.at++;
    while (this.skip(REGEX_PART));
    this.skip(/\/[a-z]*/y);
  }
}
