import { InsertionMode, Parser, Token, Tokenizer, type ParserOptions } from "parse5";
import type { DraftTypes } from "./adapter.ts";

// Each pattern matches what its state would only append, one code point at a time.
const SPACES = /[ \n\t\f]*/y;
const WORD = /[^<&\0 \n\t\f]*/y;
const TEXT = /[^<&\0]*/y;
const RAW_TEXT = /[^<\0]*/y;
const ESCAPED_SCRIPT = /[^<\0-]*/y;
const DOUBLE_QUOTED = /[^"&\0]*/y;
const SINGLE_QUOTED = /[^'&\0]*/y;
const NAME = /[a-z0-9:_-]*/y;

/** The modes in which the tree builder treats white space after a word as it treats the word. */
const SPACE_IS_TEXT: ReadonlySet<InsertionMode> = new Set([InsertionMode.IN_BODY, InsertionMode.IN_CELL, InsertionMode.TEXT]);

/**
 * parse5's tokenizer, except that after an ordinary character it takes all the ordinary ones that follow in one step.
 * It leans on parse5's internals, which is why that package is pinned and a test compares the trees.
 * The input must be whole and free of carriage returns, and line numbers are lost.
 */
class RunSkippingTokenizer extends Tokenizer {
  /** Moves past a run, and gives its end. */
  private skip(run: RegExp): number {
    const { preprocessor } = this;
    run.lastIndex = preprocessor.pos + 1;
    run.test(preprocessor.html);
    preprocessor.pos = run.lastIndex - 1;
    return run.lastIndex;
  }

  private takeName(): string {
    return this.preprocessor.html.slice(this.preprocessor.pos + 1, this.skip(NAME));
  }

  /** Whether the state has just appended the current character, as it stands, and is ready for the next. */
  private appended(state: Tokenizer["state"], cp: number): boolean {
    return this.state === state && cp > 0 && this.runEnd === this.preprocessor.pos + 1;
  }

  private skipText(words: RegExp): void {
    this.runEnd = this.skip(this.currentCharacterToken?.type === Token.TokenType.CHARACTER ? words : SPACES);
  }

  protected override _stateData(cp: number): void {
    const { state } = this;
    super._stateData(cp);
    if (this.appended(state, cp)) this.skipText(SPACE_IS_TEXT.has((this.handler as FastParser).insertionMode) ? TEXT : WORD);
  }

  protected override _stateRawtext(cp: number): void {
    const { state } = this;
    super._stateRawtext(cp);
    if (this.appended(state, cp)) this.skipText(RAW_TEXT);
  }

  protected override _stateScriptData(cp: number): void {
    const { state } = this;
    super._stateScriptData(cp);
    if (this.appended(state, cp)) this.skipText(RAW_TEXT);
  }

  protected override _stateScriptDataEscaped(cp: number): void {
    const { state } = this;
    super._stateScriptDataEscaped(cp);
    if (this.appended(state, cp)) this.skipText(ESCAPED_SCRIPT);
  }

  protected override _stateComment(cp: number): void {
    const { state } = this;
    super._stateComment(cp);
    if (this.appended(state, cp)) this.runEnd = this.skip(ESCAPED_SCRIPT);
  }

  protected override _stateAttributeValueDoubleQuoted(cp: number): void {
    const { state } = this;
    super._stateAttributeValueDoubleQuoted(cp);
    if (this.appended(state, cp)) this.runEnd = this.skip(DOUBLE_QUOTED);
  }

  protected override _stateAttributeValueSingleQuoted(cp: number): void {
    const { state } = this;
    super._stateAttributeValueSingleQuoted(cp);
    if (this.appended(state, cp)) this.runEnd = this.skip(SINGLE_QUOTED);
  }

  protected override _stateTagName(cp: number): void {
    const { state } = this;
    super._stateTagName(cp);
    if (this.state === state && cp > 0) (this.currentToken as Token.TagToken).tagName += this.takeName();
  }

  protected override _stateAttributeName(cp: number): void {
    const { state } = this;
    super._stateAttributeName(cp);
    if (this.state === state && cp > 0) this.currentAttr.name += this.takeName();
  }
}

export class FastParser extends Parser<DraftTypes> {
  constructor(options?: ParserOptions<DraftTypes>) {
    super(options);
    this.tokenizer = new RunSkippingTokenizer(this.options, this);
    this.tokenizer.preprocessor.bufferWaterline = Infinity;
  }
}
