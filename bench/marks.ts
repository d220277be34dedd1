/**
 * How many clicks a list takes in the studio, and how long each takes to answer.
 *
 *     npx tsx bench/marks.ts CORPUS... [--list] [--steps] [--only REGEX]
 *
 * A scripted user knows the expected records of each case's first page, and where their values stand. It clicks one value of each
 * visible field, and takes the offer that says what it wants. Then it clicks on the first thing that is wrong, twice at most.
 * A click is one pointing or drag on the page, with the offer that is taken there. Choosing a field's type is not counted.
 */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ranked } from "../src/common/collections.ts";
import { SelbyError } from "../src/diagnostics/diagnostic.ts";
import { normalizeSpace } from "../src/dom/text.ts";
import { contains, type Element, type Page } from "../src/dom/tree.ts";
import { loadExamples } from "../src/input/entries.ts";
import { isList, type Json } from "../src/schema/tree.ts";
import { open, retype } from "../src/workbench/edits.ts";
import { recordsOf } from "../src/workbench/spots.ts";
import { offersAt, takeOffer } from "../src/workbench/offers/offers.ts";
import type { Offer } from "../src/workbench/offers/place.ts";
import { describe } from "../src/workbench/outline.ts";
import { isSameNode } from "../src/workbench/places.ts";
import { wholeText, type Pointing } from "../src/workbench/reading.ts";
import { isBlank, rowsOf, type Row } from "../src/workbench/result.ts";
import { suggestionsFor, type Suggestion } from "../src/workbench/suggestions.ts";
import { tablesOf } from "../src/workbench/views.ts";
import { keyNamed, type Key } from "../src/workbench/work.ts";
import { Workbench } from "../src/workbench/workbench.ts";
import { columnsOf, type Column, type Sight } from "./marks-truth.ts";
import { median } from "./measure.ts";

const SPARE_CLICKS = 2;

interface Click {
  /** CPU time for the offers, the learning and the run on every open page. */
  readonly milliseconds: number;
  /** The place of the offer that was taken, from 0. */
  readonly rank: number;
}

/** The user cannot do what it wants. */
class Stuck extends Error {}

function textOf(value: Json): string {
  return isBlank(value) ? "" : JSON.stringify([value].flat().map((item) => (typeof item === "string" ? normalizeSpace(item) : item)));
}

function nounOf({ attribute }: Pointing): string {
  if (attribute === undefined) return "text";
  return attribute === "href" ? "link" : "image";
}

/** The scripted user at one list. */
class User {
  readonly clicks: Click[] = [];
  readonly steps: string[] = [];
  readonly #bench = new Workbench();
  readonly #page: Page;
  readonly #columns: readonly Column[];
  readonly #lead: Column;
  readonly #anchors: readonly Element[];
  #suggestions: readonly Suggestion[] = [];

  constructor(page: Page, lead: Column, others: readonly Column[]) {
    this.#page = page;
    this.#lead = lead;
    this.#columns = [lead, ...others];
    this.#anchors = lead.sights.flat().map(({ element }) => element);
  }

  /** Gives what is still wrong when the clicks are used up, if anything is. */
  async work(pages: readonly Page[]): Promise<string | undefined> {
    await this.#bench.apply(open(pages));
    this.#suggestions = await suggestionsFor(this.#page, pages);
    await this.#startList();
    for (const column of this.#columns.slice(1)) await this.#startColumn(column);
    for (let fault = this.#firstFault(); fault; fault = this.#firstFault()) {
      if (this.clicks.length >= this.#columns.length + SPARE_CLICKS) return fault.what;
      await fault.mend();
    }
    return undefined;
  }

  get schema(): string {
    return this.#bench.result.kdl;
  }

  get #list(): Key {
    const { key, list = key } = keyNamed(this.#bench.work, this.#lead.name) ?? {};
    if (!list) throw new Stuck("the list has gone");
    return list;
  }

  #idOf({ name }: Column): number {
    return keyNamed(this.#bench.work, name)?.key.id ?? -1;
  }

  /** Points as the browser does, with no word of the attribute, and takes the offer that `wanted` rates highest. */
  async #click({ element, part }: Pointing, wanted: (offer: Offer) => number | boolean, name = ""): Promise<void> {
    const start = process.cpuUsage();
    const offers = offersAt(this.#bench, { element, part }, this.#suggestions);
    const [offer] = ranked(offers, (each) => Number(wanted(each)));
    if (!offer || !wanted(offer)) throw new Stuck(`${name}: none of ${offers.map(({ id }) => id).join(", ")} fits`);
    this.steps.push(`${name}: ${offer.label} (${describe(element)}, ${wholeText(element).slice(0, 40)})`);
    await takeOffer(this.#bench, offer, name);
    tablesOf(this.#bench);
    const { user, system } = process.cpuUsage(start);
    this.clicks.push({ milliseconds: (user + system) / 1000, rank: offers.indexOf(offer) });
  }

  async #setType(column: Column, { type }: Sight): Promise<void> {
    const { key } = keyNamed(this.#bench.work, column.name) ?? {};
    if (key?.kind === "field" && key.type !== type) await this.#bench.apply(retype(this.#idOf(column), type));
  }

  /** Takes the list that lights the records best. If none is offered, a second click has to make it. */
  async #startList(): Promise<void> {
    const [first, second] = this.#lead.sights.flat();
    if (!first || !second) throw new Stuck("the list has no two records");
    const fit = ({ id, elements }: Offer): number => {
      const lit = elements.filter((element) => this.#anchors.some((anchor) => isSameNode(anchor, element))).length;
      if (id === `single ${nounOf(first)}`) return 1e-6;
      return id.startsWith("list") && id.endsWith(nounOf(first)) && lit > 1 ? lit / (elements.length + this.#anchors.length) : 0;
    };
    await this.#click(first, fit, this.#lead.name);
    await this.#setType(this.#lead, first);
    const list = this.#list;
    if (list.kind === "field" && !list.many) await this.#click(second, ({ id }) => id === `too ${list.id}`, this.#lead.name);
  }

  /** Clicks in the first record that selby has found and that shows the value, or the most items of it. */
  async #startColumn(column: Column): Promise<void> {
    const records = recordsOf(this.#bench, this.#list, this.#page);
    const shown = column.sights.filter(([sight]) => sight && records.around(sight.element));
    const [[sight, another] = []] = ranked(shown, (own) => 2 * Math.min(own.length, 2) + Number(own[0]?.part === undefined));
    if (!sight) throw new Stuck(`${column.name} is in no record`);
    const rate = ({ id }: Offer): number =>
      2 * Number(id === `inner ${nounOf(sight)}` && !!another) + Number(id === `column ${nounOf(sight)}`);
    await this.#click(sight, rate, column.name);
    await this.#setType(column, sight);
  }

  /** The expected record that a row of the results is. */
  #placeOf(row: Row): number {
    const records = recordsOf(this.#bench, this.#list, this.#page);
    return this.#anchors.findIndex((anchor) => records.around(anchor) === row);
  }

  #cellFault(column: Column, row: Row, at: number): Fault | undefined {
    const id = this.#idOf(column);
    const { value = null, elements: [read] = [] } = row.cells.get(id) ?? {};
    const [expected = null, sights = []] = [column.values[at], column.sights[at]];
    if (textOf(value) === textOf(expected)) return undefined;
    const sight = sights.find(({ element }) => !read || !isSameNode(element, read)) ?? sights[0];
    const what = `${column.name} is ${textOf(value).slice(0, 60)} and not ${textOf(expected).slice(0, 60)} in row ${at + 1}`;
    if (!sight && read && isBlank(expected)) {
      return { what, mend: () => this.#click({ element: read }, (offer) => offer.id === `reject ${id}`, what) };
    }
    if (!sight) return { what, mend: () => Promise.reject(new Stuck(what)) };
    // On the very element that is read, only a drag can say which part is wanted.
    const part =
      sight.part ??
      (read && isSameNode(read, sight.element) && sight.type === "text" && typeof expected === "string" ? expected : undefined);
    const ids = isList(expected) && expected.length > 1 ? [`too ${id}`] : [`instead ${id}`, `too ${id}`];
    return { what, mend: () => this.#click({ ...sight, part }, (offer) => ids.toReversed().indexOf(offer.id) + 1, what) };
  }

  #firstFault(): Fault | undefined {
    const list = this.#list;
    const rows = rowsOf(this.#bench.result, list, this.#page);
    const lead = this.#idOf(this.#lead);
    const isRight = (column: Column): boolean =>
      column.values.every((value, at) => textOf(value) === textOf(rows[at]?.cells.get(this.#idOf(column))?.value ?? null));
    if (rows.length === this.#anchors.length && this.#columns.every(isRight)) return undefined;
    const places = rows.map((row) => this.#placeOf(row));
    const [missing] = this.#lead.sights.filter((_, at) => !places.includes(at)).flat();
    if (missing) {
      const what = `${this.#anchors.length - new Set(places).size} records are missing`;
      return {
        what,
        mend: () => this.#click(missing, ({ id }) => id === (list.kind === "list" ? `another ${lead}` : `too ${lead}`), what),
      };
    }
    const extra = rows[places.indexOf(-1)];
    const element =
      extra?.cells.get(lead)?.elements.find((own) => extra.elements.some((root) => contains(root, own))) ?? extra?.elements[0];
    if (element) {
      const what = `${rows.length - this.#anchors.length} records are too many`;
      const holdsNoneWanted = ({ elements }: Offer): boolean =>
        !elements.some((root) => this.#anchors.some((anchor) => contains(root, anchor)));
      const rate = (offer: Offer): number =>
        2 * Number(offer.id === `leave section ${list.id}` && holdsNoneWanted(offer)) +
        Number(offer.id === (list.kind === "list" ? `leave ${list.id}` : `reject ${lead}`));
      return { what, mend: () => this.#click({ element }, rate, what) };
    }
    const faults = rows.flatMap((row, at) => this.#columns.flatMap((column) => this.#cellFault(column, row, places[at] ?? at) ?? []));
    return faults[0] ?? { what: "the rows are in another order", mend: () => Promise.reject(new Stuck("the rows are in another order")) };
  }
}

interface Fault {
  readonly what: string;
  readonly mend: () => Promise<void>;
}

function reasonOf(cause: unknown): string {
  if (cause instanceof Stuck || cause instanceof SelbyError) return cause.message;
  throw cause;
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { list: { type: "boolean" }, steps: { type: "boolean" }, only: { type: "string" } },
});
for (const corpus of positionals.length > 0 ? positionals : ["corpus"]) {
  const cases: { spare: number | undefined; clicks: readonly Click[] }[] = [];
  const names = readdirSync(corpus).filter(
    (name) => existsSync(join(corpus, name, "expected.json")) && new RegExp(flags.only ?? "").test(name),
  );
  for (const name of names) {
    const examples = await loadExamples(join(corpus, name, "expected.json"));
    const [first] = examples;
    const [lead, ...others] = first ? columnsOf(first.page, first.data) : [];
    if (!first || !lead) continue;
    const user = new User(first.page, lead, others);
    const fault = await user.work([...new Set(examples.map(({ page }) => page))]).catch(reasonOf);
    cases.push({ spare: fault === undefined ? user.clicks.length - others.length - 1 : undefined, clicks: user.clicks });
    if (flags.steps) console.log([...user.steps, user.schema].join("\n"));
    if (flags.list) {
      console.log(`${name}: ${others.length + 1} fields, ${user.clicks.length} clicks${fault === undefined ? "" : `, and ${fault}`}`);
    }
  }
  const within = (most: number): number => cases.filter(({ spare }) => spare !== undefined && spare <= most).length;
  const clicks = cases.flatMap((each) => each.clicks);
  const times = clicks.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
  const percent = (part: number, whole: number): string => `${part} (${Math.round((100 * part) / whole)}%)`;
  console.log(`${corpus}: ${cases.length} lists`);
  console.log(
    `  right with one click a field: ${percent(within(0), cases.length)}; with two more: ${percent(within(SPARE_CLICKS), cases.length)}`,
  );
  console.log(
    `  of ${clicks.length} clicks, the first offer was the wanted one in ${percent(clicks.filter(({ rank }) => rank === 0).length, clicks.length)}`,
  );
  console.log(
    `  CPU time of a click: median ${median(times).toFixed(0)} ms, 90th percentile ${times[Math.floor(times.length * 0.9)]?.toFixed(0)} ms`,
  );
}
