import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { outputOption, PAGE, pageOptions, pageTimeoutOption, schemaOptions } from "../options.ts";

export const health: CommandSpec = {
  name: "health",
  summary: "show how each field of a schema fares on pages",
  arguments: { "<schema>": "a KDL file or -; SCHEMA:Struct takes another struct than the last", "[page...]": PAGE },
  options: [
    new Option("--examples <file>", "also replay these examples, and expect values of their shapes"),
    new Option("--baseline <file>", "an earlier health --json; fail where records, fill rates or shapes have clearly dropped"),
    outputOption,
    ...schemaOptions,
    ...pageOptions,
    pageTimeoutOption,
  ],
  examples: [
    "selby health recipe.kdl pages/",
    "selby health recipe.kdl pages/ --examples examples.json --json",
    "selby health recipe.kdl today/ --baseline last-week.json",
  ],
  isolated: true,
  load: () => import("../actions/health.ts"),
};
