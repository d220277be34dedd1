import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { CrawlReport, CrawlView, State } from "../protocol.ts";
import { post } from "./api.ts";
import { Icon } from "./icons.tsx";
import { report, send, tab, turnTo, waitingFor } from "./store.ts";
import { counted, sentence } from "./words.ts";

function Part({ title, isDone, children }: { title: string; isDone: boolean; children: ComponentChildren }): JSX.Element {
  return (
    <section class={isDone ? "done" : undefined}>
      <h3>
        {isDone && <Icon name="check" />}
        {title}
      </h3>
      {children}
    </section>
  );
}

function Details({ links, sides, list }: Pick<CrawlView, "links"> & { sides: State["sides"]; list?: number }): JSX.Element {
  const followed = links.find((link) => link.followed);
  function open(key: number): void {
    tab.value = undefined;
    send({ do: "follow", key }, "Fetching detail pages", list);
  }
  if (links.length === 0) return <p>To get data from each record's own page, click a record's link and make a field from it.</p>;
  if (followed && sides) {
    return (
      <>
        <p>The crawl opens each record's {followed.name}, and adds the fields that you mark on those pages.</p>
        <button type="button" onClick={() => turnTo(sides.detail)}>
          Show the detail pages
        </button>
      </>
    );
  }
  return (
    <>
      <p>Fetch a few of the records' own pages, and mark values on them too.</p>
      {links.map(({ key, name }) => (
        <button key={key} type="button" onClick={() => open(key)}>
          Follow {name}
        </button>
      ))}
    </>
  );
}

function Trial({ pages }: CrawlReport): JSX.Element {
  return (
    <ul id="trial">
      {pages.map(({ kind, address, records, sample, error }) => (
        <li key={address}>
          <span title={address}>{address}</span>
          <b>{kind === "list" ? counted(records, "record") : "detail page"}</b>
          {error === undefined ? <code title={sample}>{sample}</code> : <span class="failed">{sentence(error)}</span>}
        </li>
      ))}
    </ul>
  );
}

/** From a schema for one page to a crawl of the site. */
export function Crawl({ state }: { state: State }): JSX.Element {
  const { hasAddress, hasNext, links, command } = state.crawl;
  const list = state.sides?.list ?? state.page;
  const [trial, setTrial] = useState<CrawlReport | "running">();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  useEffect(() => {
    if (typeof trial === "object") document.querySelector("#trial")?.scrollIntoView({ block: "start" });
  }, [trial]);

  async function tryOut(): Promise<void> {
    const { signal } = (running.current = new AbortController());
    setTrial("running");
    const done = await waitingFor("Crawling", () => post<CrawlReport>("crawl", {}, {}, signal)).catch(report);
    setTrial(done ?? undefined);
  }

  if (!hasAddress) {
    return <p class="empty">A crawl starts at an address, and these pages have none. Use Add pages to open one from the web.</p>;
  }
  return (
    <div id="crawl">
      <Part title="Next page" isDone={hasNext}>
        <p>
          {hasNext
            ? "The crawl follows the field next_page from page to page."
            : "Click the link to the next page, and choose to use it as that."}
        </p>
        <button type="button" onClick={() => send({ do: "sample" }, "Fetching more pages", list)}>
          Fetch a few more pages
        </button>
      </Part>
      <Part title="Detail pages" isDone={links.some(({ followed }) => followed)}>
        <Details links={links} sides={state.sides} list={list} />
      </Part>
      <Part title="Try it" isDone={typeof trial === "object"}>
        <p>A short crawl reads the first few pages from the site, and saves nothing.</p>
        {trial === "running" ? (
          <button type="button" onClick={() => running.current?.abort()}>
            Stop
          </button>
        ) : (
          <button type="button" disabled={command === undefined} onClick={() => void tryOut()}>
            Try a short crawl
          </button>
        )}
      </Part>
      {typeof trial === "object" && <Trial {...trial} />}
      {command !== undefined && (
        <div class="command">
          <span>{state.saving.state === "saved" ? "For the whole site, run" : "For the whole site, save and run"}</span>
          <code>{command}</code>
          <button type="button" onClick={() => void navigator.clipboard.writeText(command).catch(report)}>
            Copy
          </button>
        </div>
      )}
    </div>
  );
}
