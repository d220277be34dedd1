import type { CommandSpec } from "../command.ts";
import { outputOption } from "../options.ts";

export const version: CommandSpec = {
  name: "version",
  summary: "print the version, and the format versions that it reads",
  options: [outputOption],
  examples: ["selby version --json"],
  load: () => import("../actions/version.ts"),
};
