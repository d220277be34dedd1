// Usage: npx tsx bench/scaling.ts [FACTOR...]
// Time and peak memory of whole commands at multiples of a usual page, list and example count.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { measure, printTable, scratchFolder, SELBY } from "./measure.ts";

const USUAL = { paragraphs: 400, records: 50, examples: 3, pages: 1 };
type Sizes = typeof USUAL;
const FACTORS = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 10];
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

/** Writes a case, and gives the commands that learn it and run it. */
function commandsFor(name: string, sizes: Sizes): { infer: string[]; run: string[] } {
  const folder = join(scratch, name);
  const [schema, examples, list] = [join(folder, "schema.kdl"), join(folder, "examples.json"), join(folder, "pages.txt")];
  mkdirSync(folder);
  const entries = repeat(sizes.examples, (shop) => ({
    page: `${shop}.html`,
    data: { title: `Shop no. ${shop}`, teas: [tea(shop, 0), tea(shop, 1)] },
  }));
  entries.forEach(({ page }, shop) => writeFileSync(join(folder, page), shopPage(shop, sizes)));
  writeFileSync(examples, JSON.stringify(entries));
  writeFileSync(list, "0.html\n".repeat(sizes.pages));
  return {
    infer: ["infer", "--examples", examples, "-o", schema],
    run: ["run", schema, "--pages", list, "--format", "csv", "--workers", "1"],
  };
}

function costOf(args: readonly string[]): string {
  const peak = join(scratch, "peak");
  const probe = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`;
  const { cpu } = measure([SELBY[0]!, "--import", `data:text/javascript,${encodeURIComponent(probe)}`, SELBY[1]!, ...args]);
  return `${cpu.toFixed(2)} s, ${Math.round(Number(readFileSync(peak, "utf8")) / 1024)} MiB`;
}

const GROWTH: readonly [title: string, key: keyof Sizes, usual: number, shown: readonly ("infer" | "run")[]][] = [
  ["page of 100 KB", "paragraphs", USUAL.paragraphs, ["infer", "run"]],
  [`list of ${USUAL.records} records`, "records", USUAL.records, ["infer", "run"]],
  [`${USUAL.examples} examples`, "examples", USUAL.examples, ["infer"]],
  ["100 pages", "pages", 100, ["run"]],
];

const rows = GROWTH.flatMap(([title, key, usual, shown]) => {
  const costs = FACTORS.map((factor) => {
    const { infer, run } = commandsFor(`${key}-${factor}`, { ...USUAL, [key]: usual * factor });
    return { infer: costOf(infer), run: costOf(run) };
  });
  return shown.map((command) => [title, command, ...costs.map((cost) => cost[command])]);
});
printTable("CPU time and peak memory", ["usual", "command", ...FACTORS.map((factor) => `x${factor}`)], rows);
