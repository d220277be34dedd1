import { useLayoutEffect, useState } from "preact/hooks";
import { get, type Query } from "./api.ts";
import { preview, report, state, waitingFor } from "./store.ts";

/** The server's answer to a query, fetched again when the query or the work changes. The last answer stays until the next is there. */
export function useQuery<T>(route: string, query: Query | undefined, label?: string): T | undefined {
  const [answer, setAnswer] = useState<T>();
  useLayoutEffect(() => {
    if (!query) return setAnswer(undefined);
    const outdated = new AbortController();
    const ask = async (): Promise<void> => setAnswer(await get<T>(route, query, outdated.signal));
    (label === undefined ? ask() : waitingFor(label, ask)).catch((thrown: unknown) => outdated.signal.aborted || report(thrown));
    return () => outdated.abort();
  }, [route, JSON.stringify(query), state.value?.revision]);
  return answer;
}

/** Handlers that outline elements on the page while a control has the pointer or the focus. */
export function previewing(
  nodes: readonly number[],
  page?: number,
): Record<"onPointerEnter" | "onPointerLeave" | "onFocus" | "onBlur", () => void> {
  const [show, hide] = [(): void => void (preview.value = { nodes, page }), (): void => void (preview.value = { nodes: [] })];
  return { onPointerEnter: show, onPointerLeave: hide, onFocus: show, onBlur: hide };
}
