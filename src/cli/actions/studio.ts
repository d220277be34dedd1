import { SelbyError } from "../../diagnostics/diagnostic.ts";
import type { PageOptions } from "../../input/pages.ts";
import { StudioApi } from "../../studio/api.ts";
import { openBrowser } from "../../studio/browser.ts";
import { StudioServer } from "../../studio/server.ts";
import { WorkFiles } from "../../workbench/files.ts";
import { Workbench } from "../../workbench/workbench.ts";
import type { Context, Outcome } from "../command.ts";

interface Options extends PageOptions {
  readonly output?: string;
  readonly port?: number;
  readonly open: boolean;
}

export async function action(args: string[], options: Options, context: Context): Promise<Outcome> {
  const { output, port = 0 } = options;
  const bench = new Workbench();
  const files = new WorkFiles(bench, options);
  if (output !== undefined && files.hasSavedWork(output)) await files.reopen(output, context.signal);
  await files.open(args, options.pages, context.signal);
  if (bench.work.pages.length === 0) throw new SelbyError("usage", "name a page", { hint: "selby studio page.html -o schema.kdl" });
  bench.forgetPast();

  const address = await new StudioServer(new StudioApi(bench, files, output)).listen(port);
  if (process.stdout.isTTY && options.open) openBrowser(address);
  return { display: `${address}\n`, json: { address }, summary: "The studio is at this address until Ctrl-C.\n", serves: true };
}
