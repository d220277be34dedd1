import { z } from "zod";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { STRUCT_KINDS } from "./check-struct.ts";
import { parseJson } from "../dom/embedded/json.ts";
import { SCHEMA_FORMAT, type Op, type Schema } from "./tree.ts";

const literal = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const props = z.record(z.string(), literal).optional();
const ops: z.ZodType<Op[]> = z.lazy(() =>
  z.array(z.object({ name: z.string(), args: z.array(literal), props, children: ops.optional(), decimal: z.literal(true).optional() })),
);
const field = z.object({ name: z.string(), args: z.array(literal).optional(), props, ops, comment: z.string().optional() });

const stored = z.object({
  format: z.literal(SCHEMA_FORMAT.format),
  version: z.literal(SCHEMA_FORMAT.version),
  schema: z.object({
    doc: z.string().optional(),
    defines: z.array(z.object({ name: z.string(), value: z.union([literal, ops]) })),
    json: z.array(z.object({ name: z.string(), body: ops })).optional(),
    structs: z.array(z.object({ name: z.string(), kind: z.enum(STRUCT_KINDS), props, fields: z.array(field) })),
  }),
});

/** The tree in what `export --to json` wrote. Throws `schema-format`. */
export function readStored(text: string, file: string | undefined): Schema {
  const { data, error } = stored.safeParse(parseJson(text));
  if (data) return data.schema;
  const { path, message } = error.issues[0]!;
  const reason = path.length > 0 ? `${path.join(".")}: ${message}` : "it is not valid JSON";
  throw new SelbyError("schema-format", `this is not a schema in version ${SCHEMA_FORMAT.version} of the JSON form (${reason})`, {
    file,
    hint: "Export it again with selby export --to json.",
  });
}
