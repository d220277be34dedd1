import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { FieldView, ListView, State } from "../protocol.ts";
import { CommittedInput, CommittedSelect } from "./controls.tsx";
import { Details } from "./details.tsx";
import { previewing } from "./hooks.ts";
import { Icon } from "./icons.tsx";
import { attempt, filter, hueOf, review, tab, type Filter } from "./store.ts";
import { counted } from "./words.ts";

const TYPE_WORDS: Readonly<Record<string, string>> = {
  datetime: "date, time",
  duration: "minutes",
  url: "URL",
  flag: "yes or no",
  other: "as written",
};

/** The key whose details are open. */
const opened = signal<number | undefined>();

interface RowProps {
  readonly view: FieldView | ListView;
  readonly siblings: readonly (FieldView | ListView)[];
  readonly inList: boolean;
  readonly state: State;
}

/** How a field fares, with a way to the rows in which it is empty or doubtful. */
function Status({ view, inList, state }: RowProps): JSX.Element {
  const { id, name, filled, total, table } = view;
  const doubtful = new Set(review.value.doubts.filter(({ key }) => key === id).map(({ page }) => page)).size;
  const show = (only: Filter["only"]): void => {
    tab.value = table;
    filter.value = { only, key: id };
  };
  const isRepeated = !inList && (view.kind === "list" || view.many);
  const rows = state.tables.find((each) => each.id === table)?.rows ?? 0;
  const isFlag = view.kind === "field" && view.type === "flag";
  const found = isRepeated
    ? counted(rows, view.kind === "list" ? "record" : "value")
    : `${filled} of ${counted(total, inList ? "record" : "page")}`;
  return (
    <p class="status">
      <span>{isFlag ? `Yes in ${found}` : found}</span>
      {filled < total && !isFlag && (
        <button type="button" class="link" aria-label={`Show where ${name} is empty`} onClick={() => show("empty")}>
          {isRepeated ? `${counted(total - filled, "page")} empty` : `${total - filled} empty`}
        </button>
      )}
      {doubtful > 0 && (
        <button type="button" class="link doubt" aria-label={`Show where ${name} is doubtful`} onClick={() => show("doubtful")}>
          check {counted(doubtful, "page")}
        </button>
      )}
    </p>
  );
}

function Row(props: RowProps): JSX.Element {
  const { view, siblings, state } = props;
  const { id: key, name } = view;
  const isOpen = opened.value === key;
  const { onPointerEnter, onPointerLeave } = previewing(view.matches);
  return (
    <div class={`row ${view.kind}`} style={{ "--hue": hueOf(key) }} data-key={key}>
      <div class="summary" onPointerEnter={onPointerEnter} onPointerLeave={onPointerLeave}>
        {view.kind === "list" ? <Icon name="list" /> : <span class={view.many ? "swatch many" : "swatch"} />}
        <CommittedInput
          class="name"
          label={`Name of ${name}`}
          value={name}
          commit={(to) => attempt({ do: "rename", key, name: to }, "Renaming")}
        />
        {view.kind === "field" && (
          <CommittedSelect
            label={`Type of ${name}`}
            value={view.type}
            options={[...new Set([...state.types, view.type])].map((type) => [type, TYPE_WORDS[type] ?? type])}
            commit={(type) => attempt({ do: "retype", key, type }, "Learning")}
          />
        )}
        <button
          type="button"
          class="link edit"
          aria-label={`Edit ${name}`}
          aria-expanded={isOpen}
          onClick={() => (opened.value = isOpen ? undefined : key)}
        >
          Edit
          <Icon name={isOpen ? "up" : "down"} />
        </button>
        <Status {...props} />
      </div>
      {isOpen && <Details view={view} siblings={siblings} page={state.page} />}
    </div>
  );
}

function FirstSteps(): JSX.Element {
  return (
    <ol class="steps">
      <li>
        <b>Click a value</b> on the page, such as a title or a price, and say what it is.
      </li>
      <li>
        <b>Check the results.</b> If a value or a record is wrong, click it on the page.
      </li>
      <li>
        <b>Save</b> the schema, and run it on any number of pages.
      </li>
    </ol>
  );
}

export function Fields({ state }: { state: State }): JSX.Element {
  return (
    <section id="fields" aria-labelledby="fields-title">
      <h2 id="fields-title" tabIndex={-1}>
        Fields
      </h2>
      {state.keys.length === 0 && <FirstSteps />}
      {state.keys.map((view) => (
        <div key={view.id} class="card">
          <Row view={view} siblings={state.keys} inList={false} state={state} />
          {view.kind === "list" &&
            view.fields.map((field) => <Row key={field.id} view={field} siblings={view.fields} inList state={state} />)}
        </div>
      ))}
    </section>
  );
}
