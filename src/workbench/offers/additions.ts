import { commonest } from "../../common/collections.ts";
import { contains, type Element } from "../../dom/tree.ts";
import { lineOf } from "../../page/content.ts";
import { isBare, kindOf } from "../../page/similarity.ts";
import { typeOf } from "../../page/value-types.ts";
import { addMark, forgetting, overruling, type Relation } from "../marking.ts";
import { counterpartsIn, isSameNode, isSamePlace, siblingsIn } from "../places.ts";
import { holderOf, valueAt } from "../reading.ts";
import { matchesOf } from "../result.ts";
import { suggestionAt } from "../suggestions.ts";
import { allFields, labelOf, leadOf, type Field, type List, type Located } from "../work.ts";
import { rankIf, type Home, type Offer, type Place, type Rank } from "./place.ts";
import { matchAt } from "./rejections.ts";

/** A place is compared with so many of a field's values. */
const MAX_MODELS = 6;

/** Works out how a place could be a value of one field. */
class Addition {
  readonly #place: Place;
  readonly #field: Located<Field>;
  /** The element that the field would read. */
  readonly #element: Element;

  constructor(place: Place, field: Located<Field>, element: Element) {
    this.#place = place;
    this.#field = field;
    this.#element = element;
  }

  offers(): Offer[] {
    const [{ key, list }, { home, pointing }] = [this.#field, this.#place];
    if (matchAt(this.#place, this.#field)) {
      return pointing.part === undefined ? [] : [this.#offer("instead", "missed", `Take only this part for ${key.name}`, pointing.part)];
    }
    if (!list) return [...this.#onPage(), ...this.#restart()];
    return home?.key === list
      ? [...this.#inRecord(list, home), ...this.#restart()]
      : [this.#asRecord(list, rankIf(this.#isLikeValues, "missed"))];
  }

  #offer(relation: Relation, rank: Rank, label: string, detail?: string): Offer {
    const [{ id }, element] = [this.#field.key, this.#element];
    const edit = addMark(id, { ...this.#place.pointing, element }, relation);
    return { id: `${relation} ${id}`, kind: "add", rank, label, detail, key: id, elements: [element], edits: () => overruling(id, edit) };
  }

  /** For when an earlier mark was a mistake. */
  #restart(): Offer[] {
    const { id, name, marks, many } = this.#field.key;
    const offer = this.#offer("instead", "unlikely", `Start ${name} again from here`, "Forgets its other marks");
    const edit = forgetting(id, () => true, offer.edits(name)[0]);
    return marks.length > 0 && !many ? [{ ...offer, id: `restart ${id}`, edits: () => [edit] }] : [];
  }

  #asRecord(list: List, rank: Rank): Offer {
    return this.#offer("another", rank, `Add this record to ${labelOf(list)}`, `With this as its ${this.#field.key.name}`);
  }

  #instead(rank: Rank, isReplacing: boolean): Offer {
    const label = `Use as ${this.#field.key.name} ${this.#field.list ? "in this record" : "on this page"}`;
    return this.#offer("instead", rank, label, isReplacing ? "In place of the value that it has now" : undefined);
  }

  #too(rank: Rank): Offer {
    const { key, list } = this.#field;
    return this.#offer("too", rank, `Add to ${key.name}`, key.many ? undefined : `Makes it a list${list ? " inside each record" : ""}`);
  }

  /** What the field reads now, nearest first. */
  get #values(): Element[] {
    const { work, result } = this.#place.moment;
    const distance = ({ index }: Element): number => Math.abs(index - this.#element.index);
    const here = matchesOf(result, this.#field, this.#element.page).sort((a, b) => distance(a) - distance(b));
    return (here.length > 0 ? here : work.pages.flatMap((page) => matchesOf(result, this.#field, page))).slice(0, MAX_MODELS);
  }

  get #isLikeValues(): boolean {
    return this.#place.pointing.value === undefined && this.#values.some((model) => isSamePlace(this.#element, model));
  }

  /** Whether discovery takes the place for a single value of its own, which speaks against adding it to a list. */
  get #standsAlone(): boolean {
    const suggestion = suggestionAt(this.#place.pointing, this.#place.suggestions);
    return suggestion !== undefined && !suggestion.many && (this.#field.list !== undefined || suggestion.list === undefined);
  }

  #isNear(present: readonly Element[]): boolean {
    const element = this.#element;
    return present.some((own) => contains(own, element) || contains(element, own) || own.parent === element.parent);
  }

  #onPage(): Offer[] {
    const present = matchesOf(this.#place.moment.result, this.#field, this.#element.page);
    const isLike = this.#isLikeValues;
    if (present.length === 0) return [this.#instead(rankIf(isLike, "missed"), false)];
    const sharesHost = this.#place.pointing.value !== undefined && present.includes(this.#element);
    const too = this.#too(rankIf(isLike || sharesHost, this.#standsAlone || sharesHost ? "correction" : "missed"));
    if (this.#field.key.many) return [too];
    const instead = this.#instead(rankIf(isLike || this.#isNear(present), "correction"), true);
    return !sharesHost && present.some((own) => contains(own, this.#element)) ? [instead] : [too, instead];
  }

  #inRecord(list: List, { row, records }: Home): Offer[] {
    const [{ key }, element] = [this.#field, this.#element];
    const present = row.cells.get(key.id)?.elements ?? [];
    const counterparts = counterpartsIn(records.extents, element);
    const standsAt = (model: Element): boolean => counterparts.some((other) => isSameNode(other, model));
    const isAligned = key.marks.some((mark) => standsAt(mark.element));
    if (present.length === 0) {
      const isLike = counterparts.length > 1 ? isAligned || this.#values.some(standsAt) : this.#isLikeValues;
      return [this.#instead(isLike ? "missed" : rankIf(this.#isOfType, "correction"), false)];
    }
    const { own, isList } = siblingsIn(records.extents, element);
    const isSibling = present.some((value) => own.some((sibling) => isSameNode(sibling, value)));
    if (key.many) return [this.#too(rankIf(isSibling || this.#isLikeValues, "missed"))];
    const isWithin = present.some((value) => contains(value, element));
    // A price inside a text that is no price, where the other records have one.
    const isCleaner = isWithin && this.#isOfType && !present.some((value) => typeOf(lineOf(value)) === typeOf(lineOf(element)));
    const isClose = isSibling || this.#isNear(present);
    const instead = this.#instead(
      isAligned || isCleaner ? "missed" : rankIf(isWithin || (isClose && this.#isOfType) || isSibling, "correction"),
      true,
    );
    if (isWithin) return [instead];
    // A second value of the leading field's kind may show that two records were taken for one.
    const isSecond = present.some((value) => kindOf(value) === kindOf(element) && (!isBare(value) || value.parent !== element.parent));
    const another = key === leadOf(list) ? [this.#asRecord(list, rankIf(isSecond, "correction"))] : [];
    return [instead, this.#too(rankIf(isSibling, isList && !this.#standsAlone ? "missed" : "correction")), ...another];
  }

  /** Whether the place has the type that most of the field's values have, such as a price or a date. */
  get #isOfType(): boolean {
    const type = typeOf(this.#place.pointing.part ?? lineOf(this.#element));
    return type !== undefined && type === commonest(this.#values.map((value) => typeOf(lineOf(value))));
  }
}

/** The offers to make a place a value of a field that is already there. */
export function additionsAt(place: Place): Offer[] {
  const { element: pointed, attribute, part, value } = place.pointing;
  return allFields(place.moment.work).flatMap((field) => {
    const { key } = field;
    const element = key.attribute === undefined ? pointed : holderOf(pointed, key.attribute);
    if (!element || key.name === "" || (attribute !== undefined && attribute !== key.attribute)) return [];
    const isReadable =
      key.type === "flag" || key.marks.at(-1)?.part !== undefined || valueAt(key, { element, part: value ?? part }) !== undefined;
    return isReadable ? new Addition(place, field, element).offers() : [];
  });
}
