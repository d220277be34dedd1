import { counted } from "../common/words.ts";
import type { ResultEntry } from "../output/formats.ts";
import { printable } from "../output/terminal.ts";
import { isList, isRecord, type Json } from "../schema/tree.ts";

const MOST_NAMED = 8;
/** A dictionary's keys come from the pages, so there may be no end to them. */
const MOST_PATHS = 1000;

/** Counts the pages of a run, and the fields that came out empty. */
export class Tally {
  pages = 0;
  failed = 0;
  warned = 0;
  fields = 0;
  empty = 0;
  readonly #emptyByPath = new Map<string, number>();

  add(entry: ResultEntry): void {
    this.pages++;
    if ("error" in entry) this.failed++;
    else this.#count(entry.data, "");
    if ("warnings" in entry) this.warned++;
  }

  toString(): string {
    const worst = [...this.#emptyByPath].sort((a, b) => b[1] - a[1]).map(([path, count]) => `${path} (${count})`);
    const named = [...worst.slice(0, MOST_NAMED), ...(worst.length > MOST_NAMED ? ["…"] : [])].join(", ");
    const pages = [
      counted(this.pages, "page"),
      this.failed > 0 && `${this.failed} failed`,
      this.warned > 0 && `${this.warned} with warnings`,
    ];
    const fields = this.fields > 0 ? `; ${this.empty} of ${counted(this.fields, "field")} empty${named && `: ${printable(named)}`}` : "";
    return `${pages.filter(Boolean).join(", ")}${fields}\n`;
  }

  #count(value: Json, path: string): void {
    if (isRecord(value)) {
      for (const [key, inner] of Object.entries(value)) this.#count(inner, path === "" ? key : `${path}.${key}`);
    } else if (isList(value) && isRecord(value[0])) {
      for (const record of value) this.#count(record, `${path}[]`);
    } else {
      this.fields++;
      if (value === null || (isList(value) && value.length === 0) || (typeof value === "string" && value.trim() === "")) {
        this.#countEmpty(path || "[]");
      }
    }
  }

  #countEmpty(path: string): void {
    this.empty++;
    if (this.#emptyByPath.has(path) || this.#emptyByPath.size < MOST_PATHS) {
      this.#emptyByPath.set(path, (this.#emptyByPath.get(path) ?? 0) + 1);
    }
  }
}
