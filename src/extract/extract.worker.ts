import { workerData } from "piscina";
import { programOf } from "../runtime/program.ts";
import type { Schema } from "../schema/tree.ts";
import { extractWithin, type ExtractOptions, type PageResult, type Shift } from "./extract-page.ts";

const { schema, options } = workerData as { schema: Schema; options: ExtractOptions };
const program = programOf(schema).program!;

export default function extract(shift: Shift): Promise<PageResult[]> {
  return extractWithin(program, shift, options);
}
