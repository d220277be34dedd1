import { decodeHTMLAttribute } from "entities/decode";
import { html, Token } from "parse5";
import { detached } from "./detach.ts";

const [QUOTE, APOSTROPHE, SLASH, EQUALS, GREATER] = [0x22, 0x27, 0x2f, 0x3d, 0x3e];
/** Past this, looking for a repeated name one by one would be slow. */
const MOST_ATTRIBUTES = 32;
const UNQUOTED_VALUE = /[^ \n\t\f>]+/y;
/** A character reference may start here, or a NUL must be replaced. */
export const NOT_LITERAL: RegExp = /[&\0]/;

export function isSpace(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c;
}

function isLetter(code: number): boolean {
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
}

/** Visible ASCII, other than what ends a name. */
function isInName(code: number): boolean {
  return code > 0x20 && code < 0x7f && code !== SLASH && code !== EQUALS && code !== GREATER;
}

/** The name of a tag or an attribute. */
interface Name {
  readonly written: string;
  readonly lowerCase: string;
  readonly tagID: html.TAG_ID;
}

/** V8 keeps one copy of each property key, and compares two of those by their addresses. */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0] ?? text;
}

function nameOf(written: string): Name {
  const lowerCase = interned(written.toLowerCase());
  return { written: interned(written), lowerCase, tagID: html.getTagID(lowerCase) };
}

/** Pages use a few names over and over. This holds the last one that was read for each value of a hash. */
const recentNames: Name[] = Array<Name>(4096).fill(nameOf("a"));

/** Reads a whole tag at once if it is written in the usual way, which nearly all are. */
export class PlainTagReader {
  readonly #source: string;
  readonly #sharesSource: boolean;
  /** The tag's attributes are gathered here and then copied, since an array that grows takes far more room than it needs. */
  readonly #attributes: Token.Attribute[] = [];
  /** After a tag is read, the place of its `>`. */
  at = 0;

  constructor(source: string, sharesSource: boolean) {
    this.#source = source;
    this.#sharesSource = sharesSource;
  }

  /** A piece of the source, for the tree. */
  slice(start: number, end: number): string {
    const slice = this.#source.slice(start, end);
    return this.#sharesSource ? slice : detached(slice);
  }

  /** The tag whose `<` is at `start`. Nothing means that it is left to the standard's state machine. */
  read(start: number): Token.TagToken | undefined {
    this.at = start + 1;
    const closing = this.#code() === SLASH;
    if (closing) this.at++;
    if (!isLetter(this.#code())) return undefined;
    const { lowerCase: tagName, tagID } = this.#name();
    let count = 0;
    while (isInName(this.#codeAfterSpace())) {
      const name = this.#name().lowerCase;
      const value = this.#code() === EQUALS ? this.#value() : "";
      if (value === undefined || count === MOST_ATTRIBUTES) return undefined;
      for (let earlier = 0; earlier < count; earlier++) if (this.#attributes[earlier]?.name === name) return undefined;
      this.#attributes[count++] = { name, value };
    }
    const selfClosing = this.#code() === SLASH;
    if (selfClosing) this.at++;
    if (this.#code() !== GREATER) return undefined;
    const type = closing ? Token.TokenType.END_TAG : Token.TokenType.START_TAG;
    const attrs = count === 0 ? [] : this.#attributes.slice(0, count);
    return { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
  }

  #code(): number {
    return this.at < this.#source.length ? this.#source.charCodeAt(this.at) : 0;
  }

  #codeAfterSpace(): number {
    let code = this.#code();
    for (; isSpace(code); code = this.#code()) this.at++;
    return code;
  }

  #name(): Name {
    const source = this.#source;
    const start = this.at;
    let end = start;
    let hash = 0;
    for (; end < source.length; end++) {
      const code = source.charCodeAt(end);
      if (!isInName(code)) break;
      hash = (hash * 31 + code) & (recentNames.length - 1);
    }
    this.at = end;
    const recent = recentNames[hash];
    if (recent?.written.length === end - start && source.startsWith(recent.written, start)) return recent;
    return (recentNames[hash] = nameOf(source.slice(start, end)));
  }

  #value(): string | undefined {
    const source = this.#source;
    this.at++;
    const first = this.#code();
    const isQuoted = first === QUOTE || first === APOSTROPHE;
    const start = isQuoted ? this.at + 1 : this.at;
    const end = isQuoted ? source.indexOf(first === QUOTE ? '"' : "'", start) : this.#endOfUnquoted();
    if (end < 0) return undefined;
    this.at = isQuoted ? end + 1 : end;
    const value = this.slice(start, end);
    if (!NOT_LITERAL.test(value)) return value;
    return value.includes("\0") ? undefined : decodeHTMLAttribute(value);
  }

  #endOfUnquoted(): number {
    UNQUOTED_VALUE.lastIndex = this.at;
    return UNQUOTED_VALUE.test(this.#source) ? UNQUOTED_VALUE.lastIndex : -1;
  }
}
