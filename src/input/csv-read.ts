import Papa from "papaparse";
import { SelbyError, type Span } from "../diagnostics/diagnostic.ts";

export interface Row {
  readonly cells: readonly string[];
  /** In a workbook, the cells that are not text. */
  readonly typed?: readonly (number | boolean | undefined)[];
  readonly span: Span;
}

export interface Sheet {
  readonly header: Row;
  readonly pageColumn: number;
  readonly rows: readonly Row[];
}

const SEPARATORS = [",", ";", "\t", "|"];
/** How far down a title and notes may push the header. */
const HEADER_SEARCH_ROWS = 50;

function pageColumnOf(cells: readonly string[], heading: string): number {
  // A field may be called "Page" too; the exact spelling goes first.
  const exact = cells.indexOf(heading);
  return exact >= 0 ? exact : cells.findIndex((cell) => cell.trim().toLowerCase() === heading);
}

/** The header tells the separator: only the right one makes `page` a cell of its own. */
function separatorOf(text: string, heading: string): string | undefined {
  const widths = SEPARATORS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: HEADER_SEARCH_ROWS });
    return data.find((cells) => pageColumnOf(cells, heading) >= 0)?.length ?? 0;
  });
  return widths.some(Boolean) ? SEPARATORS[widths.indexOf(Math.max(...widths))] : undefined;
}

function rowsOf(text: string, delimiter: string, file: string): Row[] {
  const rows: Row[] = [];
  let [line, offset] = [1, 0];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    step({ data: cells, errors, meta }) {
      const span = { file, line, col: 1 };
      if (errors.length > 0) {
        throw new SelbyError("csv-invalid", "a quoted cell is not closed properly", {
          ...span,
          hint: "Inside quotes, write a quote twice.",
        });
      }
      if (cells.some((cell) => cell.trim() !== "")) rows.push({ cells, span });
      for (; offset < meta.cursor; offset++) if (text[offset] === "\n") line++;
    },
  });
  return rows;
}

/** Rows from their header on. It gives nothing if no row has the heading of the column that names the pages. */
export function sheetOf(rows: readonly Row[], heading: string): Sheet | undefined {
  const at = rows.slice(0, HEADER_SEARCH_ROWS).findIndex(({ cells }) => pageColumnOf(cells, heading) >= 0);
  const header = rows[at];
  if (!header) return undefined;
  const repeatsHeader = ({ cells }: Row): boolean => header.cells.every((name, column) => name === cells[column]);
  return { header, pageColumn: pageColumnOf(header.cells, heading), rows: rows.slice(at + 1).filter((row) => !repeatsHeader(row)) };
}

/** A CSV or TSV file as a sheet, without its empty rows. */
export function parseSheet(source: string, file: string, heading: string): Sheet | undefined {
  // 0x1A is the end-of-file mark of old Windows tools.
  const text = source.replace(/\r\n?/g, "\n").replaceAll("\x1a", "");
  const separator = /^"?sep=(.)/i.exec(text)?.[1] ?? separatorOf(text, heading);
  return sheetOf(separator === undefined ? [] : rowsOf(text, separator, file), heading);
}
