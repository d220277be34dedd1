import { scriptText } from "../../dom/embedded/script-data.ts";
import { descendants, type Element } from "../../dom/tree.ts";
import type { Vocabulary } from "../../page/vocabulary.ts";
import { escapeRegex } from "../../schema/regex.ts";
import { op } from "../../schema/tree.ts";
import { feature } from "../../weights/features.ts";
import { isWeak } from "./json-occurrences.ts";
import type { Route } from "./route.ts";

/** A text of the source that is no part of what the page shows. */
export interface SourceText {
  readonly element: Element;
  readonly kind: "comment" | "script" | "style";
  readonly text: string;
}

const MAX_PLACES = 200;
/** Up to two words, and the marks between them and the value. */
const LABEL = /(?<![\p{L}\p{N}_])((?:\p{L}[\p{L}_]*[^\p{L}\p{N}\n]{1,4})?\p{L}[\p{L}_]*)([^\p{L}\p{N}]{1,12})$/u;

export function sourceTexts(scope: Element): SourceText[] {
  return [scope, ...descendants(scope)].flatMap((element): SourceText[] => {
    if (element.tag === "script" || element.tag === "style") return [{ element, kind: element.tag, text: scriptText(element) }];
    const host = element.parent ? element : (scope.page.elements[0] ?? element);
    return element.children.flatMap((node) =>
      node.type === "comment" ? { element: host, kind: "comment" as const, text: `${node.data}-->` } : [],
    );
  });
}

function spaced(text: string): string {
  return text
    .split(/\s+/)
    .map(escapeRegex)
    .join(String.raw`\s*`);
}

/** The regex for a value after the words before it, as far as the mark that follows it. */
function patternAt(text: string, start: number, value: string | number): { label: string; pattern: string } | undefined {
  const [, label, marks] = LABEL.exec(text.slice(Math.max(0, start - 60), start)) ?? [];
  const after = text.slice(start + String(value).length, start + String(value).length + 10);
  const end = /^[ \t]*(-->|\n|[^\p{L}\p{N}\s.]|$)/u.exec(after)?.[1];
  if (label === undefined || marks === undefined || end === undefined || (typeof value === "number" && /^,\d/.test(after))) {
    return undefined;
  }
  const closing = end === "" || end === "\n" ? String.raw`(?:\n|-->|$)` : escapeRegex(end);
  const group = typeof value === "number" ? String.raw`(-?\d+(?:\.\d+)?)(?!,\d)` : "(.*?)";
  return { label, pattern: String.raw`\b${spaced(label + marks)}${group}[ \t]*${closing}` };
}

/** The last way to a value that no tree and no literal holds: a regex on a comment, a style sheet or a script's code. */
export function sourceCuts({ kind, text }: SourceText, value: string | number, vocabulary: Vocabulary): Route[] {
  const places = [...text.matchAll(new RegExp(escapeRegex(String(value)), "g"))].slice(0, MAX_PLACES);
  const texts = kind === "comment" ? [op("raw"), op("re-all", "(?s)(<!--.*?-->)")] : [op("css-all", kind), op("text")];
  return places.flatMap(({ index }) => {
    const { label = "", pattern } = patternAt(text, index, value) ?? {};
    const isNamed = Boolean(vocabulary.coverage([label]));
    if (pattern === undefined || (isWeak(value) && !isNamed) || vocabulary.quotes(label)) return [];
    const ops = [...texts, op("join", "\n"), op("re", pattern), ...(typeof value === "number" ? [op("to-float")] : [])];
    return { ops, features: [feature("sourceText"), feature("unnamed", Number(!isNamed))] };
  });
}
