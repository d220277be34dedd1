import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import type { Json } from "../common/json.ts";
import { decodeText } from "../dom/decode.ts";
import type { Page } from "../dom/tree.ts";
import type { Example } from "../induce/types.ts";
import { writeWhole } from "../output/write.ts";
import { statOf } from "../system/stat.ts";

/** Where the examples came from, and where the schema goes. */
export interface Sources {
  readonly examples?: string;
  readonly output?: string;
}

function freeName(stem: string, ending: string): string {
  let name = stem + ending;
  for (let count = 2; existsSync(name); count++) name = `${stem}-${count}${ending}`;
  return name;
}

function stemOf(path: string): string {
  return path.replace(/\.\w+$/, "");
}

/** A file's JSON with one more entry, and all else as it was written. */
function withEntry(text: string, entry: Json): string {
  if (!/^(?:\s|\/\/.*|\/\*[^]*?\*\/)*\[/.test(text)) return `${text.trimEnd()}\n${JSON.stringify(entry)}\n`;
  return applyEdits(text, modify(text, [-1], entry, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

/**
 * Keeps each answer as soon as it is given. A JSON file of examples takes it at its end. Typed values and sheets cannot hold
 * an answer, so they are written with it to a new file.
 */
export class AnswerFile {
  readonly path: string;
  /** Whether later runs have to name this file in place of the examples that this one was given. */
  readonly isNew: boolean;
  readonly #examplesFolder: string;
  readonly #earlier: readonly Example[];
  readonly #names = new Map<Page, string>();

  constructor({ examples, output }: Sources, earlier: readonly Example[]) {
    const isJson = examples !== undefined && /\.json[cl]?$/i.test(examples) && existsSync(examples);
    const named = [examples, output].find((path) => path !== undefined && path !== "-");
    this.path = isJson ? examples : freeName(named === undefined ? "examples" : `${stemOf(named)}.examples`, ".json");
    this.isNew = !isJson;
    this.#examplesFolder = dirname(examples ?? ".");
    this.#earlier = earlier;
  }

  add(answer: Example): void {
    const earlier = this.isNew && !existsSync(this.path) ? this.#earlier : [];
    const text = existsSync(this.path) ? decodeText(readFileSync(this.path)) : "[]\n";
    writeWhole(
      this.path,
      [...earlier, answer].reduce((all, example) => withEntry(all, this.#entryOf(example)), text),
    );
  }

  #entryOf({ page, data, complete }: Example): Json {
    const name = this.#names.get(page) ?? this.#fileOf(page);
    this.#names.set(page, name);
    return { page: name, ...(page.url !== undefined && { url: page.url }), data: data as Json, ...(complete && { complete }) };
  }

  /** A page that is no file, such as one from an address, may be gone or changed later, so a copy is saved beside the examples. */
  #fileOf(page: Page): string {
    const isExample = this.#earlier.some((example) => example.page === page);
    if (isExample && !this.isNew) return page.name;
    let path = resolve(isExample ? this.#examplesFolder : ".", page.name);
    if (!statOf(path)?.isFile()) {
      const folder = `${stemOf(this.path)}.pages`;
      mkdirSync(folder, { recursive: true });
      path = freeName(join(folder, "page"), ".html");
      writeWhole(path, `\ufeff${page.source}`);
    }
    return relative(dirname(this.path), path).replaceAll(sep, "/");
  }
}
