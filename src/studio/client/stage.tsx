import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { State, ViewNode } from "../protocol.ts";
import { get } from "./api.ts";
import { Find } from "./find.tsx";
import { describe, PageFrame } from "./frame.ts";
import { IconButton } from "./icons.tsx";
import { onKey } from "./keys.ts";
import { cursor, frame, leaveMenu, listenTo, openMenuAt } from "./pointing.ts";
import { hueOf, keys, preview, report, state, target, waitingFor } from "./store.ts";

const MAX_CRUMBS = 6;

function paint(page: PageFrame): void {
  page.unlight("match", "mark", "rejected", "record");
  for (const key of keys.value) {
    page.light(key.kind === "list" ? "record" : "match", key.matches, hueOf(key.id));
    page.light("rejected", key.rejected);
    if (key.kind === "field") page.light("mark", key.marks, hueOf(key.id));
  }
}

/** Keeps the page's lights, and what is scrolled to, in step with the state. */
function useLights(): void {
  const revealed = useRef<PageFrame>(undefined);
  useSignalEffect(() => {
    const page = frame.value;
    if (!page || page.page !== state.value?.page) return;
    paint(page);
    // A page opens at its first match.
    const [first] = keys.value.flatMap(({ matches }) => matches.filter((node) => page.element(node)?.checkVisibility()).slice(0, 1));
    if (revealed.current !== page && !target.peek()) page.reveal(first ?? state.value.headline);
    revealed.current = page;
  });
  useSignalEffect(() => {
    const [page, wanted] = [frame.value, target.value];
    if (!page || page.page !== wanted?.page) return;
    page.reveal(wanted.node);
    cursor.value = page.element(wanted.node);
  });
  useSignalEffect(() => {
    const { page = frame.value?.page, nodes } = preview.value;
    frame.value?.unlight("suggested");
    if (page === frame.value?.page) frame.value?.light("suggested", nodes);
  });
}

/** The box round the element that a click would be about, with the fields that read it. */
function Cursor(): JSX.Element | null {
  const [, redraw] = useState({});
  const [element, page] = [cursor.value, frame.value];
  useEffect(() => {
    const view = page?.document.defaultView;
    const follow = (): void => redraw({});
    for (const type of ["scroll", "resize"]) view?.addEventListener(type, follow, true);
  }, [page]);
  if (!element?.checkVisibility() || !page || element.ownerDocument !== page.document) return null;
  const { left, top, width, height } = element.getBoundingClientRect();
  const readers = keys.value.filter(({ matches }) => matches.includes(page.id(element) ?? -1));
  return (
    <div
      id="cursor"
      class={top < 26 ? "below" : undefined}
      style={{ left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` }}
    >
      {readers.length > 0 && <span>{readers.map(({ name }) => name).join(", ")}</span>}
    </div>
  );
}

function Crumbs(): JSX.Element {
  const path: Element[] = [];
  for (let at = cursor.value ?? null; at?.parentElement && path.length < MAX_CRUMBS; at = at.parentElement) path.unshift(at);
  return (
    <nav id="crumbs" aria-label="The element and those round it">
      {path.length === 0 && "Click a value to see what can be done with it. Drag over text to take a part of it."}
      {path.map((element) => (
        <button type="button" class="link" tabIndex={-1} onClick={() => openMenuAt(element)}>
          <code>{describe(element)}</code>
        </button>
      ))}
    </nav>
  );
}

function Switch(props: { label: string; title: string; checked: boolean; onChange: (checked: boolean) => void }): JSX.Element {
  return (
    <label class="switch" title={props.title}>
      <input type="checkbox" checked={props.checked} onChange={({ currentTarget }) => props.onChange(currentTarget.checked)} />
      {props.label}
    </label>
  );
}

/** The saved page, on which the user points. */
export function Stage({ page, frames }: { page: number } & Pick<State, "frames">): JSX.Element {
  const iframe = useRef<HTMLIFrameElement>(null);
  const building = useRef<Promise<void>>(Promise.resolve());
  const [styled, setStyled] = useState(true);
  const [remote, setRemote] = useState(false);
  const [lack, setLack] = useState<"text" | "styles">();
  const [dismissed, setDismissed] = useState<typeof lack>();
  useLights();

  useLayoutEffect(() => {
    const outdated = new AbortController();
    const before = building.current;
    const build = async (): Promise<void> => {
      const nodes = await get<ViewNode[]>("view", { page, styled, remote }, outdated.signal);
      // The frame holds one page at a time.
      await before;
      if (outdated.signal.aborted || !iframe.current) return;
      const hadFocus = document.activeElement === iframe.current;
      // Keys that are pressed while the frame changes its document would reach no listener.
      if (hadFocus) iframe.current.blur();
      const built = await PageFrame.open(iframe.current, page, `${frames}${page}/?remote=${remote}`, nodes);
      listenTo(built);
      built.document.addEventListener("keydown", onKey);
      leaveMenu();
      const lacksStyles = !remote && built.document.querySelector("link:not([href])") ? "styles" : undefined;
      setLack(built.step(undefined, 1) ? lacksStyles : "text");
      cursor.value = undefined;
      frame.value = built;
    };
    building.current = Promise.all([before, waitingFor("Opening the page", build).catch(report)]).then(() => {});
    return () => outdated.abort();
  }, [page, styled, remote]);

  return (
    <section id="stage" class="panel" aria-label="The page">
      <div class="bar">
        <Find page={page} />
        <Switch label="Page styles" title="Turn off to see what banners and closed menus hide" checked={styled} onChange={setStyled} />
        <Switch
          label="Remote styles and images"
          title="Lets the page load styles, fonts and images from the network"
          checked={remote}
          onChange={setRemote}
        />
      </div>
      <div id="viewport">
        <iframe id="frame" ref={iframe} title="The page" sandbox="allow-same-origin" referrerpolicy="no-referrer" />
        <Cursor />
        {lack && lack !== dismissed && (
          <p id="lack">
            {lack === "styles"
              ? "This page's styles and images are on the web."
              : "This page shows no text. Search it, or open it with its scripts run."}
            {lack === "styles" && (
              <button type="button" class="link" onClick={() => setRemote(true)}>
                Load them
              </button>
            )}
            <IconButton icon="cross" label="Dismiss" onClick={() => setDismissed(lack)} />
          </p>
        )}
      </div>
      <Crumbs />
    </section>
  );
}
