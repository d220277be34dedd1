import { warning, type Diagnostic, type SelbyError } from "../diagnostics/diagnostic.ts";
import { outerHtml } from "../dom/html.ts";
import { parseHtml } from "../dom/parse.ts";
import type { Page } from "../dom/tree.ts";
import { setKey } from "../schema/keys.ts";
import { isElement, isList, isString, noteLink, textProperty, type Scope, type Step, type Value } from "../schema/operations/rule.ts";
import { joinPath } from "../schema/outline.ts";
import { isBare, type Json, type Literal, type Op } from "../schema/tree.ts";
import { selectFirst } from "../selector/query.ts";
import { isEmptyValue } from "./empty.ts";
import { PageWatch } from "./expectations.ts";
import type { FieldPlan, Plan } from "./plan.ts";
import { fieldFailed, pageElements, type Reading } from "./reading.ts";

/** One page on its way through a program. */
export class PageRun {
  readonly warnings = new Map<string, Diagnostic>();
  readonly watch = new PageWatch();
  partial = false;
  readonly page: Page;
  readonly plans: ReadonlyMap<string, Plan>;
  /** A traced run goes on after a field fails, so that every field is seen. */
  readonly traced: boolean;

  constructor(page: Page, plans: ReadonlyMap<string, Plan>, traced: boolean) {
    this.page = page;
    this.plans = plans;
    this.traced = traced;
  }

  warn(code: string, field: string, message: string, hint: string): void {
    if (!this.warnings.has(code + field)) this.warnings.set(code + field, warning(code, message, { hint, ...(field !== "" && { field }) }));
  }
}

/** The scope of one pipeline of a struct. */
export class Cursor implements Scope {
  readonly page: Page;
  readonly site: string | undefined;
  readonly shared: ReadonlyMap<string, Value> | undefined;
  readonly run: PageRun;
  readonly path: string;
  failed: Op | undefined;
  unread: string | undefined;
  caught: boolean | undefined;
  link: number | undefined;
  read: Scope["read"];
  unresolved: string | undefined;
  /** The last struct that the pipeline ran. */
  inner: StructRun | undefined;

  constructor(run: PageRun, path: string, site: string | undefined, shared?: ReadonlyMap<string, Value>) {
    this.run = run;
    this.page = run.page;
    this.path = path;
    this.site = site;
    this.shared = shared;
  }

  nest(name: string, input: Value): Value | undefined {
    this.inner = new StructRun(this.run.plans.get(name)!, this);
    return this.inner.result(input);
  }

  /** The readings of the field that this pipeline is, and of those inside it. */
  readings(value: Value | undefined, input?: Value): Reading[] {
    const own: Reading = {
      path: this.path,
      value: value as Json | undefined,
      elements: pageElements(this),
      within: input !== undefined && isElement(input) ? pageElements({ read: input, page: this.page }) : [],
      link: this.link,
      caught: this.caught ?? false,
    };
    return [...(this.path === "" ? [] : [own]), ...(this.caught ? [] : (this.inner?.readings ?? []))];
  }

  /** Why the pipeline failed, as deep as the cause lies. */
  error(): SelbyError {
    const cause = this.failed === undefined || this.failed.name === "nested" ? this.inner?.failure : undefined;
    return cause?.error() ?? fieldFailed(this.failed!, this.path, this.page);
  }
}

/** One struct on one document. Each method gives `undefined` when it fails. */
export class StructRun {
  readonly readings: Reading[] = [];
  /** The first pipeline that failed. */
  failure: Cursor | undefined;
  private readonly plan: Plan;
  private readonly caller: Cursor;
  private readonly site: string | undefined;
  private readonly shared: Map<string, Value> | undefined;

  constructor(plan: Plan, caller: Cursor) {
    this.plan = plan;
    this.caller = caller;
    this.site = textProperty(plan.struct, "url") ?? caller.site;
    this.shared = plan.init.length > 0 ? new Map() : undefined;
  }

  result(input: Value): Value | undefined {
    const { struct, specials } = this.plan;
    const document = this.documentOf(input);
    if (this.isOtherKind(document)) return this.blank();
    if (!this.initialise(document) || (specials.has("@pre-validate") && this.special("@pre-validate", document) === undefined)) {
      return undefined;
    }
    if (struct.kind === "table") return this.table(document);
    if (struct.kind === "flat") return this.flat(document);
    if (!specials.has("@split-doc")) return this.item(document);
    const records = this.records("@split-doc", document);
    return records && (struct.kind === "dict" ? this.dict(records) : this.list(records));
  }

  check(name: string, input: Value): Value | undefined {
    const document = this.documentOf(input);
    return this.initialise(document) ? this.special(`@check ${name}`, document) : undefined;
  }

  private documentOf(input: Value): Value {
    const { page } = this.caller;
    if (this.plan.struct.kind !== "raw") {
      return isString(input) && !this.plan.readsJson ? parseHtml(input, { name: page.name }).document : input;
    }
    if (input === page.document) return page.source;
    return isElement(input) ? outerHtml(input) : input;
  }

  private isOtherKind(document: Value): boolean {
    const { guard } = this.plan;
    if (!guard || !isElement(document)) return false;
    if (guard.content.some((css) => selectFirst(document, css)) || !guard.frame.every((css) => selectFirst(document, css))) return false;
    this.caller.run.warn(
      "other-page-kind",
      "",
      "the page has the site's header and footer, but none of the content that the schema expects",
      "It may be an error page, a sign-in wall or another kind of page.",
    );
    return true;
  }

  private cursor(path: string = this.caller.path): Cursor {
    return new Cursor(this.caller.run, path, this.site, this.shared);
  }

  private evaluate(step: Step, input: Value, cursor: Cursor): Value | undefined {
    const value = step(input, cursor);
    if (value === undefined) this.failure ??= cursor;
    if (cursor.caught) cursor.run.partial = true;
    if (cursor.unresolved !== undefined) {
      cursor.run.warn(
        "url-unresolved",
        cursor.path,
        `the link ${JSON.stringify(cursor.unresolved.slice(0, 100))} cannot be made absolute`,
        "Give the page's URL, with --url or in its entry.",
      );
    }
    return value;
  }

  private special(name: string, input: Value, cursor: Cursor = this.cursor()): Value | undefined {
    return this.evaluate(this.plan.specials.get(name)!, input, cursor);
  }

  private initialise(document: Value): boolean {
    return this.plan.init.every(([name, step]) => {
      const value = this.evaluate(step, document, this.cursor());
      return value !== undefined && this.shared!.set(name, value);
    });
  }

  private records(name: string, input: Value): readonly Value[] | undefined {
    const cursor = this.cursor();
    const records = this.special(name, input, cursor);
    this.caller.read = cursor.read;
    if (cursor.link !== undefined) noteLink(this.caller, cursor.link);
    return records === undefined || isList(records) ? records : [];
  }

  private field({ step, expectation }: FieldPlan, run: Step, input: Value): Value | undefined {
    const cursor = this.cursor(joinPath(this.caller.path, step));
    if (isElement(input)) cursor.read = input;
    const value = this.evaluate(run, input, cursor);
    if (value !== undefined && cursor.path !== "") cursor.run.watch.note(cursor.path, expectation, input, value, cursor);
    if (cursor.run.traced) for (const reading of cursor.readings(value, input)) this.readings.push(reading);
    return value;
  }

  private get stopped(): boolean {
    return this.failure !== undefined && !this.caller.run.traced;
  }

  private record(input: Value): Record<string, Json> | undefined {
    const record: Record<string, Json> = {};
    for (const field of this.plan.fields) {
      setKey(record, field.key, this.field(field, field.run, input) as Json);
      if (this.stopped) break;
    }
    return this.failure ? undefined : record;
  }

  private item(input: Value): Json | undefined {
    const record = this.record(input);
    return isBare(this.plan.struct) ? record?.[""] : record;
  }

  private list(records: readonly Value[]): Json | undefined {
    const skipsEmpty = this.plan.struct.props?.["skip-empty"] === true;
    const list: Json[] = [];
    for (const input of records) {
      const traced = this.readings.length;
      const item = this.item(input);
      if (this.stopped) break;
      if (skipsEmpty && item !== undefined && isEmptyValue(item)) this.readings.length = traced;
      else list.push(item!);
    }
    return this.failure ? undefined : list;
  }

  private flat(document: Value): Json | undefined {
    const record = this.record(document);
    return record && [...new Set(this.plan.fields.flatMap(({ key }) => record[key]!))];
  }

  private dict(records: readonly Value[]): Json | undefined {
    const [field] = this.plan.fields as [FieldPlan];
    const dict: Record<string, Json> = {};
    for (const input of records) {
      const key = this.special("@key", input) as Literal;
      setKey(dict, String(key), this.field(field, field.run, input) as Json);
      if (this.stopped) break;
    }
    return this.failure ? undefined : dict;
  }

  /** The result for a page of another kind. */
  private blank(): Json {
    const { struct } = this.plan;
    if (struct.isList) return [];
    return struct.kind === "dict" ? {} : this.filled(new Map());
  }

  /** Every field in its order; one without a value is null, or an empty list. */
  private filled(values: ReadonlyMap<string, Json>): Json {
    return Object.fromEntries(
      this.plan.fields.map((field) => [field.key, values.has(field.key) ? values.get(field.key)! : (this.absent(field) as Json)]),
    );
  }

  private absent(field: FieldPlan): Value | undefined {
    return this.field(field, () => (field.isList ? [] : null), null);
  }

  private table(document: Value): Json | undefined {
    const nullable = this.plan.struct.props?.absent === null;
    const table = this.special("@table", document);
    if (nullable) this.failure = undefined;
    const rows = table === undefined ? [] : (this.records("@rows", table) ?? []);
    this.caller.read = isElement(table) ? table : undefined;
    const values = new Map<string, Json>();
    for (const row of rows) if (!this.stopped) this.fill(values, row);
    if (this.failure) return undefined;
    return nullable ? this.filled(values) : Object.fromEntries(values);
  }

  /** A row fills the first empty field that it matches. As in ssc-gen, a field that is filled can still fail on it. */
  private fill(values: Map<string, Json>, row: Value): void {
    const cursor = this.cursor();
    const label = this.plan.specials.get("@match")!(row, cursor);
    for (const field of this.plan.fields) {
      if (label !== undefined && !field.matches(label)) continue;
      const run = label !== undefined ? field.run : field.recover;
      if (!run) this.failure ??= cursor;
      else if (values.has(field.key)) this.evaluate(run, row, this.cursor(joinPath(this.caller.path, field.step)));
      else return void values.set(field.key, this.field(field, run, row) as Json);
    }
  }
}
