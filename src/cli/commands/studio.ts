import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { PAGE, pageOptions, wholeNumber } from "../options.ts";

export const studio: CommandSpec = {
  name: "studio",
  summary: "click values in a browser, and get a schema and its data",
  arguments: { "[page...]": PAGE },
  options: [
    new Option("-o, --output <file>", "the schema to open, if it exists, and to save in"),
    new Option("--port <n>", "the port on 127.0.0.1 (default: a free one)").argParser(wholeNumber(1, 65_535)),
    new Option("--no-open", "do not open a browser"),
    ...pageOptions,
  ],
  examples: ["selby studio", "selby studio pages/ -o teas.kdl"],
  load: () => import("../actions/studio.ts"),
};
