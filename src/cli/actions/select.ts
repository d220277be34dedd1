import { loadPages } from "../../input/listing.ts";
import type { PageOptions } from "../../input/pages.ts";
import { loadSamples } from "../../input/samples.ts";
import { paint, printable, renderTable, type Terminal } from "../../output/terminal.ts";
import { selectOn } from "../../library/selection.ts";
import type { RankedSelector } from "../../search/select.ts";
import type { Pointers } from "../../locate/goals.ts";
import type { Action } from "../command.ts";

interface Options extends PageOptions, Pointers {
  readonly idAttr?: string[];
  readonly sample?: string[];
  readonly xpath?: boolean;
}

/** A selector is there to be copied, so it is never cut to the terminal's width. */
function renderCandidate(terminal: Terminal, { family, css, xpath, cost, reasons }: RankedSelector, options: Options): string {
  const details = [`${family}, cost ${cost}`, ...(family === "relative" ? reasons : [])];
  const lines = details.map((line) => `    ${paint(terminal, "dim", printable(line))}\n`);
  return `${paint(terminal, "cyan", printable(options.xpath ? xpath : css))}\n${lines.join("")}`;
}

export const action: Action<Options> = async (args, options, context) => {
  const { stdout, stderr, signal } = context;
  const pages = await loadPages(args, options);
  const samples = await loadSamples(options.sample ?? [], { ...options, url: undefined, pages: undefined }, context);
  const selection = await selectOn(pages, samples, { ...options, idAttributes: options.idAttr, signal });
  const display = selection.candidates.map((candidate) => renderCandidate(stdout, candidate, options));
  const { alike } = selection;
  if (alike) display.push(`\nAll ${alike.count} elements like these:\n`, renderCandidate(stdout, alike, options));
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
