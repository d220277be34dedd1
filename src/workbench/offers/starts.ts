import { share } from "../../common/collections.ts";
import { counted } from "../../common/words.ts";
import { CRAWL_DEFAULTS } from "../../crawl/options.ts";
import { nextPageOf } from "../../discover/next-page.ts";
import { ancestors, attribute, contains, descendants, isStandIn, type Element } from "../../dom/tree.ts";
import { lineOf, sizeOf } from "../../page/content.ts";
import { headlineOf } from "../../page/headline.ts";
import { directionOf, labelOf as labelOnPage } from "../../page/labels.ts";
import { firstOf, recordsAround } from "../../page/repeats.ts";
import { startField, type Start } from "../starting.ts";
import { counterpartsIn, isSameNode, isTwin, listsThrough, siblingsIn } from "../places.ts";
import { holderOf, readingOf, wholeText, type Pointing } from "../reading.ts";
import { matchesOf, type Edit } from "../result.ts";
import { nameFor, suggestionAt, type Suggestion } from "../suggestions.ts";
import { allFields, fieldsOf, keyNamed } from "../work.ts";
import type { Home, Offer, Place, Rank } from "./place.ts";
import { columnCheck, flagCheck, listCheck } from "./checks.ts";

/** What a new field could read at a place. */
interface Source {
  readonly noun: "text" | "link" | "image" | "value";
  readonly pointing: Pointing;
}

type Form = Omit<Offer, "rank">;

/** A list of fewer items is not the likeliest meaning of a click. */
const FEWEST_ITEMS = 3;
/** Beside the clicked one, so many items are marked. */
const COMPANIONS = 2;
const MAX_LISTS = 2;

function isAddress(element: Element, name: string): boolean {
  return !/^($|#|javascript:|data:)/i.test(wholeText(element, name));
}

/** The first is the one that a click is likely after. */
function sourcesAt(pointing: Pointing): Source[] {
  const { element, attribute: given, part, value } = pointing;
  if (given !== undefined || value !== undefined) return [{ noun: "value", pointing }];
  if (part !== undefined) return [{ noun: "text", pointing }];
  const image = [element, ...descendants(element)].find(({ tag }) => tag === "img");
  const imageSource = image && ["data-src", "src"].find((name) => isAddress(image, name));
  const link = holderOf(element, "href");
  const sources: Source[] = [];
  if (wholeText(element) !== "") sources.push({ noun: "text", pointing });
  if (image && imageSource) sources.push({ noun: "image", pointing: { element: image, attribute: imageSource } });
  if (link?.tag === "a" && isAddress(link, "href")) sources.push({ noun: "link", pointing: { element: link, attribute: "href" } });
  const { attribute: other } = readingOf(pointing);
  return sources.length === 0 && other !== undefined ? [{ noun: "value", pointing: { element, attribute: other } }] : sources;
}

/** The items nearest to the clicked one, which are the surest to be of its kind. */
function companionsOf({ element, attribute: name }: Pointing, items: readonly Element[]): Pointing[] {
  const usable = items.filter((item) => item === element || wholeText(holderOf(item, name) ?? item, name) !== "");
  const at = usable.findIndex((item) => isSameNode(item, element) || contains(item, element));
  const near = [...usable.slice(at + 1), ...usable.slice(0, Math.max(0, at)).reverse()];
  return near.slice(0, COMPANIONS).map((item) => ({ element: item, attribute: name, implied: true }));
}

/** Items that each stand beside other text are a field of records, to which the user will add more. Plain items stay a list of values. */
function recordsName(items: readonly Element[], suggested: Suggestion | undefined): string | undefined {
  const records = recordsAround(items);
  const hasMore = share(items, (item) =>
    records.some((record) => contains(record, item) && sizeOf(firstOf(record)) + Number(isStandIn(record)) > sizeOf(item)),
  );
  return hasMore > 0.5 ? (suggested?.list ?? "items") : undefined;
}

/** Makes the forms in which one source can start a field. */
class Starter {
  readonly #place: Place;
  readonly #source: Source;

  constructor(place: Place, source: Source) {
    this.#place = place;
    this.#source = source;
  }

  #form(id: string, label: string, elements: readonly Element[], shape: Partial<Start> = {}): Form {
    const [{ moment, home, suggestions }, { noun, pointing }] = [this.#place, this.#source];
    const siblings = home && shape.inside !== undefined ? fieldsOf(home.key) : moment.work.keys;
    const start = (name: string, change?: Partial<Start>): Edit => startField({ ...pointing, ...shape, ...change, name });
    const plainer: Partial<Start>[] = [
      ...(shape.records === undefined ? [] : [{ records: undefined }]),
      ...(shape.others?.length ? [{ records: undefined, others: [] }] : []),
    ];
    return {
      id: `${id} ${noun}`,
      kind: "start",
      label,
      detail: pointing.value ?? pointing.part ?? wholeText(pointing.element, pointing.attribute),
      name: nameFor(siblings, pointing, suggestions),
      elements,
      edits: (name) => [start(name), ...plainer.map((change) => start(name, change))],
    };
  }

  single(): Form {
    const { noun, pointing } = this.#source;
    return this.#form("single", `New field${this.#place.home ? " of the page," : ""} from just this ${noun}`, [pointing.element]);
  }

  /** The ways to start a field inside the records of a list, the likeliest first. */
  inRecords({ key: { id: inside }, records }: Home): Form[] {
    const { noun, pointing } = this.#source;
    const { element } = pointing;
    const counterparts = counterpartsIn(records.extents, element);
    // Another value at the same place rules out the selectors that reach this one by chance.
    const isTelling = (other: Element): boolean =>
      isTwin(other, element) && wholeText(other, pointing.attribute) !== wholeText(element, pointing.attribute);
    const witnesses = companionsOf(
      pointing,
      counterparts.filter((other) => other === element || isTelling(other)),
    );
    const plain = this.#form("column", `New field in each record, from this ${noun}`, counterparts, { inside, others: witnesses });
    const column = { ...plain, check: columnCheck(pointing, counterparts) };
    const { own, all } = siblingsIn(records.extents, element);
    const others = companionsOf(pointing, own);
    const inner = this.#form("inner", `New list in each record: ${counted(own.length, noun)} here`, all, { inside, many: true, others });
    const forms = others.length > 0 ? [column, inner] : [column];
    return suggestionAt(pointing, this.#place.suggestions)?.many ? forms.reverse() : forms;
  }

  /** Whether a record has the element at all, if some have not. */
  flags({ key, records }: Home): Form[] {
    const { pointing } = this.#source;
    const text = lineOf(pointing.element);
    // Badges share their place, and differ in their words. Figures differ anyway.
    const all = counterpartsIn(records.extents, pointing.element);
    const lit = all.filter((other) => /\d/.test(text) || lineOf(other) === text);
    const form = this.#form("flag", "New yes or no field", lit, { inside: key.id, type: "flag" });
    const isTelling = all.length < records.rows.length;
    return isTelling ? [{ ...form, detail: "Says whether a record has this", check: flagCheck(pointing, lit) }] : [];
  }

  /** The ways to start a field of the page itself, the likeliest first. */
  onPage(): Form[] {
    const { noun, pointing } = this.#source;
    const { element, value } = pointing;
    const suggested = suggestionAt(pointing, this.#place.suggestions);
    const discovered = suggested?.values.map(({ mark }) => mark.element) ?? [];
    const found = value === undefined ? listsThrough(element) : [];
    const long = found.toSorted((a, b) => Number(b.length >= FEWEST_ITEMS) - Number(a.length >= FEWEST_ITEMS));
    const all = [...(discovered.length > 1 && value === undefined ? [discovered] : []), ...long];
    const distinct = all.filter((items, at) => all.findIndex(({ length }) => length === items.length) === at).slice(0, MAX_LISTS);
    const lists = distinct.map((items, at) => {
      const label = `New list of all ${items.length} ${noun}s like this`;
      const form = this.#form(`list ${at}`, label, items, {
        many: true,
        records: recordsName(items, suggested),
        others: companionsOf(pointing, items),
      });
      return { ...form, check: listCheck(pointing, items) };
    });
    const [items = []] = distinct;
    // Rows that each have a label of their own are the fields of one thing.
    const areFacts = new Set(items.slice(0, FEWEST_ITEMS).map(labelOnPage)).size > 1;
    const isHeadline = isSameNode(element, headlineOf(element.page) ?? element.page.document);
    const isList = suggested ? discovered.length > 1 : items.length >= FEWEST_ITEMS && !areFacts && !isHeadline;
    return isList ? [...lists, this.single()] : [this.single(), ...lists];
  }
}

/** Whether a field reads a source already. */
function isTaken({ moment }: Place, { noun, pointing: { element, attribute: name, part } }: Source): boolean {
  const readers = allFields(moment.work).filter(({ key }) => key.attribute === name && part === undefined && noun !== "value");
  return readers.some((field) => matchesOf(moment.result, field, element.page).some((match) => isSameNode(match, element)));
}

function startsFrom(place: Place, source: Source, isFirst: boolean): Offer[] {
  const [{ home }, starter] = [place, new Starter(place, source)];
  const forms = home ? [...starter.inRecords(home), ...(isFirst ? starter.flags(home) : [])] : starter.onPage();
  const rankOf = (at: number): Rank => {
    if (isTaken(place, source)) return at === 0 && source.noun === "text" ? "lateObjection" : "unlikely";
    if (!isFirst && at > 0) return "unlikely";
    return isFirst && at === 0 ? "likeliestStart" : "start";
  };
  const offers = forms.map((form, at) => ({ ...form, rank: rankOf(at) }));
  return home && isFirst ? [...offers, { ...starter.single(), rank: "unlikely" }] : offers;
}

function leadsToNextPage(link: Element): boolean {
  const found = nextPageOf(link.page);
  return directionOf(lineOf(link)) === "next" || (found !== undefined && attribute(found.element, "href") === attribute(link, "href"));
}

function nextPageAt({ moment, pointing: { element }, home }: Place): Offer[] {
  const link = [element, ...ancestors(element)].find((near) => near.tag === "a" && isAddress(near, "href"));
  if (!link || home?.key.kind === "list" || keyNamed(moment.work, CRAWL_DEFAULTS.next)) return [];
  const edit = startField({ element: link, attribute: "href", name: CRAWL_DEFAULTS.next });
  const [label, rank] = ["Use as the link to the next page", leadsToNextPage(link) ? "missed" : "unlikely"] as const;
  return [{ id: "next", kind: "add", rank, label, detail: wholeText(link, "href"), elements: [link], edits: () => [edit] }];
}

/** The offers to start a field. */
export function startsAt(place: Place): Offer[] {
  const sources = sourcesAt(place.pointing);
  const wanted = sources.find((source) => !isTaken(place, source)) ?? sources[0];
  return [...nextPageAt(place), ...sources.flatMap((source) => startsFrom(place, source, source === wanted))];
}
