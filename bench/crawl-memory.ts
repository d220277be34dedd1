// The peak memory of `selby crawl` on a loopback shop of 1,000 and of 10,000 pages: tsx bench/crawl-memory.ts [COUNT...]
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { printTable, scratchFolder, SELBY } from "./measure.ts";

const MIB = 1 << 20;
/** With its list page, each group makes 20 pages. */
const RECORDS = 19;
const PRINT_PEAK = 'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

const LIST = `struct Tea type=list {
  @split-doc { css-all ".tea" }
  name { css "a"; text }
  url { css "a"; attr "href"; resolve-url }
}
struct Page {
  teas { nested Tea }
  next_page { css "a[rel=next]"; attr "href"; resolve-url; fallback #null }
}`;
const TEA = 'struct Tea { title { css "h1"; text }; description { css ".description"; text } }';

const repeat = (count: number, piece: (at: number) => string): string => Array.from({ length: count }, (_, at) => piece(at)).join("");
const MENU = `<nav>${repeat(400, (at) => `<div class="entry"><a href="/kind/${at}">Kind of tea number ${at}</a></div>`)}</nav>`;

function pageAt(path: string, lists: number): string {
  const number = Number(/\d+/.exec(path)?.[0]);
  if (path.startsWith("/tea/")) {
    return `${MENU}<h1>Tea ${number}</h1><p class="description">${repeat(100, (at) => `${number * at} leaves `)}</p>`;
  }
  const cards = repeat(RECORDS, (at) => `<li class="tea"><a href="/tea/${number * RECORDS + at}">Tea ${number * RECORDS + at}</a></li>`);
  return `${MENU}<ul>${cards}</ul>${number < lists ? `<a rel="next" href="/list/${number + 1}">Next</a>` : ""}`;
}

async function measureCrawl(count: number, flags: readonly string[]): Promise<(string | number)[]> {
  const lists = Math.ceil(count / (RECORDS + 1));
  let [pages, bytes] = [0, 0];
  const server = createServer(({ url = "" }, response) => {
    if (url === "/robots.txt") return void response.end();
    const html = pageAt(url, lists);
    [pages, bytes] = [pages + 1, bytes + html.length];
    response.setHeader("content-type", "text/html").end(html);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = scratchFolder();
  writeFileSync(join(folder, "list.kdl"), LIST);
  writeFileSync(join(folder, "tea.kdl"), TEA);
  const start = `http://127.0.0.1:${(server.address() as AddressInfo).port}/list/1`;
  const crawl = ["crawl", start, "--schema", "list.kdl", "--follow", "teas[].url=tea.kdl", "--max-pages", String(lists), "--delay", "0"];
  const command = ["--import", PRINT_PEAK, ...SELBY.slice(1), ...crawl, "--allow-private-hosts", "-o", "teas.csv", ...flags];
  const { stderr } = await promisify(execFile)(process.execPath, command, { cwd: folder }).finally(() => server.close());
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trimEnd().split("\n").at(-1) ?? "") as NodeJS.ResourceUsage;
  const rows = readFileSync(join(folder, "teas.csv"), "utf8").trimEnd().split("\n").length - 1;
  return [flags[0] ?? "", ...[pages, bytes / MIB, rows, maxRSS / 1024, (userCPUTime + systemCPUTime) / 1e6].map(Math.round)];
}

const counts = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000];
const rows = [];
for (const flags of [[], ["--keep", "kept"]]) for (const count of counts) rows.push(await measureCrawl(count, flags));
printTable("selby crawl --follow -o teas.csv", ["flag", "pages", "MiB of HTML", "rows", "peak MiB", "CPU s"], rows);
