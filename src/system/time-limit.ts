import { createContext, Script } from "node:vm";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { LIMITS } from "./limits.ts";

/** About 25 days. A longer limit is none. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

let sandbox: { work?: () => unknown } | undefined;
const call = new Script("work()");

export function tookTooLong(page: string, seconds: number): SelbyError {
  const hint = "Look for a regex or a selector that backtracks, or raise --page-timeout.";
  return new SelbyError("limit-time", `${page} took longer than ${seconds} s`, { file: page, hint });
}

/** Runs one page's synchronous work, and throws `limit-time` if it takes too long. It also stops a regex or a selector midway. */
export function withTimeLimit<T>(page: string, work: () => T, seconds: number = LIMITS.pageSeconds): T {
  if (!(seconds > 0)) {
    throw new SelbyError("usage", `pageTimeout is ${seconds}`, { hint: "Give seconds above 0, or Infinity for no limit." });
  }
  if (seconds * 1000 > LONGEST_TIMER_MS) return work();
  sandbox ??= createContext({});
  sandbox.work = work;
  try {
    return call.runInContext(sandbox, { timeout: Math.ceil(seconds * 1000), displayErrors: false }) as T;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw cause;
    throw tookTooLong(page, seconds);
  } finally {
    sandbox.work = undefined;
  }
}
