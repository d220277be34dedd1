import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { schemaOptions } from "../options.ts";

export const check: CommandSpec = {
  name: "check",
  summary: "check schemas' syntax, names and types, without a page",
  arguments: { "<schema...>": "a KDL file, a folder of them, or - for standard input" },
  options: [
    new Option("--portable", "also report each line that would not work the same in Python code made by ssc-gen"),
    ...schemaOptions,
  ],
  examples: ["selby check recipe.kdl", "selby check schemas/ --portable --json"],
  load: () => import("../actions/check.ts"),
};
