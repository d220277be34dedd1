import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, before, describe, test } from "node:test";
import { chromium, type Browser } from "playwright-core";
import { workspace } from "./support/cli.ts";
import { CHROMIUM, CHROMIUM_FLAGS, shopPages, shopTeas, startStudio } from "./support/studio.ts";

describe(
  "the studio in Chromium",
  { timeout: 240_000, skip: !CHROMIUM && "no Chromium on PATH; install it, or name a browser in SELBY_BROWSER" },
  () => {
    let browser: Browser;
    before(async () => void (browser = await chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS })));
    after(() => browser.close());

    async function open(t, folder, ...args: string[]) {
      const { address } = await startStudio(t, folder, ...args);
      const tab = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
      const faults: Error[] = [];
      tab.on("pageerror", (fault) => faults.push(fault));
      t.after(async () => {
        await tab.close();
        assert.deepEqual(faults, []);
      });
      const idle = () => tab.locator('body[aria-busy="false"]').waitFor();
      const frame = tab.frameLocator("#frame");
      const click = async (target, options = {}) => {
        await (typeof target === "string" ? frame.getByText(target, { exact: true }) : target).click({ force: true, ...options });
        await idle();
      };
      const press = async (...keys: string[]) => {
        for (const key of keys) await tab.keyboard.press(key).then(idle);
      };
      const name = (text: string) => tab.keyboard.type(text).then(() => press("Enter"));
      const rows = () =>
        tab
          .locator("#output tr.here")
          .evaluateAll((all) => all.map((row) => [...row.querySelectorAll("td:not(.page)")].map((cell) => cell.textContent)));
      const button = (label: string) => tab.getByRole("button", { name: label, exact: true });
      await tab.goto(address);
      await idle();
      return { tab, frame, idle, click, press, name, rows, button };
    }

    test("four clicks and a rejection give a list with three fields, which is saved and taken up again", async (t) => {
      const folder = workspace(shopPages);
      const { tab, frame, idle, click, name, rows, button } = await open(t, folder, "green.html", "black.html", "-o", "teas.kdl");
      await frame.getByText("Sencha").hover();
      assert.match((await tab.locator("#cursor-label").textContent())!, /^New field/);
      await click("Sencha");
      await name("tea");
      await click("Dragon Well");
      assert.equal(await frame.locator("[data-selby-match]").last().textContent(), "Woojeon");
      await click("Uji, Japan");
      await name("from");
      await click("£12.50");
      await name("cost");
      await tab.getByLabel("Type of cost").selectOption("number").then(idle);
      await click(frame.locator(".partner"), { position: { x: 4, y: 140 } });
      const expected = (page) => shopTeas[page].map((tea) => [tea.name, String(tea.origin), String(tea.price)]);
      assert.deepEqual(await rows(), expected("green.html"));
      await click(button("Next page"));
      assert.deepEqual(await rows(), expected("black.html"));

      await click(button("Download"));
      const [download] = await Promise.all([tab.waitForEvent("download"), click(tab.getByText("Results as CSV"))]);
      assert.match(
        readFileSync(await download.path(), "utf8"),
        /^\uFEFFpage,items\.tea,items\.from,items\.cost\ngreen\.html,Sencha,"Shizuoka, Japan",12\.5\n/,
      );
      await click(button("Save"));
      const { items } = JSON.parse((await folder.selby("run", "teas.kdl", "oolong.html")).stdout);
      assert.deepEqual(
        items,
        shopTeas["oolong.html"].map((tea) => ({ tea: tea.name, from: tea.origin, cost: tea.price })),
      );
      assert.deepEqual(await (await open(t, folder, "-o", "teas.kdl")).rows(), expected("green.html"));
    });

    test("a field is reordered, read from an attribute, widened, deleted and brought back", async (t) => {
      const page =
        '<link rel=canonical href="https://tea.example/"><h1><a href="/sencha"><b>Sencha</b></a> tea</h1><p class=origin>Japan</p>';
      const { tab, idle, click, press, name, rows, button } = await open(t, workspace({ "a.html": page }), "a.html");
      await click("Sencha");
      await name("tea");
      await click("Japan");
      await click(button("Details of tea"));
      await click(button("Move tea down"));
      assert.deepEqual(await rows(), [["Japan", "Sencha"]]);
      await tab.getByLabel("Take").selectOption("href").then(idle);
      assert.deepEqual(await rows(), [["Japan", "https://tea.example/sencha"]]);
      await tab.getByLabel("Take").selectOption("").then(idle);
      await click(button("Step to the parent of tea"));
      assert.deepEqual(await rows(), [["Japan", "Sencha tea"]]);
      await click(button("Delete tea"));
      assert.deepEqual(await rows(), [["Japan"]]);
      await press("Control+z");
      assert.deepEqual(await rows(), [["Japan", "Sencha tea"]]);
    });

    test("dragging over text takes that part of every record", async (t) => {
      const page = `<ul style="font: 20px monospace">${["Weight: 100", "Weight: 75", "Weight: 250"].map((text) => `<li><span>${text}</span>`).join("")}</ul>`;
      const { tab, frame, idle, click, rows } = await open(t, workspace({ "a.html": page }), "a.html");
      const { x, y, width, height } = (await frame.getByText("Weight: 100").boundingBox())!;
      // Playwright's own drag waits for a timer in every frame, and the page's frame runs none.
      const input = await tab.context().newCDPSession(tab);
      for (const [type, across] of [
        ["mousePressed", 8 / 11],
        ["mouseMoved", 0.99],
        ["mouseReleased", 0.99],
      ] as const) {
        await input.send("Input.dispatchMouseEvent", {
          type,
          x: x + width * across,
          y: y + height / 2,
          button: "left",
          buttons: 1,
          clickCount: 1,
        });
      }
      await idle();
      await click("Weight: 75");
      assert.deepEqual(await rows(), [["100"], ["75"], ["250"]]);
    });

    test("the keyboard alone marks, finds, names and saves, and an edited schema is replaced only on request", async (t) => {
      const page = '<meta name=author content="Kitchen desk"><h1>Onion tart</h1><ol class=steps><li>Slice.<li>Warm.<li>Bake.</ol>';
      const folder = workspace({ "a.html": page, "s.kdl": "// mine\n" });
      const { tab, press, name, rows, button } = await open(t, folder, "a.html", "-o", "s.kdl");
      await press("ArrowDown", "ArrowDown", "Enter");
      await name("steps");
      await press("ArrowDown", "Enter", "/");
      await tab.keyboard.type("Kitchen");
      await tab.locator("#hits button").waitFor();
      await press("ArrowDown", "Enter");
      await name("author");
      assert.deepEqual(await rows(), [["Kitchen desk"], ["Slice."], ["Warm."], ["Bake."]]);
      const answer = async (label: string) => {
        await tab.keyboard.press("Control+s");
        await button(label).focus({ timeout: 10_000 });
        await press("Enter");
      };
      await answer("Keep it");
      assert.equal(folder.read("s.kdl"), "// mine\n");
      await answer("Replace");
      assert.match(folder.read("s.kdl"), /steps/);
    });

    test("suggestions become fields", async (t) => {
      const { click, rows, button } = await open(t, workspace(shopPages), "oolong.html");
      await click(button("Add all"));
      const cells = (await rows()).flat();
      for (const { name, origin } of shopTeas["oolong.html"]) assert.ok(cells.includes(name) && cells.includes(origin), name);
    });

    test("a click names our own node where the markup would parse differently a second time", async (t) => {
      const page = `<form><div></form><form id=inner><i>nested form</i></form></div><a href=1><table><a href=2>nested link</a><tr><td>cell</table></a>
      <p><b>one<p>two</b><x"y a"b=1>odd tag</x"y><h1><table><h2>nested heading</h2></table></h1>`;
      const { click, rows } = await open(t, workspace({ "a.html": page }), "a.html");
      const texts = ["nested form", "nested link", "cell", "two", "odd tag", "nested heading"];
      for (const text of texts) await click(text, { modifiers: ["Shift"] });
      assert.deepEqual(await rows(), [texts]);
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
      const { tab, frame, click } = await open(
        t,
        workspace({ "a.html": page, "a_files/beside.css": "h1 { color: rgb(1, 2, 3) }" }),
        "a.html",
      );
      const useAll = async () => {
        for (const text of ["Title", "Send", "Link", "Code"]) await click(text, { modifiers: text === "Link" ? [] : ["Shift"] });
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
  },
);
