import type { State } from "../protocol.ts";
import { ask } from "./api.ts";
import { byId, fill } from "./dom.ts";
import { FieldsPanel } from "./fields.ts";
import { setUpFind } from "./find.ts";
import { renderOutput } from "./output.ts";
import { Stage } from "./stage.ts";
import { Store } from "./store.ts";
import { renderActions, renderPages, save } from "./toolbar.ts";

const store = new Store(await ask<State>("state", { page: 0 }));
const stage = new Stage(store, onKey);
const fields = new FieldsPanel(store, stage);

const PLAIN_KEYS = new Map<string, () => void>([
  ["/", () => byId("find").focus()],
  ["?", () => byId<HTMLDialogElement>("help").showModal()],
  ["f", () => byId("fields").querySelector("button")?.focus()],
  ["[", () => stage.show(store.screen.state.page - 1)],
  ["]", () => stage.show(store.screen.state.page + 1)],
]);

/** Does what a key asks for, and says whether it asked for anything. */
function press(event: KeyboardEvent): boolean {
  const target = event.target as HTMLElement;
  const key = event.key.toLowerCase();
  const onPage = target.ownerDocument !== document || target === document.body;
  const typing = !onPage && target.matches("input[type=text], input[type=search], select");
  const edited = typing && target instanceof HTMLInputElement && target.value !== target.defaultValue;
  if (event.ctrlKey || event.metaKey) {
    if (key === "s") {
      stage.focus();
      setTimeout(() => save(store));
    } else if (key === "z" && !edited) store.step({ do: event.shiftKey ? "redo" : "undo" });
    else return false;
  } else if (key === "escape") {
    stage.focus();
    store.update({ aimed: undefined });
  } else if (!typing && PLAIN_KEYS.has(key)) PLAIN_KEYS.get(key)!();
  else return onPage && stage.press(event);
  return true;
}

function onKey(event: KeyboardEvent): void {
  if (!document.querySelector("dialog[open], :popover-open") && press(event)) event.preventDefault();
}

function render(): void {
  const scrolled = document.querySelector(".sheet");
  const [left, top] = [scrolled?.scrollLeft ?? 0, scrolled?.scrollTop ?? 0];
  fill(byId("pages"), ...renderPages(store, stage));
  fill(byId("actions"), ...renderActions(store));
  fill(byId("fields"), ...fields.render());
  fill(byId("output"), ...renderOutput(store, stage));
  document.querySelector(".sheet")!.scrollTo(left, top);
}

store.addEventListener("change", render);
document.addEventListener("keydown", onKey);
setUpFind(store, stage);
render();
stage.show(0);
