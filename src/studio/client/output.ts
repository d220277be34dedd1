import type { TableView } from "../protocol.ts";
import { count, h, type Child } from "./dom.ts";
import { tinted } from "./fields.ts";
import type { Stage } from "./stage.ts";
import type { Screen, Store } from "./store.ts";

const KDL_TOKEN =
  /(?<comment>\/\/.*)|(?<string>(?<hashes>#+)"[^]*?"\k<hashes>|"""[^]*?"""|"(?:\\.|[^"\\])*")|(?<keyword>\(\w+\)|\b(?:struct|define)\b|@[\w-]+|#\w+)/g;

function highlight(kdl: string): Child[] {
  const parts: Child[] = [];
  let done = 0;
  for (const { 0: token, index, groups } of kdl.matchAll(KDL_TOKEN)) {
    const kind = ["comment", "string", "keyword"].find((name) => groups![name]);
    parts.push(kdl.slice(done, index), h("span", { class: kind }, token));
    done = index + token.length;
  }
  return [...parts, kdl.slice(done)];
}

function table({ columns, rows, total }: TableView, store: Store, stage: Stage): HTMLElement {
  const { pages, page: shown } = store.screen.state;
  const head = h(
    "tr",
    {},
    pages.length > 1 && h("th", { class: "page" }, "page"),
    ...columns.map((name) => tinted(h("th", {}, name), store.hue(name))),
  );
  const body = rows.map(({ page, cells }, place) => {
    const name = rows[place - 1]?.page !== page && h("button", { class: "link", click: () => stage.show(page) }, pages[page]);
    const values = cells.map((cell) => (cell === null ? h("td", { class: "null" }, "null") : h("td", { title: cell }, cell)));
    return h("tr", { class: page === shown ? "here" : undefined }, pages.length > 1 && h("td", { class: "page" }, name), ...values);
  });
  const more = total > rows.length && h("caption", {}, `${count(total - rows.length, "more row")} in the download`);
  return h("table", {}, more, h("thead", {}, head), h("tbody", {}, ...body));
}

/** The live results and the schema, as two tabs. */
export function renderOutput(store: Store, stage: Stage): Child[] {
  const { tab, state } = store.screen;
  const tabButton = (name: Screen["tab"], label: string): HTMLElement =>
    h("button", { role: "tab", "aria-selected": String(tab === name), "data-key": name, click: () => store.update({ tab: name }) }, label);
  const rows = Math.max(0, ...state.tables.map(({ total }) => total));
  const summary = rows > 0 && h("span", { class: "muted" }, `${count(rows, "row")} from ${count(state.pages.length, "page")}`);
  const content = tab === "results" ? state.tables.map((each) => table(each, store, stage)) : [h("pre", {}, ...highlight(state.kdl))];
  const empty = h(
    "p",
    { class: "empty" },
    tab === "results" ? "What the fields extract from every open page appears here." : "The KDL schema appears here.",
  );
  return [
    h("header", {}, h("div", { role: "tablist" }, tabButton("results", "Results"), tabButton("schema", "Schema")), summary),
    h("div", { class: "sheet", role: "tabpanel", tabindex: "0", "data-key": "sheet" }, ...(state.kdl === "" ? [empty] : content)),
  ];
}
