import assert from "node:assert/strict";
import { compile, infer, type InferOptions, type Json } from "../../src/index.ts";

export function pageOf(body: string, language: string | null = "en") {
  return `<!doctype html><html${language === null ? "" : ` lang="${language}"`}><meta charset="utf-8"><main><h1>Catalogue</h1>${body}</main>`;
}

/** Learns from one page, and gives the schema and a way to run it on others. */
export async function learnFrom(page: string, data: Json, options: InferOptions = {}) {
  const { schema, diagnostics } = await infer({ examples: [{ page, data }], ...options });
  assert.ok(schema, diagnostics[0]?.message);
  const { program } = await compile(schema, { portable: options.portable });
  assert.ok(program, schema);
  return { schema, run: async (other: string): Promise<Json> => (await program.run(other)).value };
}

const NAMES = "Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper Kelp Larch Maple Nettle Oak Pine Quince Rowan Sloe Thorn".split(
  " ",
);

/** A list whose records have a name, and then the given markup. */
export function recordsOf(parts: readonly string[], language: string | null = "en") {
  const records = parts.map((part, at) => `<li class="item"><h3 class="name">${NAMES[at]}</h3>${part}</li>`);
  return pageOf(`<ul class="items">${records.join("\n")}</ul>`, language);
}

export type Row = readonly [markup: string, value: Json];

export interface ColumnOptions extends InferOptions {
  readonly field?: string;
  readonly language?: string | null;
  /** Whether the example page lacks the records that are not examples. */
  readonly unseen?: boolean;
}

/** Learns a field from the first two rows, and checks that it gives every row's value. */
export async function assertColumn(rows: readonly Row[], { field = "value", language = "en", unseen, ...options }: ColumnOptions = {}) {
  const parts = rows.map(([markup]) => markup);
  const items = rows.slice(0, 2).map(([, value], at) => ({ name: NAMES[at], [field]: value }));
  const { schema, run } = await learnFrom(recordsOf(unseen ? parts.slice(0, 2) : parts, language), { items }, options);
  const { items: got } = (await run(recordsOf(parts, language))) as { items: Record<string, Json>[] };
  assert.deepEqual(
    got.map((item, at) => [parts[at], item[field]]),
    rows,
    `${schema}\ngave ${JSON.stringify(got.map((item) => item[field]))}`,
  );
  return schema;
}

/** Rows whose markup is one element with the given text in it. */
export function inElement(rows: readonly Row[], className = "value"): Row[] {
  return rows.map(([text, value]) => [`<p class="${className}">${text}</p>`, value]);
}
