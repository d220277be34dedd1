// Each stage of the engine by itself, so that a failure names its stage.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { parsePage } from "../src/dom/parse.ts";
import { itemSeeds } from "../src/induce/candidates/lists/items.ts";
import { listCandidates } from "../src/induce/candidates/lists/members.ts";
import { valueCandidates } from "../src/induce/candidates/value/value.ts";
import { contextOf } from "../src/induce/context.ts";
import { learn } from "../src/induce/decide/learn.ts";
import { emit } from "../src/induce/emit/emit.ts";
import { expectedList, listFit } from "../src/induce/features/list-fit.ts";
import { assess } from "../src/induce/rank/confidence.ts";
import { rank, shortlist } from "../src/induce/rank/rank.ts";
import { outputOf, resultOf } from "../src/induce/results.ts";
import { fieldsIn } from "../src/induce/rule.ts";
import { locate } from "../src/locate/occurrences/occurrences.ts";
import { similarity } from "../src/page/similarity.ts";
import { vocabularyOf } from "../src/page/vocabulary.ts";
import { printSchema } from "../src/schema/print.ts";
import { pathCss } from "../src/search/path.ts";
import { searchPaths } from "../src/search/search.ts";
import { selectAll } from "../src/selector/query.ts";
import { EMBEDDED_WEIGHTS } from "../src/weights/embedded.ts";
import { amountOf, costOf, feature, reasonsOf, WEIGHTS } from "../src/weights/features.ts";
import { LIST_WEIGHTS } from "../src/weights/lists.ts";
import { READER_WEIGHTS } from "../src/weights/readers.ts";
import { SELECTOR_WEIGHTS } from "../src/weights/selectors.ts";
import { VALUE_WEIGHTS } from "../src/weights/values.ts";

/** A task and its context, from one labelled page and some unlabelled ones. */
function taskOf<Data>(html: string, name: string | undefined, data: Data, samples: string[] = [], portable = false) {
  const page = parsePage(html);
  const examples = [{ page, data: (name === undefined ? data : { [name]: data }) as never }];
  const unlabelled = samples.map((sample) => parsePage(sample).document);
  const task = { path: name ?? "", name, examples: [{ scope: page.document, data }], unlabelled };
  return { page, examples, task, context: contextOf(examples, { portable }) };
}

const PRODUCT = '<nav><a href="/">Sencha</a></nav><main><h1 class="title">Sencha</h1><p class="by"><b class="maker">Halden</b></p></main>';

describe("weights", () => {
  test("no feature has a row in two tables", () => {
    const tables = [SELECTOR_WEIGHTS, READER_WEIGHTS, EMBEDDED_WEIGHTS, VALUE_WEIGHTS, LIST_WEIGHTS];
    const names = tables.flatMap((table) => Object.keys(table));
    assert.deepEqual(
      names.filter((name, at) => names.indexOf(name) < at),
      [],
    );
  });

  test("a cost and its reasons both come from the table", () => {
    const features = [feature("position", 1, ":first-child"), feature("missing", 0.5), feature("step")];
    assert.equal(costOf(features), WEIGHTS.position.weight + WEIGHTS.missing.weight / 2 + WEIGHTS.step.weight);
    assert.deepEqual(reasonsOf(features), [`:first-child: ${WEIGHTS.position.because}`, WEIGHTS.missing.because]);
  });
});

describe("search", () => {
  const search = async (html: string, css: string) => {
    const { document } = parsePage(html);
    const [goal] = selectAll(document, css);
    const found = await searchPaths({
      seeds: [{ goal, scope: document, features: [] }],
      scopes: [document],
      vocabulary: vocabularyOf(undefined, []),
      labels: false,
      judge: ([matches]) => (matches.length > 1 ? "too-wide" : { features: [], result: undefined }),
      slack: 20,
    });
    return { document, goal, selectors: found.map(({ path }) => pathCss(path)) };
  };

  test("every selector that it finds selects its goal alone", async () => {
    const element = fc.tuple(fc.constantFrom("div", "section", "span"), fc.constantFrom("", "card", "price", "note"), fc.boolean());
    const property = fc.asyncProperty(fc.array(element, { minLength: 1, maxLength: 12 }), async (elements) => {
      const html = elements.map(([tag, name, closes]) => `<${tag} class="${name}">x${closes ? `</${tag}>` : ""}`).join("");
      const { document, goal, selectors } = await search(`${html}<span class="price">y</span><u></u>`, "span:has(+ u)");
      for (const css of selectors) {
        assert.deepEqual(
          selectAll(document, css).map(({ index }) => index),
          [goal.index],
          css,
        );
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("a weight changes the order of what is found, and never what is found", async (t) => {
    const html = '<div class="offer"><b id="cost" class="price">5</b></div><b>6</b>';
    const before = (await search(html, "#cost")).selectors;
    const row = WEIGHTS.wordClass as { weight: number };
    const { weight } = row;
    t.after(() => (row.weight = weight));
    row.weight = 50;
    const after = (await search(html, "#cost")).selectors;
    assert.deepEqual([before[0], after[0]], [".price", "#cost"]);
    assert.deepEqual(after.toSorted(), before.toSorted());
  });
});

describe("locate", () => {
  test("a value's every occurrence is kept", () => {
    const occurrences = locate("Sencha", parsePage(`<meta name="title" content="Sencha tea">${PRODUCT}`).document);
    assert.deepEqual(occurrences.map(({ element, whole }) => `${element.tag} ${whole}`).sort(), [
      "a true",
      "h1 true",
      "meta false",
      "nav true",
    ]);
  });
});

describe("features", () => {
  test("a list's fit names the look-alikes that it misses and the strangers that it takes", () => {
    const { document } = parsePage('<ul><li class="tea">A<li class="tea">B<li class="tea">C<li class="pager">2</ul>');
    const [a, b, c, pager] = selectAll(document, "li");
    const evidence = { scope: document, items: [a] as const, holders: [], rejected: [], isPassedOver: () => false };
    const expected = expectedList(evidence, (one, model) => similarity(one, model));
    const errors = (...members) => {
      const { missed, extra } = listFit(members, expected, false);
      return [amountOf(missed, "missedMember") > 0, amountOf(extra, "extraMember") > 0];
    };
    assert.deepEqual(
      [errors(a, b, c), errors(a, b), errors(a, b, c, pager)],
      [
        [false, false],
        [true, false],
        [false, true],
      ],
    );
  });
});

describe("candidates", () => {
  test("each one for a value gives the example back, and says where it reads", async () => {
    const { page, task, context } = taskOf(PRODUCT, "title", "Sencha");
    const candidates = await valueCandidates(task, context, false);
    assert.ok(candidates.length > 1);
    for (const candidate of candidates) {
      assert.equal(resultOf(candidate, page.document, context), "Sencha");
      assert.equal(amountOf(candidate.features, "boilerplate"), Number(candidate.goal.tag !== "h1"));
    }
  });

  test("a fact without a name is found by how it is written", async () => {
    const { task, context } = taskOf('<p class="facts"><i>1957</i> <i>104 mins</i> <i>Drama</i></p>', "length", "104 mins");
    const [best] = await valueCandidates(task, context, false);
    assert.equal(resultOf(best, parsePage('<p class="facts"><i>1 min</i> <i>Short</i></p>').document, context), "1 min");
  });

  test("those for a list hold the items that the example passes over", async () => {
    const { page, task, context } = taskOf("<ol><li>Slice<li>Warm<li>Fold<li>Bake</ol>", "steps", ["Warm", "Bake"]);
    const [best] = await listCandidates(task, itemSeeds(task, context), context);
    assert.deepEqual(resultOf(best, page.document, context), ["Slice", "Warm", "Fold", "Bake"]);
  });
});

describe("rank", () => {
  test("a field that a sample lacks stays absent there, and takes no neighbour", async () => {
    const { task, context } = taskOf('<div class="meta"><a class="author">Ada</a></div>', "author", "Ada", [
      '<div class="meta"><a>Baking</a></div>',
    ]);
    const [best] = rank(
      shortlist(await valueCandidates(task, context, false), () => true),
      task,
      context,
    );
    assert.equal(best.selector, ".author");
  });

  const cards = (card: (at: number) => string) =>
    `<ul>${[0, 1, 2, 3, 4, 5, 6, 7].map((at) => `<li class="card">${card(at)}</li>`).join("")}</ul>`;
  const columnOf = async (html: string, key: string, values: string[]) => {
    const { page, task, context } = taskOf(
      html,
      undefined,
      values.map((value, at) => ({ name: `Tea ${at}`, [key]: value })),
    );
    return (outputOf(await learn(task, context), page.document, context) as Record<string, unknown>[]).map((record) => record[key]);
  };

  test("a link that some records lack gives way to the same link elsewhere in them", async () => {
    const html = cards(
      (at) => `<a class="title" href="/t/${at}">Tea ${at}</a>${at === 5 ? "" : `<a data-test="more-link" href="/t/${at}">More</a>`}`,
    );
    assert.equal((await columnOf(html, "url", ["/t/0", "/t/1"]))[5], "/t/5");
  });

  test("a banner with a picture and a link, but none of the records' texts, is no record", async () => {
    const tea = (at: number) => ({ name: `Tea ${at}`, price: `$${at}.50`, url: `/t/${at}`, image: `/i/${at}.jpg` });
    const html = cards((at) => `<a href="/t/${at}"><img src="/i/${at}.jpg"></a><h3>Tea ${at}</h3><b>$${at}.50</b>`).replace(
      "</ul>",
      '<li class="card guide"><a href="/guide"><img src="/i/guide.jpg"></a><p>How to brew</p></li></ul>',
    );
    const { page, task, context } = taskOf(html, undefined, [tea(0), tea(1)]);
    assert.deepEqual(outputOf(await learn(task, context), page.document, context), [0, 1, 2, 3, 4, 5, 6, 7].map(tea));
  });

  test("a hidden copy that differs in some record gives way to the text that is shown", async () => {
    const html = cards(
      (at) =>
        `<input type="hidden" name="place" value="Town ${at}"><h3>Tea ${at}</h3><div>${at === 5 ? "Quay Street, " : ""}Town ${at}</div>`,
    );
    assert.equal((await columnOf(html, "address", ["Town 0", "Town 1"]))[5], "Quay Street, Town 5");
  });

  test("doubt is higher where rivals disagree than where they agree", async () => {
    const page = (maker: string, vendor: string) => `<p class="maker">${maker}</p><p class="vendor">${vendor}</p>`;
    const { task, context } = taskOf(page("Halden", "Halden"), "brand", "Halden");
    const rule = await learn(task, context);
    const [agreeing, differing] = [page("Veld", "Veld"), page("Veld", "Orrin")].map(
      (html) => assess(rule, parsePage(html), context)[0].doubt,
    );
    assert.ok(agreeing < 0.05 && differing > 0.1, `${agreeing}, ${differing}`);
  });
});

describe("decide", () => {
  test("two fields with one value take an element each", async () => {
    const size = (width: number, height: number) => `<div class="size"><b>${width}</b><b>${height}</b></div>`;
    const { task, context } = taskOf(size(10, 10), undefined, { width: 10, height: 10 });
    assert.deepEqual(outputOf(await learn(task, context), parsePage(size(3, 4)).document, context), { width: 3, height: 4 });
  });

  test("a fallback relies on something else than the selector before it", async () => {
    const { task, context } = taskOf(`<meta property="og:title" content="Sencha">${PRODUCT}`, "title", "Sencha");
    const [{ alternatives }] = fieldsIn(await learn(task, context));
    assert.ok(alternatives.some(({ goal }) => goal.tag === "h1") && alternatives.some(({ goal }) => goal.tag === "meta"));
  });
});

describe("emit", () => {
  test("the portable filter leaves out what ssc-gen cannot give, and keeps the rest", async () => {
    const { task, examples, context } = taskOf(PRODUCT, undefined, { title: "Sencha", "Made by": "Halden" }, [], true);
    const { learnt, failures } = emit(await learn(task, context), examples, "Page", context);
    assert.deepEqual(
      failures.map(({ diagnostic }) => [diagnostic.code, diagnostic.field]),
      [["field-not-portable", "Made by"]],
    );
    assert.match(printSchema(learnt!.program.schema), /title \{/);
  });
});
