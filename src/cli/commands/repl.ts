import type { CommandSpec } from "../command.ts";
import { pageOptions } from "../options.ts";

export const repl: CommandSpec = {
  name: "repl",
  summary: "build a schema at a prompt, or from a piped script",
  arguments: { "[page...]": "a file, a folder, a glob, an archive or a URL" },
  options: pageOptions,
  examples: ["selby repl pages/", "printf 'find Sencha\\nmark 1 name\\nsave teas.kdl\\n' | selby repl teas.html"],
  load: () => import("../actions/repl.ts"),
};
