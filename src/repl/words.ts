import { SelbyError } from "../diagnostics/diagnostic.ts";

const WORD = /"((?:\\.|[^"\\])*)"(?=\s|$)|'([^']*)'(?=\s|$)|\S+/g;

export function misuse(message: string, hint?: string): SelbyError {
  return new SelbyError("repl-usage", message, { hint });
}

/** Splits at spaces, except inside quotes. A backslash is itself, as in a Windows path, unless it stands before a quote. */
export function wordsOf(text: string): string[] {
  return [...text.matchAll(WORD)].map(([whole, double, single]) => double?.replaceAll('\\"', '"') ?? single ?? whole);
}

/** The rest of a line as one argument: as it was typed, or without the quotes round all of it. */
export function textOf(text: string): string {
  const words = wordsOf(text);
  return words.length === 1 ? words[0]! : text.trim();
}

export function quoted(word: string): string {
  return /\s/.test(word) ? `"${word.replaceAll('"', '\\"')}"` : word;
}
