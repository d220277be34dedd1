import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { outputOption, PAGE, pageOptions, pageTimeoutOption, schemaOptions } from "../options.ts";

export const health: CommandSpec = {
  name: "health",
  summary: "check that each field of a schema still works on some pages",
  arguments: { "<schema>": "a KDL file or -; FILE:Struct chooses a struct (default: the last)", "[page...]": PAGE },
  options: [
    new Option("--examples <file>", "also check that the schema still gives these examples, and that new values look like them"),
    new Option("--baseline <file>", "an earlier health --json report; fail if clearly more values are now missing or look wrong"),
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
