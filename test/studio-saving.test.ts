import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { workspace } from "./support/cli.ts";
import { useBrowser } from "./support/studio-tab.ts";
import { NO_CHROMIUM } from "./support/studio.ts";

const PAGE = "<h1>Onion tart</h1><p class=by>Kitchen desk</p><div class=serves>Serves four</div>";

const HANDWRITTEN = `// Ours, by hand.
struct Recipe {
  // In capitals, as the printer wants it.
  title { css "h1"; text; upper }
}
`;

describe("keeping work in the studio", { timeout: 600_000, skip: NO_CHROMIUM }, () => {
  const { open, tabAt } = useBrowser();

  test("a crash loses nothing: the tab says so, and the same command brings the work back", async (t) => {
    const folder = workspace({ "a.html": PAGE });
    const first = await open(t, folder, "a.html");
    await first.mark("Onion tart", "title");
    first.child.kill("SIGKILL");
    await first.tab.getByText("The studio has stopped.").waitFor();

    const second = await open(t, folder, "a.html", "--port", new URL(first.address).port);
    assert.deepEqual([await second.rows(), await second.saving()], [[["Onion tart"]], "Unsaved changes"]);
    assert.match((await second.tab.locator(".notice").textContent())!, /unsaved work from last time is back/);
    await first.tab.reload();
    assert.equal(await first.tab.locator("h1").textContent(), "This address is out of date");
  });

  test("two tabs stay in step, and unsaved changes show in a narrow window, also when every field is gone", async (t) => {
    const one = await open(t, workspace({ "a.html": PAGE }), "a.html", "-o", "s.kdl");
    const other = await tabAt(t, one.address, { viewport: { width: 860, height: 700 } });
    await one.mark("Onion tart", "title");
    await other.tab.getByLabel("Name of title").waitFor();
    assert.ok(await other.tab.getByText("Unsaved changes").isVisible());
    assert.ok((await other.tab.locator("#find").boundingBox())!.width > 140);
    await other.click(other.button("Save"));
    await one.tab.getByText("Saved", { exact: true }).waitFor();
    await other.click(other.button("Edit title"));
    await other.click(other.button("Delete"));
    assert.equal(await other.saving(), "Unsaved changes");
  });

  test("a written schema shows what it extracts, and an edit of its file joins the unsaved changes", async (t) => {
    const folder = workspace({ "a.html": PAGE, "s.kdl": HANDWRITTEN });
    const { tab, idle, click, mark, rows, button, saving } = await open(t, folder, "a.html", "-o", "s.kdl");
    assert.deepEqual([await rows(), await saving()], [[["ONION TART"]], "Saved"]);
    await mark("Kitchen desk", "by");
    const edited = HANDWRITTEN.replace("upper }\n", 'lower }\n  serves { css ".serves"; text }\n');
    folder.write("s.kdl", edited);
    await tab.getByLabel("Name of serves").waitFor().then(idle);
    assert.deepEqual(await rows(), [["onion tart", "Serves four", "Kitchen desk"]]);
    await click(button("Save"));
    assert.equal(folder.read("s.kdl").replace(/^ {2}by \{[^}]*\}\n/m, ""), edited);
  });

  test("a file that has been edited into a fault is replaced only on request, and a copy is kept", async (t) => {
    const folder = workspace({ "a.html": PAGE, "s.kdl": HANDWRITTEN });
    const { tab, click, mark, button } = await open(t, folder, "a.html", "-o", "s.kdl");
    await mark("Kitchen desk", "by");
    folder.write("s.kdl", "struct Recipe {");
    await tab.getByText("File changed").waitFor();
    await click(button("Save"));
    await click(button("Cancel"));
    assert.equal(folder.read("s.kdl"), "struct Recipe {");
    await click(button("Save"));
    await click(button("Replace"));
    assert.match(folder.read("s.kdl"), /by \{/);
    assert.equal(folder.read("s.kdl.bak"), "struct Recipe {");
  });
});
