import { resolve } from "node:path";
import { SelbyError } from "../../diagnostics/diagnostic.ts";
import { realPath } from "../../input/fence.ts";
import { isFolder } from "../../system/stat.ts";
import { serve } from "../../mcp/server.ts";
import type { Settings } from "../../mcp/tool.ts";
import type { Context, Outcome } from "../command.ts";

interface Options extends Omit<Settings, "fence" | "sessionOrigin"> {
  readonly sessionOrigin?: string[];
  readonly root?: string[];
}

function realFolder(name: string): string {
  if (isFolder(name)) return realPath(name);
  throw new SelbyError("file-not-found", `${name} is not a folder`, {
    file: name,
    hint: "Name the folders in which the tools may read and write.",
  });
}

export async function action(args: string[], { root = [], sessionOrigin = [], ...options }: Options, context: Context): Promise<Outcome> {
  if (context.json) {
    throw new SelbyError("usage", "--json cannot be used, because standard output carries the protocol", { hint: "Leave it out." });
  }
  if (options.sessionFile !== undefined && sessionOrigin.length === 0) {
    throw new SelbyError("usage", "the agent chooses the URLs, so --session-file needs --session-origin", {
      hint: "Name the site that the session belongs to: --session-origin https://shop.example",
    });
  }
  const named = [...args, ...root];
  const folders = (named.length > 0 ? named : ["."]).map(realFolder);
  const [sessionFile, importRoot] = [options.sessionFile, options.importRoot].map((path) => path && resolve(path));
  const fence = { folders, secret: sessionFile && realPath(sessionFile) };
  // A client starts its servers wherever it likes.
  process.chdir(folders[0]!);
  await serve({ ...options, sessionFile, sessionOrigin, importRoot, fence }, (diagnostic) => context.report(diagnostic));
  return {};
}
