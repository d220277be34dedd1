import { sum } from "../../common/collections.ts";
import { membersOf, type Json } from "../../common/json.ts";
import { isFlattened, unflatten } from "../../dom/embedded/flattened.ts";
import { jsonDocuments, jsonValues } from "../../dom/embedded/json.ts";
import { subjectOf } from "../../dom/embedded/linked-data.ts";
import { MARKUP_KINDS, parseMarkup, type MarkupKind } from "../../dom/embedded/markup.ts";
import { References } from "../../dom/embedded/references.ts";
import { reveal } from "../../dom/embedded/reveal.ts";
import { documentsIn, scriptData, scriptText, valuesIn, type Script } from "../../dom/embedded/script-data.ts";
import { jsonWriter, setMember } from "../../dom/embedded/values.ts";
import { memo } from "../../dom/memo.ts";
import { pickSource } from "../../dom/srcset.ts";
import { isStandIn, type Element, type Page } from "../../dom/tree.ts";
import { followPath, parseJsonPath, type JsonContext, type JsonStep } from "../json-path.ts";
import { op as operation, type Op } from "../tree.ts";
import { isElement, isList, isString, mapping, textArgument, textProperty, type Operation, type Step, type Value } from "./rule.ts";

function scriptsIn(input: Value): Script[] {
  const items: readonly Value[] = isList(input) ? input : [input];
  return items.filter((item) => isElement(item) || isString(item));
}

/** A record is handed on as JSON text. This remembers where each came from, so that its references can still be followed. */
const contextsIn = memo((_document: Element) => new Map<string, JsonContext>());

/** A search of the JSON in an operation's input. */
class JsonSearch {
  private readonly scripts: readonly Script[];
  private readonly texts: readonly string[];
  private readonly page: Page;
  private readonly type: string | undefined;
  private readonly context: JsonContext;
  /** Whether a path goes through the keys of a map, whose order then matters. */
  private readonly inOrder: boolean;

  constructor(input: Value, page: Page, type: string | undefined, paths: readonly (readonly JsonStep[])[]) {
    this.scripts = scriptsIn(input);
    const texts = this.scripts.map(scriptText);
    // While a record's fields are learnt, a stand-in holds its text.
    const isRecord = isString(input) || (isElement(input) && isStandIn(input));
    const known = isRecord ? contextsIn(page.document).get(texts.join()) : undefined;
    const byType = type !== undefined || paths.flat().some((step) => step.kind === "filter" && step.key === "@type");
    this.texts = texts;
    this.page = page;
    this.type = type;
    this.inOrder = paths.flat().some(({ kind }) => kind === "keys" || kind === "names" || kind === "descendants");
    this.context = {
      references: known?.references ?? new References(() => texts.flatMap(jsonDocuments)),
      isLinkedData: byType || (known?.isLinkedData ?? false),
    };
  }

  private *roots(): Generator<Json> {
    if (this.type !== undefined) yield* subjectOf(this.texts, this.type, this.page);
    else for (const script of this.scripts) yield* this.context.isLinkedData ? documentsIn(script) : valuesIn(script, this.inOrder);
  }

  /** What a path leads to in the first literal that has it. One that starts with `**` goes on through all of them. */
  find(path: readonly JsonStep[], firstOnly = false): Json[] {
    const found: Json[][] = [];
    for (const root of this.roots()) {
      const values = followPath(root, path, this.context);
      if (values.every((value) => value === null)) continue;
      found.push(values);
      if (firstOnly || path[0]?.kind !== "descendants") break;
    }
    return found.flat();
  }

  /** Scalars come as strings, the rest as JSON text, and null not at all. */
  written(values: readonly Json[]): string[] {
    const write = jsonWriter(
      sum(this.texts, ({ length }) => length),
      !this.inOrder && !this.context.isLinkedData,
    );
    return values.flatMap((value) => {
      if (value === null) return [];
      const text = typeof value === "string" ? value : write(value);
      if (typeof value === "object") contextsIn(this.page.document).set(text, this.context);
      return text;
    });
  }
}

function compileGet(op: Op, many: boolean): Step {
  const path = parseJsonPath(textArgument(op));
  return (input, { page }) => {
    const search = new JsonSearch(input, page, textProperty(op, "type"), [path]);
    const found = search.find(path, !many);
    return many ? search.written(found) : search.written([found.find((value) => value !== null) ?? null])[0];
  };
}

function compileZip(op: Op): Step {
  const columns = (op.children ?? []).map((line) => ({ key: line.name, path: parseJsonPath(textArgument(line)) }));
  const paths = columns.map(({ path }) => path);
  return (input, { page }) => {
    const search = new JsonSearch(input, page, textProperty(op, "type"), paths);
    const arrays = paths.map((path) => search.find(path, true));
    const rows = Array.from({ length: Math.max(...arrays.map(({ length }) => length)) }, (_, place) => {
      const row: Record<string, Json> = {};
      columns.forEach(({ key }, at) => setMember(row, key, arrays[at]?.[place] ?? null));
      return row;
    });
    return search.written(rows);
  };
}

/** Every field of a struct starts anew from the page, so what is costly to decode is kept for as long as the page. */
const decodedOn = memo((_: Page) => new Map<string, Value | undefined>());

function once(page: Page, key: string, decode: () => Value | undefined): Value | undefined {
  const known = decodedOn(page);
  if (!known.has(key)) known.set(key, decode());
  return known.get(key);
}

function compileScriptData({ args }: Op): Step {
  const names = args.map(String);
  return (input) => {
    const scripts = scriptsIn(input);
    const elements = scripts.filter((script): script is Element => isElement(script));
    const decode = (): string[] => scriptData(scripts, names);
    return elements[0] ? once(elements[0].page, JSON.stringify([names, elements.map(({ index }) => index)]), decode) : decode();
  };
}

const unflattenStep: Step = (input, { page }) => {
  for (const text of scriptsIn(input).map(scriptText)) {
    const found = once(page, `unflatten ${text}`, () => {
      const payload = jsonValues(text).find(isFlattened);
      return payload && jsonWriter(text.length)(unflatten(membersOf(payload)));
    });
    if (found !== undefined) return found;
  }
  return undefined;
};

const TEXTS_OR_SCRIPTS = { takes: ["string", "string[]", "element", "element[]"], extension: true } as const;
const JSON_SEARCH = { ...TEXTS_OR_SCRIPTS, args: ["text"], props: { type: "string" } } as const;

export const EMBEDDED_OPERATIONS: Readonly<Record<string, Operation>> = {
  srcset: {
    usage: 'srcset largest, srcset smallest, srcset "800w"',
    summary: "The URL of one image in a `srcset`: the largest, the smallest, or the one nearest to a width or a density.",
    args: ["string"],
    takes: ["string*"],
    gives: "string",
    extension: true,
    fault: (op) => (/^(?:largest|smallest|\d+w|\d*\.?\d+x)$/.test(textArgument(op)) ? undefined : "needs largest, smallest, or a size"),
    compile: (op) => mapping(isString, (text) => pickSource(text, textArgument(op))),
  },
  reveal: {
    usage: 'reveal "noscript" "comment"...',
    summary: "The element, with those kinds of [hidden markup](embedded.md#hidden-markup) turned into ordinary elements.",
    args: [MARKUP_KINDS],
    repeats: true,
    takes: ["element"],
    gives: "element",
    extension: true,
    compile: (op) => (input) => (isElement(input) ? reveal(input, op.args as readonly MarkupKind[]) : undefined),
  },
  "parse-html": {
    usage: "parse-html",
    summary: "The markup in a string, or in several one after another, as a document to select from.",
    takes: ["string", "string[]"],
    gives: "element",
    extension: true,
    compile:
      () =>
      (input, { page }) => {
        const markup = scriptsIn(input).map(scriptText).join("");
        return once(page, `parse ${markup}`, () => parseMarkup(markup, page).document);
      },
  },
  "json-get": {
    usage: 'json-get "a.0.b" type="Product"',
    summary: "The value at a [path](embedded.md#paths) in JSON, or in a script that holds JSON. Null or a missing step fails.",
    ...JSON_SEARCH,
    gives: "string",
    compile: (op) => compileGet(op, false),
  },
  "json-get-all": {
    usage: 'json-get-all "items.*.name" type="Product"',
    summary: "Every value at such a path.",
    ...JSON_SEARCH,
    gives: "string[]",
    compile: (op) => compileGet(op, true),
  },
  "json-zip": {
    usage: 'json-zip { month "labels.*"; level "data.*" }',
    summary: "Records from parallel arrays. The first record has each path's first value under that line's name, and so on.",
    ...TEXTS_OR_SCRIPTS,
    props: JSON_SEARCH.props,
    block: "pairs",
    gives: "string[]",
    fault: ({ children }) => (children ? undefined : "needs a block with a name and a path on each line"),
    compile: compileZip,
  },
  "script-data": {
    usage: 'script-data "name"...',
    summary: "Each literal that [scripts](embedded.md#data-in-scripts) assign, push or pass to a name, as JSON. Nothing is run.",
    ...TEXTS_OR_SCRIPTS,
    args: ["text"],
    required: 0,
    repeats: true,
    gives: "string[]",
    compile: compileScriptData,
  },
  unflatten: {
    usage: "unflatten",
    summary: "The data in a flattened payload, such as Nuxt's, as plain JSON.",
    ...TEXTS_OR_SCRIPTS,
    gives: "string",
    compile: () => unflattenStep,
  },
};

/** How schemas name the scripts of JSON-LD. */
export const LINKED_DATA_SCRIPTS = 'script[type="application/ld+json"]';
const WITH_ANY_PARAMETERS = operation("css-all", 'script[type*="application/ld+json" i]');

/** Before a search by `type`, the usual selector also takes a script whose media type has a charset or capitals. */
export function withAllLinkedData(ops: readonly Op[]): readonly Op[] {
  return ops.map((step, at) => {
    const isUsual = step.name === "css-all" && step.args[0] === LINKED_DATA_SCRIPTS;
    return isUsual && ops[at + 1]?.name.startsWith("json-") && ops[at + 1]?.props?.type !== undefined ? WITH_ANY_PARAMETERS : step;
  });
}
