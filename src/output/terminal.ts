import stringWidth from "string-width";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";

const STYLES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] } as const;
export type Style = keyof typeof STYLES;

/** What a stream can show. */
export interface Terminal {
  /** Columns; `Infinity` when the stream is not a terminal, so that nothing is cut. */
  readonly width: number;
  readonly colour: boolean;
}

export function terminalOf(stream: { readonly isTTY?: boolean; readonly columns?: number }): Terminal {
  if (!stream.isTTY) return { width: Infinity, colour: false };
  return { width: stream.columns || 80, colour: !process.env.NO_COLOR && process.env.TERM !== "dumb" };
}

export function paint(terminal: Terminal, style: Style, text: string): string {
  const [on, off] = STYLES[style];
  return terminal.colour && text !== "" ? `\x1b[${on}m${text}\x1b[${off}m` : text;
}

/** Control characters, and the marks that reorder the text round them. */
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Text from a page or a file as one line that cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (char) => (/[\t\n\r]/.test(char) ? " " : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`));
}

/** Cuts a line to a number of columns, and ends it with an ellipsis if that lost anything. */
export function truncate(text: string, columns: number): string {
  if (stringWidth(text) <= columns) return text;
  let [kept, used] = ["", 0];
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    used += stringWidth(segment);
    if (used >= columns) break;
    kept += segment;
  }
  return `${kept}…`;
}

export type Cell = string | number | { readonly text: string; readonly style: Style };

const GAP = "  ";
const NARROWEST = 4;

/** Narrows the widest columns first, until the table fits. */
function fit(widths: readonly number[], room: number): number[] {
  let cap = Math.min(Math.max(...widths), room);
  while (cap > NARROWEST && widths.reduce((sum, width) => sum + Math.min(width, cap), 0) > room) cap--;
  return widths.map((width) => Math.min(width, Math.max(cap, NARROWEST)));
}

/** Lines of aligned columns that fit the terminal. Cells are made printable, numbers stand right, and an empty header is left out. */
export function renderTable(terminal: Terminal, header: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const all = header.length > 0 ? [header.map((text): Cell => ({ text, style: "bold" })), ...rows] : rows;
  const texts = all.map((row) => row.map((cell) => printable(typeof cell === "object" ? cell.text : String(cell))));
  const natural: number[] = [];
  for (const row of texts) row.forEach((text, column) => (natural[column] = Math.max(natural[column] ?? 0, stringWidth(text))));
  const widths = fit(natural, terminal.width - GAP.length * (natural.length - 1));
  const pad = (cell: Cell, whole: string, width: number): string => {
    const text = truncate(whole, width);
    const space = " ".repeat(Math.max(0, width - stringWidth(text)));
    if (typeof cell === "number") return space + text;
    return (typeof cell === "object" ? paint(terminal, cell.style, text) : text) + space;
  };
  const padded = all.map((row, line) => row.map((cell, column) => pad(cell, texts[line]![column]!, widths[column]!)));
  return padded.map((row) => `${row.join(GAP).trimEnd()}\n`).join("");
}

/** How much of a long source line is shown on each side of the fault. */
const CONTEXT = 70;

function excerpt(source: string, col: number): [line: string, caret: string] {
  const from = Math.max(0, col - 1 - CONTEXT);
  const before = (from > 0 ? "…" : "") + printable(source.slice(from, col - 1));
  const after = printable(source.slice(col - 1, col - 1 + CONTEXT)) + (source.length >= col + CONTEXT ? "…" : "");
  return [before + after, `${" ".repeat(stringWidth(before))}^`];
}

/** `file:line:col: error[code]: message`, then the source line if it is given, then the hint. */
export function renderDiagnostic(terminal: Terminal, diagnostic: Diagnostic, source?: string): string {
  const { file, line, col, level, code, message, hint } = diagnostic;
  const named = line === undefined && file !== undefined && message.includes(file);
  const place = named ? "" : [file, line, col].filter((part) => part !== undefined).join(":");
  const style = level === "error" ? "red" : "yellow";
  const lines = [
    `${place && `${paint(terminal, "bold", printable(place))}: `}${paint(terminal, style, `${level}[${code}]`)}: ${printable(message)}`,
  ];
  if (source !== undefined) {
    const [text, caret] = excerpt(source, col ?? 1);
    lines.push(`  ${line} | ${text}`, `  ${" ".repeat(String(line).length)} | ${paint(terminal, style, caret)}`);
  }
  if (hint) lines.push(`  ${paint(terminal, "cyan", "hint")}: ${printable(hint)}`);
  return `${lines.join("\n")}\n`;
}
