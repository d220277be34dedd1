import { SelbyError } from "../diagnostics/diagnostic.ts";
import { ancestors, childElements, type Element } from "../dom/tree.ts";
import type { Cell } from "../output/terminal.ts";
import { closestText } from "../locate/closest-text.ts";
import { findText } from "../locate/find.ts";
import { describe, surroundings } from "../workbench/outline.ts";
import { embeddedBelow, pointingAt, whereIs } from "../workbench/search.ts";
import { nodeCells, outline, type Listed } from "./nodes.ts";
import type { Command, Session } from "./session.ts";

const MAX_LISTED = 20;
const MAX_OUTLINE = 60;

function list(session: Session, nodes: readonly (Listed & { readonly context?: string; readonly where?: string })[]): void {
  session.listed = nodes;
  const rows = nodes
    .slice(0, MAX_LISTED)
    .map((node, place): Cell[] => [
      place + 1,
      ...nodeCells(node, node.context),
      { text: `in ${node.where ?? surroundings(node.element)}`, style: "dim" },
    ]);
  session.table(rows);
  session.more(nodes.length, MAX_LISTED);
}

function listElements(session: Session, elements: readonly Element[], none: string): void {
  list(
    session,
    elements.map((element) => ({ element })),
  );
  if (elements.length === 0) session.say(none, "yellow");
}

const find: Command = {
  name: "find",
  syntax: "TEXT",
  summary: "list the nodes that hold a text, in their text or an attribute",
  examples: ["find Sencha", "find /teas/sencha"],
  run(session, [text]) {
    const { page } = session;
    const hits = findText(page, text!);
    list(
      session,
      hits.map((hit) => ({ ...pointingAt(hit), context: hit.context, where: whereIs(hit) })),
    );
    if (hits.length > 0) return;
    const closest = closestText(page.document, text!);
    const hint =
      closest === undefined
        ? "If a script adds it, start the REPL with --render and open the address."
        : `The closest text is ${JSON.stringify(closest)}.`;
    throw new SelbyError("node-missing", `${JSON.stringify(text)} is not on ${page.name}`, { hint });
  },
};

const tryOut: Command = {
  name: "try",
  syntax: "SELECTOR",
  summary: "list the nodes that a CSS selector or an HTML fragment describes",
  examples: ["try ul.teas > li h3", 'try <span class="price">'],
  run: (session, [selector]) => listElements(session, session.query(selector!), "No match."),
};

const show: Command = {
  name: "show",
  syntax: "NODE",
  summary: "list a node's text and each of its attributes",
  examples: ["show 2"],
  run(session, [word]) {
    const { element } = session.node(word!);
    list(session, [{ element }, ...element.attrs.map(({ name }) => ({ element, attribute: name.toLowerCase() }))]);
  },
};

const parent: Command = {
  name: "parent",
  syntax: "NODE",
  summary: "list a node's ancestors, the nearest first",
  examples: ["parent 1"],
  run: (session, [word]) => listElements(session, ancestors(session.node(word!).element), "It is the root."),
};

const children: Command = {
  name: "children",
  syntax: "NODE",
  summary: "list a node's children",
  examples: ["children 1"],
  run: (session, [word]) => listElements(session, childElements(session.node(word!).element), "It holds no element."),
};

const outlineOf: Command = {
  name: "outline",
  syntax: "[NODE]",
  summary: "show the tree below a node, or the whole page",
  examples: ["outline", "outline main"],
  run(session, [word]) {
    const root = word === undefined ? (session.query("body")[0] ?? session.page.elements[0]!) : session.node(word).element;
    const lines = [...outline(root)];
    // The deepest levels are left out until the rest fits.
    const depths = lines.map(({ depth }) => depth).sort((a, b) => a - b);
    const cut = Math.max(2, depths[MAX_OUTLINE] ?? Infinity);
    const shown = lines.filter(({ depth }) => depth < cut).slice(0, MAX_OUTLINE);
    const listed: Listed[] = [];
    const rows = shown.map((line, place): Cell[] => {
      if ("skipped" in line) return ["", { text: "  ".repeat(line.depth) + line.skipped, style: "dim" }];
      const isOpen =
        (shown[place + 1]?.depth ?? 0) > line.depth && !line.element.children.some((child) => child.type === "text" && child.data.trim());
      return [listed.push(line), ...nodeCells(line, isOpen ? "" : undefined, line.depth)];
    });
    session.listed = listed;
    session.table(rows);
    session.more(lines.length, shown.length, "outline N goes deeper");
    const embedded = embeddedBelow(root).slice(0, MAX_LISTED);
    if (embedded.length === 0) return;
    session.say("The page also embeds these. Use find to reach a value in them.", "dim");
    session.table(embedded.map(({ element, kind, summary }) => [{ text: describe(element), style: "cyan" }, kind, summary]));
  },
};

export const LOOKING: readonly Command[] = [find, tryOut, show, parent, children, outlineOf];
