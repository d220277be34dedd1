import type { FieldView, FindingView, GroupView, Problem, Step, SuggestionView } from "../protocol.ts";
import { count, h, icon, iconButton, valueOf, type Child } from "./dom.ts";
import type { Stage } from "./stage.ts";
import type { Store } from "./store.ts";

type ValueType = Extract<Step, { do: "retype" }>["type"];
const TYPES: readonly ValueType[] = ["text", "number", "date", "url"];

/** Gives an element the colour of a field. */
export function tinted<E extends HTMLElement>(element: E, hue: number): E {
  element.style.setProperty("--hue", String(hue));
  return element;
}

function notice(kind: "error" | "warning", ...content: Child[]): HTMLElement {
  return h("p", { class: `notice ${kind}` }, icon("warning"), h("span", {}, ...content));
}

function problemNotice({ message, hint }: Problem): HTMLElement {
  return notice("error", message, hint !== undefined && h("small", {}, hint));
}

/** The list of fields, with what the inducer says of each, and discovery's suggestions. */
export class FieldsPanel {
  readonly #store: Store;
  readonly #stage: Stage;

  constructor(store: Store, stage: Stage) {
    this.#store = store;
    this.#stage = stage;
  }

  render(): Child[] {
    const { state, aimed } = this.#store.screen;
    const status = aimed === undefined ? "" : `Every click goes to ${aimed}. Esc ends that.`;
    return [
      h("header", {}, h("h2", {}, "Fields"), h("span", { class: "muted" }, status)),
      state.groups.length === 0 && this.#welcome(),
      ...state.groups.map((group) => this.#group(group)),
      ...state.problems.map(problemNotice),
      this.#question(),
      this.#suggestions(),
    ];
  }

  #welcome(): HTMLElement {
    const steps = [
      ["Click a value on the page.", " It becomes a field."],
      ["Click the same value in a second record.", " The whole list lights up."],
      ["Click more values in any record.", " A click on a wrong match rejects it."],
    ] as const;
    return h("ol", { class: "welcome" }, ...steps.map(([lead, rest]) => h("li", {}, h("span", {}, h("strong", {}, lead), rest))));
  }

  #group({ records, fields }: GroupView): HTMLElement {
    const rows = fields.map((field) => this.#field(field));
    if (!records) return h("div", { class: "group" }, ...rows);
    const head = this.#row(
      records,
      h("span", { class: "lead" }, icon("list")),
      h("span", { class: "count" }, count(records.count, "record")),
    );
    return h("div", { class: "group records" }, h("div", { class: "entry" }, ...head, this.#details(records)), ...rows);
  }

  #field(field: FieldView): HTMLElement {
    const { name } = field;
    const store = this.#store;
    const aimed = store.screen.aimed === name;
    const aim = (): void => store.update({ aimed: aimed ? undefined : name });
    const lead = iconButton("aim", `Send every click to ${name}`, { class: "lead aim", "aria-pressed": String(aimed), click: aim });
    const retype = (event: Event): void => store.step({ do: "retype", name, type: valueOf(event) as ValueType });
    const options = TYPES.map((type) => h("option", { selected: type === field.type }, type));
    const row = this.#row(
      field,
      lead,
      h("span", { class: field.count === 0 ? "count none" : "count" }, count(field.count, "value")),
      h("select", { class: "type", "aria-label": `Type of ${name}`, "data-key": `type ${name}`, change: retype }, ...options),
    );
    return tinted(h("div", { class: "entry", "data-field": name }, ...row, this.#details(field, ...this.#reading(field))), store.hue(name));
  }

  #row(finding: FindingView, lead: HTMLElement, ...rest: HTMLElement[]): Child[] {
    const { name, choices, risks, problems } = finding;
    const store = this.#store;
    const open = store.screen.expanded === name;
    const toggle = (): void => store.update({ expanded: open ? undefined : name });
    const selector = choices[0]?.selector ?? "no selector";
    const risky = risks.length > 0 && h("span", { class: "risk", title: risks.join("\n") }, icon("warning"));
    return [
      h(
        "div",
        { class: "row" },
        lead,
        this.#textInput(`Name of ${name}`, `name ${name}`, name, (to) => ({ do: "rename", name, to })),
        h("code", { class: "selector", title: selector, click: toggle }, selector),
        risky,
        ...rest,
        iconButton("open", `Details of ${name}`, { class: "quiet toggle", "aria-expanded": String(open), click: toggle }),
      ),
      ...problems.map(problemNotice),
    ];
  }

  /** Sends its step on Enter or on leaving. A refused text gives way to the old one. */
  #textInput(label: string, key: string, value: string, stepFor: (text: string) => Step): HTMLInputElement {
    const input = h("input", { type: "text", value, "aria-label": label, "data-key": key, spellcheck: "false", autocomplete: "off" });
    input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") input.value = value;
      if (event.key === "Enter") this.#stage.focus();
    });
    input.addEventListener("blur", () => {
      // Drawing the panel anew also blurs, but then a twin takes over the text.
      queueMicrotask(() => {
        const text = input.value.trim();
        if (!input.isConnected || text === value) return;
        this.#store.enqueue(() => this.#store.send(stepFor(text)).finally(() => (input.value = value)));
      });
    });
    return input;
  }

  #reading({ name, attribute, attributes, example }: FieldView): HTMLElement[] {
    const take = (event: Event): void => this.#store.step({ do: "take", name, attribute: valueOf(event) || undefined });
    const sources = attributes.map((source) => h("option", { value: source, selected: source === attribute }, `attribute ${source}`));
    const select = h("select", { "data-key": `take ${name}`, change: take }, h("option", { value: "" }, "the text"), ...sources);
    const part = this.#textInput(`Example of ${name}`, `part ${name}`, example, (text) => ({ do: "narrow", name, part: text }));
    return [h("label", {}, "Take", select), h("label", { class: "wide", title: "Cut this down to take only a part" }, "Example", part)];
  }

  #details({ name, choices, risks, pages }: FindingView, ...reading: HTMLElement[]): Child {
    const store = this.#store;
    if (store.screen.expanded !== name) return undefined;
    const send = (step: Step) => (): void => store.step(step);
    const candidates = choices.map(({ selector, cost, reasons }, place) =>
      h(
        "button",
        {
          class: "choice",
          "aria-pressed": String(place === 0),
          "data-key": `pick ${selector}`,
          click: send({ do: "pick", name, selector }),
        },
        h("code", {}, selector),
        h("span", { class: "count", title: "A lower cost outlives more redesigns" }, `cost ${Math.round(cost * 10) / 10}`),
        h("small", {}, reasons.join(" · ")),
      ),
    );
    const tools = [
      h("span", { class: "muted" }, `Found on ${pages} of ${count(store.screen.state.pages.length, "page")}`),
      reading.length > 0 && iconButton("parent", `Step to the parent of ${name}`, { click: send({ do: "widen", name }) }),
      iconButton("up", `Move ${name} up`, { click: send({ do: "move", name, by: -1 }) }),
      iconButton("down", `Move ${name} down`, { click: send({ do: "move", name, by: 1 }) }),
      iconButton("trash", `Delete ${name}`, { click: send({ do: "drop", name }) }),
    ];
    const warnings = risks.map((risk) => notice("warning", risk));
    return h(
      "div",
      { class: "details" },
      h("div", { class: "reading" }, ...reading),
      h("div", { class: "tools" }, ...tools),
      ...warnings,
      ...candidates,
    );
  }

  #question(): Child {
    const { question, pages } = this.#store.screen.state;
    if (!question) return undefined;
    const { name, page, readings } = question;
    const settle = (): void => {
      this.#stage.show(page);
      this.#store.update({ aimed: name, expanded: name });
    };
    const lines = readings.map(({ selector, text }) => h("small", {}, h("code", {}, selector), ` gives ${text}`));
    const box = notice("warning", "Good selectors for ", h("strong", {}, name), ` disagree on ${pages[page]}`, ...lines);
    box.append(h("button", { "data-key": "settle", click: settle }, "Settle it"));
    return box;
  }

  #suggestions(): Child {
    const { fields, screen } = this.#store;
    const covers = (field: FieldView, { name, attribute, nodes }: SuggestionView): boolean =>
      field.name === name ||
      (field.attribute === attribute && [...field.marks, ...field.matches.slice(0, 3)].some((node) => nodes.includes(node)));
    const fresh = screen.suggestions.filter((suggestion) => !fields.some((field) => covers(field, suggestion)));
    if (fresh.length === 0) return undefined;
    const accept = (taken: readonly SuggestionView[]) => (): void =>
      this.#store.step({ do: "accept", names: taken.map(({ name }) => name) });
    const chips = fresh.map((suggestion) => {
      const show = (): void => this.#stage.preview(suggestion.nodes);
      const hide = (): void => this.#stage.preview([]);
      const events = { click: accept([suggestion]), mouseenter: show, focus: show, mouseleave: hide, blur: hide };
      return h("button", { class: "chip", ...events }, icon("plus"), h("strong", {}, suggestion.name), h("span", {}, suggestion.example));
    });
    const head = h("header", {}, h("h2", {}, "Suggested"), h("button", { class: "link", click: accept(fresh) }, "Add all"));
    return h("div", { class: "suggestions" }, head, h("div", {}, ...chips));
  }
}
