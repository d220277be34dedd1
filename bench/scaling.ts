// Usage: npx tsx bench/scaling.ts [FACTOR...] [--only WORD]
// Time and peak memory of whole commands at multiples of a usual page, list, answer, and count of examples and samples.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { measure, printTable, scratchFolder, SELBY } from "./measure.ts";

const USUAL = { paragraphs: 400, records: 50, answered: 0, examples: 3, samples: 0, pages: 1 };
type Sizes = typeof USUAL;
type Command = "infer" | "run" | "health";
const { values: options, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: "string", default: "" } } });
const FACTORS = positionals.length > 0 ? positionals.map(Number) : [1, 10];
const scratch = scratchFolder();

function repeat<T>(count: number, make: (at: number) => T): T[] {
  return Array.from({ length: count }, (_, at) => make(at));
}

function tea(shop: number, at: number): { name: string; price: number } {
  return { name: `Blend ${shop}-${at}`, price: shop + at + 0.5 };
}

function shopPage(shop: number, { paragraphs, records }: Sizes): string {
  const card = ({ name, price }: ReturnType<typeof tea>): string =>
    `<li class="tea"><h3>${name}</h3><span class="price">$${price.toFixed(2)}</span></li>`;
  const note = (at: number): string =>
    `<div class="note"><p>Note ${at}: ${"steep the leaves, then pour. ".repeat(6)}<a href="/notes/${at}">More</a></p></div>`;
  return `<!DOCTYPE html><title>Shop</title><main><h1>Shop no. ${shop}</h1><ul class="teas">${repeat(records, (at) => card(tea(shop, at))).join("")}</ul></main>
    <aside>${repeat(paragraphs, note).join("\n")}</aside>`;
}

/** Writes a case, and gives the commands that learn it, run it and check it. */
function commandsFor(name: string, sizes: Sizes): Record<Command, string[]> {
  const folder = join(scratch, name);
  const [schema, examples, list] = [join(folder, "schema.kdl"), join(folder, "examples.json"), join(folder, "pages.txt")];
  mkdirSync(folder);
  const entries = repeat(sizes.examples, (shop) => ({
    page: `${shop}.html`,
    data: { title: `Shop no. ${shop}`, teas: [tea(shop, 0), tea(shop, 1)] },
  }));
  entries.forEach(({ page }, shop) => writeFileSync(join(folder, page), shopPage(shop, sizes)));
  const samples = repeat(sizes.samples, (at) => join(folder, `sample-${at}.html`));
  samples.forEach((file, at) => writeFileSync(file, shopPage(sizes.examples + 1 + at, sizes)));
  const answer = { page: "answered.html", data: { teas: repeat(sizes.answered, (at) => tea(sizes.examples, at)) }, complete: true };
  writeFileSync(join(folder, answer.page), shopPage(sizes.examples, { ...sizes, records: sizes.answered }));
  writeFileSync(examples, JSON.stringify(sizes.answered > 0 ? [...entries, answer] : entries));
  writeFileSync(list, "0.html\n".repeat(sizes.pages));
  return {
    infer: ["infer", "--examples", examples, "-o", schema, ...samples.flatMap((file) => ["--sample", file])],
    run: ["run", schema, "--pages", list, "--format", "csv", "--workers", "1"],
    health: ["health", schema, "--examples", examples, ...samples],
  };
}

function costOf(args: readonly string[]): string {
  const peak = join(scratch, "peak");
  const probe = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`;
  const { cpu } = measure([SELBY[0]!, "--import", `data:text/javascript,${encodeURIComponent(probe)}`, SELBY[1]!, ...args]);
  return `${cpu.toFixed(2)} s, ${Math.round(Number(readFileSync(peak, "utf8")) / 1024)} MiB`;
}

const GROWTH: readonly [title: string, key: keyof Sizes, usual: number, shown: readonly Command[]][] = [
  ["page of 100 KB", "paragraphs", USUAL.paragraphs, ["infer", "run"]],
  [`list of ${USUAL.records} records`, "records", USUAL.records, ["infer", "run"]],
  [`${USUAL.examples} examples`, "examples", USUAL.examples, ["infer"]],
  ["answer of 300 records", "answered", 300, ["infer", "health"]],
  ["10 samples", "samples", 10, ["infer", "health"]],
  ["100 pages", "pages", 100, ["run"]],
];

const rows = GROWTH.filter(([title]) => title.includes(options.only)).flatMap(([title, key, usual, shown]) => {
  const costs = FACTORS.map((factor) => {
    const commands = commandsFor(`${key}-${factor}`, { ...USUAL, [key]: usual * factor });
    // The others need the schema that `infer` writes.
    return new Map([...new Set<Command>(["infer", ...shown])].map((command) => [command, costOf(commands[command])]));
  });
  return shown.map((command) => [title, command, ...costs.map((cost) => cost.get(command) ?? "")]);
});
printTable("CPU time and peak memory", ["usual", "command", ...FACTORS.map((factor) => `x${factor}`)], rows);
