import { z } from "zod";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { resolveLink } from "../dom/address.ts";
import type { Element, Page } from "../dom/tree.ts";
import { toCsv } from "../output/csv-write.ts";
import { findText } from "../locate/find.ts";
import { drop, move, narrow, pick, rename, retype, take, widen } from "../workbench/edits.ts";
import type { WorkFiles } from "../workbench/files.ts";
import { mark, reject } from "../workbench/marking.ts";
import { accept, nameFor, suggestionsFor, type Suggestion } from "../workbench/suggestions.ts";
import { VALUE_TYPES, type Edit } from "../workbench/work.ts";
import type { Workbench } from "../workbench/workbench.ts";
import { assetBeside } from "./assets.ts";
import type { HitView, Step, SuggestionView, ViewNode } from "./protocol.ts";
import { viewOf } from "./view.ts";

const name = z.string();
const node = z.int();

const STEP: z.ZodType<Step> = z.discriminatedUnion("do", [
  z.object({ do: z.literal("mark"), node, name: name.optional(), part: z.string().optional(), attribute: z.string().optional() }),
  z.object({ do: z.literal("reject"), node, name }),
  z.object({ do: z.literal("rename"), name, to: name }),
  z.object({ do: z.literal("retype"), name, type: z.enum(VALUE_TYPES) }),
  z.object({ do: z.literal("take"), name, attribute: z.string().optional() }),
  z.object({ do: z.literal("narrow"), name, part: z.string() }),
  z.object({ do: z.literal("move"), name, by: z.int() }),
  z.object({ do: z.literal("pick"), name, selector: z.string() }),
  z.object({ do: z.literal(["widen", "drop"]), name }),
  z.object({ do: z.literal("accept"), names: z.array(name) }),
  z.object({ do: z.literal("save"), force: z.boolean() }),
  z.object({ do: z.literal(["undo", "redo"]) }),
]);

type EditingStep = Exclude<Step, { do: "save" | "undo" | "redo" }>;

const MAX_HITS = 20;

function elementAt(page: Page, index: number): Element {
  const element = page.elements[index];
  if (!element) throw new SelbyError("node-missing", `${page.name} has no node ${index}`);
  return element;
}

/** What the client can ask for, apart from HTTP. */
export class StudioApi {
  readonly bench: Workbench;
  readonly files: WorkFiles;
  /** The schema file that saving writes. */
  readonly output: string | undefined;
  readonly #suggestions = new Map<Page, Promise<Suggestion[]>>();

  constructor(bench: Workbench, files: WorkFiles, output: string | undefined) {
    this.bench = bench;
    this.files = files;
    this.output = output;
  }

  view(page: Page, styled: boolean, remote: boolean): ViewNode[] {
    const file = this.files.pathOf(page);
    const locate = (link: string): string | undefined => {
      if (link.startsWith("data:") || (file !== undefined && assetBeside(file, link))) return link;
      return remote ? resolveLink(link, page) : undefined;
    };
    return viewOf(page, { styled, locate });
  }

  find(page: Page, text: string): HitView[] {
    return findText(page, text)
      .slice(0, MAX_HITS)
      .map(({ element, attribute, context }) => ({ node: element.index, attribute, context }));
  }

  #suggested(page: Page): Promise<Suggestion[]> {
    if (!this.#suggestions.has(page)) this.#suggestions.set(page, suggestionsFor(page, this.bench.work.pages));
    return this.#suggestions.get(page)!;
  }

  async suggestions(page: Page): Promise<SuggestionView[]> {
    return (await this.#suggested(page)).map(({ name, values }) => ({
      name,
      attribute: values[0]!.mark.attribute,
      example: String(values[0]!.mark.value).slice(0, 80),
      nodes: values.map(({ mark }) => mark.element.index),
    }));
  }

  async step(page: Page, request: unknown, signal: AbortSignal): Promise<void> {
    const { data: step } = STEP.safeParse(request);
    if (!step) throw new SelbyError("request-invalid", "this is no step that the studio knows");
    switch (step.do) {
      case "undo":
      case "redo":
        return this.bench[step.do]();
      case "save":
        // Without a file to write, the browser has downloaded the work.
        return this.output === undefined ? this.bench.noteSaved() : this.files.save(this.output, step.force);
      default:
        return this.bench.apply(await this.#editOf(page, step), signal);
    }
  }

  async #editOf(page: Page, step: EditingStep): Promise<Edit> {
    switch (step.do) {
      case "mark": {
        const element = elementAt(page, step.node);
        return mark({
          ...step,
          element,
          name: step.name ?? nameFor(this.bench.work, element, step.attribute, await this.#suggested(page)),
        });
      }
      case "accept":
        return accept((await this.#suggested(page)).filter((suggestion) => step.names.includes(suggestion.name)));
      case "reject":
        return reject(step.name, elementAt(page, step.node));
      case "rename":
        return rename(step.name, step.to);
      case "retype":
        return retype(step.name, step.type);
      case "take":
        return take(step.name, step.attribute);
      case "narrow":
        return narrow(step.name, step.part);
      case "move":
        return move(step.name, step.by);
      case "pick":
        return pick(step.name, step.selector);
      case "widen":
        return widen(step.name);
      case "drop":
        return drop(step.name);
    }
  }

  /** The text of a file that the client offers for download. */
  download(file: string): string | undefined {
    const { kdl, extractions } = this.bench.result;
    const entries = extractions.map(({ page, data }) => ({ page: page.name, data }));
    switch (file) {
      // Without the byte order mark, a spreadsheet would guess the encoding.
      case "data.csv":
        return `\uFEFF${toCsv(entries)}`;
      case "data.json":
        return `${JSON.stringify(entries, null, 2)}\n`;
      case "schema.kdl":
        return kdl;
      // Where the browser will put the file is not known, so its paths are absolute.
      case "schema.examples.json":
        return this.files.examplesText((page) => this.files.pathOf(page) ?? page.name);
      default:
        return undefined;
    }
  }
}
