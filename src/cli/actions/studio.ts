import { openBrowser } from "../../studio/browser.ts";
import { StudioServer } from "../../studio/server.ts";
import { Studio, type StudioOptions } from "../../studio/studio.ts";
import type { Context, Outcome } from "../command.ts";

interface Options extends StudioOptions {
  readonly port?: number;
  readonly open: boolean;
}

export async function action(args: string[], options: Options, context: Context): Promise<Outcome> {
  const studio = await Studio.open(args, options, context.signal);
  const address = await new StudioServer(studio).listen(options.port ?? 0);
  if (process.stdout.isTTY && options.open) openBrowser(address);
  context.onInterrupt(() => {
    if (context.json || !studio.desks.some(({ bench }) => bench.unsaved)) return;
    process.stderr.write("\nYour unsaved work is kept as a draft. Run the same command to go on with it.\n");
  });
  return { display: `${address}\n`, json: { address }, summary: "The studio is at this URL until Ctrl-C.\n", serves: true };
}
