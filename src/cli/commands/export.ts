import { Option } from "commander";
import { EXPORT_TARGETS } from "../../export/targets.ts";
import type { CommandSpec } from "../command.ts";
import { address, outputOption, schemaOptions } from "../options.ts";

export const exportCommand: CommandSpec = {
  name: "export",
  summary: "write a schema in another form",
  arguments: { "<schema>": "a KDL file or -; SCHEMA:Struct exports another struct than the last" },
  options: [
    new Option("--to <form>", "the form").choices(EXPORT_TARGETS).makeOptionMandatory(),
    new Option("--url <address>", "for scrape-kdl, the page's address (default: the one that the schema stores)").argParser(address),
    new Option("--partial", "for scrape-kdl, leave out the fields that it cannot state"),
    outputOption,
    ...schemaOptions,
  ],
  examples: [
    "selby export recipe.kdl --to typescript -o recipe.ts",
    "selby export teas.kdl --to scrape-kdl --url https://shop.example/teas",
  ],
  load: () => import("../actions/export.ts"),
};
