import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { outputOption, PAGE, pageOptions, pageTimeoutOption, schemaOptions, wholeNumber } from "../options.ts";

export const bench: CommandSpec = {
  name: "bench",
  summary: "test which fields would survive changes to the site, or score labelled cases",
  arguments: {
    "<schema|corpus>": "a KDL file or -; or a labelled case, or a folder of cases",
    "[page|corpus...]": `after a schema: ${PAGE}`,
  },
  options: [
    new Option("--seed <n>", "the same seed makes the same changes").default(1).argParser(wholeNumber(0)),
    new Option("--rounds <n>", "how many changed copies to make for each kind of change").default(40).argParser(wholeNumber(1, 1000)),
    new Option("--html <file>", "also write a report with charts"),
    outputOption,
    ...schemaOptions,
    ...pageOptions,
    pageTimeoutOption,
  ],
  examples: ["selby bench recipe.kdl pages/ --html robustness.html", "selby bench corpus/ --json"],
  isolated: true,
  load: () => import("../actions/bench.ts"),
};
