import type { JSX, TargetedKeyboardEvent } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { OfferView } from "../protocol.ts";
import { describe } from "./frame.ts";
import { Icon, type IconName } from "./icons.tsx";
import { closeMenu, currentOffer, focusPage, frame, leaveMenu, openMenuAt, take, type Menu } from "./pointing.ts";
import { hueOf, preview } from "./store.ts";

const ICONS: Readonly<Record<OfferView["kind"], IconName>> = { start: "plus", add: "check", reject: "cross" };
const GAP = 8;

/** Puts the menu below its anchor, or else above, or else beside, and always within the window. */
function place(box: HTMLElement, anchor: DOMRect): void {
  const { offsetWidth: width, offsetHeight: height } = box;
  const within = (start: number, size: number, room: number): number => Math.max(GAP, Math.min(start, room - size - GAP));
  const top = [anchor.bottom + GAP, anchor.top - GAP - height].find((start) => start >= GAP && start + height <= innerHeight - GAP);
  box.style.top = `${top ?? within(anchor.top, height, innerHeight)}px`;
  box.style.left = `${within(top === undefined ? anchor.right + GAP : anchor.left, width, innerWidth)}px`;
}

function choose(offer?: OfferView): void {
  take(offer);
  focusPage();
}

function Option({ offer, menu, isCurrent }: { offer: OfferView; menu: Menu; isCurrent: boolean }): JSX.Element {
  return (
    <li
      id={`offer-${offer.id.replaceAll(" ", "-")}`}
      role="option"
      aria-selected={isCurrent}
      class={offer.kind}
      style={offer.kind === "add" && offer.key !== undefined ? { "--hue": hueOf(offer.key) } : undefined}
      onPointerMove={() => (menu.chosen.value = offer.id)}
      onClick={() => choose(offer)}
    >
      <Icon name={ICONS[offer.kind]} />
      <span>
        {offer.label}
        {offer.detail && <small>{offer.detail}</small>}
      </span>
      {isCurrent && <kbd>Enter</kbd>}
    </li>
  );
}

/** What can be done at the place that the user clicked, the likeliest first. */
export function OfferMenu({ menu }: { menu: Menu }): JSX.Element {
  const [box, input] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  const [showsAll, setShowsAll] = useState(false);
  const all = menu.offers.value;
  const current = currentOffer(menu);
  const shown = all?.filter((offer) => showsAll || offer.likely || offer === current) ?? [];
  const element = frame.value?.element(menu.place.node);
  const parent = menu.place.value === undefined && element?.parentElement?.parentElement ? element.parentElement : undefined;

  useLayoutEffect(() => {
    setShowsAll(false);
    input.current?.focus();
  }, [menu]);
  useLayoutEffect(() => {
    if (box.current) place(box.current, menu.anchor);
  });
  useEffect(() => void (preview.value = { nodes: current?.nodes ?? [] }), [current]);
  useEffect(() => {
    const leave = ({ target }: Event): void => {
      if (!box.current?.contains(target as Node)) leaveMenu();
    };
    document.addEventListener("pointerdown", leave);
    return () => document.removeEventListener("pointerdown", leave);
  }, []);

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step !== undefined) {
      const next = all?.[all.findIndex((offer) => offer === current) + step];
      if (next) menu.chosen.value = next.id;
      if (next && !next.likely) setShowsAll(true);
    } else if (event.key === "Enter" && event.target === input.current && !event.isComposing) choose();
    else if (event.key === "Escape") {
      closeMenu();
      focusPage();
    } else return;
    event.preventDefault();
  }

  const proposed = (current?.kind === "start" ? current : all?.find(({ kind }) => kind === "start"))?.name;
  return (
    <div id="menu" class="popup" role="dialog" aria-label="What to do here" ref={box} onKeyDown={onKeyDown}>
      <label class={current && current.kind !== "start" ? "idle" : undefined}>
        New field's name
        <input
          ref={input}
          type="text"
          role="combobox"
          aria-expanded
          aria-controls="offers"
          aria-activedescendant={current && `offer-${current.id.replaceAll(" ", "-")}`}
          autocomplete="off"
          spellcheck={false}
          placeholder={proposed}
          value={menu.name.value ?? ""}
          onInput={({ currentTarget }) => {
            menu.name.value = currentTarget.value;
            if (current?.kind !== "start") menu.chosen.value = undefined;
          }}
        />
      </label>
      <ul id="offers" role="listbox" aria-label="Offers" aria-busy={!all} onMouseDown={(event) => event.preventDefault()}>
        {shown.map((offer) => (
          <Option key={offer.id} offer={offer} menu={menu} isCurrent={offer === current} />
        ))}
      </ul>
      {!all && <p class="note">Looking…</p>}
      {all?.length === 0 && <p class="note">There is no text, link or image here.</p>}
      <footer>
        {element && <code>{describe(element)}</code>}
        {parent && (
          <button type="button" class="link" onClick={() => openMenuAt(parent)}>
            Select wider
          </button>
        )}
        {all && shown.length < all.length && (
          <button
            type="button"
            class="link"
            onClick={() => {
              setShowsAll(true);
              input.current?.focus();
            }}
          >
            More choices
          </button>
        )}
      </footer>
    </div>
  );
}
