import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { workspace } from "./support/cli.ts";
import { useBrowser } from "./support/studio-tab.ts";
import { NO_CHROMIUM, pagesOf, truthOf } from "./support/studio.ts";

describe("reviewing results in the studio", { timeout: 600_000, skip: NO_CHROMIUM }, () => {
  const { open } = useBrowser();

  test("one click shows the pages on which a field is empty, and a row leads to its page", async (t) => {
    const page = (n) =>
      `<h1>Tea ${n}</h1>${n % 4 === 3 ? "" : `<p class=origin>Garden ${n}</p><ul class=notes><li>Sweet ${n}<li>Mild ${n}<li>Nutty ${n}</ul>`}`;
    const pages = Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((n) => [`${n}.html`, page(n)]));
    const { tab, frame, click, mark, rows, button } = await open(t, workspace(pages), ...Object.keys(pages));
    await mark("Tea 1", "title");
    await mark("Garden 1", "origin");
    await mark("Mild 1", "notes");
    await click(button("Show where origin is empty"));
    assert.deepEqual(await rows("tr:not(.spacer)"), [
      ["Tea 3", null],
      ["Tea 7", null],
    ]);
    await click(tab.getByRole("cell", { name: "Tea 7" }));
    assert.equal(await frame.locator("h1").textContent(), "Tea 7");
    await click(button("Show where notes is empty"));
    assert.deepEqual(await tab.locator("#results tbody th").allTextContents(), ["3.html", "7.html"]);
  });

  test("the pane can be enlarged, has every row of a long list, sorts them, and a cell leads to its node", async (t) => {
    const page = `<ul class=teas>${Array.from({ length: 600 }, (_, n) => `<li>Tea ${n + 1}`).join("")}</ul>`;
    const { tab, frame, pointOf, mouse, click, mark, rows, button } = await open(t, workspace({ "a.html": page }), "a.html");
    await mark("Tea 2", "tea");
    const heightOf = async () => (await tab.locator("#results").boundingBox())!.height;
    const [before, grip] = [await heightOf(), await pointOf(tab.getByRole("separator"))];
    await mouse("mousePressed", grip, { buttons: 1 });
    await mouse("mouseMoved", { x: grip.x, y: grip.y - 250 }, { buttons: 1 });
    await mouse("mouseReleased", { x: grip.x, y: grip.y - 250 });
    assert.ok((await heightOf()) > before + 240);

    await tab.locator(".rows").evaluate((box) => box.scrollTo({ top: box.scrollHeight }));
    await click(tab.getByRole("cell", { name: "Tea 600" }));
    assert.ok(await frame.getByText("Tea 600").evaluate((item) => item.getBoundingClientRect().bottom <= innerHeight));
    await click(button("tea"));
    await click(button("tea"));
    assert.deepEqual((await rows()).slice(0, 2), [["Tea 600"], ["Tea 599"]]);
  });

  test("a question lights each option on its page, and one click answers it", async (t) => {
    const files = {
      "a.html": "<p class=lead>Fresh</p><p class='price amount'>12 euros</p>",
      "b.html": "<p class=lead>Old</p><p class=price>8 euros</p><p class=amount>9 euros</p>",
    };
    const { tab, frame, idle, pointOf, mouse, click, choose, rows } = await open(t, workspace(files), "a.html", "b.html");
    await click("12 euros");
    await choose("just this", "cost");
    const option = tab.locator("#questions .option", { hasText: "9 euros" });
    await mouse("mouseMoved", await pointOf(option), { button: "none" }).then(idle);
    assert.equal(await frame.locator("[data-selby-suggested]").textContent(), "9 euros");
    await click(option);
    assert.deepEqual(await rows("tr:not(.spacer)"), [["12 euros"], ["9 euros"]]);
    assert.equal(await tab.locator("#questions").count(), 0);
  });

  test("search finds a value of embedded data, which becomes a field on every page", async (t) => {
    const { tab, press, rows } = await open(t, workspace(pagesOf("value-in-json-ld")), "a.html", "b.html", "c.html");
    await press("/");
    await tab.keyboard.type("Granary", { delay: 60 });
    await tab.locator("#hits", { hasText: "location" }).waitFor();
    await press("Enter");
    await tab.keyboard.type("venue");
    await press("Enter");
    const truth = truthOf("value-in-json-ld");
    assert.deepEqual((await rows("tr:not(.spacer)")).flat(), ["Granary Hall", truth["b.html"].venue, truth["c.html"].venue]);
  });

  test("an optional field stays empty where a record lacks it", async (t) => {
    const { mark, rows } = await open(t, workspace(pagesOf("search-jobs-styled")), "a.html", "b.html");
    const { jobs } = truthOf("search-jobs-styled")["a.html"];
    await mark(jobs[0].role);
    await mark(jobs[0].salary);
    await mark("Urgently hiring");
    const shown = await rows();
    assert.deepEqual(
      shown.map((row) => row.slice(0, 2)),
      jobs.map(({ role, salary }) => [role, salary]),
    );
    assert.deepEqual(new Set(shown.map((row) => row[2])), new Set(["Urgently hiring", null]));
  });
});
