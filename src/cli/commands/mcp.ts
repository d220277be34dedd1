import { Option } from "commander";
import { LIMITS } from "../../system/limits.ts";
import type { CommandSpec } from "../command.ts";
import { networkOptions, pageTimeoutOption, repeated, schemaOptions, seconds } from "../options.ts";

export const mcp: CommandSpec = {
  name: "mcp",
  summary: "serve selby's tools to an agent, by the Model Context Protocol",
  arguments: { "[folder...]": "where the tools may read and write (default: the working folder); relative paths start at the first" },
  options: [
    repeated("--root <folder>", "another folder that the tools may use"),
    new Option("--call-timeout <seconds>", `time limit for one call of a tool (default: ${LIMITS.callSeconds})`).argParser(seconds),
    ...schemaOptions,
    pageTimeoutOption,
    ...networkOptions,
  ],
  examples: ["selby mcp", "selby mcp ~/scrapers --root ~/saved-pages"],
  refusesJson: true,
  load: () => import("../actions/mcp.ts"),
};
