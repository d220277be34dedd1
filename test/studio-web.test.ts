import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, test } from "node:test";
import { workspace } from "./support/cli.ts";
import { useBrowser } from "./support/studio-tab.ts";
import { NO_CHROMIUM } from "./support/studio.ts";
import { TEAS, teaSite } from "./support/tea-site.ts";

describe("the studio and the web", { timeout: 600_000, skip: NO_CHROMIUM }, () => {
  const { open } = useBrowser();

  test("from an address to a crawl: samples, the next link, detail pages, a trial, and the command that does the whole", async (t) => {
    const { origin } = await teaSite(t);
    const folder = workspace();
    const { tab, frame, click, press, mark, choose, offers, rows, button } = await open(
      t,
      folder,
      "-o",
      "teas.kdl",
      "--allow-private-hosts",
    );
    await tab.keyboard.type(`${origin}/teas`);
    await press("Enter");
    await click(button("Load them"));
    await frame.locator('img[src$="sencha.svg"]:not([data-selby-missing])').waitFor();
    await mark("Sencha", "name");
    await click("Bancha");
    await choose("from this link", "url");
    await click("Next ›");
    assert.equal((await offers())[0], "Use as the link to the next page");
    await press("Enter");

    await click(tab.getByRole("tab", { name: "Crawl" }));
    await click(button("Fetch a few more pages"));
    assert.equal(await tab.getByLabel("Page", { exact: true }).locator("option").count(), 3);
    await click(button("Follow url"));
    await mark(TEAS[0].stock, "stock");
    assert.deepEqual((await rows("tr:not(.spacer)")).flat(), ["10 tins", "13 tins", "16 tins"]);
    await click(tab.getByRole("tab", { name: "Crawl" }));
    await click(button("Try a short crawl"));
    assert.deepEqual(await tab.locator("#trial b").allTextContents(), [...Array(3).fill("4 records"), ...Array(3).fill("detail page")]);

    await click(button("Save"));
    const [, ...words] = (await tab.locator(".command code").textContent())!.split(" ").map((word) => word.replaceAll("'", ""));
    assert.equal((await folder.selby(...words)).code, 0);
    const lines = folder.read("data.csv").trim().split("\n").slice(1);
    assert.deepEqual(
      lines.map((line, at) => line.includes(TEAS[at].name) && line.includes(TEAS[at].stock)),
      TEAS.map(() => true),
    );
  });

  test("a page can be opened with its scripts run, or from a file that is given to the browser", async (t) => {
    const { origin } = await teaSite(t);
    const { tab, idle, click, press, mark, rows, button } = await open(t, workspace(), "--allow-private-hosts");
    await tab.keyboard.type(`${origin}/gone`);
    await press("Enter");
    assert.match((await tab.getByRole("alert").textContent())!, /404/);
    await tab.getByLabel("Address").fill(`${origin}/app`);
    await click(tab.getByLabel("Run the page's scripts"));
    await click(button("Open"));
    await mark("Half price", "offer");
    await click(button("Add pages"));
    await tab
      .getByLabel("Saved pages")
      .setInputFiles({ name: "old.html", mimeType: "text/html", buffer: Buffer.from('<main><p id="offer">Two for one') });
    await tab.getByRole("dialog").waitFor({ state: "hidden" }).then(idle);
    assert.deepEqual(await rows("tr:not(.spacer)"), [["Half price"], ["Two for one"]]);
  });

  test("a saved page keeps its styles, runs nothing, and asks for nothing outside until remote styles are on", async (t) => {
    const asked: string[] = [];
    let connections = 0;
    const other = createServer((request, response) => {
      asked.push(request.url!, new URL(request.headers.referer ?? at).pathname);
      response.end();
    }).on("connection", () => connections++);
    await once(other.listen(0, "127.0.0.1"), "listening");
    t.after(() => other.close().closeAllConnections());
    const at: string = `http://127.0.0.1:${(other.address() as AddressInfo).port}`;
    const run = "top.ran = true";
    const page = `<!doctype html><meta http-equiv=refresh content="0; url=${at}/refresh"><base href="${at}/">
      <link rel=preconnect href="${at}"><link rel=prefetch href="${at}/prefetch"><link rel=stylesheet href="${at}/remote.css">
      <link rel=stylesheet href="a_files/beside.css"><style>@import "${at}/import.css"; h1 { font-size: 41px; background: url(${at}/background.png) }</style>
      <script>${run}</script><script src="${at}/script.js"></script><body onload="${run}">
      <h1 style="letter-spacing: 3px" onmouseover="${run}">Title</h1><img src="${at}/image.png" onerror="${run}">
      <iframe src="${at}/frame" srcdoc="<script>${run}</script>"></iframe><object data="${at}/object"></object><video src="${at}/video"></video>
      <svg><script>${run}</script></svg><noscript><img src="${at}/noscript.png"></noscript>
      <form action="${at}/form"><button>Send</button></form><a href="${at}/link" ping="${at}/ping">Link</a> <a href="javascript:${run}">Code</a>`;
    const { tab, frame, click, press } = await open(
      t,
      workspace({ "a.html": page, "a_files/beside.css": "h1 { color: rgb(1, 2, 3) }" }),
      "a.html",
    );
    const useAll = async () => {
      for (const text of ["Title", "Send", "Link", "Code"]) await click(text).then(() => press("Escape"));
    };
    await useAll();
    const style = await frame
      .locator("h1")
      .evaluate((title) => ["color", "fontSize", "letterSpacing"].map((name) => getComputedStyle(title)[name]));
    assert.deepEqual(style, ["rgb(1, 2, 3)", "41px", "3px"]);
    assert.equal(connections, 0);

    await click(tab.getByLabel("Remote styles and images"));
    await useAll();
    assert.deepEqual([...new Set(asked)].sort(), ["/", "/background.png", "/image.png", "/import.css", "/remote.css"]);
    assert.equal(await tab.evaluate("window.ran"), undefined);
  });
});
