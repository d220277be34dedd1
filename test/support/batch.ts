import { existsSync, readdirSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { workspace } from "./cli.ts";
import { article, listing, product } from "./templates.ts";

type Place = ReturnType<typeof workspace>;

interface Index {
  version: number;
  groups: { name: string; schema: string; data: string; pages: string[] }[];
  failed: { page: string; error: { code: string; message: string } }[];
}

/** So many articles, one list page more, and two product pages more. */
export function corpus(count: number): Record<string, string> {
  const kinds = Object.entries({ a: article, l: listing, p: product });
  return Object.fromEntries(
    kinds.flatMap(([kind, make], more) => Array.from({ length: count + more }, (_, n) => [`pages/${kind}${n}.html`, make(n)])),
  );
}

export const indexOf = (place: Place, folder = "out"): Index => JSON.parse(place.read(`${folder}/index.json`));

export function entriesOf(place: Place, group: number) {
  return place
    .read(`out/${indexOf(place).groups[group].data}`)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Every file below a folder, hidden ones too, with its text. */
export function snapshot(place: Place, folder: string): Record<string, string> {
  const files = readdirSync(place.path(folder), { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    files.filter((file) => statSync(place.path(`${folder}/${file}`)).isFile()).map((file) => [file, place.read(`${folder}/${file}`)]),
  );
}

/** How many jobs the batch in `out` has finished. */
export function journalLines(place: Place): number {
  return existsSync(place.path("out/.selby/work")) ? place.read("out/.selby/work").split("\n").length - 1 : 0;
}

export async function until(reached: () => boolean | Promise<boolean>): Promise<void> {
  for (const start = Date.now(); !(await reached()); await sleep(3)) {
    if (Date.now() - start > 120_000) throw new Error(`never true: ${reached.toString()}`);
  }
}
