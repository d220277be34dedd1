import { workerData } from "piscina";
import { programOf } from "../runtime/program.ts";
import type { Schema } from "../schema/tree.ts";
import { extractPage, failure, type ExtractOptions, type PageResult } from "./extract-page.ts";
import { readPage, type PageRef } from "./pages.ts";

const { schema, options } = workerData as { schema: Schema; options: ExtractOptions };
const program = programOf(schema).program!;

export default function extract(ref: PageRef): Promise<PageResult> {
  return readPage(ref, options).then((page) => extractPage(program, ref.name, page, options), (thrown: unknown) => failure(ref.name, thrown));
}
