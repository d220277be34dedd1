import { Refusal, request } from "./api.ts";
import { byId, h, icon, iconButton, valueOf, type Child } from "./dom.ts";
import type { Stage } from "./stage.ts";
import { toast, type Store } from "./store.ts";

const DOWNLOADS = {
  "data.csv": "Results as CSV",
  "data.json": "Results as JSON",
  "schema.kdl": "Schema",
  "schema.examples.json": "Examples and marks",
};

async function download(file: keyof typeof DOWNLOADS): Promise<void> {
  const href = URL.createObjectURL(await (await request(`download/${file}`)).blob());
  h("a", { href, download: file }).click();
  URL.revokeObjectURL(href);
}

async function mayOverwrite(why: string): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>("overwrite");
  byId("overwrite-why").textContent = `${why}.`;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "replace";
}

/** Writes the file that the studio was given. Without one, the browser downloads the schema and its examples. */
export function save(store: Store): void {
  store.enqueue(async () => {
    const { output } = store.screen.state;
    if (output === undefined) for (const file of ["schema.kdl", "schema.examples.json"] as const) await download(file);
    try {
      await store.send({ do: "save", force: false });
    } catch (cause) {
      if (!(cause instanceof Refusal) || cause.problem.code !== "save-would-overwrite") throw cause;
      if (!(await mayOverwrite(cause.message))) return;
      await store.send({ do: "save", force: true });
    }
    toast(output === undefined ? "Downloaded the schema and its examples" : `Saved ${output} and its examples`);
  });
}

export function renderPages(store: Store, stage: Stage): Child[] {
  const { pages, page } = store.screen.state;
  const options = pages.map((name, place) => h("option", { value: String(place), selected: place === page }, name));
  return [
    iconButton("left", "Previous page", { disabled: page === 0, click: () => stage.show(page - 1) }),
    h("select", { "aria-label": "Page", "data-key": "page", change: (event: Event) => stage.show(Number(valueOf(event))) }, ...options),
    iconButton("right", "Next page", { disabled: page === pages.length - 1, click: () => stage.show(page + 1) }),
    h("span", { class: "muted" }, `${page + 1} of ${pages.length}`),
  ];
}

export function renderActions(store: Store): Child[] {
  const { canUndo, canRedo, unsaved, kdl, output } = store.screen.state;
  const items = Object.entries(DOWNLOADS).map(([file, label]) =>
    h(
      "button",
      { popovertarget: "downloads", click: () => store.enqueue(() => download(file as keyof typeof DOWNLOADS)) },
      label,
      h("small", {}, file),
    ),
  );
  return [
    unsaved && h("span", { class: "muted unsaved" }, "Unsaved"),
    iconButton("undo", "Undo", { disabled: !canUndo, click: () => store.step({ do: "undo" }) }),
    iconButton("redo", "Redo", { disabled: !canRedo, click: () => store.step({ do: "redo" }) }),
    iconButton("help", "Mouse and keyboard", { click: () => byId<HTMLDialogElement>("help").showModal() }),
    h("button", { popovertarget: "downloads", disabled: kdl === "", "data-key": "download" }, icon("download"), "Download"),
    h("div", { id: "downloads", class: "popup", popover: true }, ...items),
    h("button", { class: "primary", disabled: kdl === "", title: output, "data-key": "save", click: () => save(store) }, "Save"),
  ];
}
