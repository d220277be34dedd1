import { z } from "zod";
import { SelbyError, warning } from "../../diagnostics/diagnostic.ts";
import type { Element } from "../../dom/tree.ts";
import { selectOn } from "../../library/selection.ts";
import { fullPath } from "../../search/full-path.ts";
import { pathCss } from "../../search/path.ts";
import { selectAll, selectFirst } from "../../selector/query.ts";
import { notFoundHint } from "../../locate/closest-text.ts";
import { findText, type Hit } from "../../locate/find.ts";
import { describe, surroundings } from "../../workbench/outline.ts";
import { wholeText } from "../../workbench/reading.ts";
import { embeddedBelow } from "../../workbench/search.ts";
import { sketch } from "../sketch.ts";
import { count, texts, tool } from "../tool.ts";
import * as inputs from "../inputs.ts";

const OUTLINE_LINES = 200;
const OUTLINE_LENGTH = 12_000;
const HITS = 10;
/** Past this length a hit is running text or a script, and only the words round the match are of use. */
const LONGEST_VALUE = 1000;

const offset = z.int().min(0).default(0).describe("Where to go on: the next of an earlier result.");
const paging = { total: count, next: count.optional().describe("There is more: call again with this offset.") };

function pagingOf(total: number, end: number): { total: number; next?: number } {
  return { total, ...(end < total && { next: end }) };
}

/** The shortest end of an element's full path that selects nothing else. */
function handleOf(element: Element): string {
  const { document } = element.page;
  const { steps } = fullPath(element, document);
  const ends = steps.map((_, at) => pathCss({ steps: steps.slice(-at - 1), rooted: false }));
  return ends.find((css) => selectAll(document, css).length === 1) ?? ends.at(-1)!;
}

export const outline = tool({
  name: "outline",
  title: "Outline a page",
  description: `Start here. Shows a page as short indented lines of "element @attribute=value: text", from which to copy example values for infer. \
Of repeated elements it shows the first two and counts the rest; find with css lists them all. Navigation and hidden parts are folded; open one with within. \
A text that ends in … is cut: find gives it whole. \
Data in scripts and hidden markup come last; infer reads their values too, and find shows them.`,
  input: z.strictObject({
    page: inputs.page,
    within: z.string().min(1).default("body").describe("A CSS selector: outline only its first match."),
    offset,
  }),
  output: z.object({ title: z.string().optional(), lines: texts, ...paging }),
  async perform({ page: name, within, offset: from }, call) {
    const { document } = await inputs.onePage(name, call);
    const root = selectFirst(document, within);
    if (!root) {
      throw new SelbyError("node-not-found", `${within} matches nothing on ${name}`, {
        file: name,
        hint: "Use an element of the outline, or a css from find.",
      });
    }
    const embedded = embeddedBelow(root).map(({ element, kind, summary }) => `(embedded ${kind}) ${describe(element)}: ${summary}`);
    const all = [...sketch(root), ...embedded];
    let length = 0;
    const lines = all.slice(from, from + OUTLINE_LINES).filter((line, at) => (length += line.length) <= OUTLINE_LENGTH || at === 0);
    const title = selectFirst(document, "title");
    return { title: title && wholeText(title), lines, ...pagingOf(all.length, from + lines.length) };
  },
});

export const find = tool({
  name: "find",
  title: "Find text on a page",
  description: `Lists the elements that hold a text, in their own text or an attribute, with the whole value of each; visible main content comes first. \
With css in place of text, lists what that selector matches, with the attributes.`,
  input: z.strictObject({
    page: inputs.page,
    text: z.string().trim().min(1).optional().describe("A value, or a few words of it."),
    css: z.string().min(1).optional().describe("A CSS selector, in place of text."),
    offset,
  }),
  output: z.object({
    hits: z.array(
      z.object({
        value: z.string(),
        attribute: z.string().optional().describe("The attribute that holds the value, if the element's text does not."),
        embedded: z.string().optional().describe("Where the element hides the value: a path in its data, or a kind of markup."),
        attributes: texts.optional(),
        node: z.string().describe("The element, after its nearest ancestors that have a class or an id."),
        css: z.string().optional().describe("Identifies this element for outline and select. It is too fragile for a scraper."),
      }),
    ),
    ...paging,
  }),
  async perform({ page: name, text, css, offset: from }, call) {
    if ((text === undefined) === (css === undefined)) {
      throw inputs.misuse("give either text or css", "text looks for words, and css for elements.");
    }
    const page = await inputs.onePage(name, call);
    const { document } = page;
    const all: (Partial<Hit> & Pick<Hit, "element">)[] =
      text === undefined ? selectAll(document, css!).map((element) => ({ element })) : findText(page, text);
    if (text !== undefined && all.length === 0) {
      call.report(warning("value-not-found", `${JSON.stringify(text)} is not on ${name}`, { hint: notFoundHint(document, text) }));
    }
    const hits = all.slice(from, from + HITS).map(({ element, attribute, embedded, value = wholeText(element), context = value }) => ({
      value: value.length > LONGEST_VALUE ? context : value,
      attribute,
      embedded: embedded && (embedded.path ?? embedded.kind),
      attributes: text === undefined ? element.attrs.map((each) => `${each.name}=${each.value}`) : undefined,
      node: `${surroundings(element)} ${describe(element)}`.trim(),
      css: handleOf(element),
    }));
    return { hits, ...pagingOf(all.length, from + HITS) };
  },
});

export const select = tool({
  name: "select",
  title: "Rank selectors for elements",
  description: `Gives CSS and XPath selectors that match exactly the given elements, the most robust first. \
Use it when you need a selector for other code; to get a scraper, use infer.`,
  input: z.strictObject({
    page: inputs.page,
    text: texts.optional().describe("Elements, each by its text."),
    css: texts.optional().describe("All the elements that these selectors match."),
    html: texts.optional().describe("Elements, each by its HTML."),
    not: texts.optional().describe("Selectors for elements that must not match."),
    idAttributes: texts.optional().describe("Attributes that identify an element. Default: id."),
    samples: inputs.samples,
  }),
  output: z.object({
    candidates: z.array(
      z.object({
        family: z.enum(["absolute", "id-anchored", "relative"]),
        css: z.string().optional(),
        xpath: z.string().optional(),
        cost: z.number().describe("Lower lasts longer."),
        reasons: texts.optional().describe("Why the first one is best."),
      }),
    ),
    alike: z
      .object({ css: z.string().optional(), xpath: z.string().optional(), count: z.number() })
      .optional()
      .describe("If you gave several similar elements: the selector for all the elements like them."),
    otherHits: z
      .array(z.object({ css: z.string().optional(), attribute: z.string().optional(), context: z.string() }))
      .describe("Where else a text stands."),
  }),
  async perform({ page, samples, ...pointers }, call) {
    const { candidates, alike, otherHits } = await selectOn(
      [await inputs.onePage(page, call)],
      await inputs.samplePages(samples, call),
      pointers,
    );
    return {
      candidates: candidates.map(({ family, css, xpath, cost, reasons }, at) => ({
        family,
        css,
        xpath,
        cost,
        reasons: at === 0 ? reasons : undefined,
      })),
      alike: alike && { css: alike.css, xpath: alike.xpath, count: alike.count },
      otherHits: otherHits.map(({ css, attribute, context }) => ({ css, attribute, context })),
    };
  },
});
