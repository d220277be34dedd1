import type { Node } from "kdljs";
import { error, SelbyError, warning, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { CheckedStruct, CheckedStructs } from "../../schema/check.ts";
import { outputKey } from "../../schema/keys.ts";
import { selectorsOf } from "../../schema/operations/elements.ts";
import { textArgument } from "../../schema/operations/rule.ts";
import { fallbackValue } from "../../schema/operations/values.ts";
import { joinPath, outputsOf, rootPath, type Output } from "../../schema/outline.ts";
import { block, isBare, op as operation, special, splitAtFallback, type Literal, type Op } from "../../schema/tree.ts";
import { node, print, refuse } from "./nodes.ts";
import { readerOf, refuseOp, requiring } from "./reading.ts";
import { splitHas, toBranches } from "./selector.ts";
import { standInFor } from "./stand-ins.ts";
import { staysTrimmed, TRANSFORMS } from "./transforms.ts";

const LANGUAGE_VERSION = "2026-07-15";

/** Where in the output a part of the schema stands, and the selector of the records that it runs in. */
interface Place {
  readonly path: string;
  readonly rows: readonly string[];
  readonly span: Op["span"];
}

class Exporter {
  readonly diagnostics: Diagnostic[] = [];
  private readonly structs: CheckedStructs;
  private readonly url: string;

  constructor(structs: CheckedStructs, url: string) {
    this.structs = structs;
    this.url = url;
  }

  warn(code: string, { path, span }: Place, message: string): void {
    this.diagnostics.push(warning(code, `${path || "the schema"}: ${message}`, { ...span, ...(path !== "" && { field: path }) }));
  }

  /** A part's nodes; or none, and an error with the reason. */
  attempt({ path, span }: Place, write: () => Node[]): Node[] {
    const mark = this.diagnostics.length;
    try {
      return write();
    } catch (cause) {
      if (!(cause instanceof SelbyError)) throw cause;
      const errors = this.diagnostics.splice(mark).filter(({ level }) => level === "error");
      this.diagnostics.push(
        ...errors,
        error(cause.code, `${path || "the schema"} cannot be exported: ${cause.message}`, { ...span, ...(path !== "" && { field: path }) }),
      );
      return [];
    }
  }

  /** The pipeline with the first link of each chain. A `try` that gives an empty string has failed. */
  private firstLinks(ops: readonly Op[], place: Place): Op[] {
    return ops.flatMap((op) => {
      const chain = op.name === "first-of" || op.name === "css" || op.name === "css-all" ? op.children : undefined;
      if (!chain) return op;
      if (chain.length > 1) this.warn("export-first-link", place, "only its first selector is exported, without the fallback selectors");
      if (op.name !== "first-of") return operation(op.name, selectorsOf(op)[0]!);
      const { steps, fallback } = splitAtFallback(this.firstLinks(chain[0]!.children!, place));
      if (fallback && fallbackValue(fallback) !== null) refuse("its first try has a fallback of its own");
      const givesText = !/^(css|css-all|nested|split|count-icons|to-.*)$/.test(steps.at(-1)?.name ?? "css");
      return givesText ? [...steps, block("assert", operation("ne", ""))] : steps;
    });
  }

  private withStandIns(ops: readonly Op[], place: Place): Op[] {
    return ops.flatMap((op) => {
      const standIn = standInFor(op);
      if (standIn?.difference) this.warn("export-stand-in", place, standIn.difference);
      return standIn?.ops ?? op;
    });
  }

  private select(op: Op, place: Place): string[] {
    return toBranches(textArgument(op), place.rows, () =>
      this.warn("export-scope", place, "the records' selector replaces :scope, which gives the same result unless records nest"),
    );
  }

  private checkSpecials(struct: CheckedStruct, place: Place): void {
    if (struct.kind !== "item" && struct.kind !== "list") {
      refuse(struct.kind === "table" ? "scrape-kdl cannot find a row by its label" : `scrape-kdl has no ${struct.kind} struct`);
    }
    if (isBare(struct)) refuse("scrape-kdl's values are always named");
    if (struct.props?.["skip-empty"] === true) refuse("scrape-kdl cannot drop a record for being empty");
    for (const name of ["@guard", "@pre-validate"]) {
      const field = special(struct, name);
      const message = `its ${name} is dropped, so a page of another kind may give values`;
      if (field) this.warn("export-guard-dropped", { ...place, span: field.span }, message);
    }
  }

  members(struct: CheckedStruct, place: Place): Node[] {
    this.checkSpecials(struct, place);
    return outputsOf(struct, this.structs).flatMap((output) => {
      const inner = { ...place, path: joinPath(place.path, output.step), span: output.field.span };
      return this.attempt(inner, () => [this.member(output, inner)]);
    });
  }

  collection(key: string, struct: CheckedStruct, place: Place): Node {
    const [split, next] = this.firstLinks(splitAtFallback(special(struct, "@split-doc")?.ops ?? []).steps, place);
    if (struct.kind !== "list") {
      refuse(struct.kind === "item" ? "scrape-kdl has no nested object" : `scrape-kdl has no ${struct.kind} struct`);
    }
    if (split?.name !== "css-all") refuse("its records are not found by one selector");
    if (next) refuseOp(next);
    const has = splitHas(textArgument(split));
    const rows = this.select(has ? operation("css-all", has.rest) : split, place);
    const members = this.members(struct, { ...place, rows });
    if (members.length === 0) refuse("none of its fields can be");
    const select = node("select", [rows.join(", ")]);
    if (!has) return node("collection", [key], {}, [select, ...members]);
    const inner = this.select(operation("css", has.inner), { ...place, rows }).join(", ");
    return node("collection", [key], { "on-row-error": "skip" }, [select, ...requiring(members, inner)]);
  }

  private member(output: Output, place: Place): Node {
    if (!/^[a-z][a-z0-9_]*$/.test(output.key)) refuse("scrape-kdl's keys are in snake_case and start with a letter");
    const { steps, fallback } = splitAtFallback(output.field.ops);
    const ops = this.firstLinks(steps, place);
    const nested = ops.find(({ name }) => name === "nested");
    if (!nested) return this.field(output, this.withStandIns(ops, place), fallback, place);
    if (ops.length > 1) refuse("scrape-kdl cannot run a struct on the first match of a selector; put the selector in its @split-doc");
    return this.collection(output.key, this.structs.get(textArgument(nested))!, place);
  }

  private field({ key, type }: Output, ops: readonly Op[], fallback: Op | undefined, place: Place): Node {
    const picksFirst = ops[0]?.name === "css-all" && ops[1]?.name === "first";
    const [selector, reader, ...rest] = picksFirst ? [operation("css", textArgument(ops[0]!)), ...ops.slice(2)] : ops;
    if (/^(text|attr|raw)$/.test(selector?.name ?? "")) refuse("a field of scrape-kdl cannot read the record's own element");
    if (selector?.name === "css-all" && type.list) refuse("scrape-kdl has no list of plain values");
    if (selector?.name !== "css" || !reader) refuseOp(selector ?? fallback!);
    const missing = reader.name === "to-bool" && !picksFirst ? false : fallback && fallbackValue(fallback);
    if (Array.isArray(missing)) refuse("scrape-kdl has no empty list as a default");
    const select = node("select", [this.select(selector, place).join(", ")], { match: "first" });
    const transforms = [...readerOf(reader), ...this.transforms(rest, missing === null, place)];
    const mayBeNull = missing === null && transforms.at(-1)!.values[0] === "regex-capture";
    const scalar = mayBeNull ? `${type.base}?` : type.base;
    const properties: Record<string, Literal> = { type: type.list ? `${type.base}[]` : scalar };
    if (missing === undefined) properties.required = true;
    else if (missing !== null) properties.default = missing as Literal;
    return node("field", [key], properties, [select, ...transforms, ...("default" in properties ? [node("on-error", ["default"])] : [])]);
  }

  private transforms(ops: readonly Op[], nullFallback: boolean, place: Place): Node[] {
    const base = (): string => {
      this.warn("export-fixed-base", place, `its links are resolved against ${this.url} on every page`);
      return this.url;
    };
    let trimmed = false;
    return ops.flatMap((op, at) => {
      if (ops[at - 1]?.name === "split" && op.name !== "join") refuse("scrape-kdl's transforms do not map over a list");
      const nodes = (TRANSFORMS[op.name] ?? refuseOp)(op, { trimmed, endsInNull: nullFallback && at === ops.length - 1, base });
      trimmed = staysTrimmed(op, trimmed);
      return nodes;
    });
  }
}

/** The fields that scrape-kdl can state exactly, if there are any, and an error for each of the others. */
export function toScrapeKdl(
  main: CheckedStruct,
  structs: CheckedStructs,
  url: string | undefined,
): { output?: string; diagnostics: Diagnostic[] } {
  if (!url || !/^https?:\/\//i.test(url)) {
    const message = "scrape-kdl needs the page's URL, and the schema stores none";
    return { diagnostics: [error("export-no-url", message, { ...main.span, hint: "Give it with --url." })] };
  }
  const exporter = new Exporter(structs, url);
  const place: Place = { path: rootPath(main), rows: ["html"], span: main.span };
  const key = outputKey(main.name)
    .replace(/^_+/, "")
    .replace(/^(?![a-z])/, "page");
  if (main.isList) exporter.warn("export-list-key", place, `scrape-kdl always gives an object, so the list stands under the key ${key}`);
  const members = exporter.attempt(place, () => (main.isList ? [exporter.collection(key, main, place)] : exporter.members(main, place)));
  const source = node("source", ["html"], {}, [node("fetch", [], { mode: "http", url: url.replace(/[{}]/g, "$&$&") })]);
  const extractor = node("extractor", [key.replaceAll("_", "-")], { version: LANGUAGE_VERSION, "language-version": LANGUAGE_VERSION }, [
    source,
    ...members,
  ]);
  return { output: members.length > 0 ? print(extractor) : undefined, diagnostics: exporter.diagnostics };
}
