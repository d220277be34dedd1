import { decodeHTML } from "entities/decode";
import { html, InsertionMode, Parser, Token, Tokenizer, type TreeAdapter } from "parse5";
import type { Draft, DraftTypes } from "./adapter.ts";
import { isSpace, NOT_LITERAL, PlainTagReader } from "./plain-tag.ts";

// Each pattern finds the end of what its state would only append, one code point at a time.
const SPACES_END = /[^ \n\t\f]/g;
const WORD_END = /[<&\0 \n\t\f]/g;
const TEXT_END = /[<&\0]/g;
const RAW_TEXT_END = /[<\0]/g;
const SCRIPT_END = /<\/script|<!--|\0/gi;
const COMMENT_TEXT_END = /[<\0-]/g;

/** A carriage return can only come out of a character reference. */
const NOT_SPACE = /[^ \n\t\f\r]/;
const LESS_THAN = 0x3c;

/** The modes in which the tree builder treats white space after a word as it treats the word. */
const SPACE_IS_TEXT: ReadonlySet<InsertionMode> = new Set([InsertionMode.IN_BODY, InsertionMode.IN_CELL, InsertionMode.TEXT]);

/** Of the commonest end tags, those for which the standard comes down to closing the current element, if it has their name. */
const ONLY_CLOSES: ReadonlySet<html.TAG_ID> = new Set(["div", "span", "li", "ul", "p", "button"].map(html.getTagID));

/**
 * parse5's tokenizer, except that it takes plain markup, or a run of ordinary characters, in one step.
 * It leans on parse5's internals, which is why that package is pinned and a test compares the trees.
 * The input must be whole and free of carriage returns, and line numbers are lost.
 */
class RunSkippingTokenizer extends Tokenizer {
  private readonly parser: Parser<DraftTypes>;
  private readonly tags: PlainTagReader;

  constructor(parser: Parser<DraftTypes>, tags: PlainTagReader) {
    super(parser.options, parser);
    this.parser = parser;
    this.tags = tags;
    // Positions must stay those of the input.
    this.preprocessor.bufferWaterline = Infinity;
  }

  /** Takes plain tags and the texts between them for as long as they last. It starts at a `<`, and says whether it took anything. */
  private tookPlainMarkup(): boolean {
    const { parser, preprocessor, tags } = this;
    let token = tags.read(preprocessor.pos);
    if (!token) return false;
    const { state } = this;
    this._emitCurrentCharacterToken(null);
    while (token) {
      preprocessor.pos = tags.at;
      if (token.type === Token.TokenType.END_TAG) this.close(token);
      else {
        this.lastStartTagName = token.tagName;
        parser.onStartTag(token);
      }
      if (this.state !== state) break;
      const next = this.nextTagAfterText(tags.at + 1);
      token = next === undefined ? undefined : tags.read(next);
    }
    return true;
  }

  private close(token: Token.TagToken): void {
    const { parser } = this;
    const isCurrent = parser.openElements.currentTagId === token.tagID && parser.openElements.current?.namespace === html.NS.HTML;
    if (isCurrent && parser.insertionMode === InsertionMode.IN_BODY && ONLY_CLOSES.has(token.tagID)) parser.openElements.pop();
    else parser.onEndTag(token);
  }

  /** Takes the text from `start` up to the next `<`, and gives the place of that. Nothing means that the text needs the state machine. */
  private nextTagAfterText(start: number): number | undefined {
    const { parser, preprocessor } = this;
    const { html: source } = preprocessor;
    let end = start;
    while (end < source.length && isSpace(source.charCodeAt(end))) end++;
    if (end === source.length) return undefined;
    if (source.charCodeAt(end) === LESS_THAN) {
      if (end === start) return end;
      parser.onWhitespaceCharacter({
        type: Token.TokenType.WHITESPACE_CHARACTER,
        chars: this.tags.slice(start, end),
        location: null,
      });
    } else {
      end = source.indexOf("<", end);
      if (end < 0 || parser.skipNextNewLine || !SPACE_IS_TEXT.has(parser.insertionMode)) return undefined;
      let chars = this.tags.slice(start, end);
      if (NOT_LITERAL.test(chars)) {
        chars = decodeHTML(chars);
        if (chars.includes("\0") || !NOT_SPACE.test(chars)) return undefined;
      }
      parser.onCharacter({ type: Token.TokenType.CHARACTER, chars, location: null });
    }
    preprocessor.pos = end - 1;
    return end;
  }

  /** Moves past a run, and gives its end. */
  private skipTo(end: RegExp): number {
    const { preprocessor } = this;
    end.lastIndex = preprocessor.pos + 1;
    preprocessor.pos = (end.exec(preprocessor.html)?.index ?? preprocessor.html.length) - 1;
    return preprocessor.pos + 1;
  }

  /** Whether the state has just appended the current character, as it stands, and is ready for the next. */
  private appended(state: Tokenizer["state"], cp: number): boolean {
    return this.state === state && cp > 0 && this.runEnd === this.preprocessor.pos + 1;
  }

  private skipText(end: RegExp): void {
    this.runEnd = this.skipTo(this.currentCharacterToken?.type === Token.TokenType.CHARACTER ? end : SPACES_END);
  }

  protected override _stateData(cp: number): void {
    if (cp === LESS_THAN && this.tookPlainMarkup()) return;
    const { state } = this;
    super._stateData(cp);
    if (this.appended(state, cp)) this.skipText(SPACE_IS_TEXT.has(this.parser.insertionMode) ? TEXT_END : WORD_END);
  }

  protected override _stateRawtext(cp: number): void {
    const { state } = this;
    super._stateRawtext(cp);
    if (this.appended(state, cp)) this.skipText(RAW_TEXT_END);
  }

  protected override _stateScriptData(cp: number): void {
    const { state } = this;
    super._stateScriptData(cp);
    if (this.appended(state, cp)) this.skipText(SCRIPT_END);
  }

  protected override _stateScriptDataEscaped(cp: number): void {
    const { state } = this;
    super._stateScriptDataEscaped(cp);
    if (this.appended(state, cp)) this.skipText(COMMENT_TEXT_END);
  }

  protected override _stateComment(cp: number): void {
    const { state } = this;
    super._stateComment(cp);
    if (this.appended(state, cp)) this.runEnd = this.skipTo(COMMENT_TEXT_END);
  }
}

/** The document that parse5's `parse` would give. */
export function parseDocument(source: string, treeAdapter: TreeAdapter<DraftTypes>, sharesSource: boolean): Draft {
  const input = source.includes("\r") ? source.replaceAll("\r\n", "\n").replaceAll("\r", "\n") : source;
  const parser = new Parser({ treeAdapter });
  parser.tokenizer = new RunSkippingTokenizer(parser, new PlainTagReader(input, sharesSource));
  parser.tokenizer.write(input, true);
  return parser.document;
}
