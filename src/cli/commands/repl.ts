import type { CommandSpec } from "../command.ts";
import { pageOptions } from "../options.ts";

export const repl: CommandSpec = {
  name: "repl",
  summary: "mark nodes at a prompt, and get selectors and a schema; also reads a piped script",
  arguments: { "[page...]": "a file (.gz too), a folder, a glob, a WARC file or an http(s) URL" },
  options: pageOptions,
  examples: ["selby repl pages/", "printf 'find Sencha\\nmark 1 name\\nsave teas.kdl\\n' | selby repl teas.html"],
  load: () => import("../actions/repl.ts"),
};
