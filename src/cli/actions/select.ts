import { loadPages, type PageOptions } from "../../io/pages.ts";
import { loadSamples } from "../../io/samples.ts";
import { paint, printable, renderTable } from "../../io/terminal.ts";
import { selectOn } from "../../library/selection.ts";
import type { Pointers } from "../../values/goals.ts";
import type { Action } from "../command.ts";

interface Options extends PageOptions, Pointers {
  readonly idAttr?: string[];
  readonly sample?: string[];
  readonly xpath?: boolean;
}

export const action: Action<Options> = async (args, options, context) => {
  const { stdout, stderr, signal } = context;
  const pages = await loadPages(args, options);
  const samples = await loadSamples(options.sample ?? [], { ...options, url: undefined, pages: undefined }, context);
  const selection = await selectOn(pages, samples, { ...options, idAttributes: options.idAttr, signal });
  // A selector is there to be copied, so it is never cut to the terminal's width.
  const display = selection.candidates.map(({ family, css, xpath, cost, reasons }) => {
    const details = [`${family}, cost ${cost}`, ...reasons.slice(0, family === "relative" ? undefined : 0)];
    return `${paint(stdout, "cyan", printable(options.xpath ? xpath : css))}\n${details.map((line) => `    ${paint(stdout, "dim", printable(line))}\n`).join("")}`;
  });
  const others = selection.otherHits.map(({ context: text, attribute, css }) => [
    attribute === undefined ? text : `${attribute}="${text}"`,
    css,
  ]);
  return {
    display: display.join(""),
    json: selection,
    summary: others.length > 0 ? renderTable(stderr, ["also found", "at"], others) : undefined,
  };
};
