import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { outputOption, PAGE, pageOptions, schemaOptions } from "../options.ts";

export const repair: CommandSpec = {
  name: "repair",
  summary: "repair the fields of a schema that a redesign has broken",
  arguments: {
    "<schema>": "a KDL file or -; FILE:Struct chooses a struct (default: the last)",
    "[page...]": `pages of the new design: ${PAGE}`,
  },
  options: [
    new Option("--examples <file>", "pages of the old design with their values, such as the schema's examples"),
    new Option("--portable", "use none of selby's extensions, so that ssc-gen can turn the schema into Python code"),
    outputOption,
    ...schemaOptions,
    ...pageOptions,
  ],
  examples: ["selby repair recipe.kdl new-pages/ --examples examples.json -o recipe.kdl"],
  isolated: true,
  edits: ([schema]) => schema,
  load: () => import("../actions/repair.ts"),
};
