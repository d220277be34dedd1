import type { JSX, TargetedKeyboardEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import type { HitView } from "../protocol.ts";
import { get } from "./api.ts";
import { previewing, useQuery } from "./hooks.ts";
import { Icon } from "./icons.tsx";
import { frame, openMenu } from "./pointing.ts";
import { preview, report, waitingFor } from "./store.ts";

/** The search box. It reaches what cannot be clicked: attributes, hidden text and the data that a page embeds. */
export function Find({ page }: { page: number }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [isOpen, setOpen] = useState(false);
  const [current, setCurrent] = useState(0);
  const query = text.trim() === "" ? undefined : { page, text: text.trim() };
  const hits = useQuery<HitView[]>("find", query, "Searching");

  function choose(hit: HitView | undefined): void {
    if (!hit || !input.current) return;
    setOpen(false);
    frame.value?.reveal(hit.place.node);
    openMenu(page, hit.place, input.current.getBoundingClientRect());
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLInputElement>): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = step && hits?.[current + step];
    if (next) {
      setCurrent(current + step);
      preview.value = { nodes: [next.place.node] };
      frame.value?.reveal(next.place.node);
    }
    // The hits that are shown may be those of an earlier letter.
    const typed = { page, text: event.currentTarget.value.trim() };
    if (event.key === "Enter" && typed.text) {
      waitingFor("Searching", async () => choose((await get<HitView[]>("find", typed))[current])).catch(report);
    }
    if (step) event.preventDefault();
  }

  return (
    <div class="find">
      <Icon name="search" />
      <input
        id="find"
        ref={input}
        type="text"
        role="combobox"
        aria-label="Find on the page"
        aria-controls="hits"
        aria-expanded={isOpen && hits !== undefined}
        aria-activedescendant={`hit-${current}`}
        placeholder="Find a value, even a hidden one"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => {
          setText(currentTarget.value);
          setCurrent(0);
          setOpen(true);
        }}
        onFocus={({ currentTarget }) => {
          currentTarget.select();
          setOpen(true);
        }}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      {isOpen && hits && (
        <ul id="hits" class="popup" role="listbox" aria-label="Hits" onMouseDown={(event) => event.preventDefault()}>
          {hits.map((hit, at) => (
            <li id={`hit-${at}`} role="option" aria-selected={at === current} onClick={() => choose(hit)} {...previewing([hit.place.node])}>
              <span>
                {hit.context}
                <small>{hit.where}</small>
              </span>
            </li>
          ))}
          {hits.length === 0 && (
            <li class="note">This page does not hold that text. If a script adds it, open the page's address with its scripts run.</li>
          )}
        </ul>
      )}
    </div>
  );
}
