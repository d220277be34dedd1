import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { focusPage } from "./pointing.ts";
import { report } from "./store.ts";

interface Committed {
  readonly label: string;
  /** What the server has. */
  readonly value: string;
  /** Throws if the server refuses. */
  readonly commit: (value: string) => Promise<void>;
}

/** A text box that keeps what is typed whatever the server sends meanwhile, and commits it on Enter or on leaving. */
export function CommittedInput({ label, value, commit, class: look }: Committed & { class?: string }): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const isCancelled = useRef(false);

  function finish(text: string): void {
    const settle = (): void => setTyped((now) => (now?.trim() === text ? undefined : now));
    if (isCancelled.current || text === "" || text === value) setTyped(undefined);
    else void commit(text).catch(report).then(settle);
    isCancelled.current = false;
  }

  return (
    <input
      type="text"
      class={look}
      aria-label={label}
      autocomplete="off"
      spellcheck={false}
      value={typed ?? value}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onFocus={({ currentTarget }) => currentTarget.select()}
      onBlur={({ currentTarget }) => finish(currentTarget.value.trim())}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== "Escape") return;
        isCancelled.current = event.key === "Escape";
        event.preventDefault();
        event.currentTarget.blur();
        focusPage();
      }}
    />
  );
}

/** A choice that stays as the user made it while it has the focus, so that the arrow keys can pass one that is refused. */
export function CommittedSelect({
  label,
  value,
  commit,
  options,
}: Committed & { options: readonly (readonly [string, string])[] }): JSX.Element {
  const [picked, setPicked] = useState<{ value: string; isRefused?: boolean }>();
  const usesKeys = useRef(false);

  function pick(next: string): void {
    const settle = (isRefused: boolean): void =>
      setPicked((now) => {
        if (now?.value !== next) return now;
        return isRefused && usesKeys.current ? { value: next, isRefused } : undefined;
      });
    setPicked({ value: next });
    commit(next).then(
      () => settle(false),
      (thrown: unknown) => {
        report(thrown);
        settle(true);
      },
    );
  }

  return (
    <select
      aria-label={label}
      aria-invalid={picked?.isRefused}
      value={picked?.value ?? value}
      onKeyDown={() => (usesKeys.current = true)}
      onPointerDown={() => (usesKeys.current = false)}
      onChange={({ currentTarget }) => pick(currentTarget.value)}
      onBlur={() => {
        usesKeys.current = false;
        setPicked((now) => (now?.isRefused ? undefined : now));
      }}
    >
      {options.map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </select>
  );
}
