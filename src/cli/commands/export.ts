import { Option } from "commander";
import { EXPORT_TARGETS } from "../../export/targets.ts";
import type { CommandSpec } from "../command.ts";
import { address, outputOption, schemaOptions } from "../options.ts";

export const exportCommand: CommandSpec = {
  name: "export",
  summary: "convert a schema to JSON Schema, TypeScript types, JSON or scrape-kdl",
  arguments: { "<schema>": "a KDL file or -; FILE:Struct chooses a struct (default: the last)" },
  options: [
    new Option("--to <form>", "what to convert it to").choices(EXPORT_TARGETS).makeOptionMandatory(),
    new Option("--url <url>", "for scrape-kdl, the page's URL (default: the one that the schema stores)").argParser(address),
    new Option("--partial", "for scrape-kdl, leave out the fields that it cannot express"),
    outputOption,
    ...schemaOptions,
  ],
  examples: [
    "selby export recipe.kdl --to typescript -o recipe.ts",
    "selby export teas.kdl --to scrape-kdl --url https://shop.example/teas",
  ],
  load: () => import("../actions/export.ts"),
};
