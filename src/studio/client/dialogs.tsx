import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Notice } from "../protocol.ts";
import { IconButton } from "./icons.tsx";
import { Opener } from "./opener.tsx";
import { dialog, notices, save, send, state } from "./store.ts";
import { sentence } from "./words.ts";

function close(): void {
  dialog.value = undefined;
}

function Modal({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = element.current;
    shown?.showModal();
    // Closing it gives the focus back to where it was.
    return () => shown?.close();
  }, []);
  return (
    <dialog ref={element} aria-labelledby="dialog-title" onCancel={close}>
      <h2 id="dialog-title">{title}</h2>
      {children}
      <IconButton icon="cross" label="Close" onClick={close} />
    </dialog>
  );
}

function closingThen(action: () => void): () => void {
  return () => {
    close();
    action();
  };
}

function Overwrite({ notice, file }: { notice: Notice; file?: string }): JSX.Element {
  return (
    <Modal title="Replace the file?">
      <p>{sentence(notice.message)} If you replace it, selby keeps a copy of it that ends in .bak.</p>
      <footer>
        <button type="button" autofocus onClick={close}>
          Cancel
        </button>
        {state.value?.saving.file !== undefined && (
          <button type="button" onClick={closingThen(() => send({ do: "revert" }))}>
            Open the file's version
          </button>
        )}
        <button type="button" class="danger" onClick={closingThen(() => save({ force: true, file }))}>
          Replace
        </button>
      </footer>
    </Modal>
  );
}

function SaveAs(): JSX.Element {
  return (
    <Modal title="Save the schema">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          close();
          save({ file: (new FormData(event.currentTarget).get("file") as string).trim() });
        }}
      >
        <p>It is saved with its examples in the folder where you started selby.</p>
        <input
          type="text"
          name="file"
          aria-label="File name"
          defaultValue="schema.kdl"
          required
          autofocus
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <footer>
          <button class="primary">Save</button>
        </footer>
      </form>
    </Modal>
  );
}

const HELP: readonly (readonly [keys: readonly string[], does: string])[] = [
  [["Click"], "Shows what can be done with a value"],
  [["Double click"], "Does the likeliest of those at once"],
  [["Drag"], "Takes a part of a text"],
  [["↓", "↑"], "Next or previous text on the page"],
  [["←", "→"], "The element round it, or the first inside it"],
  [["Enter"], "The same as a click"],
  [["/"], "Finds a value"],
  [["[", "]"], "Previous or next page"],
  [["F", "Esc"], "To the fields, and back to the page"],
  [["Ctrl+Z", "Ctrl+Y"], "Undo, redo"],
  [["Ctrl+S"], "Save"],
];

function Help(): JSX.Element {
  return (
    <Modal title="Mouse and keyboard">
      <dl>
        {HELP.map(([keys, does]) => (
          <>
            <dt>
              {keys.map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </>
        ))}
      </dl>
      <p>On the page, a thick outline is a value that you marked, a thin one is a value that selby found, and a dashed box is a record.</p>
    </Modal>
  );
}

export function Dialogs(): JSX.Element | null {
  const shown = dialog.value;
  if (typeof shown === "object") return <Overwrite notice={shown.overwrite} file={shown.file} />;
  if (shown === "name") return <SaveAs />;
  if (shown === "help") return <Help />;
  return shown === "open" ? (
    <Modal title="Add pages of the same kind">
      <Opener />
    </Modal>
  ) : null;
}

/** What the studio has to say. It stays until the next step. */
export function Notices(): JSX.Element {
  return (
    <div id="notices" role="status">
      {notices.value.map((notice) => (
        <div key={notice.message} class={`notice ${notice.level}`}>
          <p>
            {sentence(notice.message)}
            {notice.hint && <small>{notice.hint}</small>}
          </p>
          <IconButton icon="cross" label="Dismiss" onClick={() => (notices.value = notices.value.filter((other) => other !== notice))} />
        </div>
      ))}
    </div>
  );
}
