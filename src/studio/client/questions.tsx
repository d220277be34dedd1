import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Review } from "../protocol.ts";
import { get } from "./api.ts";
import { previewing } from "./hooks.ts";
import { keyWithId, pageName, preview, report, review, send, state, turnTo, waits, wantedPage } from "./store.ts";

/** The review is asked for once the user has paused, and given up when they go on, so that it never delays a step. */
const PAUSE_MS = 300;
/** A pointer that only passes over an option does not turn the page. */
const REST_MS = 250;

function useReview(): void {
  const { pages: [first] = [], revision } = state.value ?? {};
  const isBusy = waits.value.length > 0;
  const done = useRef("");
  useEffect(() => {
    const subject = `${first?.id} ${revision}`;
    if (isBusy || subject === done.current) return;
    const outdated = new AbortController();
    const ask = async (): Promise<void> => {
      review.value = await get<Review>("review", { page: first?.id }, outdated.signal);
      done.current = subject;
    };
    const timer = setTimeout(() => void ask().catch(report), PAUSE_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [first?.id, revision, isBusy]);
}

/** What selby is unsure of, one question at a time. */
export function Questions(): JSX.Element | null {
  useReview();
  const resting = useRef<number>(undefined);
  const [passed, setPassed] = useState<readonly string[]>([]);
  const open = review.value.questions.filter(({ id, key }) => !passed.includes(id) && keyWithId(key));
  const [question] = open;
  if (!question) return null;
  const { id, page, key, reason, options } = question;
  const show = (nodes: readonly number[]): void => turnTo(page, nodes[0]);

  function choose(option: number): void {
    preview.value = { nodes: [] };
    review.value = { ...review.value, questions: review.value.questions.filter((other) => other !== question) };
    send({ do: "answer", question: id, option }, "Learning", page);
  }

  return (
    <section id="questions" aria-labelledby="questions-title">
      <header>
        <h2 id="questions-title">{open.length > 1 ? `Question 1 of ${open.length}` : "Question"}</h2>
        <button type="button" class="link" onClick={() => setPassed([...passed, id])}>
          Skip
        </button>
      </header>
      <div class="card">
        <p>
          What is <b>{keyWithId(key)?.name}</b> on{" "}
          {page === wantedPage.value ? (
            "this page"
          ) : (
            <button type="button" class="link" onClick={() => show(options.flatMap(({ nodes }) => nodes))}>
              {pageName(page)}
            </button>
          )}
          ?<small>{reason}</small>
        </p>
        {options.map(({ text, nodes }, at) => {
          const lighting = previewing(nodes, page);
          const enter = (): void => {
            lighting.onPointerEnter();
            resting.current = setTimeout(() => show(nodes), REST_MS);
          };
          const leave = (): void => {
            lighting.onPointerLeave();
            clearTimeout(resting.current);
          };
          return (
            <button
              key={`${id} ${at}`}
              type="button"
              class="option"
              onPointerLeave={leave}
              onBlur={leave}
              onPointerEnter={enter}
              onFocus={enter}
              onClick={({ detail }) => detail < 2 && choose(at)}
            >
              <span>{text}</span>
              {at === 0 && <small>as now</small>}
            </button>
          );
        })}
        <small>Or click the right value on the page.</small>
      </div>
    </section>
  );
}
