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
    new Option("--examples <file>", "the examples that the schema was learnt from, with their old pages"),
    new Option("--portable", "use none of selby's extensions, so that the schema also runs in ssc-gen's bs4 backend"),
    outputOption,
    ...schemaOptions,
    ...pageOptions,
  ],
  examples: ["selby repair recipe.kdl new-pages/ --examples examples.json -o recipe.kdl"],
  isolated: true,
  edits: ([schema]) => schema,
  load: () => import("../actions/repair.ts"),
};
