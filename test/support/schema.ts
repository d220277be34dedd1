import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compile, type CompileOptions } from "../../src/index.ts";

/** Loads imports from the disk. */
export function loader(path: string, from?: string) {
  const file = join(dirname(from!), path);
  return { file, source: readFileSync(file) };
}

export async function programFor(source: string, options?: CompileOptions) {
  const { program, diagnostics } = await compile(source, options);
  assert.deepEqual(
    diagnostics.filter(({ level }) => level === "error"),
    [],
  );
  return program!;
}

export async function extract(source: string, html: string, url?: string) {
  return (await (await programFor(source)).run({ html, url })).value;
}

/** What one pipeline gives on a page. */
export async function pipeline(ops: string, html: string) {
  return ((await extract(`struct Page { value { ${ops} } }`, html)) as { value: unknown }).value;
}

/** Each diagnostic as `line code`. */
export async function faults(source: string, options?: CompileOptions) {
  return (await compile(source, options)).diagnostics.map(({ line, code }) => `${line} ${code}`);
}
