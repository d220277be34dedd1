import { effect } from "@preact/signals";
import { render, type JSX } from "preact";
import type { State } from "../protocol.ts";
import { GONE } from "./api.ts";
import { Dialogs, Notices } from "./dialogs.tsx";
import { Fields } from "./fields.tsx";
import { onKey } from "./keys.ts";
import { OfferMenu } from "./offer-menu.tsx";
import { Opener } from "./opener.tsx";
import { menu } from "./pointing.ts";
import { Questions } from "./questions.tsx";
import { Results } from "./results.tsx";
import { Stage } from "./stage.tsx";
import { isGone, listen, state, waits } from "./store.ts";
import { Suggestions } from "./suggestions.tsx";
import { TopBar } from "./top-bar.tsx";
import { sentence } from "./words.ts";

function Welcome({ hasFields }: { hasFields: boolean }): JSX.Element {
  return (
    <main id="welcome">
      <div class="panel">
        <h2>{hasFields ? "Open a page to see what the schema extracts" : "Which page do you want data from?"}</h2>
        <p>Open one page of a site, and click the values that you want. selby learns to find them on all pages like it.</p>
        <Opener />
      </div>
    </main>
  );
}

function Workspace({ current, page }: { current: State; page: number }): JSX.Element {
  return (
    <main id="workspace">
      <Stage page={page} frames={current.frames} />
      <aside class="panel">
        <div class="scroller">
          <Fields state={current} />
          <Suggestions page={page} />
        </div>
        {/* A question comes unasked, so it stands where it moves nothing that the user is about to click. */}
        <Questions />
      </aside>
      <Results state={current} />
    </main>
  );
}

function Studio(): JSX.Element | null {
  const current = state.value;
  if (isGone.value) {
    return (
      <main id="welcome">
        <div class="panel" role="alert">
          <h2>{sentence(GONE.message)}</h2>
          <p>{GONE.hint}</p>
        </div>
      </main>
    );
  }
  if (!current) return null;
  return (
    <>
      <TopBar state={current} />
      {current.page === undefined ? <Welcome hasFields={current.keys.length > 0} /> : <Workspace current={current} page={current.page} />}
      {menu.value && <OfferMenu menu={menu.value} />}
      <Notices />
      <Dialogs />
    </>
  );
}

effect(() => void (document.body.ariaBusy = String(waits.value.length > 0 || !state.value)));
document.addEventListener("keydown", onKey);
listen();
render(<Studio />, document.body);
