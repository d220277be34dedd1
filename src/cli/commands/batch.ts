import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
import { PAGE, pageOptions, pageTimeoutOption, schemaOptions, wholeNumber } from "../options.ts";

const threadsOption = new Option("--workers <n>", "threads that work on pages (default: one for each core)").argParser(wholeNumber(1, 256));

export const batch: CommandSpec = {
  name: "batch",
  summary: "sort pages by template, and write a schema and the data for each template",
  arguments: { "[page...]": PAGE },
  options: [
    new Option("-o, --output <folder>", "the folder for the results; an earlier batch in it is resumed or updated").makeOptionMandatory(),
    new Option("--examples <file>", "pages with the values that you want; their groups get those fields"),
    new Option("--relearn", "learn every schema again, except those that you have edited"),
    threadsOption,
    new Option("--redis <url>", "give the work to `selby worker` processes through this Redis server"),
    ...schemaOptions,
    pageTimeoutOption,
    ...pageOptions,
  ],
  examples: ["selby batch pages/ -o out", "selby batch crawl.warc.gz -o out --examples labelled.json --redis redis://queue.internal:6379"],
  load: () => import("../actions/batch.ts"),
};

export const worker: CommandSpec = {
  name: "worker",
  summary: "do the work of `selby batch --redis` on this machine, until it is stopped",
  options: [new Option("--redis <url>", "the server that `selby batch --redis` uses").makeOptionMandatory(), threadsOption],
  examples: ["selby worker --redis redis://queue.internal:6379"],
  load: () => import("../actions/worker.ts"),
};
