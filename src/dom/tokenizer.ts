import { InsertionMode, Parser, Token, Tokenizer, type TreeAdapter } from "parse5";
import type { Draft, DraftTypes } from "./adapter.ts";
import { PlainTagReader } from "./plain-tag.ts";

// Each pattern matches what its state would only append, one code point at a time.
const SPACES = /[ \n\t\f]*/y;
const WORD = /[^<&\0 \n\t\f]*/y;
const TEXT = /[^<&\0]*/y;
const RAW_TEXT = /[^<\0]*/y;
const COMMENT_TEXT = /[^<\0-]*/y;

const LESS_THAN = 0x3c;

/** The modes in which the tree builder treats white space after a word as it treats the word. */
const SPACE_IS_TEXT: ReadonlySet<InsertionMode> = new Set([InsertionMode.IN_BODY, InsertionMode.IN_CELL, InsertionMode.TEXT]);

/**
 * parse5's tokenizer, except that it takes a plain tag, or a run of ordinary characters, in one step.
 * It leans on parse5's internals, which is why that package is pinned and a test compares the trees.
 * The input must be whole and free of carriage returns, and line numbers are lost.
 */
class RunSkippingTokenizer extends Tokenizer {
  private readonly parser: Parser<DraftTypes>;
  private readonly tags: PlainTagReader | undefined;

  constructor(parser: Parser<DraftTypes>, input: string) {
    super(parser.options, parser);
    this.parser = parser;
    this.tags = input.includes("\0") ? undefined : new PlainTagReader(input);
    // Positions must stay those of the input.
    this.preprocessor.bufferWaterline = Infinity;
  }

  private tookPlainTag(): boolean {
    const token = this.tags?.read(this.preprocessor.pos);
    if (!token) return false;
    this._flushRun("");
    this.currentToken = token;
    this.preprocessor.pos = this.tags!.at;
    this.emitCurrentTagToken();
    return true;
  }

  /** Moves past a run, and gives its end. */
  private skip(run: RegExp): number {
    const { preprocessor } = this;
    run.lastIndex = preprocessor.pos + 1;
    run.test(preprocessor.html);
    preprocessor.pos = run.lastIndex - 1;
    return run.lastIndex;
  }

  /** Whether the state has just appended the current character, as it stands, and is ready for the next. */
  private appended(state: Tokenizer["state"], cp: number): boolean {
    return this.state === state && cp > 0 && this.runEnd === this.preprocessor.pos + 1;
  }

  private skipText(words: RegExp): void {
    this.runEnd = this.skip(this.currentCharacterToken?.type === Token.TokenType.CHARACTER ? words : SPACES);
  }

  protected override _stateData(cp: number): void {
    if (cp === LESS_THAN && this.tookPlainTag()) return;
    const { state } = this;
    super._stateData(cp);
    if (this.appended(state, cp)) this.skipText(SPACE_IS_TEXT.has(this.parser.insertionMode) ? TEXT : WORD);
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
    if (this.appended(state, cp)) this.skipText(COMMENT_TEXT);
  }

  protected override _stateComment(cp: number): void {
    const { state } = this;
    super._stateComment(cp);
    if (this.appended(state, cp)) this.runEnd = this.skip(COMMENT_TEXT);
  }
}

/** The document that parse5's `parse` would give. */
export function parseDocument(source: string, treeAdapter: TreeAdapter<DraftTypes>): Draft {
  const input = source.includes("\r") ? source.replaceAll("\r\n", "\n").replaceAll("\r", "\n") : source;
  const parser = new Parser({ treeAdapter });
  parser.tokenizer = new RunSkippingTokenizer(parser, input);
  parser.tokenizer.write(input, true);
  return parser.document;
}
