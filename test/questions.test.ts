import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { compile, health, infer, type ExampleInput, type Json } from "../src/index.ts";
import { parsePage } from "../src/dom/parse.ts";
import { inferrer } from "../src/library/inference.ts";
import { describeOptions } from "../src/output/question.ts";
import { CLI, workspace } from "./support/cli.ts";

const recipe = (title: string, steps: string) => `<main><h1>${title}</h1><div class="steps">${steps}</div></main>`;
const steps = (...texts: string[]) => `<ol>${texts.map((text) => `<li>${text}</li>`).join("")}</ol>`;
const tart = { name: "tart", html: recipe("Tart", steps("Slice the onions.", "Warm the butter.", "Bake it.")) };
const grouped = (name: string) => ({
  name,
  html: recipe(name, `<h4>Dough</h4>${steps("Mix it.", `Rest the ${name}.`)}<h4>Glaze</h4>${steps("Melt it.", "Pour it.")}`),
});
const first: ExampleInput = { page: tart, data: { title: "Tart", steps: ["Slice the onions.", "Warm the butter."] } };
const run = async (schema: string | undefined, page: ExampleInput["page"]) =>
  (await (await compile(schema!)).program!.run(page)).value as Record<string, Json[]>;

const brands = (name: string, maker: string, vendor: string) =>
  `<h1>${name}</h1><p class="maker">${maker}</p><p class="vendor">${vendor}</p>`;
const brandFiles = {
  "a.html": brands("Mug", "Halden", "Halden"),
  "b.html": brands("Jug", "Veld", "Orrin"),
  "c.html": brands("Cup", "Tarn", "Ness"),
};

test("headings between a list's items become a question, and the answer carries to other pages", async () => {
  const samples = [grouped("bun"), grouped("loaf")];
  const { questions } = await infer({ examples: [first], samples });
  assert.deepEqual(
    questions.map(({ page, field }) => [page, field]),
    [["bun", "steps[]"]],
  );
  const [now, headed] = questions[0].options;
  assert.deepEqual(now, { steps: ["Mix it.", "Rest the bun.", "Melt it.", "Pour it."] });
  assert.deepEqual(headed, { steps: ["Dough", "Mix it.", "Rest the bun.", "Glaze", "Melt it.", "Pour it."] });

  const answered = await infer({ examples: [first, { page: samples[0], data: headed, complete: true }], samples });
  assert.deepEqual((await run(answered.schema, samples[1])).steps, ["Dough", "Mix it.", "Rest the loaf.", "Glaze", "Melt it.", "Pour it."]);
  assert.equal((await run(answered.schema, tart)).steps.length, 3);
  assert.ok(answered.questions.every(({ page }) => page !== "bun"));
});

test("pages like the example raise no question, and selby is sure of them", async () => {
  const { questions, fields } = await infer({ examples: [first], samples: [recipe("Soup", steps("Boil the stock.", "Add the peas."))] });
  assert.deepEqual(questions, []);
  assert.ok(fields[0].confidence! > 0.95);
  assert.deepEqual(fields[0].values, ["Soup"]);
});

test("a complete list ends where its entry does", async () => {
  const page = recipe("Tart", `<ol><li>Slice.</li><li>Bake.</li><li class="tip">Serve warm.</li></ol>`);
  const { schema } = await infer({ examples: [{ page, data: { steps: ["Slice.", "Bake."] }, complete: true }] });
  assert.deepEqual(await run(schema, page), { steps: ["Slice.", "Bake."] });
});

test("entries for one page add up, and the later of two for one key stands", async () => {
  const page = brandFiles["b.html"];
  const entries: Json[] = [{ name: "Jug", brand: "Veld" }, { brand: "Orrin" }];
  const { schema } = await infer({ examples: entries.map((data) => ({ page, data })) });
  assert.deepEqual(await run(schema, brandFiles["c.html"]), { name: "Cup", brand: "Ness" });
});

test("an answer that cannot be learnt costs no field", async () => {
  const { schema, diagnostics } = await infer({
    examples: [first, { page: grouped("bun"), data: { title: "Not there" }, complete: true }],
  });
  assert.deepEqual(
    diagnostics.map(({ code, level }) => [code, level]),
    [["answer-not-learnt", "warning"]],
  );
  assert.equal((await run(schema, tart)).title, "Tart");
});

test("health finds the doubtful page among many, and its first option is what the given schema reads", async () => {
  const { program } = await compile('struct Page { brand { css ".vendor"; text; fallback #null } }');
  const pages = Array.from({ length: 50 }, (_, at) => ({
    name: `p${at}`,
    html: brands(`Pot ${at}`, `M${at}`, at === 7 ? "Orrin" : `M${at}`),
  }));
  const { questions } = await health(program!, pages, { examples: [{ page: brandFiles["a.html"], data: { brand: "Halden" } }] });
  assert.deepEqual(
    questions!.map(({ page, options }) => [page, ...options.slice(0, 2)]),
    [["p7", { brand: "Orrin" }, { brand: "M7" }]],
  );
});

test("health accepts an example whose items are from the middle of its list", async () => {
  const examples = [{ page: tart, data: { steps: ["Warm the butter.", "Bake it."] } }];
  const { program } = await compile((await infer({ examples })).schema!);
  assert.deepEqual((await health(program!, [], { examples })).diagnostics, []);
});

test("options are told by where they differ", () => {
  assert.deepEqual(
    describeOptions([{ steps: ["a", "b", "c", "d"] }, { steps: ["H", "a", "b", "c"] }, { steps: ["a", "b", "x", "d"] }, { steps: [] }]),
    ['4 items: "a", "b", "c" and 1 more', '4 items, with "H", without "d"', 'the same, but item 3 is "x", not "c"', "nothing"],
  );
});

test("without a terminal, infer says how many questions are open, and --json gives them", async () => {
  const { selby, json } = workspace(brandFiles);
  const args = ["infer", "a.html", "--field", "brand=Halden", "--sample", "b.html"];
  assert.match((await selby(...args)).stderr, /1 question is open[^]*brand on b\.html/);
  assert.deepEqual((await json(...args)).questions[0].options.slice(0, 2), [{ brand: "Veld" }, { brand: "Orrin" }]);
});

test("a batch names the field that it doubts, and the page", async () => {
  const { json } = workspace({ ...brandFiles, "e.json": JSON.stringify({ page: "a.html", data: { brand: "Halden" } }) });
  const { diagnostics } = await json("batch", "a.html", "b.html", "--examples", "e.json", "-o", "out");
  assert.match(diagnostics.find(({ code }) => code === "field-doubted").message, /brand may be wrong on b\.html/);
});

const skip =
  !/util-linux/.test(spawnSync("script", ["--version"], { encoding: "utf8" }).stdout ?? "") &&
  "no util-linux `script` to make a terminal with";

/** Runs the command at a terminal, and types the next reply at each prompt. */
async function atTerminal(dir: string, command: string, replies: string[]) {
  const child = spawn("script", ["-qec", `"${process.execPath}" "${CLI}" ${command}`, "/dev/null"], {
    cwd: dir,
    env: { ...process.env, NO_COLOR: "1" },
  });
  let screen = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    screen += text;
    if (/(\n>|shows it:|go on\.) $/.test(screen)) child.stdin.write(`${replies.shift() ?? "q"}\n`);
  });
  const [code] = await once(child, "close");
  assert.equal(code, 0, screen);
  return screen;
}

test("at a terminal, a choice is learnt, and kept with the values that were typed", { skip, timeout: 120_000 }, async () => {
  const { dir, read, json } = workspace(brandFiles);
  const screen = await atTerminal(dir, "infer a.html --field brand=Halden --sample b.html -o s.kdl", ["7", "2"]);
  assert.match(
    screen,
    /What is brand on b\.html\?[^]*1 {2}"Veld" {2}\(what selby reads now\)[^]*2 {2}"Orrin"[^]*--examples s\.examples\.json/,
  );
  assert.deepEqual(JSON.parse(read("s.examples.json")), [
    { page: "a.html", data: { brand: "Halden" } },
    { page: "b.html", data: { brand: "Orrin" }, complete: true },
  ]);
  assert.deepEqual((await json("run", "s.kdl", "c.html")).entries[0].data, { brand: "Ness" });
});

test("a typed answer goes to the end of the examples file, and one with a slip does not", { skip, timeout: 120_000 }, async () => {
  const examples = '[\n  // The mug.\n  { "page": "../a.html", "data": { "brand": "Halden" } }\n]\n';
  const { dir, read, json } = workspace({ ...brandFiles, "sub/e.json": examples });
  await atTerminal(dir, "infer --examples sub/e.json --sample b.html -o s.kdl", ["n", "Orin", "", "n", "Orrin"]);
  assert.match(read("sub/e.json"), /The mug[^]*"\.\.\/b\.html"[^]*"Orrin"/);
  assert.doesNotMatch(read("sub/e.json"), /"Orin"/);
  assert.deepEqual((await json("infer", "--examples", "sub/e.json", "--sample", "b.html")).questions, []);
});

test("an answer changes only the field that it corrects, and gives what a fresh run gives", async () => {
  const card = (name: string, price: string, was = "") => `<li class="tea"><h2>${name}</h2>${was}<span class="cost">${price}</span></li>`;
  const page = (name: string, ...cards: string[]) => parsePage(`<ul>${cards.join("")}</ul>`, { name });
  const usual = page("usual", card("Assam", "4.50"), card("Sencha", "6.20"), card("Oolong", "7.10"));
  const sale = page("sale", card("Rooibos", "3.10", `<span class="cost before">5.00</span>`), card("Keemun", "8.40"));
  const teas = (...pairs: [string, string][]) => pairs.map(([name, price]) => ({ name, price }));
  const example = { page: usual, data: teas(["Assam", "4.50"], ["Sencha", "6.20"]) };
  const answer = { page: sale, data: teas(["Rooibos", "3.10"], ["Keemun", "8.40"]), complete: true };
  const steps: string[] = [];
  const learn = inferrer([], { onStep: (step) => steps.push(step) });
  await learn([example]);
  steps.length = 0;

  const { schema } = await learn([example, answer]);
  assert.deepEqual(
    steps.filter((step) => step.startsWith("learning")),
    ["learning [].price"],
  );
  assert.deepEqual(await run(schema, sale.source), answer.data);
  assert.equal(schema, (await inferrer([], {})([example, answer])).schema);
});

test("a fallback never cuts its value from a longer text that one example happens to fit", async () => {
  const page = `<h1>Onion tart recipe</h1><div class="card"><h2 class="recipe-title">Onion tart</h2></div>`;
  const { schema } = await infer({ examples: [{ page, data: { title: "Onion tart" } }] });
  assert.deepEqual(await run(schema, "<h1>Leek and potato soup</h1>"), { title: null });
});

test("an answer may change a field's type, or show that a list in JSON is another one", async () => {
  const version = { name: "tea", html: `<h1>Tea</h1><b class="version">1.10</b>` };
  const asText = await infer({
    examples: [
      { page: version, data: { version: 1.1 } },
      { page: version, data: { version: "1.10" }, complete: true },
    ],
  });
  assert.deepEqual(await run(asText.schema, version), { version: "1.10" });

  const teas = (...names: string[]) => names.map((name) => ({ name, price: 7 * name.length }));
  const page = (featured: Json, results: Json) =>
    `<script type="application/json" id="d">${JSON.stringify({ featured, results })}</script>`;
  const [some, none] = [teas("Sencha green", "Assam black", "Oolong"), page(teas("Mint leaf", "Rooibos"), [])];
  const { schema } = await infer({
    examples: [
      { page: page(some, some), data: { teas: some.slice(0, 2) } },
      { page: none, data: { teas: [] }, complete: true },
    ],
  });
  assert.deepEqual(await run(schema, none), { teas: [] });
});
