import { decodeHTMLAttribute } from "entities/decode";
import { html, Token } from "parse5";

const [QUOTE, APOSTROPHE, SLASH, EQUALS, GREATER] = [0x22, 0x27, 0x2f, 0x3d, 0x3e];
/** Past this, looking for a repeated name one by one would be slow. */
const MOST_ATTRIBUTES = 32;

function isSpace(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c;
}

function isLetter(code: number): boolean {
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
}

/** A letter, a digit, a hyphen, a colon or an underscore. */
function isInName(code: number): boolean {
  return isLetter(code) || (code >= 0x30 && code <= 0x3a) || code === 0x2d || code === 0x5f;
}

/** V8 lets a long slice share its source's memory, so one kept link would keep its whole page. Joining makes a copy. */
function detached(slice: string): string {
  return slice.length < 13 ? slice : ` ${slice}`.slice(1);
}

/** Reads a whole tag at once if it is written in the usual way, which nearly all are. The source must hold no NUL. */
export class PlainTagReader {
  readonly #source: string;
  /** After a tag is read, the place of its `>`. */
  at = 0;

  constructor(source: string) {
    this.#source = source;
  }

  /** The tag whose `<` is at `start`. Nothing means that it is left to the standard's state machine. */
  read(start: number): Token.TagToken | undefined {
    const closing = this.#source.charCodeAt(start + 1) === SLASH;
    this.at = start + (closing ? 2 : 1);
    if (!isLetter(this.#code())) return undefined;
    const tagName = this.#name();
    const attrs: Token.Attribute[] = [];
    while (this.#skipSpace() && isLetter(this.#code())) {
      const name = this.#name();
      const value = this.#code() === EQUALS ? this.#value() : "";
      if (value === undefined || attrs.length === MOST_ATTRIBUTES || attrs.some((earlier) => earlier.name === name)) return undefined;
      attrs.push({ name, value });
    }
    const selfClosing = this.#code() === SLASH;
    if (selfClosing) this.at++;
    if (this.#code() !== GREATER) return undefined;
    const type = closing ? Token.TokenType.END_TAG : Token.TokenType.START_TAG;
    return { type, tagName, tagID: html.TAG_ID.UNKNOWN, selfClosing, ackSelfClosing: false, attrs, location: null };
  }

  #code(): number {
    return this.at < this.#source.length ? this.#source.charCodeAt(this.at) : 0;
  }

  #skipSpace(): boolean {
    const start = this.at;
    while (isSpace(this.#code())) this.at++;
    return this.at > start;
  }

  #name(): string {
    const start = this.at;
    let capitals = false;
    for (let code = this.#code(); isInName(code); code = this.#code()) {
      capitals ||= code >= 0x41 && code <= 0x5a;
      this.at++;
    }
    const name = this.#source.slice(start, this.at);
    return detached(capitals ? name.toLowerCase() : name);
  }

  #value(): string | undefined {
    this.at++;
    const quote = this.#code();
    if (quote !== QUOTE && quote !== APOSTROPHE) return undefined;
    const end = this.#source.indexOf(quote === QUOTE ? '"' : "'", this.at + 1);
    if (end < 0) return undefined;
    const value = detached(this.#source.slice(this.at + 1, end));
    this.at = end + 1;
    return value.includes("&") ? decodeHTMLAttribute(value) : value;
  }
}
