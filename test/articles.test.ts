import assert from "node:assert/strict";
import { test } from "node:test";
import { learnFrom, pageOf } from "./support/learning.ts";

function article(opening: string, extra = "") {
  return pageOf(`<div class="entry">
    <div class="share-buttons"><a href="/x">Share</a> <a href="/m">Mail</a></div>
    <p>${opening} the <strong>old span</strong> sings.</p>
    <div class="ad-slot">Advertisement</div>
    <p><img src="data:image/gif;base64,R0" data-src="/deck.jpg" alt="Deck"></p>${extra}
    <p>And so the story ends, quietly.</p>
    <div class="newsletter"><p>Get our newsletter</p></div></div>`);
}

const OTHER = article("For forty years", `<aside><h3>Read more</h3><a href="/towers">Ten tall towers</a></aside>`);

for (const ending of ["", "ends, quietly."]) {
  test(`an article typed by its opening words${ending && " and its last"} is read whole, without its inserts`, async () => {
    const markdown = await learnFrom(
      article("On windy nights"),
      { body: `On windy nights the **old span**...${ending}` },
      { samples: [OTHER] },
    );
    assert.deepEqual(await markdown.run(OTHER), {
      body: "For forty years the **old span** sings.\n\n![Deck](/deck.jpg)\n\nAnd so the story ends, quietly.",
    });
    const plain = await learnFrom(article("On windy nights"), { body: `On windy nights the old span...${ending}` }, { samples: [OTHER] });
    assert.deepEqual(await plain.run(OTHER), { body: "For forty years the old span sings. And so the story ends, quietly." });
  });
}

test("opening words in a first paragraph that is set in italics give the whole article, and no selector quotes them", async () => {
  const page = (name: string) =>
    pageOf(
      `<div class="post"><p><em>Hello, <strong>${name}</strong>: a letter on tea.</em></p><p>Water matters.</p><p>So do leaves.</p></div>`,
    );
  const { schema, run } = await learnFrom(page("Steeped"), { body: "Hello, **Steeped**: a letter..." });
  assert.doesNotMatch(schema, /Steeped/);
  assert.match(((await run(page("Brewed"))) as { body: string }).body, /Brewed.*So do leaves\.$/s);
});
