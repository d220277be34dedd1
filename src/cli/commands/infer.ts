import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { outputOption, PAGE, pageOptions, repeated, schemaOptions } from "../options.ts";

export const infer: CommandSpec = {
  name: "infer",
  summary: "learn a schema from example values, or discover one from pages alone",
  arguments: { "[page...]": `the page that has the --field values, or pages to discover fields on: ${PAGE}` },
  options: [
    repeated("--field <name=value>", "a value on the page: title=…, price:=12.5, steps[]=…, teas[].name=…"),
    new Option("--examples <file>", "pages with their values: JSON, JSON Lines, CSV, TSV or xlsx").conflicts("field"),
    repeated("--sample <page>", "another page of the same kind, to test the selectors on"),
    new Option("--partial", "write the fields that could be learnt, and warn of the others"),
    new Option("--no-ask", "do not ask questions at a terminal"),
    new Option("--portable", "use none of selby's extensions, so that ssc-gen can turn the schema into Python code"),
    new Option("--name <name>", "the main struct's name (default: Page)"),
    new Option("--into <schema>", "add or relearn these fields in a schema, and keep the rest as it is written").conflicts("name"),
    outputOption,
    ...schemaOptions,
    ...pageOptions,
  ],
  examples: [
    `selby infer tart.html --field title="Onion tart" --field 'steps[]=Slice the onions.' --sample 'pages/*' -o recipe.kdl`,
    "selby infer --examples examples.json -o teas.kdl",
    "selby infer pages/ -o found.kdl",
  ],
  isolated: true,
  edits: (_pages, { into }) => into,
  load: () => import("../actions/infer.ts"),
};
