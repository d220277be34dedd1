import { batch, computed, signal, type Signal } from "@preact/signals";
import type { FieldView, ListView, Notice, Review, State, Step, StepReply } from "../protocol.ts";
import { get, GONE, noticeOf, post } from "./api.ts";

/** Which rows of the results are shown: those in which a field, or any field, is empty or doubtful. */
export interface Filter {
  readonly only: "empty" | "doubtful";
  readonly key?: number;
}

/** In OKLCH, so that all are equally bright. */
export const HUES = [160, 280, 55, 345, 225, 110, 315, 190];

export function hueOf(id: number): number {
  return HUES[id % HUES.length] ?? 0;
}

/** The work as the server last told it. */
export const state: Signal<State | undefined> = signal();
export const review: Signal<Review> = signal({ questions: [], doubts: [] });
/** The page that the user has turned to. The state follows it. */
export const wantedPage: Signal<number | undefined> = signal();
/** Elements to outline for as long as the pointer is on something that stands for them. */
export const preview: Signal<{ readonly page?: number; readonly nodes: readonly number[] }> = signal({ nodes: [] });
/** An element to scroll to, once its page is shown. */
export const target: Signal<{ readonly page: number; readonly node: number } | undefined> = signal();
/** The tab of the lower pane: a table by its id, or another view. */
export const tab: Signal<number | "schema" | "crawl" | undefined> = signal();
export const filter: Signal<Filter | undefined> = signal();
export const dialog: Signal<"help" | "open" | "name" | { readonly overwrite: Notice; readonly file?: string } | undefined> = signal();
export const notices: Signal<readonly Notice[]> = signal([]);
export const isGone: Signal<boolean> = signal(false);
/** What is being waited for, the oldest first. */
export const waits: Signal<readonly { readonly label: string }[]> = signal([]);

export const keys = computed((): (FieldView | ListView)[] =>
  (state.value?.keys ?? []).flatMap((key) => [key, ...(key.kind === "list" ? key.fields : [])]),
);

export function keyWithId(id: number | undefined): FieldView | ListView | undefined {
  return keys.value.find((key) => key.id === id);
}

export function pageName(id: number): string {
  return state.value?.pages.find((page) => page.id === id)?.name ?? "";
}

export function tell(...told: readonly Notice[]): void {
  if (told.some(({ code }) => code === GONE.code)) isGone.value = true;
  else if (told.length > 0) {
    notices.value = [...notices.value.filter((old) => !told.some(({ message }) => message === old.message)), ...told];
  }
}

export function report(thrown: unknown): void {
  if (!(thrown instanceof DOMException && thrown.name === "AbortError")) tell(noticeOf(thrown));
}

/** Shows a wait for as long as a job lasts. */
export async function waitingFor<T>(label: string, job: () => Promise<T>): Promise<T> {
  const wait = { label };
  waits.value = [...waits.peek(), wait];
  try {
    return await job();
  } finally {
    waits.value = waits.peek().filter((other) => other !== wait);
  }
}

let asked = 0;
let shown = 0;

/** Fetches the state. An answer never replaces that of a later request. */
export async function refresh(): Promise<void> {
  const [turn, page] = [++asked, wantedPage.peek()];
  const next = await get<State>("state", { page });
  if (turn < shown) return;
  shown = turn;
  const heard = state.peek()?.news.at(-1)?.id ?? Number(sessionStorage.getItem(location.pathname));
  sessionStorage.setItem(location.pathname, String(next.news.at(-1)?.id ?? 0));
  batch(() => {
    state.value = next;
    if (wantedPage.peek() === page) wantedPage.value = next.page;
    tell(...next.news.filter(({ id }) => id > heard));
  });
}

export function turnTo(page: number, node?: number): void {
  target.value = node === undefined ? undefined : { page, node };
  if (page === wantedPage.value) return;
  wantedPage.value = page;
  waitingFor("Opening the page", refresh).catch(report);
}

/** Counts from the page that was last asked for, so that quick presses add up. */
export function turnBy(steps: number): void {
  const pages = state.value?.pages ?? [];
  const next = pages[pages.findIndex(({ id }) => id === wantedPage.value) + steps];
  if (next) turnTo(next.id);
}

let queue: Promise<unknown> = Promise.resolve();

/** Runs a job after those that the user asked for before it, so nothing is lost or reordered while the server works. */
export function inTurn<T>(label: string, job: () => Promise<T>): Promise<T> {
  const before = queue;
  const done = waitingFor(label, () => before.then(job));
  queue = done.catch(() => {});
  return done;
}

async function changed(request: () => Promise<StepReply>): Promise<void> {
  notices.value = [];
  try {
    const reply = await request();
    tell(...reply.notices);
    if (reply.page !== undefined) wantedPage.value = reply.page;
  } finally {
    await refresh();
  }
}

/** Takes a step, and throws if it is refused. A step that is given as a function is made when its turn comes. */
export function attempt(step: Step | (() => Step), label: string, page: number | undefined = wantedPage.value): Promise<void> {
  return inTurn(label, () => changed(() => post<StepReply>("step", { page }, typeof step === "function" ? step() : step)));
}

/** Takes a step, and shows why if it is refused. */
export function send(step: Step, label = "Working", page?: number): void {
  attempt(step, label, page).catch(report);
}

export function upload(file: File): Promise<void> {
  const page = wantedPage.value;
  return inTurn(`Opening ${file.name}`, () => changed(() => post<StepReply>("upload", { page, name: file.name }, file)));
}

/** Saves, after asking for a name if the schema has none, and before replacing what someone else wrote. */
export function save(options: { readonly force?: boolean; readonly file?: string } = {}): void {
  const { force = false, file } = options;
  const step = (): Step => ({ do: "save", revision: state.value?.revision ?? 0, force, file });
  attempt(step, "Saving").catch((thrown: unknown) => {
    const notice = noticeOf(thrown);
    if (notice.code === "save-would-overwrite") dialog.value = { overwrite: notice, file };
    else if (notice.code === "file-unnamed") dialog.value = "name";
    else tell(notice);
  });
}

/** Keeps this tab in step with the others. A hidden tab does not listen, because a browser allows few connections to one server. */
export function listen(): void {
  let events: EventSource | undefined;
  const connect = (): void => {
    events?.close();
    if (document.hidden && state.value) return;
    events = new EventSource("api/events");
    events.addEventListener("message", ({ data }) => {
      if (Number(data) !== state.value?.revision) inTurn("Loading", refresh).catch(report);
    });
    events.addEventListener("error", () => void refresh().catch(report));
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
