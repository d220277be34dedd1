import type { JSX } from "preact";
import type { Saving, State } from "../protocol.ts";
import { Icon, IconButton } from "./icons.tsx";
import { dialog, save, send, turnBy, turnTo, waits, wantedPage } from "./store.ts";
import { counted } from "./words.ts";

function Pages({ pages, sides }: Pick<State, "pages" | "sides">): JSX.Element {
  const at = pages.findIndex(({ id }) => id === wantedPage.value);
  return (
    <nav id="pages" aria-label="Pages">
      {sides && (
        <div class="segments" role="group" aria-label="Kind of page">
          <button type="button" aria-pressed={sides.shown === "list"} onClick={() => turnTo(sides.list)}>
            List
          </button>
          <button type="button" aria-pressed={sides.shown === "detail"} onClick={() => turnTo(sides.detail)}>
            Detail
          </button>
        </div>
      )}
      <IconButton icon="left" label="Previous page" disabled={at <= 0} onClick={() => turnBy(-1)} />
      <select aria-label="Page" value={wantedPage.value} onChange={({ currentTarget }) => turnTo(Number(currentTarget.value))}>
        {pages.map(({ id, name, marks }) => (
          <option key={id} value={id}>
            {marks > 0 && id !== wantedPage.value ? `${name} (${counted(marks, "mark")})` : name}
          </option>
        ))}
      </select>
      <IconButton icon="right" label="Next page" disabled={at === pages.length - 1} onClick={() => turnBy(1)} />
      <span class="muted position">
        {at + 1} of {pages.length}
      </span>
      <button type="button" class="plain" aria-label="Add pages" title="Add pages" onClick={() => (dialog.value = "open")}>
        <Icon name="plus" />
        <span class={sides && "wide"}>Add pages</span>
      </button>
    </nav>
  );
}

const SAVING_WORDS: Readonly<Record<Saving["state"], [words: string, explanation: string]>> = {
  empty: ["No fields yet", "There is nothing to save."],
  unsaved: ["Unsaved changes", "They are kept as a draft, which the same command opens again."],
  saved: ["Saved", "The file holds what you see."],
  conflict: ["File changed", "The file has been edited in a way that the studio cannot take in. Save asks what to do."],
};

function SavingState({ state, file }: Saving): JSX.Element {
  const [words, explanation] = SAVING_WORDS[state];
  return (
    <span id="saving" class={state} role="status" title={[file, explanation].filter(Boolean).join("\n")}>
      {file !== undefined && <code class="wide">{file.replace(/.*[/\\]/, "")}</code>}
      <span>{words}</span>
    </span>
  );
}

export function TopBar({ state }: { state: State }): JSX.Element {
  const [wait] = waits.value;
  return (
    <header id="top">
      <h1>
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <rect width="24" height="24" rx="6" />
          <path d="M7 6l11 5-5 2-2 5z" />
        </svg>
        <span class={state.pages.length > 0 ? "wide" : undefined}>
          <b>selby</b> studio
        </span>
      </h1>
      {state.pages.length > 0 && <Pages {...state} />}
      {wait && (
        <span id="wait" role="status">
          {wait.label}…
        </span>
      )}
      <div id="actions">
        <SavingState {...state.saving} />
        <IconButton icon="undo" label="Undo" disabled={!state.canUndo} onClick={() => send({ do: "undo" })} />
        <IconButton icon="redo" label="Redo" disabled={!state.canRedo} onClick={() => send({ do: "redo" })} />
        <IconButton icon="help" label="Help" onClick={() => (dialog.value = "help")} />
        <button type="button" class="primary" onClick={() => save()}>
          Save
        </button>
      </div>
    </header>
  );
}
