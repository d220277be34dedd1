import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import type { IncomingHttpHeaders } from "node:http";
import { describe, test, type TestContext } from "node:test";
import { CLI, workspace } from "./support/cli.ts";
import { serve } from "./support/http.ts";
import { CHROMIUM } from "./support/studio.ts";

const skip = !CHROMIUM && "no Chromium on PATH; install it, or name a browser in SELBY_BROWSER";
const folder = workspace({
  "s.kdl": 'struct S { teas { css-all "li"; text } }',
  "session.json": JSON.stringify({ headers: { Authorization: ["key"] }, cookies: [{ name: "id", value: "7" }] }),
});
/** A loaded machine may take long over a page, and no test is about that. */
const render = (...args: string[]) => folder.json("run", "s.kdl", "--render", "--timeout", "120", ...args);
const outcomes = ({ entries }) => entries.map(({ data, error }) => error?.code ?? data.teas);
const page = (script: string, body = "") =>
  `<!DOCTYPE html><h1>Teas from the hills of Uji, Anxi and Darjeeling</h1><ul></ul>${body}
  <script>const add = (name) => document.querySelector("ul").insertAdjacentHTML("beforeend", "<li>" + name); ${script}</script>`;

/** Serves fixed pages, and keeps each request. `/slow` answers late, and `/go?ADDRESS` redirects. */
async function site(t: TestContext, pages: Record<string, string> = {}) {
  const seen: { url: string; headers: IncomingHttpHeaders }[] = [];
  const { origin } = await serve(t, ({ url = "", headers }, response) => {
    seen.push({ url, headers });
    response.setHeader("access-control-allow-origin", "*").setHeader("content-type", "text/html; charset=utf-8");
    if (url.startsWith("/go?")) response.writeHead(302, { location: url.slice(4), "set-cookie": "pass=1" }).end();
    else if (url === "/slow") setTimeout(() => response.end("Gyokuro"), 2000);
    else response.writeHead(url in pages ? 200 : 404).end(pages[url]);
  });
  return { origin, seen };
}

describe("--render", { skip }, () => {
  test("waits for timers, slow requests and a script's redirect, and shows shadow roots", async (t) => {
    const pages = {
      "/timer": page('setTimeout(() => add("Thé vert"), 400)'),
      "/request": page('fetch("/slow").then((answer) => answer.text()).then(add)'),
      "/moves": page('location.replace("/timer")'),
      "/polls": page('add("Sencha"); setInterval(() => fetch("/timer"), 700)'),
      "/shadow": page(
        `customElements.define("tea-card", class extends HTMLElement {
          connectedCallback() { this.attachShadow({ mode: "closed" }).innerHTML = "<li><slot name=a></slot> <slot>tea</slot></li>" }
        })`,
        '<tea-card><b slot="a">Green</b></tea-card><tea-card>blend<b slot="a">Black</b></tea-card>',
      ),
      "/moves-to-nothing": page('location.replace("/nothing")'),
    };
    const { origin } = await site(t, pages);
    const result = await render(...[...Object.keys(pages), "/nothing"].map((path) => origin + path), "--allow-private-hosts");
    const expected = [["Thé vert"], ["Gyokuro"], ["Thé vert"], ["Sencha"], ["Green tea", "Black blend"], "http-status", "http-status"];
    assert.deepEqual(outcomes(result), expected);
  });

  test("--wait-for waits past a quiet spell, and --scroll loads more until the list ends", async (t) => {
    const { origin } = await site(t, {
      "/": page(
        `let count = 0;
        const more = () => { for (let n = 0; n < 5 && count < 15; n++) add("Tea " + ++count) };
        const watch = new IntersectionObserver(([marker]) => marker.isIntersecting && more());
        setTimeout(() => watch.observe(document.querySelector("footer")), 2500)`,
        "<style>li { height: 400px }</style><footer>End</footer>",
      ),
    });
    const result = await render(origin, "--allow-private-hosts", "--wait-for", "li", "--scroll", "50");
    assert.deepEqual([outcomes(result), result.diagnostics], [[Array.from({ length: 15 }, (_, at) => `Tea ${at + 1}`)], []]);
  });

  test("no kind of request reaches a server that the policy refuses", async (t) => {
    const other = await site(t);
    const script = `const to = "${other.origin}";
      fetch(to + "/fetch"); fetch("/go?" + to + "/redirect"); navigator.sendBeacon(to + "/beacon");
      new EventSource(to + "/events"); new WebSocket(to.replace("http", "ws") + "/socket"); open(to + "/popup");
      fetch(to.replace("127.0.0.1", "localhost") + "/by-name");
      const code = URL.createObjectURL(new Blob(["fetch('" + to + "/worker')"], { type: "text/javascript" }));
      new Worker(code); new SharedWorker(code); add("Sencha")`;
    const tags = `<img src="${other.origin}/img"><iframe src="${other.origin}/frame"></iframe><script src="${other.origin}/js"></script>`;
    const own = await site(t, { "/": page(script, tags) });
    const refused = await render(own.origin, "--private-origin", own.origin);
    assert.deepEqual(
      [outcomes(refused), refused.diagnostics.map(({ code }) => code), other.seen],
      [[["Sencha"]], ["render-incomplete"], []],
    );

    await render(own.origin, "--allow-private-hosts");
    const reached = other.seen.map(({ url }) => url);
    assert.deepEqual(
      ["/fetch", "/redirect", "/socket", "/worker", "/img", "/frame", "/js"].filter((path) => !reached.includes(path)),
      [],
    );
  });

  test("the session goes with the page's requests to its origin, beside the site's cookies, and nowhere else", async (t) => {
    const pages: Record<string, string> = {};
    const [own, other] = [await site(t, pages), await site(t, pages)];
    pages["/own"] = page(`fetch("/data"); fetch("${other.origin}/third"); fetch("/go?${other.origin}/moved")`);
    pages["/other"] = page(`fetch("${own.origin}/borrowed")`);
    await render(`${own.origin}/go?/own`, `${other.origin}/other`, "--allow-private-hosts", "--session-file", "session.json");
    const sent = ({ seen }, path: string) => {
      const { authorization, cookie } = seen.find(({ url }) => url === path).headers;
      return [authorization, cookie?.includes("id=7") ? cookie : undefined];
    };
    assert.deepEqual(sent(own, "/data"), ["key", "id=7; pass=1"]);
    for (const found of [sent(other, "/third"), sent(other, "/moved"), sent(own, "/borrowed")]) {
      assert.deepEqual(found, [undefined, undefined]);
    }
  });

  test("a page whose script spins runs into --timeout", async (t) => {
    const { origin } = await site(t, { "/": page("for (;;);") });
    assert.deepEqual(outcomes(await render(origin, "--allow-private-hosts", "--timeout", "3")), ["limit-timeout"]);
  });

  test("infer takes it too, and without it a page that is empty until it renders gets a hint", async (t) => {
    const cards = ["Sencha", "Bancha", "Matcha", "Hojicha"].map((name, at) => `<li><h2>${name}</h2><p class=price>$${at + 5}.50</p></li>`);
    const fill = `document.querySelector("#root").innerHTML = "<ul>${cards.join("")}</ul>"`;
    const shell = (script: string) => `<title>Shop</title><div id="root"><h1>Loading…</h1></div>${script}`;
    const { origin } = await site(t, {
      "/": shell('<script src="/app.js"></script>'),
      "/app.js": fill,
      "/inline": shell(`<script>${fill}</script>`),
    });
    const inline = await folder.selby("crawl", `${origin}/inline`, "--allow-private-hosts");
    assert.deepEqual([/Hojicha/.test(inline.stdout), /Loading/.test(inline.stdout)], [true, false]);
    const plain = await folder.json("infer", origin, "--allow-private-hosts");
    assert.equal(plain.ok, false);
    assert.match(plain.diagnostics.at(-1).hint, /--render/);
    const { fields } = await folder.json("infer", origin, "--allow-private-hosts", "--render", "--timeout", "120");
    assert.ok(fields.some(({ path }) => path.endsWith("[].price")));
  });
});

test("a missing browser gets an error that says what to install", async (t) => {
  const { origin } = await site(t, { "/": page("") });
  const env = { ...process.env, SELBY_BROWSER: folder.path("no-browser") };
  const stderr = await new Promise((done) => {
    const args = [CLI, "run", "s.kdl", origin, "--render", "--allow-private-hosts"];
    execFile(process.execPath, args, { cwd: folder.dir, env }, (_error, _stdout, text) => done(text));
  });
  assert.match(String(stderr), /browser-missing[^]*Install Chrome, Edge or Chromium/);
});
