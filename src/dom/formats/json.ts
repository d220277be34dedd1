import { html, type TreeAdapter } from "parse5";
import type { Draft, DraftTypes } from "../adapter.ts";
import { textOf } from "../text.ts";
import type { Page } from "../tree.ts";
import { damaged, START_LENGTH, unsupported } from "./unsupported.ts";

/** Some servers put one of these before their JSON, so that no other site can load it as a script. */
const SCRIPT_BREAKER = /^(?:\)\]\}',?|while\(1\);|for ?\(;;\);)/;
const JSON_START = /^(?:\[\s*)*\{\s*"|^\[\s*"/;

/** Whether a text starts as a browser's network log does. */
export function isHar(start: string): boolean {
  return /^\s*\{\s*"log"\s*:\s*\{\s*"(version|creator|browser|pages|entries)"/.test(start);
}

/** Whether a text starts as JSON with an object or a string in it does. */
export function opensJson(start: string): boolean {
  return JSON_START.test(start.trimStart().replace(SCRIPT_BREAKER, "").trimStart());
}

function parses(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The JSON that a page consists of, or nothing if it is markup. JSON Lines become one array. */
export function jsonIn(source: string, name: string): string | undefined {
  const text = source.trim().replace(SCRIPT_BREAKER, "").trimStart();
  const isNamedJson = /\.json(\.gz)?$/i.test(name) && !text.startsWith("<");
  if (!isNamedJson && !/^[[{]/.test(text)) return undefined;
  if (isHar(text)) throw unsupported(name, "a HAR file, not one page", "Give its path as a PAGE. In the library, use readPages.");
  if (parses(text)) return text;
  const lines = `[${text.replace(/\n\s*/g, ",")}]`;
  if (text !== "" && parses(lines)) return lines;
  if (isNamedJson || opensJson(text.slice(0, START_LENGTH))) throw damaged(name, "is cut short or is not valid JSON");
  return undefined;
}

/** A page with one script that holds the JSON, so that it is read and learnt like the JSON that any page embeds. */
export function documentOfJson(json: string, adapter: TreeAdapter<DraftTypes>): Draft {
  const document = adapter.createDocument();
  const append = (parent: Draft, tag: string, attrs: Draft["attrs"] = []): Draft => {
    const element = adapter.createElement(tag, html.NS.HTML, attrs);
    adapter.appendChild(parent, element);
    return element;
  };
  const root = append(document, "html");
  append(root, "head");
  adapter.insertText(append(append(root, "body"), "script", [{ name: "type", value: "application/json" }]), json);
  return document;
}

/** The text of the script, if `documentOfJson` made the page. */
export function jsonOfPage({ source, elements }: Page): string | undefined {
  const [, , , script, other] = elements;
  return script?.tag === "script" && !other && !/^\s*</.test(source) ? textOf(script) : undefined;
}
