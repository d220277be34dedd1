import type { Page } from "../../dom/tree.ts";
import { relaxedExpect } from "../../runtime/expectations.ts";
import { programOf } from "../../runtime/program.ts";
import type { Field, Schema, Struct } from "../../schema/tree.ts";

/**
 * Makes a schema expect one match for each field, so that `run` warns of a page with none or several.
 * A field that has none or several on the pages that it was learnt from is excepted.
 */
export function withExpectations(schema: Schema, pages: readonly Page[]): Schema {
  const structs = schema.structs.map((struct) => ({ ...struct, props: { ...struct.props, expect: "one" } }));
  const { program } = programOf({ ...schema, structs });
  if (!program) return schema;
  const warnings = pages.flatMap((page) => program.run(page).warnings);
  const outputs = program.fields();
  const relaxed = (struct: Struct): Struct => {
    const expectOf = (field: Field): string | undefined => {
      const output = outputs.find((each) => each.struct === struct.name && each.field?.name === field.name);
      return output && relaxedExpect(output.path, field, struct, warnings);
    };
    // A bare `@value` takes no properties, and is its struct's only output.
    const bare = struct.fields
      .filter(({ name }) => name === "@value")
      .map(expectOf)
      .find(Boolean);
    if (bare !== undefined) return { ...struct, props: { ...struct.props, expect: bare } };
    const fields = struct.fields.map((field) => {
      const expect = expectOf(field);
      return expect === undefined ? field : { ...field, props: { ...field.props, expect } };
    });
    return { ...struct, fields };
  };
  return { ...schema, structs: structs.map(relaxed) };
}
