// The plain dialect lacks most of the named operations. Each is spelt out here in regexes, which read less and never another value.
import { resolveLink } from "../../dom/address.ts";
import { isSilent } from "../../dom/text.ts";
import { attribute, descendants, type Element, type Page } from "../../dom/tree.ts";
import { applyOps } from "../../schema/apply.ts";
import { isElement, type Value } from "../../schema/operations/rule.ts";
import { block, op, type Op } from "../../schema/tree.ts";
import { tokensIn, wordAfter } from "../../schema/values/amounts.ts";
import { LAZY_ATTRIBUTE } from "../../schema/values/images.ts";
import { numberPattern } from "../../schema/values/number-pattern.ts";
import type { NumberOptions } from "../../schema/values/number.ts";
import { selectAll } from "../../selector/query.ts";
import { feature } from "../../weights/features.ts";
import { peersOf } from "./peers.ts";
import { joined, reader, type ReadContext, type Reader } from "./reader.ts";

const FOLDERS_UP = ["", "../", "../../"];
const FIRST_IN_SRCSET = op("re", String.raw`^[\s,]*(\S+?),*(?:\s|$)`);
const LAST_IN_SRCSET = op("re", String.raw`(?:^|\d[wx]\s*,|,\s)\s*(\S+)\s+[\d.]+[wx][\s,]*$`);
const TAGS_CUT_OUT = reader(
  [],
  op("re-sub", "<[^>]*>", ""),
  block("repl", op("&nbsp;", " "), op("&lt;", "<"), op("&gt;", ">"), op("&amp;", "&")),
);
/** Raised cents cannot be read, but they can be refused. */
const UNRAISED = reader([feature("refusesRaised")], block("assert", block("not", op("css", "sup"))), op("text"), op("normalize-space"));

/** An element's markup, with a space in place of each match of a regex. */
function markupWithout(element: Element, dropped: string): Reader[] {
  // One back end adds the text after the element to its markup.
  const markup = reader([feature("markupRegex")], op("raw"), op("re", "(?s)^(.*>)"), op("re-sub", dropped, " "));
  return descendants(element).some(isSilent) ? [] : [markup];
}

/** A link cannot be resolved, so the site's address or the example page's own folder is written into the schema. */
function prefixing(page: Page, site: string | undefined): Reader[] {
  const [root, folder] = [resolveLink("/", page, site), resolveLink(".", page)];
  if (root === undefined) return [];
  const replacing = (pattern: string, text: string): Op => op("re-sub", pattern, text.replaceAll("\\", "\\\\"));
  const rooted = [replacing("^//", `${new URL(root).protocol}//`), replacing("^/", root)];
  const inFolder = (folder === undefined ? [] : FOLDERS_UP).map((dots, up) => {
    const start = up === 0 ? String.raw`^(?![a-z]+:)(?:\./)?` : `^${dots.replaceAll(".", "\\.")}`;
    return reader([feature("writtenFolder", 1 + up / 2)], ...rooted, replacing(start, new URL(dots, folder).href));
  });
  return [reader([feature("writtenOrigin")], ...rooted), ...inFolder];
}

/** A word after the number has to be spelt out. */
function numberRegexes(text: string, options: NumberOptions): Reader[] {
  const word = options.unit === undefined || options.unit === "count" ? wordAfter(tokensIn(text)[0]?.after ?? "") : undefined;
  const ops = numberPattern({ ...options, unit: word ?? options.unit }, word === undefined && /\d [A-Za-z]{4}|\d ?\//.test(text));
  return ops ? [reader([], ...ops)] : [];
}

function onText(step: Op, text: string, page: Page, { site }: ReadContext): Reader[] {
  switch (step.name) {
    case "text":
      return [TAGS_CUT_OUT];
    case "to-number":
      return numberRegexes(text, step.props ?? {});
    case "resolve-url":
      return prefixing(page, site);
    case "srcset":
      return [reader([], FIRST_IN_SRCSET), reader([], LAST_IN_SRCSET)];
    case "reject-placeholder":
      return step.args.length > 0 ? [] : [reader([], block("assert", op("ne", "-", "–", "—", "n/a", "N/A")))];
    default:
      return [reader([], step)];
  }
}

function onElement(step: Op, element: Element, context: ReadContext): Reader[] {
  const argument = String(step.args[0] ?? "");
  switch (step.name === "text" ? `text ${argument}` : step.name) {
    case "text figures":
      return [UNRAISED];
    case "text block":
      return markupWithout(element, String.raw`<(?:br|/?(?:p|div|li))\b[^>]*>`).map((markup) => joined(markup, TAGS_CUT_OUT));
    case "css-remove": {
      const tags = [...new Set(selectAll(element, argument).map(({ tag }) => tag))].join("|");
      return /^[a-z][a-z\d|]*$/.test(tags) ? markupWithout(element, String.raw`(?s)<(${tags})\b.*?</\1>`) : [];
    }
    case "image-url": {
      // Where the page's images keep their address until a script loads them, or else where most pages' do.
      const names = element.page.elements.flatMap(({ tag, attrs }) => (tag === "img" ? attrs.map(({ name }) => name) : []));
      const lazy = [...new Set([...names.filter((name) => LAZY_ATTRIBUTE.test(name)), "data-src"])].slice(0, 3);
      return [reader([], op("attr", ...lazy, "src"), op("first"), op("trim"))];
    }
    case "count-icons": {
      const isHalf = (icon: Element): boolean => /half/i.test(attribute(icon, "class") ?? attribute(icon, "src") ?? "");
      const hasHalves = [element, ...peersOf(element, context)].flatMap(descendants).some(isHalf);
      return argument === "" || hasHalves ? [] : [reader([], op("css-all", argument), op("len"))];
    }
    default:
      return [reader([], step)];
  }
}

/** A reader's spellings in the plain dialect. Not all of them will give its value back. */
export function plainReaders({ ops, features }: Reader, input: Element | string, page: Page, context: ReadContext): Reader[] {
  const spellings = (step: Op, before: Reader): Reader[] => {
    const given = applyOps(before.ops, input, { site: context.site, page }) as Value | undefined;
    if (typeof given === "string") return onText(step, given, page, context);
    return isElement(given) ? onElement(step, given, context) : [reader([], step)];
  };
  // A part that is left out is paid for by the regex that does it.
  let found = [reader([...features.filter(({ name }) => name !== "removedPart"), feature("plainDialect")])];
  for (const step of ops) found = found.flatMap((before) => spellings(step, before).map((next) => joined(before, next)));
  return found;
}
