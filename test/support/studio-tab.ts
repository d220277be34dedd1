import assert from "node:assert/strict";
import { after, before } from "node:test";
import { chromium, type Browser, type Locator } from "playwright-core";
import { CHROMIUM, CHROMIUM_FLAGS, startStudio } from "./studio.ts";

/** A person at a tab of the studio. All input is real mouse and key events. */
export async function tabAt(t, browser: Browser, address: string, options = {}) {
  const tab = await browser.newPage({ viewport: { width: 1400, height: 1000 }, ...options });
  tab.setDefaultTimeout(Number(process.env.STUDIO_WAIT ?? 60_000));
  const faults: Error[] = [];
  tab.on("pageerror", (fault) => faults.push(fault));
  t.after(async () => {
    await tab.close();
    assert.deepEqual(faults, []);
  });
  const frame = tab.frameLocator("#frame");
  const input = await tab.context().newCDPSession(tab);

  const idle = () => tab.locator('body[aria-busy="false"]').waitFor();
  const onPage = (target: string | Locator) => (typeof target === "string" ? frame.getByText(target, { exact: true }).first() : target);
  /** A point of an element, as shares of its width and height. */
  const pointOf = async (target: string | Locator, across = 0.5, down = 0.5) => {
    await onPage(target).evaluate((element) => element.scrollIntoView({ block: "nearest" }));
    const { x, y, width, height } = (await onPage(target).boundingBox())!;
    return { x: x + width * across, y: y + height * down };
  };
  // Playwright's own drag waits for a timer in every frame, and the page's frame runs none.
  const mouse = (type, point, more = {}) =>
    input.send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1, ...more });
  const clickAt = async (point, clickCount = 1) => {
    await mouse("mouseMoved", point, { button: "none" });
    await mouse("mousePressed", point, { clickCount });
    await mouse("mouseReleased", point, { clickCount });
  };
  const click = async (target: string | Locator, across?: number, down?: number) => {
    await clickAt(await pointOf(target, across, down));
    await idle();
  };
  const drag = async (target: string | Locator, from: number, to: number, more = {}) => {
    const [start, end] = [await pointOf(target, from), await pointOf(target, to)];
    await mouse("mousePressed", start, more);
    await mouse("mouseMoved", end, { buttons: 1, ...more });
    await mouse("mouseReleased", end, more);
    await idle();
  };
  const press = async (...keys: string[]) => {
    for (const key of keys) await tab.keyboard.press(key).then(idle);
  };
  const button = (name: string) => tab.getByRole("button", { name, exact: true });
  const offers = () => tab.locator("#offers li > span").evaluateAll((all) => all.map((offer) => offer.firstChild!.textContent));
  /** Takes an offer of the open menu, under a name if one is given. */
  const choose = async (offer: string | RegExp, name = "") => {
    await tab.keyboard.type(name);
    const option = tab.locator("#offers li").filter({ hasText: offer }).first();
    if ((await option.count()) === 0) await click(button("More choices"));
    await click(option);
  };
  /** Clicks a value, names it and presses Enter, which takes the likeliest offer. */
  const mark = async (target: string | Locator, name = "") => {
    await click(target);
    await tab.keyboard.type(name);
    await press("Enter");
  };
  /** The rows of the shown table for the shown page. An empty cell is null. */
  const rows = (selector = "tr.here") =>
    tab
      .locator(`#results tbody ${selector}`)
      .evaluateAll((all) =>
        all.map((row) => [...row.querySelectorAll("td")].map((cell) => (cell.matches(".null") ? null : cell.textContent))),
      );
  const fields = () => tab.locator("#fields input.name").evaluateAll((all) => all.map((box) => (box as HTMLInputElement).value));
  const saving = () => tab.locator("#saving span").textContent();

  await tab.goto(address);
  await idle();
  return { tab, frame, idle, pointOf, mouse, clickAt, click, drag, press, button, offers, choose, mark, rows, fields, saving };
}

/** One browser for a suite. `open` starts a studio in a folder, and opens a tab on it. */
export function useBrowser() {
  let browser: Browser;
  before(async () => void (browser = await chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS })));
  after(() => browser.close());
  return {
    tabAt: (t, address: string, options?) => tabAt(t, browser, address, options),
    async open(t, folder, ...args: string[]) {
      const studio = await startStudio(t, folder, ...args);
      return { ...studio, ...(await tabAt(t, browser, studio.address)) };
    },
  };
}
