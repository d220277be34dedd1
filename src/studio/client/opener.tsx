import type { JSX, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import type { Notice } from "../protocol.ts";
import { noticeOf } from "./api.ts";
import { attempt, dialog, state, upload } from "./store.ts";
import { sentence } from "./words.ts";

/** Asks for an address or for saved pages. */
export function Opener(): JSX.Element {
  const [fault, setFault] = useState<Notice>();
  const [isBusy, setBusy] = useState(false);

  async function opening(jobs: readonly Promise<void>[]): Promise<void> {
    setFault(undefined);
    setBusy(true);
    const [failed] = (await Promise.allSettled(jobs)).filter((job) => job.status === "rejected");
    setBusy(false);
    if (failed) setFault(noticeOf(failed.reason));
    else dialog.value = undefined;
  }

  function onSubmit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const address = form.get("address") as string;
    if (!isBusy) void opening([attempt({ do: "open", address, render: form.has("render") }, "Fetching the page")]);
  }

  const add = (files: FileList | null | undefined): void => void opening([...(files ?? [])].map(upload));
  return (
    <div class="opener">
      <form onSubmit={onSubmit}>
        <div>
          <input
            type="text"
            name="address"
            inputMode="url"
            aria-label="Address"
            placeholder="https://shop.example/teas"
            required
            autofocus
            spellcheck={false}
          />
          <button class="primary" aria-disabled={isBusy}>
            {isBusy ? "Opening…" : "Open"}
          </button>
        </div>
        <label>
          <input type="checkbox" name="render" />
          Run the page's scripts first, if it looks empty without them
        </label>
      </form>
      {fault && (
        <p class="fault" role="alert">
          {sentence(fault.message)} {fault.hint}
        </p>
      )}
      <label
        class="drop"
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          event.preventDefault();
          add(event.dataTransfer?.files);
        }}
      >
        <input type="file" multiple aria-label="Saved pages" onChange={({ currentTarget }) => add(currentTarget.files)} />
        <span>
          Or drop saved pages here, or <u>choose files</u>
        </span>
      </label>
      {state.value?.crawl.hasAddress && (
        <button type="button" onClick={() => void opening([attempt({ do: "sample" }, "Fetching more pages")])}>
          Fetch a few more pages like these
        </button>
      )}
    </div>
  );
}
