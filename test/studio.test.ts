import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { workspace } from "./support/cli.ts";
import { POSTS, THREAD } from "./support/forum.ts";
import { useBrowser } from "./support/studio-tab.ts";
import { NO_CHROMIUM, pagesOf, shopPages, shopTeas, truthOf } from "./support/studio.ts";

const teaRows = (page: string) => shopTeas[page].map(({ name, origin, price }) => [name, origin, String(price)]);

describe("pointing in the studio", { timeout: 600_000, skip: NO_CHROMIUM }, () => {
  const { open } = useBrowser();

  test("a click for each field and one for an advert give a shop's list, which is saved and opened again", async (t) => {
    const folder = workspace(shopPages);
    const { tab, frame, idle, click, press, mark, choose, offers, rows, button, saving } = await open(
      t,
      folder,
      "green.html",
      "black.html",
      "-o",
      "teas.kdl",
    );
    await click("Sencha");
    assert.match((await offers())[0]!, /^New list of all 1\d texts like this$/);
    await tab.keyboard.type("tea", { delay: 80 });
    await press("Enter");
    assert.equal(await frame.locator("[data-selby-match]").last().textContent(), "Woojeon");
    await mark("Uji, Japan", "from");
    await mark("£12.50", "cost");
    await tab.getByLabel("Type of cost").selectOption("number").then(idle);
    await click("Cast-iron teapot");
    await choose("Not this record");
    assert.deepEqual(await rows(), teaRows("green.html"));
    await click(button("Next page"));
    assert.deepEqual(await rows(), teaRows("black.html"));

    assert.equal(await saving(), "Unsaved changes");
    await click(button("Save"));
    assert.equal(await saving(), "Saved");
    const [items] = Object.values(JSON.parse((await folder.selby("run", "teas.kdl", "oolong.html")).stdout));
    assert.deepEqual(
      items,
      shopTeas["oolong.html"].map((tea) => ({ tea: tea.name, from: tea.origin, cost: tea.price })),
    );
    assert.deepEqual(await (await open(t, folder, "-o", "teas.kdl")).rows(), teaRows("green.html"));
  });

  test("nothing is lost when clicks and keys come faster than the server answers", async (t) => {
    const folder = workspace(shopPages);
    const { tab, idle, pointOf, clickAt, fields, saving, button } = await open(
      t,
      folder,
      "green.html",
      "black.html",
      "oolong.html",
      "-o",
      "teas.kdl",
    );
    const points = [await pointOf("Sencha"), await pointOf("£18.00"), await pointOf("Kyoto, Japan"), await pointOf(button("Save"))];
    const slow = async (route) => setTimeout(() => void route.continue().catch(() => {}), 300);
    await tab.route("**/api/{step,offers}*", slow);
    for (const [at, name] of ["tea", "cost", "from"].entries()) {
      await clickAt(points[at]);
      await tab.keyboard.type(name);
      // The last name is still in its box when Save is pressed.
      if (name !== "from") await tab.keyboard.press("Enter");
    }
    await clickAt(points[3]);
    await tab.locator("#wait").waitFor();
    await idle();
    assert.deepEqual((await fields()).slice(1), ["tea", "cost", "from"]);
    assert.equal(await saving(), "Saved");
    assert.match(folder.read("teas.kdl"), /from/);

    await clickAt(await pointOf(tab.getByLabel("Name of cost")));
    await tab.keyboard.press("Control+a");
    await tab.keyboard.type("price");
    await clickAt(points[3]);
    await idle();
    assert.match(folder.read("teas.kdl"), /^ +price /m);
  });

  test("quick presses of a page key all count", async (t) => {
    const pages = Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((number) => [`${number}.html`, `<h1>Page ${number}</h1>`]));
    const { tab, frame, idle, click, press } = await open(t, workspace(pages), ...Object.keys(pages));
    await click("Page 1");
    await press("Escape");
    for (let times = 0; times < 6; times++) await tab.keyboard.press("]", { delay: 15 });
    await idle();
    assert.equal(await frame.locator("h1").textContent(), "Page 7");
  });

  test("a forum's posts become records, with a list of tags in each, by double clicks and one choice", async (t) => {
    const { tab, idle, pointOf, clickAt, click, choose, rows } = await open(t, workspace({ "a.html": THREAD }), "a.html");
    for (const text of [POSTS[1].text, "Ines"]) {
      const point = await pointOf(text);
      await clickAt(point);
      await clickAt(point, 2);
      await idle();
    }
    await click("solved");
    await choose("New list in each record", "tags");
    assert.equal(await tab.locator("#menu").count(), 0);
    assert.deepEqual(
      await rows(),
      POSTS.map(({ text, author, tags }) => [text, author, tags.join(" | ") || null]),
    );
  });

  test("a record can be left out and brought back, and deleting or renaming a field changes no other", async (t) => {
    const { tab, click, press, mark, choose, rows, button } = await open(t, workspace(pagesOf("ads-between-records")), "a.html", "b.html");
    const flats = (page) => truthOf("ads-between-records")[page].logements;
    await mark("Maison de pêcheur", "titre");
    await mark("980 €", "loyer");
    await click("49 €");
    await choose("Not this record");
    assert.deepEqual(await rows("tr:not(.spacer)"), [...flats("a.html"), ...flats("b.html")].map(Object.values));
    await click(tab.getByLabel("Name of titre"));
    await press("Control+a", "x", "Enter");
    await click(button("Edit x"));
    await click(button("Delete"));
    assert.equal(await tab.locator(":focus").getAttribute("aria-label"), "Edit loyer");
    assert.deepEqual(await rows(), [["540 €"], ["720 €"], ["980 €"], ["390 €"]]);
    await press("Control+z", "Control+z", "Control+y");
    await mark("Garde-meuble chauffé");
    assert.deepEqual((await rows())[0], ["Garde-meuble chauffé", "49 €"]);
  });

  test("an image that does not load can be clicked, and a link's address needs no key", async (t) => {
    const card = (n) => `<li class=card><img src="/i/${n}.jpg"><a class=name href="/t/${n}">Tea ${n}</a>`;
    const page = `<link rel=canonical href="https://tea.example/"><ul>${[1, 2, 3].map(card).join("")}</ul>`;
    const { frame, click, mark, choose, rows } = await open(t, workspace({ "a.html": page }), "a.html");
    await mark("Tea 1");
    await mark(frame.locator("img").nth(1));
    await click("Tea 1");
    await choose("from this link");
    assert.deepEqual(
      await rows(),
      [1, 2, 3].map((n) => [`Tea ${n}`, `https://tea.example/i/${n}.jpg`, `https://tea.example/t/${n}`]),
    );
  });

  test("dragging takes that part of every record, also with Shift, and one column downloads as rows", async (t) => {
    const page = `<ul style="font: 20px monospace">${["100", "750", "250"].map((grams) => `<li><span>Weight: ${grams}</span>`).join("")}</ul>`;
    const { tab, drag, click, choose, rows, button } = await open(t, workspace({ "a.html": page }), "a.html");
    await drag("Weight: 100", 8 / 11, 0.99, { modifiers: 8 });
    await choose("New list", "grams");
    assert.deepEqual(await rows(), [["100"], ["750"], ["250"]]);
    await click(button("Download"));
    const [download] = await Promise.all([tab.waitForEvent("download"), click(tab.getByText("as CSV"))]);
    assert.equal(readFileSync(await download.path(), "utf8"), "\uFEFFpage,grams\na.html,100\na.html,750\na.html,250\n");
  });

  test("a field is reordered, read from an attribute and widened, and the arrow keys pass a type that is refused", async (t) => {
    const page =
      '<link rel=canonical href="https://tea.example/"><h1><a href="/sencha"><b>Sencha</b></a> tea</h1><p class=picked>3 May 2024</p>';
    const { tab, idle, click, press, mark, rows, button } = await open(t, workspace({ "a.html": page }), "a.html");
    await mark("Sencha", "tea");
    await mark("3 May 2024", "picked");
    await click(button("Edit tea"));
    await click(button("Down"));
    assert.deepEqual(await rows(), [["3 May 2024", "Sencha"]]);
    await tab.getByLabel("Read", { exact: true }).selectOption("href").then(idle);
    assert.deepEqual(await rows(), [["3 May 2024", "https://tea.example/sencha"]]);
    await tab.getByLabel("Read", { exact: true }).selectOption("").then(idle);
    await click(button("Widen"));
    await tab.getByLabel("Type of picked").focus();
    await press("ArrowDown", "ArrowDown");
    assert.deepEqual(await rows(), [["2024-05-03", "Sencha tea"]]);
  });

  test("the keyboard alone marks, finds a hidden value, names the file and saves", async (t) => {
    const page = '<meta name=author content="Kitchen desk"><h1>Onion tart</h1><ol class=steps><li>Slice.<li>Warm.<li>Bake.</ol>';
    const folder = workspace({ "a.html": page });
    const { tab, press } = await open(t, folder, "a.html");
    await press("Control+s");
    assert.match((await tab.locator(".notice").textContent())!, /^There are no fields yet\./);
    await press("ArrowDown", "ArrowDown", "Enter");
    await tab.keyboard.type("steps\n/Kitchen\n");
    await tab.locator("#menu").waitFor();
    await tab.keyboard.type("author\n");
    await press("Control+s");
    await tab.keyboard.type("tart");
    await press("Enter");
    assert.deepEqual(JSON.parse((await folder.selby("run", "tart.kdl", "a.html")).stdout), {
      steps: ["Slice.", "Warm.", "Bake."],
      author: "Kitchen desk",
    });
  });

  test("Add all takes every suggestion once, on a page with two lists", async (t) => {
    const { idle, pointOf, clickAt, fields, rows, tab, click, button } = await open(
      t,
      workspace(pagesOf("recipe-page")),
      "tart.html",
      "soup.html",
    );
    const point = await pointOf(button("Add all"));
    await clickAt(point);
    await clickAt(point, 2);
    await idle();
    const names = await fields();
    assert.ok(
      ["title", "ingredients", "steps"].every((name) => names.includes(name)) && !names.some((name) => name.endsWith("_2")),
      names.join(),
    );
    await click(tab.getByRole("tab", { name: "steps" }));
    assert.deepEqual((await rows()).flat(), truthOf("recipe-page")["tart.html"].steps);
  });

  test("a click names our own node where the markup would parse differently a second time", async (t) => {
    const page = `<form><div></form><form id=inner><i>nested form</i></form></div><a href=1><table><a href=2>nested link</a><tr><td>cell</table></a>
      <p><b>one<p>two</b><x"y a"b=1>odd tag</x"y><h1><table><h2>nested heading</h2></table></h1>`;
    const { click, choose, rows } = await open(t, workspace({ "a.html": page }), "a.html");
    const texts = ["nested form", "nested link", "cell", "two", "odd tag", "nested heading"];
    for (const text of texts) await click(text).then(() => choose("just this text"));
    assert.deepEqual(await rows(), [texts]);
  });
});
