import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChoiceView, FieldView, ListView } from "../protocol.ts";
import { CommittedInput, CommittedSelect } from "./controls.tsx";
import { useQuery } from "./hooks.ts";
import { attempt, send } from "./store.ts";

interface Props {
  readonly view: FieldView | ListView;
  readonly siblings: readonly (FieldView | ListView)[];
  readonly page: number | undefined;
}

function Reading({ view: { id: key, attribute, attributes, example } }: { view: FieldView }): JSX.Element {
  return (
    <>
      <label>
        Read
        <CommittedSelect
          label="Read"
          value={attribute ?? ""}
          options={[["", "the text"], ...attributes.map((name) => [name, `the ${name} attribute`] as const)]}
          commit={(name) => attempt({ do: "read", key, attribute: name || undefined }, "Learning")}
        />
      </label>
      <label title="Cut this example down to the part that you want">
        Keep
        <CommittedInput label="Part to keep" value={example} commit={(part) => attempt({ do: "narrow", key, part }, "Learning")} />
      </label>
    </>
  );
}

function Choices({ view: { id: key, selector }, page }: Omit<Props, "siblings">): JSX.Element {
  const [isAsked, setAsked] = useState(false);
  const choices = useQuery<ChoiceView[]>("choices", isAsked ? { page, key } : undefined, "Finding selectors");
  if (!choices?.length) {
    return (
      <p class="selector">
        <span>Selector</span>
        <code>{selector}</code>
        <button type="button" class="link" disabled={isAsked} onClick={() => setAsked(true)}>
          {choices ? "No others" : "Others"}
        </button>
      </p>
    );
  }
  return (
    <fieldset class="choices">
      <legend>Selectors that fit, the most lasting first</legend>
      {choices.map((choice) => (
        <label key={choice.selector}>
          <input
            type="radio"
            name="selector"
            checked={choice.used}
            onChange={() => send({ do: "pick", key, selector: choice.selector }, "Learning")}
          />
          <span>
            <code>{choice.selector}</code>
            <small>{choice.reasons.join("; ")}</small>
          </span>
        </label>
      ))}
    </fieldset>
  );
}

/** How a field is read, and what else can be done to it. */
export function Details({ view, siblings, page }: Props): JSX.Element {
  const { id: key } = view;
  const at = siblings.indexOf(view);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
  }, []);

  function remove(): void {
    const neighbour = siblings[at + 1] ?? siblings[at - 1];
    document.querySelector<HTMLElement>(neighbour ? `[data-key="${neighbour.id}"] .edit` : "#fields-title")?.focus();
    send({ do: "drop", key });
  }

  // A button that became disabled would drop the focus.
  const mover = (words: string, by: number): JSX.Element => (
    <button type="button" aria-disabled={!siblings[at + by]} onClick={() => siblings[at + by] && send({ do: "move", key, by })}>
      {words}
    </button>
  );

  return (
    <div class="details" ref={box}>
      {view.kind === "field" && <Reading view={view} />}
      <Choices view={view} page={page} />
      <div class="buttons">
        {mover("Move up", -1)}
        {mover("Down", 1)}
        {view.kind === "field" && (
          <button type="button" title="Read the element round the marked one" onClick={() => send({ do: "widen", key }, "Learning")}>
            Widen
          </button>
        )}
        <button type="button" class="delete" onClick={remove}>
          Delete
        </button>
      </div>
    </div>
  );
}
