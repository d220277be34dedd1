import type { JSX } from "preact";
import type { SuggestionView } from "../protocol.ts";
import { previewing, useQuery } from "./hooks.ts";
import { Icon } from "./icons.tsx";
import { preview, send } from "./store.ts";

/** The fields that selby finds by itself, and that the schema does not read yet. */
export function Suggestions({ page }: { page: number }): JSX.Element | null {
  const found = useQuery<SuggestionView[]>("suggestions", { page }, "Looking for fields");
  if (!found?.length) return null;

  function accept(taken: readonly SuggestionView[]): void {
    preview.value = { nodes: [] };
    send({ do: "accept", names: taken.map(({ name }) => name) }, "Learning", page);
  }

  return (
    <section id="suggestions" aria-labelledby="suggestions-title">
      <header>
        <h2 id="suggestions-title">Suggested</h2>
        <button type="button" class="link" onClick={() => accept(found)}>
          Add all
        </button>
      </header>
      {found.map((suggestion) => (
        <button
          key={suggestion.name}
          type="button"
          class="suggestion"
          aria-label={`Add ${suggestion.name}`}
          // The second click of a double click would land on the next suggestion.
          onClick={({ detail }) => detail < 2 && accept([suggestion])}
          {...previewing(suggestion.nodes)}
        >
          <Icon name="plus" />
          <b>{suggestion.name}</b>
          <span>{suggestion.example}</span>
          {suggestion.count > 1 && <small>×{suggestion.count}</small>}
        </button>
      ))}
    </section>
  );
}
