import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";
import { ROOT, workspace } from "./cli.ts";

const SHOP = join(ROOT, "corpus/tea-shop");

/** The tea shop's pages by name, and the whole truth about each. */
export const shopPages = Object.fromEntries(
  readdirSync(join(SHOP, "pages")).map((name) => [name, readFileSync(join(SHOP, "pages", name), "utf8")]),
);
export const shopTeas = Object.fromEntries(
  JSON.parse(readFileSync(join(SHOP, "expected.json"), "utf8")).map(({ page, data }) => [page.slice("pages/".length), data.teas]),
);

export const CHROMIUM =
  process.env.SELBY_BROWSER ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Starts the built studio in a folder, and stops it when the test ends. */
export async function startStudio(t: TestContext, folder: ReturnType<typeof workspace>, ...args: string[]) {
  const { child, done } = folder.start("studio", ...args);
  t.after(() => child.kill());
  const printed = await Promise.race([once(child.stdout, "data"), done.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
  return { address: String(printed[0]).trim(), child, done };
}

export const NO_CHROMIUM = !CHROMIUM && "no Chromium on PATH; install it, or name a browser in SELBY_BROWSER";

/** The pages of a case of the corpus, by name. */
export function pagesOf(name: string): Record<string, Buffer> {
  const folder = join(ROOT, "corpus", name, "pages");
  return Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));
}

/** The expected data of a case's pages, by name. */
export function truthOf(name: string) {
  const entries = JSON.parse(readFileSync(join(ROOT, "corpus", name, "expected.json"), "utf8"));
  return Object.fromEntries(entries.map(({ page, data }) => [page.slice("pages/".length), data]));
}
