import { Option } from "commander";
import { FORMATS } from "../../output/formats.ts";
import type { CommandSpec } from "../command.ts";
import { outputOption, PAGE, pageOptions, pageTimeoutOption, schemaOptions, workersOption } from "../options.ts";

export const run: CommandSpec = {
  name: "run",
  summary: "extract data from pages with a schema",
  arguments: { "<schema>": "a KDL file or -; FILE:Struct chooses a struct (default: the last)", "[page...]": PAGE },
  options: [
    new Option(
      "--format <format>",
      "the output format; by default csv or xlsx if -o ends in that, value (plain JSON) for one page, and jsonl for many",
    ).choices(FORMATS),
    new Option("--check <name>", "run this @check instead of the fields"),
    new Option("--stream", "read JSON lines {html, url?, page?} on standard input, and answer each with a line of data").conflicts([
      "format",
      "json",
      "output",
      "pages",
      "workers",
    ]),
    workersOption,
    outputOption,
    ...schemaOptions,
    ...pageOptions,
    pageTimeoutOption,
  ],
  examples: ["selby run recipe.kdl tart.html", "selby run recipe.kdl pages/ -o recipes.csv", "selby run recipe.kdl --stream"],
  load: () => import("../actions/run.ts"),
};
