import { didYouMean } from "../diagnostics/closest.ts";
import { error, warning } from "../diagnostics/diagnostic.ts";
import { checkMatch, checkPipeline, type Surroundings } from "./check-pipeline.ts";
import { GUARD_LINES } from "./defines.ts";
import { isFieldName, keyOf, spellings } from "./keys.ts";
import type { Signature } from "./operations/rule.ts";
import { checkSignature, type Written } from "./signature.ts";
import { isBare, isSpecial, special, type Field, type Op, type Struct, type StructKind } from "./tree.ts";
import { describePattern, describeType, ELEMENT, fitsPattern, STRING, type Type, type TypePattern } from "./types.ts";

/** The special fields that each kind needs, in the order in which they run. */
const NEEDS: Readonly<Record<StructKind, readonly string[]>> = {
  item: [],
  flat: [],
  raw: [],
  list: ["@split-doc"],
  dict: ["@split-doc", "@key", "@value"],
  table: ["@table", "@rows", "@match", "@value"],
};
export const STRUCT_KINDS = Object.keys(NEEDS) as StructKind[];
const ANYWHERE = ["@doc", "@request", "@init", "@guard", "@pre-validate", "@check"];

const DATA: readonly TypePattern[] = ["string*", "int*", "float*", "bool*", "json*", "struct*"];
const RESULTS: Readonly<Record<string, readonly TypePattern[]>> = {
  "@split-doc": ["element[]", "string[]"],
  "@table": ["element"],
  "@rows": ["element[]"],
  "@match": ["string"],
  "@key": ["string", "int", "float", "bool"],
  "@check": ["bool"],
  "@pre-validate": ["any"],
};

const expect = ["one", "optional", "first", "any"];
const STRUCT_PROPS: Signature["props"] = { expect, url: "string", absent: "literal", "keep-order": "boolean", "skip-empty": "boolean" };
const FIELD_PROPS: Signature["props"] = { expect, key: "string", shape: ["url", "date", "number"] };

/** Checks one struct, and finds the type of each of its pipelines. */
export class StructChecker {
  readonly types = new Map<Field, Type>();
  private readonly struct: Struct;
  private readonly around: Surroundings;
  private readonly shared = new Map<string, Type | undefined>();
  private readonly document: Type;

  constructor(struct: Struct, around: Omit<Surroundings, "shared">) {
    this.struct = struct;
    this.around = { ...around, shared: this.shared };
    this.document = struct.kind === "raw" ? STRING : ELEMENT;
  }

  check(): void {
    const { kind, fields } = this.struct;
    const needs = this.needs();
    this.checkStructProps();
    this.checkNames([...ANYWHERE, ...needs]);
    for (const entry of special(this.struct, "@init")?.ops ?? []) this.checkShared(entry);
    for (const line of special(this.struct, "@guard")?.ops ?? []) this.checkGuardLine(line);
    for (const field of fields) if (field.name === "@pre-validate" || field.name === "@check") this.checkField(field, this.document);
    for (const name of needs) this.checkNeeded(name, name === needs[0]);
    for (const field of fields.filter((each) => !isSpecial(each))) {
      if (kind === "dict") this.warn("field-misplaced", field, `a dict struct ignores the field ${field.name}`, "Remove it.");
      if (kind === "table") this.checkTableField(field);
      else this.checkField(field, needs.length > 0 ? this.record() : this.document);
    }
  }

  private needs(): string[] {
    const { kind, fields } = this.struct;
    const bare = isBare(this.struct) && fields.every(isSpecial) ? ["@value"] : [];
    return [...(kind === "raw" && special(this.struct, "@split-doc") ? NEEDS.list : NEEDS[kind]), ...bare];
  }

  private checkStructProps(): void {
    const { kind, props = {} } = this.struct;
    const refuse = (message: string, hint: string): void => this.report("argument-invalid", this.struct, message, hint);
    this.checkProps(this.struct, STRUCT_PROPS);
    if (props.absent !== undefined && (props.absent !== null || kind !== "table")) {
      refuse("absent can only be #null, on a table struct", "Remove it.");
    }
    if (typeof props.url === "string" && !URL.canParse(props.url)) refuse("url must be a full URL", "Start it with https://.");
    if (props["skip-empty"] !== undefined && kind !== "list") refuse("skip-empty belongs on a list struct", "Remove it.");
  }

  private checkNeeded(name: string, runsFirst: boolean): void {
    const { struct } = this;
    const field = special(struct, name);
    if (!field) this.report("struct-incomplete", struct, `the ${struct.kind} struct ${struct.name} needs ${name}`, `Add ${name} { ... }.`);
    else if (runsFirst) this.checkField(field, this.document);
    else this.checkField(field, name === "@rows" ? ELEMENT : this.record());
  }

  private warn(code: string, { span }: Pick<Op, "span">, message: string, hint: string): void {
    this.around.diagnostics.push(warning(code, message, { ...span, hint }));
  }

  private report(code: string, { span }: Pick<Op, "span">, message: string, hint: string | undefined): void {
    this.around.diagnostics.push(error(code, message, { ...span, hint }));
  }

  private typeOf(name: string): Type | undefined {
    const field = special(this.struct, name);
    return field && this.types.get(field);
  }

  private record(): Type | undefined {
    const records = this.typeOf(this.struct.kind === "table" ? "@rows" : "@split-doc");
    return records && { base: records.base, list: false };
  }

  /** ssc-gen ignores properties that it does not know, so here they only warn. */
  private checkProps({ name, props = {}, span }: Struct | Field, kinds: Signature["props"] = {}): void {
    for (const [key, value] of Object.entries(props)) {
      if (Object.hasOwn(kinds, key)) this.checkWriting({ name, args: [], props: { [key]: value }, span }, { props: kinds });
      else {
        this.warn("property-unknown", { span }, `the property ${key} has no effect`, didYouMean(key, Object.keys(kinds)) ?? "Remove it.");
      }
    }
  }

  private checkNames(allowed: readonly string[]): void {
    const taken = new Map<string, string>();
    for (const field of this.struct.fields) {
      const { name, args = [] } = field;
      const names = isSpecial(field) ? [name === "@check" ? `${name} ${String(args[0])}` : name] : [...spellings(name), `=${keyOf(field)}`];
      const twin = names.map((spelling) => taken.get(spelling)).find((other) => other !== undefined);
      for (const spelling of names) taken.set(spelling, name);
      if (twin !== undefined && name !== "@request" && name !== "@doc") {
        this.report("name-duplicate", field, `${name} clashes with the earlier ${twin}`, "Rename or remove one of them.");
      }
      if (isSpecial(field) && !allowed.includes(name)) this.reportMisplaced(field, allowed);
      else if (!isSpecial(field) && !isFieldName(name)) this.reportBadName(field);
      else if (name !== "@request") this.checkHead(field);
    }
  }

  private reportMisplaced(field: Field, allowed: readonly string[]): void {
    const { kind, name } = this.struct;
    const home = STRUCT_KINDS.find((each) => NEEDS[each].includes(field.name));
    const hint = home ? `Write (${home})struct ${name}.` : (didYouMean(field.name, allowed) ?? `It may have ${allowed.join(", ")}.`);
    this.report("field-misplaced", field, `${kind === "item" ? "an" : "a"} ${kind} struct has no ${field.name}`, hint);
  }

  private reportBadName(field: Field): void {
    const name = JSON.stringify(field.name);
    const hint = `Use letters a-z, digits, - and _, and add key=${name} for the output.`;
    this.report("name-invalid", field, `${name} is not a valid field name`, hint);
  }

  /** A field's properties and arguments, and that it has a body. */
  private checkHead(field: Field): void {
    const { name, args = [], ops, span } = field;
    const named = name === "@doc" || name === "@check";
    this.checkProps(field, isSpecial(field) ? {} : FIELD_PROPS);
    this.checkWriting({ name, args, span }, named ? { args: ["string"] } : { usage: `${name} { operations }` });
    if (name !== "@doc" && ops.length === 0 && args.length === Number(named)) {
      this.report("field-empty", field, `${name} has no operations`, `Write ${name} { css "..."; text }.`);
    }
  }

  private checkWriting(op: Op, signature: Written): void {
    this.around.diagnostics.push(...checkSignature(op, signature));
  }

  private checkShared(entry: Op): void {
    if (this.shared.has(entry.name)) this.report("name-duplicate", entry, `@init has ${entry.name} twice`, "Rename or remove one of them.");
    if (!entry.children?.length) {
      this.report("field-empty", entry, `${entry.name} has no operations`, `Write @init { ${entry.name} { css "..."; text } }.`);
    }
    this.shared.set(entry.name, checkPipeline(this.around, entry.children ?? [], this.document));
  }

  private checkGuardLine(line: Op): void {
    const signature = GUARD_LINES.get(line.name);
    if (signature && this.struct.kind !== "raw") return this.checkWriting(line, signature);
    const hint = 'A guard has only lines such as frame "selector" and content "selector". A raw struct cannot have a guard.';
    this.report("operation-misplaced", line, `${line.name} cannot be used in this @guard`, hint);
  }

  private checkTableField(field: Field): void {
    const [match, ...rest] = field.ops;
    if (match?.name === "match") {
      checkMatch(this.around, match, this.typeOf("@match"));
      this.checkField(field, this.typeOf("@value"), rest);
    } else if (match) {
      const message = `${field.name} must start with match, as it is a field of a table`;
      this.report("struct-incomplete", field, message, 'Start it with match { eq "Label" }.');
    }
  }

  private wantedOf(field: Field): readonly TypePattern[] {
    if (!isSpecial(field)) return DATA;
    return field.name === "@value" && this.struct.kind === "table" ? ["any"] : (RESULTS[field.name] ?? DATA);
  }

  private checkField(field: Field, input: Type | undefined, ops: readonly Op[] = field.ops): void {
    const type = field.ops.length > 0 ? checkPipeline(this.around, ops, input) : undefined;
    if (!type) return;
    const wanted = this.wantedOf(field);
    const refuse = (fault: string, hint: string): void => this.report("type-mismatch", field, `${field.name} ${fault}`, hint);
    if (wanted.some((pattern) => fitsPattern(type, pattern))) this.types.set(field, type);
    else if (wanted === DATA) refuse(`ends with ${describeType(type)}, which cannot be output`, 'End it with text, attr "name" or nested.');
    else refuse(`gives ${describeType(type)}`, `It must give ${wanted.map(describePattern).join(" or ")}.`);
  }
}
