import { cursor, focusPage, leaveMenu, pressOnPage } from "./pointing.ts";
import { dialog, save, send, turnBy } from "./store.ts";

function focusOn(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus();
}

/** Ends what is being typed, so that a command that follows takes it in. */
function finishTyping(): void {
  leaveMenu();
  if (document.activeElement instanceof HTMLInputElement) focusPage();
}

function commandFor({ key, shiftKey }: KeyboardEvent, isTyping: boolean): (() => void) | undefined {
  const letter = key.toLowerCase();
  if (letter === "s") {
    return () => {
      finishTyping();
      save();
    };
  }
  if (isTyping || (letter !== "z" && letter !== "y")) return undefined;
  return () => send({ do: letter === "y" || shiftKey ? "redo" : "undo" });
}

const SHORTCUTS: ReadonlyMap<string, () => void> = new Map([
  ["/", () => focusOn("#find")],
  ["f", () => focusOn("#fields input")],
  ["[", () => turnBy(-1)],
  ["]", () => turnBy(1)],
  ["?", () => (dialog.value = "help")],
]);

/** The keys that work anywhere, in the studio's own document and in the page's. */
export function onKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || dialog.value) return;
  const target = event.target as Element;
  const isOnPage = target.ownerDocument !== document || target === document.body;
  const isTyping = !isOnPage && target.matches("input:not([type=checkbox]), select, textarea");
  const isPlain = !isTyping && !event.altKey;
  // AltGr, which some keyboards need for brackets, counts as Ctrl and Alt.
  const hasCommand = event.metaKey || (event.ctrlKey && !event.altKey);
  const action = hasCommand ? commandFor(event, isTyping) : !isTyping && SHORTCUTS.get(event.key);
  if (action) action();
  else if (event.key === "Escape") {
    if (isOnPage) cursor.value = undefined;
    focusPage();
    return;
  } else if (hasCommand || !isPlain || !isOnPage || !pressOnPage(event)) return;
  event.preventDefault();
}
