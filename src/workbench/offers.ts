import { counted } from "../common/words.ts";
import { CRAWL_DEFAULTS } from "../crawl/options.ts";
import { ancestors, attribute, contains, descendants, type Element } from "../dom/tree.ts";
import { lineOf } from "../page/content.ts";
import { headlineOf } from "../page/headline.ts";
import { directionOf, labelOf as labelOnPage } from "../page/labels.ts";
import { addMark, listAround, recordsOf, rejectRecord, rejectValue, startField, unreject, type Relation, type Start } from "./marking.ts";
import { counterpartsIn, isSameNode, isSamePlace, listsThrough, siblingsIn, type Records } from "./places.ts";
import { holderOf, readingOf, valueAt, wholeText, type Pointing } from "./reading.ts";
import { matchesOf, type Edit, type Moment, type Row } from "./result.ts";
import { nameFor, suggestionAt, type Suggestion } from "./suggestions.ts";
import { allFields, allKeys, fieldsOf, keyNamed, labelOf, leadOf, spotsOn, type Field, type Key, type Located } from "./work.ts";

/** One thing that can be done at a place on the page. */
export interface Offer {
  /** Tells it from the other offers at the same place. */
  readonly id: string;
  readonly kind: "start" | "add" | "reject";
  readonly label: string;
  /** The value that it would take, or what else it would do. */
  readonly detail?: string;
  /** The id of the field or list that it changes. */
  readonly key?: number;
  /** The name proposed for the field that it starts. */
  readonly name?: string;
  /** What it is about, to be lit on the page. */
  readonly elements: readonly Element[];
  /** Whether anything speaks for it. The others are there for the user who knows better. */
  readonly likely: boolean;
  readonly edit: (name: string) => Edit;
}

/** From the likeliest meaning of a click to the least likely. */
const RANKS = ["undoing", "part", "samePlace", "objection", "firstStart", "correction", "start", "lateObjection", "unlikely"] as const;
type Rank = (typeof RANKS)[number];

type Draft = Omit<Offer, "likely"> & { readonly rank: Rank };

/** What a new field could read at a place. */
interface Source {
  readonly noun: "text" | "link" | "image" | "value";
  readonly pointing: Pointing;
}

/** A list of fewer items is not the likeliest meaning of a click. */
const FEWEST_ITEMS = 3;
/** Beside the clicked one, so many items are marked. */
const COMPANIONS = 2;
const MAX_MODELS = 6;

function isAddress(element: Element, name: string): boolean {
  return !/^($|#|javascript:|data:)/i.test(wholeText(element, name));
}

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

function leadsToNextPage(link: Element): boolean {
  const names = ["rel", "class", "aria-label", "title"].map((name) => attribute(link, name) ?? "");
  return directionOf(lineOf(link)) === "next" || [lineOf(link), ...names].some((text) => /(^|[\s_-])next\b/i.test(text));
}

/** The items nearest to one of a list, which are the surest to be of its kind. */
function companionsOf(element: Element, items: readonly Element[], { attribute: name }: Pointing, count = COMPANIONS): Pointing[] {
  const usable = items.filter((item) => item === element || wholeText(holderOf(item, name) ?? item, name) !== "");
  const at = usable.findIndex((item) => isSameNode(item, element) || contains(item, element));
  const near = [...usable.slice(at + 1), ...usable.slice(0, Math.max(0, at)).reverse()];
  return near.slice(0, count).map((item) => ({ element: item, attribute: name }));
}

/** Works out the offers at one place. */
class Place {
  readonly #moment: Moment;
  readonly #pointing: Pointing;
  readonly #element: Element;
  readonly #suggestions: readonly Suggestion[];
  /** The list in whose record the place is. */
  readonly #home: { readonly key: Key; readonly records: Records; readonly row: Row } | undefined;

  constructor(moment: Moment, pointing: Pointing, suggestions: readonly Suggestion[]) {
    this.#moment = moment;
    this.#pointing = pointing;
    this.#element = pointing.element;
    this.#suggestions = suggestions;
    const key = pointing.value === undefined ? listAround(moment, pointing.element) : undefined;
    const records = key && recordsOf(moment, key, pointing.element.page);
    const row = records?.around(pointing.element);
    this.#home = key && records && row && { key, records, row };
  }

  drafts(): Draft[] {
    return [
      ...this.#undoings(),
      ...this.#objections(),
      ...allFields(this.#moment.work).flatMap((field) => this.#additions(field)),
      ...this.#nextPage(),
      ...sourcesAt(this.#pointing).flatMap((source, at) => this.#starts(source, at === 0)),
    ];
  }

  /** The element that a field reads at this place, if it does. */
  #match(field: Located<Field>): Element | undefined {
    const element = this.#element;
    if (this.#pointing.value !== undefined) return undefined;
    const holder = field.key.attribute === undefined ? undefined : holderOf(element, field.key.attribute);
    return matchesOf(this.#moment.result, field, element.page).find((match) => isSameNode(match, element) || match === holder);
  }

  /** The element round this place that a field reads. */
  #matchAround(field: Located<Field>): Element | undefined {
    if (field.key.attribute !== undefined || this.#pointing.value !== undefined) return undefined;
    return matchesOf(this.#moment.result, field, this.#element.page).find((match) => contains(match, this.#element));
  }

  #undoings(): Draft[] {
    return allKeys(this.#moment.work).flatMap(({ key }): Draft[] => {
      const { element } = spotsOn(this.#element.page, key.rejected).find((spot) => contains(spot.element, this.#element)) ?? {};
      if (!element) return [];
      const label = key.kind === "list" ? "Bring this record back" : `Bring this back to ${labelOf(key)}`;
      return [
        {
          id: `unreject ${key.id}`,
          kind: "add",
          rank: "undoing",
          label,
          key: key.id,
          elements: [element],
          edit: () => unreject(key.id, element),
        },
      ];
    });
  }

  #objections(): Draft[] {
    const home = this.#home;
    const read = allFields(this.#moment.work).flatMap((field) => {
      const [exact, around] = [this.#match(field), this.#matchAround(field)];
      const match = exact ?? around;
      const isMarked = field.key.marks.some(({ element }) => match && isSameNode(element, match));
      // A click on a value that the user marked is more likely after its link than a change of mind.
      return match ? { ...field, match, isDisputed: exact !== undefined && !isMarked } : [];
    });
    const values = read.map(({ key, list, match, isDisputed }): Draft => ({
      id: `reject ${key.id}`,
      kind: "reject",
      rank: isDisputed ? "objection" : "lateObjection",
      label: key.many ? `Leave this out of ${labelOf(key)}` : `Not this value for ${labelOf(key)}`,
      detail: key.many ? undefined : `This ${list ? "record" : "page"} has none`,
      key: key.id,
      elements: [match],
      edit: () => rejectValue(key.id, match),
    }));
    if (!home || (home.key.kind === "field" && read.some(({ key }) => key === home.key))) return values;
    const { key, row, records } = home;
    const lead = key.kind === "list" ? leadOf(key) : key;
    const isMarked = fieldsOf(key).some(({ marks }) => marks.some(({ element }) => records.around(element) === row));
    const isOnRecord = row.elements.some((own) => contains(this.#element, own)) && read.length === 0;
    const lacksLead = lead !== undefined && row.cells.get(lead.id)?.elements.length === 0;
    const isFirst =
      isOnRecord ||
      (!isMarked && lacksLead && read.length > 0) ||
      (!isMarked && read.some((field) => field.key === lead && field.isDisputed));
    const record: Draft = {
      id: `leave ${key.id}`,
      kind: "reject",
      rank: isFirst ? "objection" : "lateObjection",
      label: "Not this record",
      detail: `Leaves it out of ${labelOf(key)}`,
      key: key.id,
      elements: row.elements,
      edit: () => rejectRecord(key.id, this.#element),
    };
    return isFirst ? [record, ...values] : [...values, record];
  }

  /** What a field reads now, nearest first, for a place to be compared with. */
  #modelsOf(field: Located<Field>): Element[] {
    const { work, result } = this.#moment;
    const here = matchesOf(result, field, this.#element.page);
    const distance = ({ index }: Element): number => Math.abs(index - this.#element.index);
    const models =
      here.length > 0 ? here.sort((a, b) => distance(a) - distance(b)) : work.pages.flatMap((page) => matchesOf(result, field, page));
    return models.slice(0, MAX_MODELS);
  }

  #additions(field: Located<Field>): Draft[] {
    const { key, list } = field;
    const { part, value, attribute: given } = this.#pointing;
    const element = key.attribute === undefined ? this.#element : holderOf(this.#element, key.attribute);
    if (!element || key.name === "" || (given !== undefined && given !== key.attribute)) return [];
    if (key.type !== "flag" && valueAt(key, { element, part: value ?? part }) === undefined && !key.marks.at(-1)?.part) return [];
    const offer = (relation: Relation, rank: Rank, label: string, detail?: string): Draft => ({
      id: `${relation} ${key.id}`,
      kind: "add",
      rank,
      label,
      detail,
      key: key.id,
      elements: [element],
      edit: () => addMark(key.id, { ...this.#pointing, element }, relation),
    });
    if (this.#match(field)) return part === undefined ? [] : [offer("instead", "part", `Take only this part for ${key.name}`, part)];
    const isAlike = (model: Element): boolean => value === undefined && isSamePlace(element, model);
    const home = list && this.#home?.key === list ? this.#home : undefined;
    const rankIf = (isLikely: boolean, rank: Rank): Rank => (isLikely ? rank : "unlikely");
    if (list && !home) {
      const rank = rankIf(this.#modelsOf(field).some(isAlike), "samePlace");
      return [offer("another", rank, `Add this record to ${labelOf(list)}`, `With this as its ${key.name}`)];
    }
    const present = home ? (home.row.cells.get(key.id)?.elements ?? []) : matchesOf(this.#moment.result, field, element.page);
    const where = home ? "in this record" : "on this page";
    if (present.length === 0) {
      const others = home ? counterpartsIn(home.records.extents, element) : [];
      const isAligned = (model: Element): boolean =>
        others.length > 1 ? others.some((other) => isSameNode(other, model)) : isAlike(model);
      return [offer("instead", rankIf(this.#modelsOf(field).some(isAligned), "samePlace"), `Use as ${key.name} ${where}`)];
    }
    const siblings = home ? siblingsIn(home.records.extents, element).own : undefined;
    const isSibling = present.some((own) => (siblings ? siblings.some((other) => isSameNode(other, own)) : isAlike(own)));
    if (key.many) return [offer("too", rankIf(isSibling || this.#modelsOf(field).some(isAlike), "samePlace"), `Add to ${key.name}`)];
    const isNear = present.some((own) => contains(own, element) || contains(element, own) || own.parent === element.parent);
    // The schema's record holds a second value of the field's kind, so it may be two records.
    const isMerged = home && list && key === leadOf(list) && !isSibling && present.some(isAlike);
    const isWithin = present.some((own) => contains(own, element));
    return [
      ...(isMerged ? [offer("another", "correction", `Add this record to ${labelOf(list)}`, `With this as its ${key.name}`)] : []),
      ...(isWithin
        ? []
        : [
            offer(
              "too",
              rankIf(isSibling, "samePlace"),
              `Add to ${key.name}`,
              home ? "Makes it a list inside each record" : "Makes it a list",
            ),
          ]),
      offer(
        "instead",
        isWithin && home ? "samePlace" : rankIf(isNear || isSibling, "correction"),
        `Use as ${key.name} ${where}`,
        "In place of the value that it has now",
      ),
    ];
  }

  #nextPage(): Draft[] {
    const link = [this.#element, ...ancestors(this.#element)].find((near) => near.tag === "a" && isAddress(near, "href"));
    if (!link || this.#home?.key.kind === "list" || keyNamed(this.#moment.work, CRAWL_DEFAULTS.next)) return [];
    return [
      {
        id: "next",
        kind: "add",
        rank: leadsToNextPage(link) ? "samePlace" : "unlikely",
        label: "Use as the link to the next page",
        detail: wholeText(link, "href"),
        elements: [link],
        edit: () => startField({ element: link, attribute: "href", name: CRAWL_DEFAULTS.next }),
      },
    ];
  }

  #start(id: string, label: string, { pointing }: Source, elements: readonly Element[], shape: Partial<Start>): Omit<Draft, "rank"> {
    const home = shape.inside === undefined ? undefined : this.#home?.key;
    const name = nameFor(home ? fieldsOf(home) : this.#moment.work.keys, pointing, this.#suggestions);
    const detail = pointing.value ?? pointing.part ?? wholeText(pointing.element, pointing.attribute);
    return { id, kind: "start", label, detail, name, elements, edit: (chosen) => startField({ ...pointing, ...shape, name: chosen }) };
  }

  /** The ways to start a field inside the records of a list, the likeliest first. */
  #columns(source: Source, { key, records }: { key: Key; records: Records }): Omit<Draft, "rank">[] {
    const { noun, pointing } = source;
    const { element } = pointing;
    const counterparts = counterpartsIn(records.extents, element);
    const column = this.#start(`column ${noun}`, `New field in each record, from this ${noun}`, source, counterparts, { inside: key.id });
    const { own, all } = siblingsIn(records.extents, element);
    const others = companionsOf(element, own, pointing);
    const inner = this.#start(`inner ${noun}`, `New list in each record: ${counted(own.length, "item")} here`, source, all, {
      inside: key.id,
      many: true,
      others,
    });
    const flag = this.#start("flag", "New yes or no field: whether a record has this", source, counterparts, {
      inside: key.id,
      type: "flag",
    });
    const isSuggestedList = suggestionAt(pointing, this.#suggestions)?.many === true;
    const forms = others.length === 0 ? [column] : [column, inner];
    return [
      ...(isSuggestedList ? forms.reverse() : forms),
      ...(counterparts.length < records.rows.length ? [{ ...flag, detail: undefined }] : []),
    ];
  }

  /** The ways to start a field of the page itself, the likeliest first. */
  #pageFields(source: Source): Omit<Draft, "rank">[] {
    const { noun, pointing } = source;
    const { element, value } = pointing;
    const single = this.#start(`single ${noun}`, `New field from just this ${noun}`, source, [element], {});
    const suggested = suggestionAt(pointing, this.#suggestions);
    const found = value === undefined ? listsThrough(element) : [];
    const discovered = suggested?.values.map(({ mark }) => mark.element) ?? [];
    const overlap = (items: readonly Element[]): number =>
      items.filter((item) => discovered.some((other) => isSameNode(item, other))).length;
    const best = found.toSorted((a, b) => overlap(b) - overlap(a) || Number(b.length >= FEWEST_ITEMS) - Number(a.length >= FEWEST_ITEMS));
    const distinct = best.filter((items, at) => best.findIndex(({ length }) => length === items.length) === at).slice(0, 2);
    const lists = distinct.map((items, at) =>
      this.#start(`list ${noun} ${at}`, `New list of all ${items.length} ${noun}s like this`, source, items, {
        many: true,
        others: companionsOf(element, items, pointing),
      }),
    );
    const [items = []] = distinct;
    // Rows that each have a label of their own are the fields of one thing.
    const areFacts = new Set(items.slice(0, FEWEST_ITEMS).map(labelOnPage)).size > 1;
    const looksListed =
      items.length >= FEWEST_ITEMS && !areFacts && !isSameNode(element, headlineOf(element.page) ?? element.page.document);
    return (suggested ? discovered.length > 1 : looksListed) ? [...lists, single] : [single, ...lists];
  }

  #starts(source: Source, isMain: boolean): Draft[] {
    const home = this.#home;
    const { element, attribute: name, part } = source.pointing;
    const readsIt = (field: Located<Field>): boolean =>
      field.key.attribute === name && matchesOf(this.#moment.result, field, element.page).some((match) => isSameNode(match, element));
    const isTaken = part === undefined && source.noun !== "value" && allFields(this.#moment.work).some(readsIt);
    const alone = this.#start(`single ${source.noun}`, `New field of the page, from just this ${source.noun}`, source, [element], {});
    const forms = home ? this.#columns(source, home) : this.#pageFields(source);
    const rankOf = (at: number): Rank => {
      if (isTaken || (!isMain && at > 0)) return "unlikely";
      return isMain && at === 0 ? "firstStart" : "start";
    };
    const offered = forms.filter(({ id }) => isMain || id !== "flag").map((draft, at) => ({ ...draft, rank: rankOf(at) }));
    return home && isMain ? [...offered, { ...alone, rank: "unlikely" }] : offered;
  }
}

/** All that can be done at a place, the likeliest first. `suggestions` are discovery's for its page, and lend their names. */
export function offersAt(moment: Moment, pointing: Pointing, suggestions: readonly Suggestion[]): Offer[] {
  const drafts = new Place(moment, pointing, suggestions).drafts().sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank));
  return drafts.map(({ rank, ...offer }) => ({ ...offer, likely: rank !== "unlikely" }));
}
