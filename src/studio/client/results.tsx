import type { JSX, TargetedPointerEvent } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { State, TableSummary, TableView } from "../protocol.ts";
import { addressOf } from "./api.ts";
import { Crawl } from "./crawl.tsx";
import { useQuery } from "./hooks.ts";
import { Icon } from "./icons.tsx";
import { filter, keys, keyWithId, review, tab, type Filter } from "./store.ts";
import { rowsShown, Table } from "./table.tsx";

const LEAST_HEIGHT = 90;
/** What the top bar and the page keep. */
const LEAST_ABOVE = 190;
const KEY_STEP = 40;

/** The handle between the page and the results, for the mouse and the arrow keys. */
function Divider({ height, onResize }: { height: number; onResize: (height: number) => void }): JSX.Element {
  const resize = (wanted: number): void => onResize(Math.round(Math.max(LEAST_HEIGHT, Math.min(wanted, innerHeight - LEAST_ABOVE))));
  const drag = ({ currentTarget, pointerId, clientY }: TargetedPointerEvent<HTMLDivElement>): void => {
    const bottom = currentTarget.parentElement?.getBoundingClientRect().bottom ?? innerHeight;
    if (currentTarget.hasPointerCapture(pointerId)) resize(bottom - clientY - 5);
  };
  return (
    <div
      id="divider"
      role="separator"
      aria-label="Height of the results"
      aria-orientation="horizontal"
      aria-valuenow={height}
      title="Drag to resize"
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={({ key }) => resize(height + KEY_STEP * ({ ArrowUp: 1, ArrowDown: -1 }[key] ?? 0))}
    />
  );
}

function FilterChoice(): JSX.Element {
  const name = keyWithId(filter.value?.key)?.name;
  if (filter.value && name !== undefined) {
    return (
      <button type="button" class="chip" title="Show all rows" onClick={() => (filter.value = undefined)}>
        {name} is {filter.value.only}
        <Icon name="cross" />
      </button>
    );
  }
  const choose = (only: string): Filter | undefined => (only === "empty" || only === "doubtful" ? { only } : undefined);
  return (
    <select
      aria-label="Rows to show"
      value={filter.value?.only ?? ""}
      onChange={({ currentTarget }) => (filter.value = choose(currentTarget.value))}
    >
      <option value="">All rows</option>
      <option value="empty">With an empty cell</option>
      <option value="doubtful">Doubtful</option>
    </select>
  );
}

function Downloads({ state, table }: { state: State; table?: TableSummary }): JSX.Element {
  const stem = state.saving.file?.replace(/.*[/\\]|\.kdl$/gi, "") ?? "schema";
  const link = (format: string, name: string, words: string): JSX.Element => (
    <a href={addressOf("download", { page: state.page, format, table: table?.id })} download={name}>
      {words}
    </a>
  );
  return (
    <>
      <button type="button" id="download" popovertarget="downloads" disabled={state.kdl === ""}>
        <Icon name="download" />
        Download
      </button>
      <div id="downloads" class="popup" popover="auto" onClick={({ currentTarget }) => currentTarget.hidePopover()}>
        {table && link("csv", `${table.name}.csv`, `The table ${table.name} as CSV`)}
        {link("json", "data.json", "All results as JSON")}
        {link("kdl", `${stem}.kdl`, "The schema")}
      </div>
    </>
  );
}

/** The lower pane: the results, the schema and the crawl. */
export function Results({ state }: { state: State }): JSX.Element {
  const [height, setHeight] = useState(Math.round(innerHeight * 0.3));
  const [text, setText] = useState("");
  // Until the user picks a tab, the table of the newest field is shown.
  const [newest] = keys.value.toSorted((a, b) => b.id - a.id);
  const summary = state.tables.find(({ id }) => id === tab.value) ?? state.tables.find(({ id }) => id === newest?.table);
  const shown = typeof tab.value === "string" ? tab.value : (summary?.id ?? "results");
  const table = useQuery<TableView>("table", summary && { page: state.pages[0]?.id, table: summary.id }, "Loading");
  if (filter.value?.key !== undefined && !keyWithId(filter.value.key)) filter.value = undefined;
  const rows = useMemo(() => table && rowsShown(table, text), [table, text, filter.value, review.value]);

  useLayoutEffect(() => {
    document.querySelector(".tables [aria-selected=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [shown]);

  const tabFor = (id: number | "schema" | "crawl" | "results", name: string, count?: number): JSX.Element => (
    <button
      key={id}
      type="button"
      role="tab"
      aria-selected={id === shown}
      onClick={() => {
        tab.value = id === "results" ? undefined : id;
        filter.value = undefined;
      }}
    >
      {name}
      {count !== undefined && <small>{id === shown && rows && (filter.value || text) ? `${rows.length} of ${count}` : count}</small>}
    </button>
  );

  return (
    <section id="results" class="panel" aria-label="Results" style={{ height: `${height}px` }}>
      <Divider height={height} onResize={setHeight} />
      <div class="bar">
        <div role="tablist">
          <div class="tables">
            {state.tables.length === 0 && tabFor("results", "Results")}
            {state.tables.map(({ id, name, rows: count }) => tabFor(id, name, count))}
          </div>
          {tabFor("schema", "Schema")}
          {tabFor("crawl", "Crawl")}
        </div>
        {typeof shown === "number" && (
          <>
            <input
              type="search"
              aria-label="Filter the rows"
              placeholder="Filter"
              value={text}
              onInput={({ currentTarget }) => setText(currentTarget.value)}
            />
            <FilterChoice />
          </>
        )}
        <Downloads state={state} table={summary} />
      </div>
      {shown === "results" && <p class="empty">What the schema extracts from every open page will show here.</p>}
      {typeof shown === "number" && table && rows && <Table table={table} rows={rows} />}
      {shown === "schema" &&
        (state.kdl ? <pre tabIndex={0}>{state.kdl}</pre> : <p class="empty">The schema is written as you add fields.</p>)}
      {shown === "crawl" && <Crawl state={state} />}
    </section>
  );
}
