import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Doubt, RowView, TableView } from "../protocol.ts";
import { Icon } from "./icons.tsx";
import { filter, hueOf, keyWithId, pageName, review, turnTo, wantedPage, type Filter } from "./store.ts";
import { counted, sentence } from "./words.ts";

/** As in the style sheet. Rows of one height let only those in view be drawn. */
const ROW_HEIGHT = 28;
const SPARE_ROWS = 30;

interface Sort {
  readonly column: number;
  readonly sign: 1 | -1;
}

const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a: string | null | undefined, b: string | null | undefined): number {
  const difference = a && b ? Number(a) - Number(b) : NaN;
  return Number.isNaN(difference) ? collator.compare(a ?? "", b ?? "") : difference;
}

function doubtAbout(page: number, key: number): Doubt | undefined {
  return review.value.doubts.find((doubt) => doubt.page === page && doubt.key === key);
}

function passes(row: RowView, { id, columns }: TableView, { only, key }: Filter): boolean {
  if (only === "doubtful") {
    const isMeant = (doubt: Doubt): boolean => (key === undefined ? [undefined, id, ...columns].includes(doubt.key) : doubt.key === key);
    return review.value.doubts.some((doubt) => doubt.page === row.page && isMeant(doubt));
  }
  return row.cells.length === 0 || row.cells.some(({ text }, at) => text === null && (key === undefined || columns[at] === key));
}

/** The rows that pass the filter and hold a text. */
export function rowsShown(table: TableView, text: string): readonly RowView[] {
  const [only, wanted] = [filter.value, text.trim().toLowerCase()];
  const holds = (row: RowView): boolean =>
    [pageName(row.page), ...row.cells.map((cell) => cell.text)].some((own) => own?.toLowerCase().includes(wanted));
  return table.rows.filter((row) => (!only || passes(row, table, only)) && (wanted === "" || holds(row)));
}

function Row({ row, table, opensPage }: { row: RowView; table: TableView; opensPage: boolean }): JSX.Element {
  const { page, node, cells } = row;
  const pageDoubt = review.value.doubts.find((doubt) => doubt.page === page && (doubt.key === undefined || doubt.key === table.id));
  return (
    <tr class={[page === wantedPage.value && "here", opensPage && "first"].filter(Boolean).join(" ")}>
      <th scope="row" title={pageDoubt ? sentence(pageDoubt.reason) : pageName(page)}>
        <button type="button" class="link" onClick={() => turnTo(page, node ?? cells.find((cell) => cell.node !== undefined)?.node)}>
          {pageDoubt && opensPage && <Icon name="warning" />}
          <span>{pageName(page)}</span>
        </button>
      </th>
      {cells.length === 0 && (
        <td class="none" colSpan={table.columns.length} onClick={() => turnTo(page)}>
          {pageDoubt ? sentence(pageDoubt.reason) : "Nothing was found on this page."}
        </td>
      )}
      {cells.map(({ text, node: own }, at) => {
        const doubt = doubtAbout(page, table.columns[at] ?? -1);
        return (
          <td
            class={[text === null && "null", doubt && "doubtful"].filter(Boolean).join(" ")}
            title={[text, doubt && sentence(doubt.reason)].filter(Boolean).join("\n\n")}
            onClick={() => turnTo(page, own ?? node)}
          >
            {text ?? <span>empty</span>}
          </td>
        );
      })}
    </tr>
  );
}

/** Shares the width among the columns by the length of their first values. */
function widthsOf({ columns, rows }: TableView): number[] {
  return columns.map((id, at) => {
    const lengths = rows.slice(0, 50).map(({ cells }) => cells[at]?.text?.length ?? 0);
    return 30 + 7.5 * Math.min(32, Math.max(6, (keyWithId(id)?.name.length ?? 0) + 3, ...lengths));
  });
}

/** Every row of a table. A cell leads to its node on the page. */
export function Table({ table, rows: passing }: { table: TableView; rows: readonly RowView[] }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [sort, setSort] = useState<Sort>();
  const column = table.columns.indexOf(sort?.column ?? -1);
  const rows = useMemo(
    () => (sort && column >= 0 ? passing.toSorted((a, b) => sort.sign * compare(a.cells[column]?.text, b.cells[column]?.text)) : passing),
    [passing, sort, column],
  );
  const start = Math.max(0, Math.min(Math.floor(top / ROW_HEIGHT), rows.length) - SPARE_ROWS);
  const end = Math.min(rows.length, start + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);

  useLayoutEffect(() => {
    box.current?.scrollTo({ top: 0 });
  }, [filter.value, sort]);
  // Turning to a page brings its rows into view, unless one of them is there already.
  useEffect(() => {
    if (!box.current) return;
    const { scrollTop, clientHeight } = box.current;
    const isHere = ({ page }: RowView): boolean => page === wantedPage.value;
    const inView = rows.slice(Math.floor(scrollTop / ROW_HEIGHT), Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) - 1);
    if (!inView.some(isHere) && rows.some(isHere)) box.current.scrollTo({ top: rows.findIndex(isHere) * ROW_HEIGHT });
  }, [wantedPage.value, table.id]);

  const nextSort = (id: number): Sort | undefined => {
    if (sort?.column !== id) return { column: id, sign: 1 };
    return sort.sign > 0 ? { column: id, sign: -1 } : undefined;
  };
  const widths = [130, ...widthsOf(table)];
  return (
    <div class="rows" ref={box} tabIndex={0} onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}>
      <table
        aria-rowcount={rows.length + 1}
        aria-label={counted(rows.length, "row")}
        style={{ minWidth: `${widths.reduce((sum, width) => sum + width)}px` }}
      >
        <colgroup>
          {widths.map((width) => (
            <col style={{ width: `${(100 * width) / widths.reduce((sum, each) => sum + each)}%` }} />
          ))}
        </colgroup>
        <thead>
          <tr>
            <th scope="col">page</th>
            {table.columns.map((id) => (
              <th
                key={id}
                scope="col"
                style={{ "--hue": hueOf(id) }}
                aria-sort={sort?.column === id ? (["descending", "none", "ascending"] as const)[sort.sign + 1] : undefined}
              >
                <button type="button" class="link" title="Sort by this field" onClick={() => setSort(nextSort(id))}>
                  <span class="swatch" />
                  <span>{keyWithId(id)?.name}</span>
                  {sort?.column === id && <Icon name={sort.sign > 0 ? "up" : "down"} />}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr class="spacer" aria-hidden style={{ height: `${start * ROW_HEIGHT}px` }} />
          {rows.slice(start, end).map((row, at) => (
            <Row key={start + at} row={row} table={table} opensPage={rows[start + at - 1]?.page !== row.page} />
          ))}
          <tr class="spacer" aria-hidden style={{ height: `${(rows.length - end) * ROW_HEIGHT}px` }} />
        </tbody>
      </table>
      {rows.length === 0 && <p class="empty">No row fits the filter.</p>}
    </div>
  );
}
