import type { HitView } from "../protocol.ts";
import { ask } from "./api.ts";
import { byId, fill, h } from "./dom.ts";
import type { Stage } from "./stage.ts";
import type { Store } from "./store.ts";

const TYPING_PAUSE_MS = 150;

/** The search box. It also reaches values that cannot be clicked: attributes, metadata and hidden text. */
export function setUpFind(store: Store, stage: Stage): void {
  const input = byId<HTMLInputElement>("find");
  const list = byId("hits");
  const bar = list.parentElement!;
  let timer: number | undefined;

  const hitButton = ({ node, attribute, context }: HitView): HTMLElement => {
    const show = (): void => stage.preview([node]);
    const click = (): void => {
      stage.markHit(node, attribute);
      stage.focus();
    };
    return h("button", { click, mouseenter: show, focus: show }, h("span", {}, context), h("small", {}, attribute ?? "text"));
  };
  const search = async (): Promise<void> => {
    const text = input.value.trim();
    const hits = text === "" ? [] : await ask<HitView[]>("find", { page: store.screen.state.page, text });
    fill(list, ...hits.map(hitButton), hits.length === 0 && h("p", { class: "empty" }, "Not on this page."));
    list.hidden = text === "" || !bar.contains(document.activeElement);
  };

  for (const type of ["input", "focus"]) {
    input.addEventListener(type, () => {
      clearTimeout(timer);
      timer = setTimeout(() => store.enqueue(search), TYPING_PAUSE_MS);
    });
  }
  bar.addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    const down = event.key === "ArrowDown" || (event.key === "Enter" && target === input);
    if (!down && event.key !== "ArrowUp") return;
    event.preventDefault();
    const neighbour = down ? target.nextElementSibling : (target.previousElementSibling ?? input);
    const next = target === input ? list.firstElementChild : neighbour;
    (next as HTMLElement | null)?.focus();
  });
  bar.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget === input || list.contains(relatedTarget as Node | null)) return;
    list.hidden = true;
    stage.preview([]);
  });
}
