// The peak memory of `selby batch` on a WARC file of 2,000 and of 20,000 pages: tsx bench/batch-memory.ts CORPUS [COUNT...]
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { listPages } from "../src/input/listing.ts";
import { readPage } from "../src/input/pages.ts";
import { printTable, scratchFolder, SELBY } from "./measure.ts";

const MIB = 1 << 20;
const PRINT_PEAK = 'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

/** Repeats the corpus. Each copy has an address of its own, so no result can serve twice. */
function writeArchive(path: string, bodies: readonly Uint8Array[], count: number): number {
  const packed = bodies.map((body) => gzipSync(Buffer.concat([body, Buffer.from("\r\n\r\n")])));
  let bytes = 0;
  for (let page = 0; page < count; page++) {
    const { length } = bodies[page % bodies.length]!;
    const fields = `WARC-Type: resource\r\nWARC-Target-URI: https://copies.example/${page}\r\nContent-Type: text/html\r\nContent-Length: ${length}`;
    appendFileSync(path, Buffer.concat([gzipSync(`WARC/1.1\r\n${fields}\r\n\r\n`), packed[page % bodies.length]!]));
    bytes += length;
  }
  return bytes;
}

function measureBatch(bodies: readonly Uint8Array[], count: number): number[] {
  const folder = scratchFolder();
  const bytes = writeArchive(join(folder, "pages.warc.gz"), bodies, count);
  const command = ["--import", PRINT_PEAK, ...SELBY.slice(1), "batch", "pages.warc.gz", "-o", "out", "--workers", "2"];
  const { status, stderr } = spawnSync(process.execPath, command, { cwd: folder, encoding: "utf8", maxBuffer: Infinity });
  if (status !== 0) throw new Error(stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trimEnd().split("\n").at(-1)!) as NodeJS.ResourceUsage;
  const { groups, failed } = JSON.parse(readFileSync(join(folder, "out/index.json"), "utf8")) as { groups: unknown[]; failed: unknown[] };
  return [count, bytes / MIB, groups.length, failed.length, maxRSS / 1024, (userCPUTime + systemCPUTime) / 1e6].map(Math.round);
}

const [corpus, ...counts] = process.argv.slice(2);
if (corpus === undefined) throw new Error("Give a folder of pages.");
const bodies: Uint8Array[] = [];
for await (const ref of listPages([corpus])) bodies.push((await readPage(ref)).bytes);
const rows = (counts.length > 0 ? counts.map(Number) : [2000, 20_000]).map((count) => measureBatch(bodies, count));
printTable("selby batch --workers 2", ["pages", "MiB of HTML", "groups", "failed", "peak MiB", "CPU s"], rows);
