import { stringify } from "csv-stringify/sync";
import type { Json } from "../schema/tree.ts";
import { ColumnPlanner, type Cell, type Table } from "./rows.ts";

const FORMULA_START = /^[=+\-@\t\r＝＋－＠]/;
/** These start as a formula does, but have nothing in them to work out. */
const NO_FORMULA = [
  // A number with its sign, such as "-3", "-$5.00" or "+12%".
  /^[+-][\p{Sc}\d\p{Zs}.,%]*$/u,
  // A telephone number. Without the space, "+1-555-0100" would be a subtraction.
  /^\+\d+\p{Zs}[\d(][\d\p{Zs}().-]*$/u,
  // Dashes that stand for a missing value.
  /^-+$/,
];
const BYTE_ORDER_MARK = "\uFEFF";

function textOf(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  return FORMULA_START.test(cell) && !NO_FORMULA.some((pattern) => pattern.test(cell)) ? `'${cell}` : cell;
}

function lines(rows: readonly (readonly Cell[])[]): string {
  return stringify(
    rows.map((row) => row.map(textOf)),
    { quoted_match: /\r/ },
  );
}

function needsMark(cells: readonly Cell[]): boolean {
  return cells.some((cell) => typeof cell === "string" && /\P{ASCII}/u.test(cell));
}

async function tableNeedsMark(table: Table): Promise<boolean> {
  for await (const rows of table.pages()) if (rows.some(needsMark)) return true;
  return needsMark(table.header);
}

/** Excel reads UTF-8 only after a byte order mark, which many programs trip over. So it goes only into a file that needs it. */
export async function* csvOf(table: Table, toFile: boolean): AsyncGenerator<string> {
  if (toFile && (await tableNeedsMark(table))) yield BYTE_ORDER_MARK;
  yield lines([table.header]);
  for await (const rows of table.pages()) yield lines(rows);
}

/** Results that are all in memory, as CSV. A spreadsheet reads no cell of it as a formula. */
export function toCsv(entries: readonly { readonly page: string; readonly data: Json }[]): string {
  const planner = new ColumnPlanner();
  for (const { data } of entries) planner.add(data);
  const layout = planner.layout();
  return lines([layout.header, ...entries.flatMap(({ page, data }) => layout.rows(page, data))]);
}
